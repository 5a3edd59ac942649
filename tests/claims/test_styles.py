"""Lemmas in the styles that people write: each once drew a wrong verdict, or could get none."""

import functools
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import special

from tests.claims.test_verdicts import evidence
from verify import Statement, assume
from verify import math as vm
from verify.strategies import reals, sequences, sizes

UNIT = reals(0, 1)
ROWS = {"a": sequences(UNIT), "T": sizes(2, 4)}
SMALL = {"examples": 40, "polish": 200}


def swallowed(x):
    try:
        holds = bool(x / 3 * 3 <= x)
    except Exception:
        holds = False
    return vm.exact(int(holds)) >= 1


def swallowed_hypothesis(x):
    try:
        assume(x <= 0.5)
    except Exception:
        return x <= 0
    return x <= 0.5


@functools.cache
def excess(n):
    return math.exp(10**-n) - 1


def through_a_helper(x):
    def update(w):
        w *= x

    update(w := vm.exact(np.ones(2)))
    return w <= x


def through_a_row(x):
    rows = vm.stack([x + 1, x + 2]).reshape(1, 2)
    for row in rows:
        row /= row.sum()
    return rows.sum() <= 2


def changing_its_input(counts, x):
    counts[0] += 1
    return x * sum(counts) <= 2 * x


def beside_a_tie(x):
    yield vm.exp(x) >= 1 + x
    yield (x - 3.3) ** 2 >= 0.001


def in_the_disc(x, y):
    assume(x * x + y * y <= 1)
    return x + y <= 1.4


TRUE = {
    "the hinge loss": (
        lambda s, y: (1 if (s > 0) != (y > 0) else 0) <= np.maximum(0, 1 - y * s),
        {"s": reals(-5, 5), "y": [-1, 1]},
    ),
    "outer of columns": (lambda a: (np.outer(c := a.reshape(-1, 1), c) - c @ c.T) ** 2 <= 0.01, ROWS),
    "1/T cancels": (lambda T: (1 + 1 / T) ** T >= vm.exact(2), {"T": [10**17]}),
    "0.5**T underflows": (lambda T: vm.exact(2) ** -T <= 0.5**T, {"T": [2000]}),
    "np.exp(-T) underflows": (lambda T: vm.exp(-T) <= 2 * np.exp(-T), {"T": [800]}),
    "0.9**T drifts": (lambda T: vm.exact("0.9") ** T == 0.9**T, {"T": [150]}),
    "fractions": (lambda x: x * (1 - x) <= Fraction(1, 4), {"x": st.fractions(0, 1)}),
    "a decimal": (lambda x: x * (1 - x) <= Decimal("0.25"), {"x": UNIT}),
    "a repeated list": (lambda T: len([0] * T) == T, {"T": [3]}),
    "or": (lambda a: (a <= 0.5) | (a >= 0.4), ROWS),
    "not": (lambda a: ~(a > 1), ROWS),
    "not of and": (lambda a: ~((a > 0.6) & (a < 0.5)), ROWS),
    "not all": (lambda a: ~(a > a.mean() + 0.1).all(), ROWS),
    "not Loewner": (lambda: ~vm.loewner(vm.diag([1, 3]), 2 * vm.eye(2)), {}),
    "any": (lambda a: np.any(a >= a.mean()), ROWS),
    "a count": (lambda a: (a >= 0.5).sum() <= 2 * a.sum(), ROWS),
    "np.where on plain numbers": (lambda a: np.where(a > 0.5, 1, 0.5) >= a, ROWS),
    "rounding": (lambda x: abs(round(x) - x) <= 0.5, {"x": reals(-9, 9)}),
    "remainders": (lambda x: (0 <= x % 2) & (x % 2 < 2) & (abs(int(x)) <= abs(x)), {"x": reals(-9, 9)}),
    "a changed list": (changing_its_input, {"counts": [[0, 1]], "x": UNIT}),
    "a changed array": (changing_its_input, {"counts": np.arange(2), "x": UNIT}),
    "a listed power": (lambda x, p: x**p >= 0, {"x": reals(-1, 1), "p": [2.0]}),
    "a listed norm": (lambda a, p: vm.norm(a, p) <= a.sum(), ROWS | {"p": [1.5, np.inf]}),
    "a swallowed hypothesis": (swallowed_hypothesis, {"x": UNIT}),
    "math.log": (lambda n, x: x * math.log(1 + 1 / 10**n) >= x / (2 * 10**n), {"n": [20], "x": [1.0]}),
    "math.sqrt": (lambda T: math.sqrt(T + 1) - math.sqrt(T) >= 1 / vm.sqrt(5 * T), {"T": [10**18]}),
    "math.exp": (lambda T: vm.exp(-T) <= 2 * math.exp(-T), {"T": [800]}),
    "a cache": (lambda n: excess(n) >= vm.exact(10) ** -n, {"n": [20]}),
    "an update in place": (through_a_helper, {"x": UNIT}),
    "an update of a row": (through_a_row, {"x": UNIT}),
}
NEVER_REFUTED = {
    "value": (lambda x: np.log(1 + x.value) >= x / 2, {"x": [1e-30]}),
    "a swallowed tie": (swallowed, {"x": [2.0]}),
    "or on arrays": (lambda a: a <= 0.5 or a >= 0.4, ROWS),
}
FALSE = {
    "integers alone": (lambda n: 2**n >= n * n, {"n": sizes(1, 30)}),
    "T**0.5": (lambda a, T: a.sum() <= 0.99 * T**0.5 * vm.norm(a), ROWS | {"T": sizes(2, 3)}),
    "np.arange": (lambda a, T: (a / np.sqrt(np.arange(1, T + 1))).sum() <= 1.3 * np.sqrt(T), ROWS),
    "np.log of a range": (lambda a, T: a @ np.log(np.arange(1, T + 1)) <= 0.7 * T, ROWS),
    "a chain of arrays": (lambda a: 0.01 <= a <= 1, ROWS),
    "or": (lambda a: (a <= 0.4) | (a >= 0.5), ROWS),
    "any": (lambda a: (a > a.mean()).any(), ROWS),
    "unequal": (lambda x: x != 0, {"x": reals(-1, 1)}),
    "a ceiling": (lambda x: math.ceil(x) <= 1.9 * x, {"x": reals(1, 9)}),
    "one size": (lambda n: abs(vm.exact(n) - 137) >= 1, {"n": sizes(1, 200)}),
    "a few sizes of many": (lambda n: n**3 <= vm.exact("1.01") ** n * 1364000, {"n": sizes(1, 10_000)}),
    "two sizes": (lambda n, k: n * k != 11 * 13, {"n": sizes(1, 15), "k": sizes(1, 15)}),
    "beside a tie": (beside_a_tie, {"x": reals()}),
    "at the edge of a hypothesis": (in_the_disc, {"x": reals(), "y": reals()}),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claims_are_checked(name):
    function, inputs = TRUE[name]
    assert evidence(function, **inputs, **SMALL).verdict == "checked"


@pytest.mark.parametrize("name", NEVER_REFUTED)
def test_true_claims_that_lose_their_errors_are_undecided(name):
    function, inputs = NEVER_REFUTED[name]
    assert evidence(function, **inputs).verdict == "undecided"


@pytest.mark.parametrize("name", FALSE)
def test_false_claims_are_refuted(name):
    function, inputs = FALSE[name]
    lemma = Statement("Lemma")
    lemma.check(**inputs)(function)
    assert lemma.run().verdict == "refuted"


@pytest.mark.parametrize(
    "function",
    [
        *(np.floor, np.ceil, np.sign, np.var, np.std, np.cumprod, np.maximum.accumulate, special.expit),
        *(special.erf, special.erfc, special.ndtr, np.minimum.accumulate),
        lambda x: np.log10(abs(x)) + special.gammaln(abs(x)) + special.entr(abs(x)),
        lambda x: special.rel_entr(abs(x), 3) + special.xlogy(x, 3) + np.logaddexp(x, 1),
        lambda x: np.cumprod(x, axis=1) + np.clip(x, 0, None) + np.var(x, axis=0, ddof=1),
        lambda x: x // 0.75 + x % 0.75 + 5 // x + 5 % x + np.linalg.norm(x, "fro"),
    ],
)
def test_counterparts_agree_with_their_originals(function):
    x = np.array([[0.5, -2.25, 3.0], [-0.125, 4.0, 1.5]])
    found = evidence(lambda: function(vm.exact(x)) == vm.estimate(function(x), 1e-12))
    assert found.verdict == "checked"
    assert "not bounded" not in found.summary


def test_logsumexp_agrees_with_scipy():
    x = np.array([[1000.0, 999.0], [-3.0, 2.0]])
    for axis in (None, 0, 1):
        assert vm.logsumexp(vm.exact(x), axis).value == pytest.approx(special.logsumexp(x, axis))


def test_logic_agrees_with_numpy():
    for x, y in np.random.default_rng(0).integers(0, 3, (30, 2, 2, 3)):
        for formula in (
            lambda x, y: (x < y) | ~((x == 1) & (y[0] >= 1)),
            lambda x, y: ~(x != y).any(1) | (x <= 1).all(1),
            lambda x, y: (x > 0).all() | (y == 2),
        ):
            assert np.array_equal(formula(vm.exact(x), vm.exact(y)), formula(x, y))


def test_the_summary_owns_up_to_what_was_left_out():
    found = evidence(lambda: vm.stack([1, vm.estimate(5, 10)]) <= 2)
    assert "comparisons left out as too close to call: 1" in found.summary
    assert "branch on a tie: 1" in evidence(lambda x: max(x / 3 * 3, x) <= 2, x=[0.0, 1.0]).summary


def test_a_size_counts_once():
    assert "Holds in 20 searched" in evidence(lambda n: vm.log(n) <= n, n=sizes(1, 20)).summary


def test_global_generators_are_seeded():
    def noisy():
        return vm.exact(random.random() + np.random.rand()) <= 2

    assert evidence(noisy).tightest == evidence(noisy).tightest


def test_the_figure_shows_the_polished_sizes_unless_all_are_tight():
    (figure,) = evidence(lambda a, T: a.sum() <= T + 1, a=sequences(UNIT), **SMALL).exhibits
    assert figure.title == "Worst ratio against T: Lemma"
    assert list(figure.series[0].x) == [2**k for k in range(9)]
    assert not evidence(lambda T: vm.sqrt(T) ** 2 <= T, T=sizes(1, 9)).exhibits
