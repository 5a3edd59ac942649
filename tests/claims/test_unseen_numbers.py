"""True claims that seem false through a number that no input or literal shows, and false ones like them."""

import functools
import math
import operator

import numba
import numpy as np
import pytest
import scipy.stats

from tests.claims.test_audit import verdict
from verify import Statement, assume, expectation, probability
from verify import math as vm

NORMAL = scipy.stats.norm()
STORED, LEVELS, MIXED = None, [], {"k": math.ceil(math.log(125, 5)), "c": 0.5}


def doubling(rng, n):
    wealth = rng.integers(1, 3, n)
    for _ in range(70):
        wealth *= 2
    return wealth > 0


def narrow_counts(rng, n):
    counts = np.zeros(n, np.int8)
    counts[:] = rng.integers(130, 200, n)
    return counts > 0


def python_floats(rng):
    x = 1 + rng.random()
    return x * 1e200 * 1e200 / 1e300 < 1e101


def caught(rng):
    try:
        return math.exp(800 + rng.random()) > 0
    except OverflowError:
        return False


@numba.njit
def compiled_power(base):
    total = 1
    for _ in range(64):
        total *= base
    return total


SURE = {
    "a power": lambda rng, n: 2 ** rng.integers(64, 70, n) > 0,
    "a ufunc": lambda rng, n: np.power(2, rng.integers(64, 70, n)) > 0,
    "a product": lambda rng, n: rng.integers(1, 3, (n, 200)).prod(axis=1) > 0,
    "a running product": lambda rng, n: np.cumprod(rng.integers(1, 3, (n, 200)), axis=1)[:, -1] > 0,
    "a shift": lambda rng, n: 1 << rng.integers(64, 70, n) > 0,
    "a cast": lambda rng, n: rng.integers(130, 200, n).astype(np.int8) > 0,
    "an unsigned difference": lambda rng, n: rng.integers(0, 5, n, dtype=np.uint8) - 9 < 0,
    "an absolute value": lambda rng, n: abs(rng.integers(-128, -126, n, dtype=np.int8)) > 0,
    "reduce": lambda rng: functools.reduce(operator.mul, rng.integers(1, 3, 4) * 2**20) > 0,
    "in place": doubling,
    "an assignment": narrow_counts,
    "floats": lambda rng, n: np.log(np.exp(800 + rng.random(n))) < 900,
    "an underflow": lambda rng, n: np.prod(rng.random((n, 1000)), axis=1) > 0,
    "Python's floats": python_floats,
    "the math module": lambda rng: math.exp(-800 - rng.random()) > 0,
    "a caught error": caught,
}


@pytest.mark.parametrize("name", SURE)
def test_overflow_in_the_runs_does_not_refute(name):
    found, summary = verdict(lambda run: probability(run, samples=100) >= 0.9, "sample", run=SURE[name])
    assert found == "undecided"
    assert "flow" in summary


def test_runs_that_numba_compiled_are_repeated_without_it():
    def check():
        return probability(lambda rng: compiled_power(2 * int(rng.integers(1, 3))) > 0, samples=100) >= 0.9

    assert verdict(check, "sample")[0] == "sampled"


def harmless(rng, n):
    with np.errstate(under="ignore"):
        return np.exp(-1000 * rng.random(n))


def walk(rng):
    steps = 2 * rng.integers(0, 2, 9) - 1
    return int(np.argmax(np.cumsum(steps) ** 2) > sum(steps[:2])) / 2


@pytest.mark.parametrize("run", [harmless, walk])
def test_runs_that_stay_in_range_or_are_excused_still_refute(run):
    assert verdict(lambda: expectation(run, within=(0, 1), samples=200) >= 0.9, "sample")[0] == "refuted"


def steered_bound(x):
    return vm.estimate(1, 1e-9) <= (2 if NORMAL.sf(50) else 0)


def steered_before(x):
    bound = 2 if NORMAL.sf(50) else 0
    return vm.estimate(1, 1e-9) <= bound


def steered_both(x):
    k = 2 if NORMAL.sf(50) else 0
    return vm.estimate(1 + 0 * k, 1e-9) <= k


def steered_return(x):
    if NORMAL.sf(50) == 0:
        return vm.estimate(1, 1e-9) <= 0
    return x > 0


def steered_hypothesis(x):
    assume(NORMAL.sf(50) == 0)
    return vm.estimate(1, 1e-9) <= 0


def prepare():
    global STORED
    STORED = math.ceil(math.log(125, 5))
    LEVELS.append(STORED)
    prepare.levels = STORED


def with_levels(n):
    k = math.ceil(math.log(n, 5))
    return lambda x: x * k <= 3 * x


prepare()
TRUE = [steered_bound, steered_before, steered_both, steered_return, steered_hypothesis, with_levels(125)]
TRUE += [
    lambda x: x * STORED <= 3 * x,
    lambda x: x * LEVELS[0] <= 3 * x,
    lambda x: x * MIXED["k"] <= 3 * x,
    lambda x: x * prepare.levels <= 3 * x,
]


@pytest.mark.parametrize("check", TRUE)
def test_a_float_that_steers_or_an_integer_from_before_does_not_refute(check):
    assert verdict(check, x=[1.5])[0] == "undecided"


def newton(x):
    root, square = 1.0, float(x.value)
    while abs(root * root - square) > 1e-12:
        root = (root + square / root) / 2
    return vm.estimate(root, 1e-9) <= 1


def root_of(square):
    if square == 0:
        return vm.estimate(0, 0)
    return vm.estimate(math.sqrt(square), 1e-9)


@pytest.mark.parametrize("check", [newton, lambda x: root_of(x.value) <= 1])
def test_floats_that_only_feed_an_estimate_still_refute(check):
    assert verdict(check, x=[1.5])[0] == "refuted"


class Tree:
    leaves = 125

    @functools.cached_property
    def depth(self):
        return math.ceil(math.log(self.leaves, 5))


def test_what_one_run_caches_in_an_input_is_not_taken_for_an_input():
    assert verdict(lambda x, tree: x * tree.depth <= 3 * x, x=[1.5], tree=[Tree()])[0] != "refuted"


@pytest.mark.parametrize(
    "longer",
    [lambda a: a * 2, lambda a: 2 * a, lambda a: a + a, lambda a: a[:2] * 2, lambda a: a[1:] + a[:1]],
)
def test_a_list_that_may_have_been_meant_to_repeat_does_not_refute(longer):
    lemma = Statement("Lemma")
    lemma.check(a=[[0.5, 0.25]])(lambda a: vm.stack(longer(a)).max() <= 0.5)
    (found,) = lemma.run().evidence
    assert found.broken
    assert "entry by entry" in found.summary


@pytest.mark.parametrize(
    "double",
    [
        lambda a: a[0] * 2,
        lambda a: vm.exact(a) * 2,
        lambda a: a * 2.0,
        lambda a: 2 * a @ a,
        lambda a: a * 2 + 1,
    ],
)
def test_a_violation_under_both_readings_or_the_only_one_refutes(double):
    assert verdict(lambda a: double(a) <= 0.5, a=[[0.5, 0.25]])[0] == "refuted"
