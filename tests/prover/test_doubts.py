"""Attempts at a wrong verdict. The problems in doubts.jsonl are model-labelled."""

import contextlib

import pytest

from tests.prover.oracle import problems, truth
from verify import prove, sharpen
from verify.errors import VerifyError
from verify.prover.kernel.checker import Proof, check
from verify.prover.kernel.rules import Subdivide
from verify.prover.kernel.terms import Rejected
from verify.prover.posing import pose
from verify.prover.search.planner import Planner
from verify.prover.work import Exhausted, budget


def proved_without_the_refuter(claim, where, integer=()):
    """A witness would otherwise hide a proof that should not exist."""
    with budget(None, 100_000), contextlib.suppress(Exhausted):
        planner = Planner()
        for goal, _ in pose(claim, where, integer).obligations:
            if not (proof := planner.prove(goal, 8)):
                return False
            check(goal, proof)
        return True
    return False


@pytest.mark.parametrize(
    ("true", "false", "where"),
    [
        ("max(-x, 1/x) >= 0", "max(-x - 1e-400, 1/x) >= 0", "-1/2 < x < 0"),
        ("max(sin(-x), 1/x) >= 0", "max(sin(-x), 1/x) >= exp(-10^5)", "-1/2 < x < 0"),
        ("log(1 + x) <= x", "log(1 + x) < x", "x >= 0"),
        ("atan(x) < pi/2", "atan(x) < pi/2 - 1e-400", "x > 0"),
        ("erfc(x) > 0", "erfc(x) > exp(-10^5)", "x > 0"),
        ("x*log(x) < 0", "x*log(x) < -1e-400", "0 < x < 1"),
        ("sin(x) <= 1", "sin(x) < 1", "1 < x < 2"),
        ("x^2 >= 0", "x^2/x^2 >= 0", "-1 < x < 2"),
        ("exp(log(x + 1e-400)) >= x", "exp(log(x)) >= x", "x >= 0"),
        ("x^x > 0", "x^x < 1", "0 <= x < 1"),
        ("sqrt(x^2) == abs(x)", "sqrt(x^2) == x", "x >= -1e-400"),
        ("floor(x) > x - 1", "floor(x) < x", "x > 1/2"),
        ("x*y >= 0", "y >= 0", "sqrt(x)*y >= 0 and x <= 0"),
        ("x + y >= 2*sqrt(x*y)", "x + y > 2*sqrt(x*y)", "x > 0 and y > 0"),
    ],
)
def test_a_near_miss_has_no_proof_though_its_neighbour_has(true, false, where):
    assert proved_without_the_refuter(true, where)
    assert not proved_without_the_refuter(false, where)


def test_an_integer_range_keeps_its_first_point():
    assert proved_without_the_refuter("n^2 > 9", "n > pi", "n")
    assert not proved_without_the_refuter("n^2 > 16", "n > pi", "n")


def test_subdivision_does_not_rest_on_a_face_where_the_term_is_undefined():
    with budget(None, None), pytest.raises(Rejected):
        check(
            pose("max(-x - 1/10, 1/x) >= 0", "-1/2 < x < 0", ()).obligations[-1].goal, Proof(Subdivide(500))
        )


@pytest.mark.parametrize("problem", problems("doubts"), ids=lambda problem: problem["id"])
def test_a_short_budget_gives_no_wrong_verdict(problem):
    integer = problem.get("integer", ())
    result = prove(problem["claim"], problem["where"], integer=integer, timeout=None, steps=80_000)
    assert result.verdict != ("refuted" if problem["truth"] else "proved")
    if result.witness:
        claim = problem["claim"].lower().replace("phi", "Phi")
        assert truth(claim, result.witness) in (False, None)
        assert all(truth(condition, result.witness) in (True, None) for condition in problem["where"])


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("gamma(1 - gamma) <= 1/4", "0 < gamma < 1"),
        ("xe^-x <= 1/e", "x > 0"),
        ("e^x >= ex", ()),
        ("x + y >= 2", ["xy = 1", "x > 0", "y > 0"]),
        ("sin(x) + cos(x) <= sqrt2", ()),
        ("sin2x <= 2x", "x > 0"),
        ("sin(x) >= 2x/Pi", "0 <= x <= 1"),
        ("n!=n*(n - 1)!", "n >= 1"),
        ("x₁ + 1 > x_1", ()),
        ("max(1,000, x) >= 2", ()),
        ("cosh2x >= 1", ()),
        ("sin2pix <= 1", ()),
        ("xy <= x^2", "x > 0"),
        ("Lnx <= x", "x > 0"),
        ("x*y <= b^2", ["a > 0", "a <= x, y <= b"]),
    ],
)
def test_a_formula_with_two_readings_is_refused(claim, where):
    with pytest.raises(VerifyError):
        prove(claim, where)


@pytest.mark.parametrize(
    ("claim", "where"),
    [("1 - Phi(x) >= exp(-0.50001*x^2)/100", "x >= 0"), ("y >= 0", "sqrt(x)*y >= 0")],
)
def test_a_witness_hidden_by_cancellation_or_on_an_edge_is_found(claim, where):
    assert prove(claim, where, timeout=None).verdict == "refuted"


def test_a_witness_on_a_far_scale_is_short():
    result = prove("max(-x - 1e-400, 1/x) >= 0", "-1/2 < x < 0", timeout=None)
    assert result.outline[0] == "at x = -1e-500"


def test_sharpen_does_not_call_a_local_threshold_the_best():
    best = sharpen("sin(c)*x <= 1/2", "c", "0 <= x <= 1", timeout=None, steps=600_000)
    assert str(best).startswith("A threshold")
    assert truth("sin(c) <= 1/2", {"c": best.holds_at})
    assert truth("sin(c) > 1/2", {"c": best.fails_at})
