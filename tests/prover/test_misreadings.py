"""Inputs that were once read as something else, or on which an obligation was taken for granted."""

import mpmath
import pytest
import sympy
from flint import arb

from verify.claims import lengths
from verify.errors import VerifyError
from verify.prover import prove, sharpen
from verify.prover.kernel import balls
from verify.prover.kernel.functions import special
from verify.prover.kernel.terms import variable
from verify.prover.work import precision


def induction(claim, initial, step, where=(), index="", integer=()):
    texts = {"initial": [initial], "step": [step], "where": list(where)}
    return lengths.induction(claim, texts, index, 1, list(integer)).verdict


@pytest.mark.parametrize(
    ("claim", "where", "cause"),
    [
        ("n^2 >= n", "n >= 1 integer", "may be a word"),
        ("2^n >= 2", "n >= 1 even", "may be a word"),
        ("x^+ - x >= 0", "x > 0", "a mark on a name"),
        ("x^- + x >= 0", "x > 0", "a mark on a name"),
        ("x* - x >= 0", (), "a mark on a name"),
        ("(x)+ - x >= 0", (), "a mark on a name"),
        ("x > 0", "\N{CYRILLIC SMALL LETTER HA} > 0", "one spelling"),
        ("T > 0", "\N{GREEK CAPITAL LETTER TAU} > 0", "one spelling"),
        ("e <= 3", "abs(e) <= 5", "stand for the constant"),
        ("x + e <= 4", ["0 <= x <= 1", "e + 1 > 0"], "stand for the constant"),
        ("e > 2", sympy.Symbol("e") > 0, "SymPy symbol e"),
        (sympy.Symbol("E") > 2, ["E > x", "x > 2"], "SymPy symbol E"),
        (sympy.Symbol("ϵ") > 0, "ϵ > 0", "SymPy symbol"),
        (sympy.Symbol(r"\eta") > 0, "eta > 0", "SymPy symbol"),
    ],
)
def test_a_doubtful_name_is_refused(claim, where, cause):
    with pytest.raises(VerifyError, match=cause):
        prove(claim, where)


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("2 eta > 0", "eta > 0"),
        ("2 rate > 0", "rate > 0"),
        ("x > 2", "x > e"),
        ("x^-1 * -x + -1 < 0", "x > 0"),
        (sympy.Symbol("eta") > 0, "eta > 1"),
    ],
)
def test_its_plain_neighbour_is_not(claim, where):
    assert prove(claim, where, timeout=None).verdict == "proved"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("a <= 3*t", "a == 0", "a_next == a + e", ["0 <= e <= 5"]), "stand for the constant"),
        (("a <= g_t*t", "a == g_t", "a_next == a + g_t", ["g_t > 0"]), "taken for a constant"),
        (("a <= 0", "a == 0", "a_next == a + ℓ", ["l <= 0"]), "one spelling"),
    ],
)
def test_induction_refuses_a_doubtful_name(arguments, cause):
    with pytest.raises(VerifyError, match=cause):
        induction(*arguments)


@pytest.mark.parametrize(
    ("term", "total", "sums", "where", "cause"),
    [
        ("e", "3*t", {}, ["e >= 0"], "stand for the constant"),
        ("g^2", "t*g^2", {"S": "g^2"}, [], "changes each round"),
        ("g_t", "t*g_t", {}, [], "taken for a constant"),
        ("xy", "t", {}, ["0 <= x <= 1", "0 <= y <= 1"], "run together"),
    ],
)
def test_summation_refuses_a_doubtful_name(term, total, sums, where, cause):
    with pytest.raises(VerifyError, match=cause):
        lengths.summation(term, "<=", total, sums, where)


def test_a_sequence_must_be_shown_to_stay_an_integer():
    assert induction("a >= 1", "a == 1", "a_next == a - g", ["0 <= g < 1/2"], integer="a") == "undecided"
    assert induction("a >= 1", "a == 1", "a_next == 2*a - 1", integer="a") == "proved"


def test_a_step_that_is_given_in_where_must_be_defined():
    step = "a_next == a + max(0, t - 2)*g^2"
    assert induction("a <= 0", "a == 0", step, ["g == sqrt(2 - t)"]) == "undecided"
    assert induction("a >= 0", "a == 0", step, ["g == sqrt(t)"]) == "proved"


def test_the_index_may_bear_the_name_of_a_constant():
    assert induction("a <= E", "a == 1", "a_next == a + 1", index="E") == "proved"


def test_sharpen_tries_no_constant_that_the_conditions_exclude():
    best = sharpen("x <= c", "c", ["0 <= x <= 1", "c <= 1/2 or c >= 3"], timeout=None)
    assert best.fails_at <= 0.5
    assert best.holds_at >= 3


@pytest.mark.parametrize("order", [0, 1, 3])
def test_zeta_far_out_is_enclosed(order):
    s = variable("s")
    with precision(128), mpmath.workprec(128):
        ball = balls.value(special("zeta", order, s), {s: arb(20_000)})
        tail = sum(mpmath.log(n) ** order * mpmath.mpf(n) ** -20_000 for n in (2, 3, 4))
        assert ball.mid() == (order == 0)
        assert arb(str(tail)) < ball.rad() < arb(2) ** -19_000
