"""Functions known only from their records, integrals and derivatives, against closed forms and mpmath."""

import mpmath
import pytest
from flint import arb

from tests.prover import oracle
from verify.formula.functions import FUNCTIONS, Function
from verify.formula.reading import read
from verify.formula.text import parse
from verify.formula.tree import binder
from verify.prover import prove
from verify.prover.deciding import decide
from verify.prover.kernel.balls import Singular, value
from verify.prover.kernel.functions import ON_TERMS, derivative, special
from verify.prover.kernel.meaning import Translator, is_scalar
from verify.prover.kernel.terms import Rejected, lift, variable
from verify.prover.work import budget


def cases(text):
    rows = [line.strip().split(": ", 1) for line in text.strip().splitlines()]
    return pytest.mark.parametrize(("verdict", "line"), rows)


@cases("""
    proved: lambertw(x)*exp(lambertw(x)) == x; x >= -1/e
    proved: lambertw(x) <= log(1 + x); x >= 0
    proved: lambertw(x) >= log(x) - log(log(x)); x >= e
    proved: 0.567 < lambertw(1) < 0.568 and lambertw(e) == 1
    refuted: lambertw(x) <= log(x); x >= 2
    undecided: lambertw(x) <= x; x >= -1
    proved: 1/x < trigamma(x) < 1/x + 1/x^2; x > 0
    refuted: trigamma(x) < 1/x + 1/(2*x^2); x > 0
    proved: zeta(2) == pi^2/6
    proved: zeta(s) <= s/(s - 1); s > 1
    proved: zeta(s) <= 1.21; s >= 3
    proved: zeta(s) >= 1/(s - 1) + 0.6; 1.5 <= s <= 4
    refuted: zeta(s) >= 1/(s - 1) + 0.6; s > 1
    proved: zeta^2 >= 0
""")
def test_a_function_from_its_record(verdict, line):
    claim, *where = line.split("; ")
    assert prove(claim, where, timeout=None, steps=4_000_000).verdict == verdict


def test_a_formula_in_a_record_is_enough(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "logit", Function("logit", formula=lambda f, p: f.log(p / (1 - p))))
    assert prove("logit(p) >= 4*(p - 1/2)", "1/2 <= p < 1").verdict == "proved"
    assert prove("logit(p) >= 0", "1/2 <= p <= 1").undefined_at == {"p": 1}


@pytest.mark.parametrize("name", ["lambertw", "zeta"])
def test_a_record_agrees_with_mpmath(name):
    record, x = FUNCTIONS[name], variable("x")
    with budget(None, None), mpmath.workdps(40):
        for point in (1.0009765625, 1.5, 7.0, 30.0):
            term = special(name, 0, x)
            for gap in record.bounds(ON_TERMS, x, term) if record.bounds else ():
                assert value(gap, {x: arb(point)}) > 0
            for order in range(3):
                expected = mpmath.diff(getattr(mpmath, name), point, order)
                assert float(value(term, {x: arb(point)})) == pytest.approx(float(expected), rel=1e-14)
                term = derivative(term, "x")
        with pytest.raises(Singular):
            value(special(name, 0, lift(-1)), {})
        with pytest.raises(Singular):
            value(special(name, 0, x), {x: -arb(-1).exp() - 1e-25})


@cases(r"""
    proved: \int_0^1 t^2 \, dt = \frac{1}{3}
    proved: \int_1^T \frac{1}{\sqrt{t}} \, dt \le 2\sqrt{T}; T \ge 1
    proved: \int_0^x \frac{1}{\sqrt{t}} \, dt = 2\sqrt{x}; x > 0
    proved: \int_x^\infty e^{-t^2/2} \, dt \le \frac{e^{-x^2/2}}{x}; x > 0
    proved: \int_{-\infty}^\infty t^2 e^{-t^2/2} \, dt = \sqrt{2\pi}
    proved: \int_0^1 \log(t) \, dt = -1
    proved: \int_0^1 \frac{1}{1 + t^2} \, dt = \frac{\pi}{4}
    proved: 1.4626 < \int_0^1 e^{t^2} \, dt < 1.4627
    proved: \int_0^x e^{t^2} \, dt \le x e^{x^2}; 0 \le x \le 2
    refuted: \int_0^x e^{t^2} \, dt \le 2x; 0 \le x \le 2
    refuted: \int_0^x t \sin(t) \, dt \ge 0; x \ge 0
    undecided: \int_{-1}^1 \frac{1}{t^2} \, dt = -2
    undecided: \int_{-1}^1 \frac{t}{t} \, dt = 2
    undecided: \int_1^x \frac{1}{t^2} \, dt = 1 - \frac{1}{x}; x \ne 0
    proved: f'(x) \le 1; f(x) = \log(1 + e^x)
    proved: f''(x) \le \frac{1}{4}; f(x) = \log(1 + e^x)
    refuted: f''(x) \le \frac{1}{5}; f(x) = \log(1 + e^x)
    proved: f(y) \ge f(x) + f'(x)(y - x); f(u) = u \log(u); x > 0; y \ge 0
    undecided: f'(x) \ge 1; f(u) = (\sqrt{u})^2; x \ge 0
""")
def test_integrals_and_derivatives(verdict, line):
    claim, *where = line.split("; ")
    with budget(None, 2_000_000):
        assert decide(read(claim, where)).verdict == verdict


@pytest.mark.parametrize("body", [r"\frac{1}{t}", r"e^{t}", r"\sin(t)", r"\frac{1}{t - 1}"])
def test_an_integral_that_diverges_has_no_value(body):
    assert not is_scalar(read(rf"\int_0^\infty {body} \, dt \ge 0").claim)


def test_integrals_agree_with_mpmath():
    compared, template = 0, read(r"\int_{1/2}^{2} x \, dx \ge 0").claim.args[0]
    for rng, _ in oracle.generators(range(60)):
        body = parse(oracle.expression(rng, ["x"], 2))
        node = binder("integral", *template.args[:2], body)
        with budget(None, 10**8):
            if not is_scalar(node):
                continue
            try:
                found = float(value(Translator(on_the_spot=True).term(node), {}))
            except Rejected:
                continue
        expected = mpmath.quad(lambda x, body=body: oracle.evaluate(body, {"x": x}), [0.5, 1, 2])
        assert found == pytest.approx(float(expected), rel=1e-9, abs=1e-12)
        compared += 1
    assert compared > 30


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_of_the_language_has_a_meaning(name):
    arguments = ", ".join(["3/2" if name in ("acosh", "zeta") else "1/2"] * FUNCTIONS[name].arity[0])
    assert prove(f"abs({name}({arguments})) < 10").verdict == "proved"
