"""Classical algebraic inequalities, each sharp, so that the slightest change makes it false."""

import random
import subprocess
import sys

import numpy as np
import pytest

from verify.prover import prove
from verify.prover.kernel.checker import check
from verify.prover.posing import pose
from verify.prover.search.planner import Planner
from verify.prover.search.squares import algebraic_moves, interior
from verify.prover.work import Exhausted, allowance, budget


def cyclic(text, sign="+", names="abc"):
    turns = [str.maketrans(names, names[k:] + names[:k]) for k in range(len(names))]
    return "(" + f" {sign} ".join(f"({text.translate(turn)})" for turn in turns) + ")"


POSITIVE, SIDES = "a, b, c > 0", "a + b > c and b + c > a and c + a > b"
# The larger side, the smaller side, and the conditions.
SHARP = {
    "Motzkin": ("x^4*y^2 + x^2*y^4 + 1", "3*x^2*y^2", []),
    "Motzkin, homogeneous": ("x^4*y^2 + x^2*y^4 + z^6", "3*x^2*y^2*z^2", []),
    "Schur": (cyclic("a^3 + a*b*c"), cyclic("a*b*(a + b)"), ["a, b, c >= 0"]),
    "ratios": ("x^2/y^2 + y^2/z^2 + z^2/x^2", "x/z + y/x + z/y", ["x, y, z > 0"]),
    "irrational zeros": (cyclic("a^2") + "^2", "3*" + cyclic("a^3*b"), []),
    "a zero on an edge": ("4", cyclic("a^2*b") + " + a*b*c", ["a, b, c >= 0", "a + b + c == 3"]),
    "triangle": (cyclic("a^3*b"), cyclic("a^2*b^2"), [SIDES]),
    "box": ("10", cyclic("a") + "*" + cyclic("1/a"), ["1 <= a <= 2", "1 <= b <= 2", "1 <= c <= 2"]),
    "not homogeneous": (cyclic("a^2 + 2", "*"), "9*" + cyclic("a*b"), [POSITIVE]),
    "fixed product": (cyclic("a^3/((1 + b)*(1 + c))"), "3/4", [POSITIVE, "a*b*c == 1"]),
    "on a sphere": (cyclic("a/b"), "9/(a + b + c)", [POSITIVE, "a^2 + b^2 + c^2 == 3"]),
    "on a cubic": ("2 + a*b*c", cyclic("a*b"), ["a, b, c >= 0", "a^2 + b^2 + c^2 + a*b*c == 4"]),
    "a bound on the product": (
        cyclic("a^5/(a^5 + b^2 + c^2)"),
        cyclic("a^2/(a^5 + b^2 + c^2)"),
        [POSITIVE, "a*b*c >= 1"],
    ),
    "two equations": ("4", "a*b*c", ["a + b + c == 6", cyclic("a*b") + " == 9"]),
    "four variables": (cyclic("a/(b + c)", "+", "abcd"), "2", ["a, b, c, d > 0"]),
    "weighted means": (cyclic("a^7"), cyclic("a^4*b^3"), [POSITIVE]),
    "Hölder": (cyclic("a/sqrt(b + c)"), "sqrt(3*(a + b + c)/2)", [POSITIVE]),
    "Cauchy-Schwarz": ("3", cyclic("sqrt(2*a/(a + b))"), [POSITIVE]),
    "roots that vanish": (cyclic("sqrt(a^2 + a*b + b^2)"), "sqrt(3)*(a + b + c)", ["a, b, c >= 0"]),
    "roots of variables": (cyclic("sqrt(a)"), cyclic("a*b"), [POSITIVE, "a + b + c == 3"]),
    "two roots": (f"({cyclic('a + b', '*')}/8)^(1/3)", f"sqrt({cyclic('a*b')}/3)", [POSITIVE]),
    "tangent lines": ("3*log(2)", cyclic("log(1 + a)"), [POSITIVE, "a^2 + b^2 + c^2 == 3"]),
}


@pytest.mark.parametrize("name", SHARP)
def test_proved(name):
    larger, smaller, where = SHARP[name]
    assert prove(f"{larger} >= {smaller}", where, timeout=None, steps=6_000_000).verdict == "proved"


def accepted(claim, where):
    """Whether a certificate is found and checked, with no search for a counterexample to forestall it."""
    with budget(None, 10**9), allowance(400_000):
        goal = pose(claim, where, ()).obligations[-1].goal
        return bool((proof := Planner().prove_by(goal, algebraic_moves(goal, 2), 2)) and check(goal, proof))
    return False


@pytest.mark.parametrize("name", SHARP)
def test_a_slightly_false_variant_gets_no_certificate(name):
    larger, smaller, where = SHARP[name]
    assert not accepted(f"{larger} >= (1 + 1e-25)*({smaller})", where)


def test_random_sums_of_squares_that_vanish_at_a_point():
    rng = random.Random(0)
    for _ in range(3):
        p, q = rng.choice([0, 1, 2, "1/2"]), rng.choice([1, 2, "3/7"])
        basis = [f"(x - {p})", f"(y - {q})", f"x*(x - {p})", f"y*(y - {q})", f"x*(y - {q})"]
        total = " + ".join(
            f"{weight}*(" + " + ".join(f"({rng.randint(-3, 3)})*{b}" for b in basis) + ")^2"
            for weight in ("1", "x", "y", "1", "2", "3", "1", "1")
        )
        assert accepted(f"{total} >= 0", ["x, y >= 0"])
        assert not accepted(f"{total} >= 1e-20", ["x, y >= 0"])
        assert not accepted(f"{total} > 0", ["x, y >= 0"])


def test_a_strict_inequality_needs_a_positive_summand():
    assert accepted(cyclic("a/(b + c)") + " < 2", [SIDES])
    assert not accepted(cyclic("a/(b + c)") + " < 2", ["a, b > 0", "c >= 0", SIDES.replace(">", ">=")])


def test_a_printed_identity_is_true():
    larger, smaller, where = SHARP["irrational zeros"]
    (line,) = prove(f"{larger} >= {smaller}", where).outline
    assert prove(f"{larger} - {smaller} == {line.removeprefix('the difference is ')}").verdict == "proved"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("Hölder", "bound the sum of roots by Hölder's inequality, with weights like a"),
        ("weighted means", "by symmetry, assume a >= b, a >= c"),
        ("tangent lines", "bound each summand by its tangent at 1"),
    ],
)
def test_an_outline_names_the_method(name, line):
    larger, smaller, where = SHARP[name]
    assert prove(f"{larger} >= {smaller}", where, timeout=None, steps=6_000_000).outline[0] == line


def test_a_strict_claim_whose_sides_agree_on_the_domain():
    assert not accepted("a + b < 2", ["a, b > 0", "a + b == 2"])


@pytest.mark.parametrize(("corner", "margin"), [(0.9, True), (1, False), (1.1, None)])
def test_the_solver_tells_definite_from_singular_from_impossible(corner, margin):
    entries = np.array([[[1, 0], [0, 0]], [[0, 0], [0, 1]], [[0, 0.5], [0.5, 0]]])
    solution = interior.solve([entries], np.array([1, 1, corner]))
    assert (solution and solution.margin > 0) == margin
    if solution:
        assert solution.matrices[0] == pytest.approx(np.array([[1, corner], [corner, 1]]), abs=1e-6)


def test_the_solver_stops_with_the_budget():
    with pytest.raises(Exhausted), budget(None, 300):
        interior.solve([np.eye(4).reshape(4, 2, 2)[[0, 3]]], np.ones(2))


def test_an_easy_claim_loads_no_solver():
    code = "import sys, verify; verify.prove('x^2 + y^2 >= 2*x*y'); assert 'scipy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
