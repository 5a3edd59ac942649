"""Translator formulas as they are typed, refusing the rest, and writing them back."""

import contextlib
import random

import pytest
import sympy

from tests.prover import oracle
from verify import VerifyError
from verify.formula.text import parse
from verify.formula.writing import written
from verify.prover import latex, prove, substitute, variables


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ln(1+x) ≤ x**2", "log(1 + x) <= x^2"),
        ("−λ·N ≥ γ×lambda", "-λ*N >= γ*lambda"),
        ("gamma*Gamma(gamma) = Γ(I)", "gamma*Gamma(gamma) == Gamma(I)"),
        ("||x| - 1| ≠ Abs(S)", "abs(abs(x) - 1) != abs(S)"),
        ("2x + 3(x+1)(x-1) < 2e-3", "2*x + 3*(x + 1)*(x - 1) < 2e-3"),
        ("x² + √y < π*x⁻¹", "x^2 + sqrt(y) < pi*x^(-1)"),
        ("-x^2 < 2^-x^y", "-x^2 < 2^(-x^y)"),
        ("n! > E", "factorial(n) > e"),
        ("⌊x⌋ + ½⌈∆⌉ ≤ 𝑥₂ − 𝜂,", "floor(x) + (1/2)*ceil(Δ) <= x2 - η"),
        ("pᵢ + ℓ + ℰ > 0", "p_i + ℓ + ℰ > 0"),
        ("x, y ∈ [0,1]", "0 <= x <= 1 and 0 <= y <= 1"),
        ("a, b < c < 1", "a < c < 1 and b < c < 1"),
        ("x ∈ ℝ, m, n ∈ ℤ", "x in R and m in Z and n in Z"),
        ("x in [a, b], y <= 1, 0 < z, z*y < 1", "a <= x <= b and y <= 1 and 0 < z and z*y < 1"),
        ("sin^2(x) + cos²(x) = log_2(2)", "sin(x)^2 + cos(x)^2 == log2(2)"),
        ("np.exp(x) >= math.pow(np.pi, 2)*np.maximum(x, 0)", "exp(x) >= pi^2*max(x, 0)"),
        ("scipy.stats.norm.cdf(x) < 1e−3", "Phi(x) < 1e-3"),
        ("2*[1 + x] < [log(x)]^2", "2*(1 + x) < log(x)^2"),
        ("a, b > 0 ⇒ (a < b or not a = b)", "a > 0 and b > 0 implies a < b or not (a == b)"),
        ("(x > 0)*x + [x < 0] >= 0", "indicator(x > 0)*x + indicator(x < 0) >= 0"),
        ("p ∈ (0, 1]", "0 < p <= 1"),
        ("a, b > 0 and c < 1", "a > 0 and b > 0 and c < 1"),
        ("\ufeffx\u00a0<\n(1 + ϵ)", "x < 1 + ε"),
    ],
)
def test_typed_forms(typed, plain):
    assert written(parse(typed)) == plain


@pytest.mark.parametrize(
    ("text", "message", "column"),
    [
        ("1/2x > 0", "ambiguous", 4),
        ("e^2x > 0", "ambiguous", 4),
        ("2ⁿ > n", "with \\^", 2),
        ("x > 1_000", "begin with a letter", 6),
        ("n!=n*(n-1)!", "put a space", 2),
        ("max(1,000, x) > 5", "comma", 6),
        ("a <= x, y <= b", "its own range", 7),
        ("x y > 0", "ambiguous", 3),
        ("x(1-x) < 1", "unknown function 'x'", 1),
        ("1 + sin x < 3", "with brackets", 5),
        ("__import__('os') > 0", "unknown function", 1),
        ("x.real > 0", "expected an operator", 2),
        ("0 < x > 1", "one direction", 7),
        ("0 < a, b < 1", "its own range", 6),
        ("(x + 1 > 0", r"expected '\)'", 11),
        ("0 < a, b < c < 1", "its own range", 6),
        ("0 < c < a, b < 1", "its own range", 10),
        ("1 >= a^2, b^2 > 0", "its own range", 9),
        ("0 <= a, b, c <= 1", "its own range", 7),
        ("0 < a + b, c < 1", "its own range", 10),
        ("||u - v||^2 >= 0", "norm", 1),
        ("‖u‖ >= 0", "vectors in LaTeX", 1),
        ("x₊ >= x", "positive part", 2),
        ("aₜ₊₁ >= 0", "subscript", 3),
        ("x <= sin(x) (3)", "number of an equation", 13),
        ("x <= (1 + x)(2.4)", "number of an equation", 13),
        ("(12) x <= 1", "number of an equation", 1),
        ("2. x <= 1", "if this is a number", 1),
        ("x <= 1 (x < 0)", "condition apart", 8),
        ("x <= 1 for x < 0", "conditions apart", 8),
        ("2e-2x <= 1", "power as e", 1),
        ("2e−2 <= 1", "lost its place", 2),
        ("e−x <= 1", "lost its place", 1),
        ("x <= 10−3", "lost its place", 6),
        ("[n/2] <= n", "floor", 1),
        ("[x + 1/2] > x", "floor", 1),
        ("[sqrt(n)] <= n", "floor", 1),
        ("sin^-1(x) < 2", "inverse", 5),
        ("n ∈ ℕ", "two meanings", 5),
        ("x ∈ ℝ₊", "two meanings", 5),
        ("np.max(x, 0) >= 0", "axis", 1),
        ("0 <= a ∧ b <= 1", "two meanings", 8),
        ("x => 1", "write >=", 1),
        ("x > 0, y > 0 or z > 0", "use brackets", 6),
        ("x > 2 implies x > 1 implies x > 0", "use brackets", 21),
        ("E(x) > 0", "unknown function 'E': state it in LaTeX", 1),
        ("x >= ", "found the end", 6),
        ("sqrt(x, 2) > 0", "takes 1 argument,", 1),
        ("x > 1e99999", "at most 1,000 digits", 5),
        ("(" * 4000 + "x" + ")" * 4000 + " > 0", "nested", 61),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_point_at_the_place(text, message, column):
    with pytest.raises(VerifyError, match=f"{message}.*at column {column}:"):
        prove(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"claim": "9^9^9^9 > 0"}, "too large"),
        ({"claim": "(" * 10_000 + "x" + ")" * 10_000}, "limit is 10,000"),
        ({"claim": "+".join(f"x{k}" for k in range(17)) + " > 0"}, "17 variables"),
        ({"claim": "2xy <= x^2 + y^2"}, "run together"),
        ({"claim": "sin(πx) <= π*x", "where": "x > 0"}, "run together"),
        ({"claim": "lnx <= x", "where": "x > 0"}, "run together"),
        ({"claim": "inf < inf"}, "infinity"),
        ({"claim": "e^x >= ex"}, "run together"),
        ({"claim": "sin2x <= 2x"}, "run together"),
        ({"claim": "sin(x) + cos(x) <= sqrt2"}, "run together"),
        ({"claim": "x + y >= 2", "where": ["xy >= 1", "x, y > 0"]}, "run together"),
        ({"claim": "sin(x) <= Pi"}, "write pi"),
        ({"claim": "gamma(1 - gamma) <= 1/4"}, "both a variable and a function"),
        ({"claim": "x₁ + 1 > x_1"}, "one spelling"),
        ({"claim": "cosh2x >= 1"}, "run together"),
        ({"claim": "Lnx <= x", "where": "x > 0"}, "run together"),
        ({"claim": "xy <= x^2", "where": "x > 0"}, "run together"),
        ({"claim": "x2 + 1 >= 2x"}, "run together"),
        ({"claim": "ℓ <= l"}, "one spelling"),
        ({"claim": "ϵ <= 1", "where": "ε < 1"}, "one spelling"),
        ({"claim": "log(1+x) <= x, x > -1"}, "may be a condition"),
        ({"claim": "x + 1"}, "needs a comparison"),
        ({"claim": "1/0 > x"}, "undefined everywhere"),
        ({"claim": "x < inf + 1"}, "infinity"),
        ({"claim": "x > 0", "where": "x > inf"}, "infinity"),
        ({"claim": "e*x > 0", "where": "0 < e < x"}, "another name"),
        ({"claim": "eta > 0", "where": "η > 1"}, "one spelling"),
        ({"claim": "x > 0", "integer": "n"}, "does not occur"),
        ({"claim": "x > 0", "timeout": 0}, "positive number"),
        ({"claim": "x > 0", "timeout": float("nan")}, "positive number"),
        ({"claim": 3}, "text or a SymPy"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input(arguments, message):
    with pytest.raises(VerifyError, match=message):
        prove(**arguments)


def test_precedence_agrees_with_sympy():
    rng = random.Random(0)
    for _ in range(150):
        operands = [rng.choice(["", "", "-"]) + rng.choice("23x") for _ in range(4)]
        text = "".join(a + rng.choice(["+", "-", "*", "/", "**"]) for a in operands[:3]) + operands[3]
        with contextlib.suppress(oracle.NoValue, oracle.TooLarge):
            ours = oracle.evaluate(parse(text), {"x": oracle.mpf(1.5)})
            assert abs(ours - complex(sympy.sympify(text).subs("x", 1.5))) < 1e-9 * (1 + abs(ours)), text


def test_fuzzed_text_is_refused_or_read_but_never_crashes():
    rng, read = random.Random(0), 0
    pieces = [
        *"xy12.e()[]|,+-*/^!<>= −≤²√½\\\0٣_",
        "**",
        "in",
        "and",
        "log(",
        "max(",
        "1e5",
        "inf",
        *(" or ", " implies ", "not ", " in R", "⌊", "⌋", "₊", "ₜ", "𝑥", "sin^", "np.", "indicator("),
        "binomial(",
    ]
    for _ in range(1200):
        text = list(f"{oracle.expression(rng, ['x'], 2)} <= 1")
        for _ in range(rng.randrange(1, 4)):
            start = rng.randrange(len(text) + 1)
            text[start : start + rng.randrange(2)] = [rng.choice(pieces)]
        with contextlib.suppress(VerifyError):
            tree = parse(typed := "".join(text))
            assert all(0 <= node.span[0] < node.span[1] <= len(typed) for node in tree.walk())
            again = written(tree)
            assert parse(again) == tree
            assert latex(again).count("{") == latex(again).count("}")
            prove(again, timeout=None, steps=2000)
            read += 1
    assert read > 25


def test_a_node_knows_its_place():
    text = "1 + log(2x)^2 <= |y|"
    pieces = [text[slice(*node.span)] for node in parse(text).walk()]
    assert pieces == [text, "1 + log(2x)^2", "1", "log(2x)^2", "log(2x)", "2x", "2", "x", "2", "|y|", "y"]


def test_the_reading_brackets_what_could_surprise():
    result = prove("x^1/2 - a/b*n >= -log(x)^2", ["x, a, b > 0"], integer="n", timeout=None, steps=1000)
    assert result.reading == (
        "(x^1)/2 - (a/b)*n >= -((log(x))^2), for all real a, b, x and integer n with x > 0, a > 0, b > 0"
    )


def test_substitution_is_simultaneous_and_keeps_gaps():
    assert variables("a_next <= gamma(S)*T0 + x_1 - pi*e") == {"a_next", "S", "T0", "x_1"}
    assert substitute("a - b/a <= a^b", {"a": "b + 1", "b": "-a"}) == "b + 1 - (-a)/(b + 1) <= (b + 1)^(-a)"
    assert substitute("x/y", {"y": "x"}) == "x/x"


def test_substitution_agrees_with_evaluation():
    compared = 0
    for rng, _ in oracle.generators(range(200)):
        outer, inner = (
            oracle.expression(rng, ["x"], 3),
            rng.choice(["-y", "y + 1", "2/y", "y^2", "-y - 1", "2*y"]),
        )
        with contextlib.suppress(oracle.NoValue, oracle.TooLarge):
            point = {"y": oracle.mpf(0.37)}
            expected = oracle.evaluate(parse(outer), {"x": oracle.evaluate(parse(inner), point)})
            assert abs(oracle.evaluate(parse(substitute(outer, {"x": inner})), point) - expected) < 1e-9 * (
                1 + abs(expected)
            )
            compared += 1
    assert compared > 80


def test_latex():
    assert latex("a_next <= 2*eta/(t+1)*T0^(1/4)") == (
        r"a_{\mathrm{next}} \le \frac{2 \eta}{t + 1} T_0^{1/4}"
    )
    assert latex("sqrt(x) - (1 - abs(y)) != 2*3") == (r"\sqrt{x} - (1 - \lvert y \rvert) \ne 2 \cdot 3")
