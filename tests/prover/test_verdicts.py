"""Claims on which a careless prover goes wrong, and the promises about witnesses and budgets."""

import os
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

from tests.prover import oracle
from verify import VerifyError
from verify.prover import prove


def ask(line, steps=3_000_000):
    """A line holds the claim and its conditions, apart by semicolons; `int n k` declares integers."""
    claim, *rest = line.split("; ")
    integer = [part[4:] for part in rest if part.startswith("int ")]
    where = [part for part in rest if not part.startswith("int ")]
    return prove(claim, where, integer=integer, timeout=None, steps=steps)


def lines(text):
    return pytest.mark.parametrize("line", [line.strip() for line in text.strip().splitlines()])


@lines("""
    0^0 == 1
    x*log(x) >= -1; 0 <= x <= 1
    p*log(1/p) + (1-p)*log2(1/(1-p)) >= 0; 0 <= p <= 1
    p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2; 0 <= p <= 1; 0 < q < 1
    0*log(0) == 0
    log(x) < x or x <= 0
    x > 0 and y > x implies log(y) > log(x)
    x == 0 or x == 1; x^2 == x
    x^2 >= 1; x <= -1 or x >= 1
    not (x^2 < 1); not (-1 < x < 1)
    y > 0; x > 0 implies y > x; x == 2
    (x >= 1) <= exp(x - 1)
    x*(x > 0) == max(x, 0)
    n^2 >= n; n in Z
    x^0 == 1
    x^x > 0; x >= 0
    0^x == 0; x > 0
    0.1 + 0.2 == 0.3
    sqrt(x^2) == abs(x)
    sqrt(x*y) == sqrt(-x)*sqrt(-y); x <= 0; y <= 0
    log(x*y) == log(-x) + log(-y); x < 0; y < 0
    x^2 > 0; x != 0
    exp(x) > 1 + x; x != 0
    x < 1; 0 <= x < 1
    -1 < erf(x) < 1
    atan(x) < pi/2
    n^2 >= n; int n
    k + 1 <= n; k < n; int k n
    2*n != 1; int n
    n! >= 2^n; n >= 4; int n
    binomial(n, 2) == n*(n-1)/2
    gamma(x+1) == x*gamma(x); x > 0
    gamma(1/2)^2 == pi
    x - 1 < floor(x) <= ceil(x) < x + 1
    x == 1; 1 <= x <= 1
    x > 1.4; x^2 == 2; x > 0
    x > 0; log(x) < 3
    x != 0; 1/x^2 > 0
    x > 0; abs(x - 1e50) < 1e-50
    x > 0; (x-3.3)^2 + (y-7.7)^2 < 1e-8
    sqrt(2) + sqrt(3) == sqrt(5 + 2*sqrt(6))
    exp(pi*sqrt(163)) < 640320^3 + 744
    (1 + 1e-9)^1e9 < e
    cosh(x)^2 - sinh(x)^2 == 1
    Phi(x) + Phi(-x) == 1
    asinh(sinh(x)) == x
    (1+x)^1000000 >= 1 + 1000000*x; x >= 0
    (x*log(x/y)-x+y) + (y*log(y/z)-y+z) - (x*log(x/z)-x+z) == log(z/y)*(x-y); x, y, z > 0
    a_next <= 3*C/(t+3); a <= 3*C/(t+2); a_next <= (1-2/(t+2))*a + C/(t+2)^2; C > 0; t >= 1; int t
    A/h + h*B/d^2 + 2*d*C == 4*(A*B*C^2)^(1/4); A, B, C > 0; d == (A*B/C^2)^(1/4); h == d*sqrt(A/B)
    max(min(T*d/16, d*h*sqrt(2)/32), T*d/16*erf(sqrt(d)/(4*h))) >= min(T*d/20, d^1.25*sqrt(T)/50); T, d, h > 0
""")
def test_proved(line):
    assert ask(line, 6_000_000).verdict == "proved"


@lines("""
    0^x == 0; x >= 0 -> x = 0
    x*log(x) < 0; 0 <= x < 1 -> x = 0
    x > 0 or x < 0 -> x = 0
    x^2 > 1 implies x > 1 -> x = -2
    x > 0; x > 1 or x == -1 -> x = -1
    x > 0; log(x) > 1 or x == 0 -> x = 0
    (x >= 1) < exp(x - 1) -> x = 1
    sqrt(x^2) == x -> x = -1
    (x^2)^(3/2) == x^3 -> x = -1
    atan(x) + atan(1/x) == pi/2; x != 0 -> x = -1
    asin(sin(x)) == x; 0 <= x <= 2 -> x = 2
    (x^2-2)^2 > 0; x > 0 -> x = sqrt(2)
    sin(x) < 1; 0 < x < 3 -> x = pi/2
    (x-1/3)^2 + (y-2/7)^2 > 0 -> x = 1/3, y = 2/7
    x < 1; 0 <= x <= 1 -> x = 1
    x >= 1e-300; x > 0 -> x = 1e-301
    x <= 1e299 -> x = 1e300
    abs(x - 1e100) >= 1 -> x = 1e100
    (x-0.7)^2 + (y-x^2)^2 >= 1e-30 -> x = 7/10, y = 0.49
    n^2 >= n -> n = 1/2
    (n-1000003)^2 > 0; int n -> n = 1000003
    (-1)^n >= 0; int n -> n = 1
    binomial(n, k) >= 1; k >= 0; n >= 0; int n k -> k = 1, n = 0
    gamma(x) > 0; -1 < x < 0 -> x = -1/2
    floor(x) + floor(y) == floor(x+y); x, y > 0 -> x = 1/2, y = 1/2
    y >= 0; sqrt(x)*y >= 0 -> x = 0, y = -1
    x > 0; x^2 == 2 -> x = -sqrt(2)
""")
def test_refuted_at_a_simple_point(line):
    question, point = line.split(" -> ")
    result = ask(question)
    assert (result.verdict, result.outline[0]) == ("refuted", f"at {point}")


@lines("""
    exp(x) - 2*x >= 2 - 2*log(2) + 1e-30
    atan(x) < 1.5707963267948966192313216916
    (log(x) + 400)^2 >= 1e-10; x > 0
    k + 1 <= n; k < n; int n
    atan(x) + atan(y) == atan((x+y)/(1-x*y)); x*y != 1
""")
def test_refuted_with_sides_that_differ(line):
    result = ask(line)
    assert oracle.truth(line.split("; ")[0], result.witness, 600) is False
    assert result.sides[0] != result.sides[1]


@lines("""
    x/x >= 1; -1 <= x <= 1 -> x = 0
    sqrt(x)^2 >= x -> x = -1
    exp(log(x)) == x -> x = 0
    0*log(x) == 0; x >= 0 -> x = 0
    (x^2-2)/(x^2-2) > 0; x > 0 -> x = sqrt(2)
    tan(x)^2 >= 0; 0 <= x <= 2 -> x = pi/2
    1/(x-0.123456789)^2 > 0 -> x = 0.123456789
    x^y >= 0; x >= 0 -> x = 0, y = -1
    x*log(y) <= 0; x == 0; y >= 0 -> x = 0, y = 0
    x*log(x) >= -1 -> x = -1
    x > 0 or 1/x < 0 -> x = 0
    gamma(x)^2 >= 0; x >= 0 -> x = 0
    asin(x) <= 2; 0 <= x <= 1.0000000001 -> x = 1.0000000001
    (x^(1/3))^3 == x -> x = -1
    max(1, sqrt(x)) >= 1 -> x = -1
    log(x, b) == log(x)/log(b); x, b > 0 -> b = 1, x = 1
""")
def test_a_point_without_a_value_is_named(line):
    question, point = line.split(" -> ")
    result = ask(question)
    assert result.verdict == "undecided"
    assert result.reason.endswith(f"is undefined at {point}")


@lines("""
    1/(x - cos(x))^2 > 0
    floor(1/x)*0 == 0
    x > 0; gamma(x) > 0
    x >= 0; x^y > 0
    k <= n + 1; binomial(n, k) >= 0; n >= 0; int n k
""")
def test_conditions_that_are_easy_to_lose_are_not_proved(line):
    assert ask(line, 700_000).verdict != "proved"


@lines("""
    x > 0; x > 1; x < 1
    x > 0; x^2 < 0
    x > 0; exp(x) < x
    x > 0; 0 < x < 1; int x
    x > 0; 2*x == 1; int x
    x > 0; x < y; y < z; z < x
    x > 0; 1 > 2
    x > 0; x^2 + y^2 <= 1; x + y >= 2
    0 < x < 5; log(x) > 0; x < 0
    log(x) > 0; sin(x) > 2
    1 > 0; y > 1; y < 0
    x > 0; x > 1 or x < -1; x^2 < 1
""")
def test_an_empty_domain_is_an_error(line):
    with pytest.raises(VerifyError, match="domain is empty"):
        ask(line)


@pytest.mark.parametrize("fault", oracle.problems("faults"), ids=lambda fault: fault["claim"])
def test_an_input_that_once_got_a_wrong_verdict(fault):
    try:
        verdict = prove(fault["claim"], fault["where"], integer=fault["integer"], steps=600_000).verdict
    except VerifyError:
        verdict = "refused"
    assert f"not {verdict}" != fault["right"]


def test_undecided_says_what_is_left():
    result = ask("sin(pi*n) >= 0; int n", 500_000)
    assert result.verdict == "undecided"
    assert "no proof of sin(pi*n) >= 0. It looks true" in result.reason
    with pytest.raises(TypeError):
        bool(result)


def test_sympy_input_with_assumptions():
    x, n = sympy.Symbol("x"), sympy.Symbol("n", integer=True, positive=True)
    assert prove(sympy.log(1 + x) <= x, [x > -1]).verdict == "proved"
    assert prove(2**n >= n + 1).verdict == "proved"
    assert prove(sympy.Eq(sympy.Abs(x), sympy.Max(x, -x))).verdict == "proved"
    assert prove(x < 0.1, sympy.And(x >= 0, x <= sympy.Rational(1, 10))).witness == {"x": Fraction(1, 10)}
    with pytest.raises(VerifyError, match="besselj"):
        prove(sympy.besselj(0, x) <= 1)
    with pytest.raises(VerifyError, match="not supported"):
        prove(sympy.Function("exp")(x) >= 0)
    with pytest.raises(VerifyError, match="same name"):
        prove(sympy.exp(x) >= sympy.Symbol("x", positive=True))
    with pytest.raises(VerifyError, match="already reduced"):
        prove(x + 1 == x)


def test_what_sympy_has_already_lost_is_not_guessed():
    x, u, n = sympy.Symbol("x"), sympy.Symbol("u", negative=False), sympy.Symbol("n", positive=True)
    assert prove(sympy.exp(u) >= 1).verdict == "proved"
    assert prove(sympy.exp(n) > n + 1, [n > 0]).verdict == "proved"
    for arguments, message in [
        ((x / x >= 1,), "already reduced"),
        (("n + 1 > 1", [n > 0]), "already reduced"),
        ((x >= 0, [n > 0, "x >= n"]), "already reduced"),
        ((sympy.Symbol("z", complex=True) ** 2 >= 0,), "complex"),
        ((x ** (1 / 3) <= x,), "rounded"),
        ((sympy.Symbol("q", rational=True) ** 2 > 2,), "can be assumed"),
        ((sympy.Symbol("m", even=True) ** 2 > 2,), "can be assumed"),
    ]:
        with pytest.raises(VerifyError, match=message):
            prove(*arguments)


def test_a_violation_hidden_by_cancellation_far_in_a_tail():
    assert ask("1 - Phi(x) >= exp(-0.50001*x^2)/100; x >= 0").verdict == "refuted"


def test_the_clock_stops_the_search_and_a_step_budget_never_reads_it(monkeypatch):
    readings = iter(range(10**6))
    monkeypatch.setattr("verify.prover.work.time.monotonic", lambda: next(readings))
    hard = "x^4*y^2 + x^2*y^4 + z^6 >= 3*x^2*y^2*z^2"
    assert prove(hard, timeout=20).reason.startswith("the time ran out")
    assert (used := next(readings)) < 40
    assert prove(hard, timeout=None, steps=50_000).reason.startswith("the budget ran out")
    assert next(readings) == used + 1


def test_the_work_does_not_depend_on_the_hash_seed_or_on_earlier_calls():
    code = (
        "from verify.prover import prove, work\n"
        "for _ in range(2):\n"
        " for c in '2', '2.1':\n"
        "  r = prove(f'p*log(p/q)+(1-p)*log((1-p)/(1-q)) >= {c}*(p-q)^2', ['0<p<1', '0<q<1'], timeout=None)\n"
        "  print(r.verdict, r.outline, work._meter.spent)"
    )
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        for seed in "12"
    ]
    assert outputs[0] == outputs[1]
    assert outputs[0].splitlines()[:2] == outputs[0].splitlines()[2:]
