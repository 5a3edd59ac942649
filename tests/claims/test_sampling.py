"""Coverage of the intervals by exact summation, and attempts to get a wrong verdict from a simulation."""

import math

import numpy as np
import pytest
from scipy.stats import binom

from verify import Statement, expectation, probability
from verify import math as vm
from verify.claims.intervals import mean_interval, probability_interval
from verify.strategies import reals, sizes


def coins(rng, n):
    return rng.random(n) < 0.5


def evidence(function, **inputs):
    lemma = Statement("Lemma")
    lemma.sample(**inputs)(function)
    return lemma.run().evidence[0]


@pytest.mark.parametrize("interval", [mean_interval, probability_interval])
@pytest.mark.parametrize("level", [0.1, 1e-9])
def test_exact_coverage_on_coins(interval, level):
    size = 60
    ends = np.array([interval(1.0 * (np.arange(size) < hits), level) for hits in range(size + 1)])
    for p in np.linspace(0, 1, 201):
        missed = (p < ends[:, 0]) | (p > ends[:, 1])
        assert binom.pmf(np.arange(size + 1), size, p) @ missed <= level


def test_coverage_on_a_skewed_law():
    rng = np.random.default_rng(0)
    ends = np.array([mean_interval(rng.beta(0.05, 2, 50), 0.1) for _ in range(300)])
    assert np.mean((ends[:, 0] > 0.05 / 2.05) | (ends[:, 1] < 0.05 / 2.05)) <= 0.1


def test_the_interval_adapts_to_a_small_variance():
    low, high = mean_interval(np.random.default_rng(0).uniform(0.49, 0.51, 10_000), 1e-9)
    assert high - low < np.sqrt(2 * np.log(2e9) / 10_000) / 10


def test_an_exact_mean_is_not_rejected_and_a_shifted_one_is():
    def mean_is(value):
        return expectation(lambda rng, n: rng.random(n), within=(0, 1), samples=20_000) == value

    assert evidence(mean_is, value=[0.5] * 20).verdict == "sampled"
    assert evidence(mean_is, value=0.53).verdict == "refuted"


def test_a_rare_large_value_does_not_refute_a_true_mean():
    found = evidence(lambda: expectation(lambda rng: 1e6 * (rng.random() < 1e-6), within=(0, 1e6)) >= 1)
    assert found.verdict == "undecided"


def test_an_interval_that_reaches_past_the_bound_is_said_to():
    found = evidence(lambda: probability(lambda rng, n: rng.random(n) < 1e-6) <= 1e-7)
    assert found.verdict == "sampled"
    assert "could not have detected" in found.summary


def test_a_bound_that_cannot_bite_earns_nothing():
    found = evidence(lambda: probability(lambda rng, n: rng.random(n) < 0.5) <= 1.2)
    assert found.verdict == "undecided"
    assert "could have detected" in found.summary


def test_a_rejection_must_repeat_on_a_fresh_stream():
    streams = []

    def unlucky_once(rng, n):
        streams.append(rng.random())
        return np.full(n, len(streams) == 1)

    assert evidence(lambda: probability(unlucky_once) <= 0.5).verdict == "sampled"
    assert len(set(streams)) == 2


def test_a_bound_that_bites_in_the_middle_of_the_range_counts():
    def variance():
        p = probability(lambda rng, n: rng.random(n) < 0.1)
        return p * (1 - p) <= 0.2

    assert evidence(variance).verdict == "sampled"


def test_a_simulation_may_round_and_may_compare_with_tracked_numbers():
    assert (
        evidence(lambda: expectation(lambda rng: 0.1 * rng.integers(4), within=(0, 0.3)) <= 0.2).verdict
        == "sampled"
    )
    assert (
        evidence(lambda: probability(lambda rng, n: rng.normal(size=n) >= vm.sqrt(2)) <= 0.1).verdict
        == "sampled"
    )


def test_a_function_of_an_interval_stays_sound():
    def squared():
        mean = expectation(lambda rng, n: rng.choice([-1, 1], n), within=(-1, 1))
        return mean**2 <= 0

    assert evidence(squared).verdict == "sampled"


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: expectation(lambda rng: rng.normal(), within=(-1, 1)) <= 1, "outside [-1, 1]"),
        (lambda: expectation(lambda rng: np.nan, within=(0, 1)) <= 1, "nan"),
        (lambda: expectation(lambda rng, n: np.zeros(3), within=(0, 1)) <= 1, "shape (3,)"),
        (lambda: expectation(lambda rng: 0, within=(0, np.inf)) <= 1, "finite range"),
        (lambda: probability(lambda rng: rng.random(), samples=5) <= 1, "true or false"),
        (lambda: True, "bare bool"),
        (
            lambda: probability(lambda rng: np.random.default_rng(0).random() < 0.7, samples=99) <= 0.8,
            "its rng",
        ),
        (lambda: expectation(lambda rng, n: np.full(n, rng.random()), within=(0, 1)) == 0.5, "independent"),
        (lambda: probability(coins).value <= vm.exact(0.5), "lost its width"),
        (lambda: vm.exact(1) * math.log(probability(coins)) <= vm.log(0.5), "lost its width"),
    ],
)
def test_a_broken_simulation_says_why(function, message):
    found = evidence(function)
    assert found.broken
    assert message in found.summary


def test_a_simulation_cannot_pass_for_a_deterministic_check():
    lemma = Statement("Lemma")
    lemma.check()(lambda: probability(lambda rng: False) <= 0.5)
    assert ".sample()" in lemma.run().evidence[0].summary


def two_sided_hoeffding(n, eps, factor):
    tail = probability(lambda rng, runs: abs(rng.binomial(n, 0.5, runs) / n - 0.5) >= eps, samples=4000)
    return tail <= factor * np.exp(-2 * n * eps**2)


def test_sizes_and_reals_are_tried_at_their_corners():
    ranges = {"n": sizes(1, 1000), "eps": reals(0.01, 0.5)}
    found = evidence(two_sided_hoeffding, factor=1, **ranges)
    assert found.verdict == "refuted"
    n, eps = found.witness.inputs["n"], found.witness.inputs["eps"]
    assert binom.pmf(np.arange(n + 1), n, 0.5) @ (abs(np.arange(n + 1) / n - 0.5) >= eps) > np.exp(
        -2 * n * eps**2
    )
    assert evidence(two_sided_hoeffding, factor=2, **ranges).verdict == "sampled"


def test_a_violation_between_the_corners_is_found():
    def variance(p):
        return (
            expectation(lambda rng, n: ((rng.random(n) < p) - p) ** 2, within=(0, 1), samples=20_000) <= 0.2
        )

    assert evidence(variance, p=reals(0, 1)).verdict == "refuted"
    assert evidence(two_sided_hoeffding, factor=1, n=sizes(2, 500), eps=reals(0, 1)).verdict == "refuted"
