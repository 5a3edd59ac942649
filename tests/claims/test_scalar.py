"""The records of the scalar functions against mpmath, and the number formatter."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx

from verify.formula.functions import FUNCTIONS
from verify.numbers.formatting import apart, exactly, significant
from verify.numbers.scalar import on_balls, on_floats

IN_MPMATH = {
    "abs": abs,
    "max": max,
    "min": min,
    "log2": lambda x: mpmath.log(x, 2),
    "Phi": mpmath.ncdf,
    "trigamma": lambda x: mpmath.psi(1, x),
}
POINTS = [-2.5, -0.75, 0.125, 0.5, 1.75, 7.0, 30.25]


def cases(record):
    return [(x, 3.0)[: record.arity[0]] for x in POINTS]


def truth(name, arguments):
    """None where the function has no real value."""
    low, high = FUNCTIONS[name].domain
    with mpmath.workdps(40):
        value = (IN_MPMATH.get(name) or getattr(mpmath, name))(*map(mpmath.mpf, arguments))
    return value if mpmath.im(value) == 0 and low <= arguments[0] <= high else None


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_agrees_with_mpmath(name):
    for arguments in cases(FUNCTIONS[name]):
        expected = truth(name, arguments)
        with ctx.workprec(100):
            ball = on_balls(name, *arguments)
        if expected is None:
            assert np.isnan(on_floats(name, *arguments))
            assert not ball.is_finite()
        else:
            assert on_floats(name, *arguments) == pytest.approx(float(expected), rel=1e-11)
            assert float(ball) == pytest.approx(float(expected), rel=1e-15)


def test_a_ball_that_may_leave_the_domain_has_no_value():
    for name in ["sqrt", "log", "cot", "gamma", "digamma"]:
        assert not on_balls(name, arb(0, 1e-9)).is_finite()
    assert not on_balls("max", arb("nan"), 1).is_finite()
    assert on_balls("sqrt", 0) == 0
    assert on_balls("floor", arb(1, 1e-9)).contains(0)
    assert [on_balls("binomial", *pair) for pair in [(3, 5), (-2, 3), (4, -1)]] == [0, -4, 0]


def test_one_number_is_written_alike_whatever_its_type():
    for number, text in [
        ("1/4", "0.25"),
        ("1200", "1200"),
        ("-2/3", "-0.666667"),
        ("1e-9", "1e-9"),
        ("0", "0"),
    ]:
        q = Fraction(number)
        assert {significant(x) for x in (q, float(q), arb(q.numerator) / q.denominator)} == {text}
    assert significant(arb(10) ** 10**6) == "1e+1000000"
    assert significant(arb(1.2345678, 1e-3)) == "1.2"
    assert [exactly(Fraction(text)) for text in ["1/3", "19/10", "1e-30"]] == ["1/3", "1.9", "1e-30"]
    assert apart(1, 1 + Fraction(1, 10**12)) == ("1", "1.000000000001")
