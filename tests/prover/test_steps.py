"""Single steps of the kernel against mpmath, and what the prover says of a step that it cannot make."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import fmpq

from tests.prover import oracle
from tests.prover.test_generated import cases, inside, stable, workbench
from verify.formula.latex.printing import latex
from verify.formula.reading import read
from verify.formula.text import parse
from verify.prover import prove, sharpen
from verify.prover.deciding import decide
from verify.prover.kernel import boxes, rules
from verify.prover.kernel.algebra import EMPTY, normal
from verify.prover.kernel.checker import Proof, check
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.meaning import Translator
from verify.prover.kernel.terms import Rejected, add, summands, variable
from verify.prover.posing import pose
from verify.prover.printing import shown
from verify.prover.search.planner import Planner
from verify.prover.work import budget

NAMES = ["x", "y", "z"]
BOXES = ["0 <= {} <= 1", "1/3 <= {} <= 3", "-1 <= {} <= 2", "1 <= {} <= 2"]
# 144 times the square of a tetrahedron's volume, from the squares of its edges
VOLUME = "a*d*(-a+b+c-d+f+g) + b*f*(a-b+c+d-f+g) + c*g*(a+b-c+d+f-g) - b*c*d - a*c*f - a*b*g - d*f*g"


def term(text):
    return Translator().term(parse(text))


def goal(claim, where=()):
    return pose(claim, where, ()).obligations[-1].goal


def test_floating_point_intervals_contain_the_exact_values():
    compared = 0
    for rng, _ in cases(150, "floats"):
        with workbench(), np.errstate(all="ignore"):
            f = term(oracle.expression(rng, NAMES, 3))
            points = [{x: Fraction(rng.uniform(-1, 4)) for x in NAMES} for _ in range(4)]
            widths, known = np.array([0, 0, 1e-9, 0.3]), {}
            for x in NAMES:
                centres = np.array([float(point[x]) for point in points])
                known[variable(x)] = centres - widths * rng.random(), centres + widths * rng.random()
            lows, highs = (np.broadcast_to(end, 4) for end in boxes._ranges(f, known))
            for point, low, high in zip(points, lows, highs, strict=True):
                if not np.isnan(low) and (height := stable(f, point)) is not None:
                    compared += 1
                    assert mpmath.mpf(low) <= height <= mpmath.mpf(high), (shown(f), point)
    assert compared >= 200


def test_a_sweep_never_accepts_a_claim_that_fails_somewhere():
    rejected = accepted = 0
    for rng, _ in cases(70, "sweep"):
        f, g, h = (oracle.expression(rng, NAMES, 2) for _ in range(3))
        text = rng.choice(
            [f"{f}*{g} - {h}", f"(x*y - x*z + y*z - x^2 + {f})^2", f"{f} + x*y*(x - z)*(y + z - 2)"]
        )
        where = [rng.choice(BOXES).format(x) for x in NAMES] + rng.choice([[], ["x + y <= 2"], ["x*z >= 1"]])
        with workbench():
            claim = goal(f"{text} > 0", where)
            heights = [stable(claim.term, p) for p in oracle.points(rng, NAMES, 50) if inside(where, p)]
            if claim.term.variables and (heights := [h for h in heights if h is not None and abs(h) < 1e9]):
                level = fmpq(int(mpmath.floor(min(heights) * 2**80)) + 2, 2**80)
                assert not boxes.sweep(claim.term - level, claim.domain, 100), (text, where)
                rejected += 1
                accepted += boxes.sweep(claim.term - level + 100, claim.domain, 100)
    assert rejected >= 20
    assert accepted >= 10


@pytest.mark.parametrize(
    ("claim", "where", "true", "false"),
    [
        (f"{VOLUME} > {{}}", "a, b, c, d, f, g in [4, 6.3504]", "127.999", "128"),
        ("(x - 1/3)^2 + (y - x)^2 + (z*y - 1/7)^2 > {}", "x, y, z in [0, 1]", "-1e-9", "1e-30"),
        ("1/(x*y - z) > {}", ["x, y in [1, 2]", "0 <= z <= 1/2"], "0.249", "0.25"),
        ("1/(x*y - z + {})^3 > 0", "x, y, z in [0, 1]", "1.001", "0.999"),
        ("x > {}", ["x, y, z in [0, 2]", "x*y*z >= 1", "y + z <= 3"], "0.43", "0.445"),
        ("x + y + z > {}", ["x, y, z in [0, 2]", "x*y*z >= 1"], "2.8", "3"),
    ],
)
def test_a_sweep_tells_a_bound_from_one_just_past_it(claim, where, true, false):
    proof = Proof(rules.Sweep(50_000))
    with budget(None, 10**9):
        check(goal(claim.format(true), where), proof)
        with pytest.raises(Rejected):
            check(goal(claim.format(false), where), proof)


def test_exponentials_keep_the_sign():
    compared = 0
    for rng, names in cases(100, "exponentials"):
        f, g, h = (oracle.expression(rng, names, 2) for _ in range(3))
        with workbench():
            claim = goal(f"{rng.choice('123')}*log({f}) >= log({g})/{rng.choice('12')} + {h}")
            larger = add(pair for pair in summands(claim.term) if rng.random() < 0.6)
            after = rules.Exponentiate(larger).premises(claim)[0]
            for point in oracle.points(rng, names, 10):
                if (height := stable(claim.term, point)) and (image := stable(after.term, point)):
                    compared += 1
                    assert (height > 0) == (image > 0), (shown(claim.term), point)
    assert compared >= 100


def test_exponentials_of_a_side_without_a_value_prove_nothing():
    with budget(None, 10**8):
        premises = rules.Exponentiate(term("log(x)")).premises(goal("x >= 0"))
        assert Planner().prove_all(premises[1:], 2) is None


@pytest.mark.parametrize(
    ("where", "empty"),
    [
        ("x == y", [True, True]),
        ("x >= y", [False, True]),
        ("2*x <= 2*y", [True, False]),
        ("x*z >= y*z", [False] * 2),
    ],
)
def test_a_split_drops_only_the_side_that_a_bound_rules_out(where, empty):
    with budget(None, None):
        premises = rules.Split("x", variable("y")).premises(goal("x >= 1", where))
        assert [premise.domain == EMPTY for premise in premises[:2]] == empty


@pytest.mark.parametrize(
    "where",
    ["abs(x) <= y", "max(x, 1/y) < 2", "min(x, y) >= 1/2", "max(x, y) >= 1", "3*abs(x - y) - abs(y) < 1"],
)
def test_a_condition_on_a_maximum_keeps_its_points(where):
    compared = 0
    for rng, _ in cases(1, where):
        with workbench():
            facts = goal("x >= y", where).domain.facts
            for point in oracle.points(rng, ["x", "y"], 200):
                if (truth := oracle.truth(where, point)) in (True, False):
                    compared += 1
                    assert all((stable(fact.term, point) or 0) >= 0 for fact in facts) or not truth
    assert compared >= 100


@pytest.mark.parametrize(
    "text",
    [
        "log(3 - sqrt(5)) - 3*log(sqrt(5) - 1)",
        "log(sqrt(2) + 1) + x*log(sqrt(2) - 1)",
        "-3*(x^2 - y^2)^9*(2*y - 2*x)^(-5)/(x + y)",
        "log((x + y)^30*(x - y)^20)",
    ],
)
def test_normal_forms_keep_their_value_and_can_be_read_back(text):
    point = {"x": Fraction(3, 7), "y": Fraction(9, 5)}
    with budget(None, None), mpmath.workdps(140):
        typed = oracle.evaluate(parse(text), {x: oracle.real(v) for x, v in point.items()})
        form = normal(term(text), Domain())
        assert abs(stable(form, point) / typed - 1) < 1e-60
        assert abs(stable(term(shown(form)), point) / typed - 1) < 1e-60


@pytest.mark.parametrize(
    "text", ["x^y/y^(2*x)", "2^x*exp(-y)/3", "Gamma(x + 1)/Gamma(y)^2", "x^(y - 1)*sqrt(y)", "4.2849 - x"]
)
def test_powers_are_printed_as_powers(text):
    with budget(None, None):
        domain = goal("x >= y", "x, y > 0").domain
        form = normal(term(text), domain)
        assert "log" not in shown(form)
        assert normal(term(shown(form)) - form, domain).rational == 0


def test_an_open_step_is_quoted_as_it_was_typed():
    result = prove("-2 <= 2^(-n)*sin(pi*n) <= n^n - n^n", "n >= 1", integer="n", timeout=None, steps=600_000)
    assert "no proof of 2^(-n)*sin(pi*n) <= n^n - n^n" in result.reason
    assert "It looks true" in result.reason
    with budget(None, 600_000):
        result = decide(read(r"\eta \sin(\pi n) \le 0", [r"n \in \mathbb{Z}", r"\eta > 0"]), latex)
    assert r"no proof of \eta \sin" in result.reason


def test_a_step_that_was_not_searched_is_not_called_plausible():
    reason = prove("x^y + y^x > 1", "x, y > 0", timeout=None, steps=20_000).reason
    assert reason.endswith("The search for a counterexample did not finish")


def test_an_outline_has_no_made_up_names():
    result = prove("floor(x) + floor(y) <= floor(x + y)")
    assert result.verdict == "proved"
    assert "#" not in "".join([*result.outline, *result.explain()])


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("a*exp(-m*h*T)/h <= 0.95*a*m*T*exp(-l)/l", ["h == l/(m*T)", "a, m, T, l > 0"]),
        ("abs(f - g) < 0.95*d", ["abs(f - h) < d/3", "abs(h - k) < d/3", "abs(k - g) < d/3"]),
        ("u*v <= 0.95*C*X", ["0 <= u <= A*X", "0 <= v <= B", "A*B <= C", "X, A >= 0"]),
        ("W <= 1.5", ["W*exp(W) == x", "x > 0"]),
    ],
)
def test_a_witness_of_tied_variables_is_short(claim, where):
    result = prove(claim, where)
    assert result.verdict == "refuted"
    assert all(len(str(v)) <= (6 if isinstance(v, Fraction) else 10) for v in result.witness.values())


def test_a_threshold_near_the_end_of_its_range_is_found():
    best = sharpen("log(x, a) < x", "a", ["x > 0", "a > 1"])
    assert best.lower < float(mpmath.e ** (1 / mpmath.e)) < best.upper < best.lower + Fraction(1, 10**8)


@pytest.mark.parametrize(
    ("claim", "where", "steps"),
    [
        ("log(a) <= a - 1", "a > 0", 20_000),
        ("(u^2 + v)^50*(w + 2)^30 <= (u^2 + v + 1)^60*(w + z + 2)^31", "u, v, w, z > 0", 150_000),
        ("sqrt(1 + exp(x*y)) <= sqrt(2 + exp(z*w))", ["0 <= x <= z", "0 <= y <= w"], 60_000),
        ("abs(log(1 + x) - x*(1 - x*(1/2 - x/3)))/x <= 1e-6", "1e-300 <= x <= 1/100", 150_000),
        (
            "x*y*z < 2*(2*x*y + 2*y*z + 2*x*z - x^2 - y^2 - z^2) or x + y + z > 15.5",
            "x, y, z in [4, 8]",
            500_000,
        ),
    ],
)
def test_an_easy_step_is_cheap(claim, where, steps):
    assert prove(claim, where, timeout=None, steps=steps).verdict == "proved"


@pytest.mark.parametrize("equation", ["sqrt(a) + sqrt(b) + sqrt(c) == 1", "a^3 + b^3 + c^3 + a*b*c == 1"])
def test_a_symmetric_equation_has_a_point_on_the_diagonal(equation):
    assert (
        prove("a + b + c > 0", [equation, "a, b, c > 0"], timeout=None, steps=3_000_000).verdict == "proved"
    )
