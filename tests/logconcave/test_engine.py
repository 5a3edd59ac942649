"""The engine against closed forms, residues in mpmath and simulation. Every error bound is tested too."""

import math
from math import inf

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.logconcave.oracles import Exact, agrees, exponential_tail, shapes, uniform_tail
from verify.errors import VerifyError
from verify.logconcave import (
    LAWS,
    difference_density,
    difference_tail,
    expectation,
    largest_density,
    piecewise,
    selection_probability,
    selection_total,
    shift_distance,
)

GAUSSIAN, UNIFORM = LAWS["gaussian"], LAWS["uniform"]
SCIPY = {
    "gaussian": stats.norm(),
    "laplace": stats.laplace(0, math.sqrt(0.5)),
    "uniform": stats.uniform(-math.sqrt(3), math.sqrt(12)),
    "exponential": stats.expon(-1),
    "logistic": stats.logistic(0, math.sqrt(3) / math.pi),
    "gumbel": stats.gumbel_l(np.euler_gamma * math.sqrt(6) / math.pi, math.sqrt(6) / math.pi),
}
each_law = pytest.mark.parametrize("name", LAWS)
both_grids = pytest.mark.parametrize("finer", [False, True])
seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)


@pytest.fixture(autouse=True)
def digits():
    with mp.workdps(40):
        yield


@each_law
def test_named_laws_match_scipy_into_the_tails(name):
    x, law, peer = np.array([-30, -3, -0.9, 0, 0.4, 1.7, 6, 30]), LAWS[name], SCIPY[name]
    for ours, theirs in [(law.density, peer.pdf), (law.cdf, peer.cdf), (law.survival, peer.sf)]:
        np.testing.assert_allclose(ours(x), theirs(x), rtol=1e-12)
    for power, moment in enumerate([1, 0, 1]):
        agrees(expectation(law, lambda x, power=power: x**power), moment, 1e-12)


def test_expectation_across_a_kink_listed_or_not():
    truth = mp.npdf(1) - mp.ncdf(-1)
    agrees(expectation(GAUSSIAN, lambda x: np.maximum(x - 1, 0), kinks=[1]), truth, 1e-13)
    agrees(expectation(GAUSSIAN, lambda x: np.maximum(x - 1, 0)), truth, 1e-12)


@seeded
@given(shapes(), st.floats(-8, 8))
def test_piecewise_laws_are_standardised(shape, x):
    law = piecewise(*shape)
    for power, moment in enumerate([1, 0, 1]):
        agrees(expectation(law, lambda x, power=power: x**power), moment, 1e-11)
    with mp.workdps(150):
        assert law.survival(x) == pytest.approx(float(Exact(*shape).survival(x)), rel=1e-9, abs=1e-290)
    assert law.cdf(x) + law.survival(x) == pytest.approx(1, abs=1e-14)


@both_grids
@pytest.mark.parametrize("shift", [0, 1e-200, 1e-9, -0.5, 3.4, 3.5, 20, 1e300])
def test_shift_distance_has_relative_accuracy(shift, finer):
    h = abs(mp.mpf(shift))
    truths = {
        "gaussian": mp.erf(h / mp.sqrt(8)),
        "laplace": -mp.expm1(-h / mp.sqrt(2)),
        "uniform": min(1, h / mp.sqrt(12)),
        "exponential": -mp.expm1(-h),
        "logistic": mp.tanh(h * mp.pi / mp.sqrt(48)),
    }
    if 0 < h < 100:  # F(x + h) - F(x) at its maximum, which a change of variable makes elementary
        k = mp.exp(-h * mp.pi / mp.sqrt(6))
        truths["gumbel"] = k ** (k / (1 - k)) * (1 - k) if k < 1 else h * mp.pi / mp.sqrt(6) / mp.e
    for name, truth in truths.items():
        agrees(shift_distance(LAWS[name], shift, finer=finer), truth, 1e-12 * truth + 1e-280)


@seeded
@given(shapes(), st.floats(0.01, 5))
def test_shift_distance_is_half_the_distance_between_densities(shape, shift):
    law = piecewise(*shape)
    # The mass by which the density exceeds its shift: no window is looked for.
    x = np.sort(np.concatenate([np.linspace(-12, 12, 20001), law.kinks, np.subtract(law.kinks, shift)]))
    on_grid = np.maximum(np.diff(law.cdf(x + shift)) - np.diff(law.cdf(x)), 0).sum()
    assert shift_distance(law, shift).value == pytest.approx(on_grid, abs=1e-3)


@both_grids
@pytest.mark.parametrize("pairs", [1, 2, 3, 16, 64])
@pytest.mark.parametrize("s", [0.0, 0.3, 2.449, 3.46, 9.0, 30.0])
def test_tails_keep_their_digits(s, pairs, finer):
    truths = {
        "gaussian": mp.ncdf(-s),
        "uniform": uniform_tail(s, pairs),
        "exponential": exponential_tail(s, pairs),
        "laplace": exponential_tail(s, 2 * pairs),
    }
    for name, truth in truths.items():
        accuracy = 1e-7 if (pairs == 2 and not finer) or name == "uniform" else 1e-10
        agrees(difference_tail(LAWS[name], s, pairs, finer=finer), truth, accuracy * truth + 1e-280)
        agrees(difference_tail(LAWS[name], -s, pairs, finer=finer), 1 - truth, 1e-7)
    for law, truth in [(GAUSSIAN, mp.npdf(s)), (UNIFORM, uniform_tail(s, pairs, derivative=1))]:
        agrees(difference_density(law, -s, pairs, finer=finer), truth, 1e-7 * truth + 1e-280)


@pytest.mark.parametrize("s", [0.5, 7, 100])
@pytest.mark.parametrize("pairs", [1, 2, 50])
def test_a_difference_of_gumbels_is_logistic(s, pairs):
    gumbel, logistic = (
        difference_tail(LAWS["gumbel"], s, 2 * pairs),
        difference_tail(LAWS["logistic"], s, pairs),
    )
    assert (
        abs(gumbel.value - logistic.value) <= gumbel.error + logistic.error <= 1e-10 * logistic.value + 1e-280
    )


@seeded
@given(shapes(most_knots=3), st.floats(-3, 25), st.sampled_from([1, 2]))
def test_piecewise_tails_match_residues(shape, s, pairs):
    with mp.workdps(700):
        truth = Exact(*shape).difference_tail(mp.mpf(s), pairs)
    agrees(difference_tail(piecewise(*shape), s, pairs), truth, 1e-5 * truth + 1e-280)


@each_law
def test_the_largest_sum_is_nearly_gaussian_and_a_huge_argument_has_no_mass(name):
    result = difference_tail(LAWS[name], 2, 10**6)
    assert result.value == pytest.approx(float(mp.ncdf(-2)), rel=1e-5)
    assert result.error < 1e-9
    for pairs in (1, 2, 10**6):
        agrees(difference_tail(LAWS[name], 1e300, pairs), 0, 1e-280)


@seeded
@given(shapes() | st.sampled_from(list(LAWS)), st.floats(-6, 6))
def test_choosing_one_of_two_is_the_tail_of_a_difference(shape, gap):
    law = LAWS[shape] if isinstance(shape, str) else piecewise(*shape)
    chosen, tail = selection_probability(law, gap, 1), difference_tail(law, gap / math.sqrt(2), 1)
    assert abs(chosen.value - tail.value) <= chosen.error + tail.error < 1e-11


@seeded
@given(shapes() | st.sampled_from(list(LAWS)), st.floats(0, 6), st.integers(1, 3000))
def test_the_two_groups_share_the_places(shape, gap, size):
    law = LAWS[shape] if isinstance(shape, str) else piecewise(*shape)
    behind, ahead = (selection_probability(law, sign * gap, size) for sign in (1, -1))
    assert abs(behind.value + ahead.value - 1) <= behind.error + ahead.error < 1e-10


@pytest.mark.parametrize("size", [2, 7, 150])
def test_selection_matches_the_exponential_race(size):
    """Below the gap only favoured coordinates arrive. After it, by memorylessness, all race alike."""
    early = -mp.expm1(-0.75)
    truth = mp.fsum(
        mp.binomial(size, k) * early**k * (1 - early) ** (size - k) * (size - k) / (2 * size - k)
        for k in range(size + 1)
    )
    for finer in (False, True):
        agrees(selection_probability(LAWS["exponential"], 0.75, size, finer=finer), truth, 1e-12)


@each_law
def test_selection_matches_simulation(name):
    draws = SCIPY[name].rvs((40_000, 10), random_state=1) + np.repeat([0, 0.8], 5)
    share = (np.argsort(draws, axis=1)[:, :5] >= 5).mean()
    assert selection_probability(LAWS[name], 0.8, 5).value == pytest.approx(share, abs=0.004)


def test_a_huge_group_meets_the_threshold_halfway():
    assert selection_probability(GAUSSIAN, 1, 10**5).value == pytest.approx(float(mp.ncdf(-0.5)), abs=1e-6)


@each_law
@pytest.mark.parametrize(("step", "rounds"), [(0.25, 1), (0.25, 5), (0.07, 60), (40.0, 3), (1e-320, 20)])
def test_totals_match_the_sum_of_their_terms(name, step, rounds):
    terms = np.array([selection_probability(LAWS[name], step * t, 3) for t in range(rounds)])
    total = selection_total(LAWS[name], step, rounds, 3)
    assert abs(total.value - terms[:, 0].sum()) <= total.error + terms[:, 1].sum() < 1e-10


@both_grids
@pytest.mark.parametrize(("step", "rounds"), [(1e-6, 10**6), (1e-3, 10**12), (1e-15, 10**15), (1e308, 9)])
def test_long_totals_match_a_geometric_series(step, rounds, finer):
    truth = mp.expm1(-mp.mpf(step) * rounds) / mp.expm1(-mp.mpf(step)) / 2
    agrees(selection_total(LAWS["exponential"], step, rounds, 1, finer=finer), truth, 1e-10 * truth)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: piecewise([], [1]), "from 1 to 64 knots"),
        (lambda: piecewise([0], [1]), "need 2 slopes"),
        (lambda: piecewise([1, 0], [1, 0, -1]), "must increase"),
        (lambda: piecewise([0, 1], [1, 2, -1]), "not logconcave"),
        (lambda: piecewise([0], [1, 0]), "mass is infinite"),
        (lambda: piecewise([0], [inf, -inf]), "must be finite"),
        (lambda: piecewise([0], [math.nan, -1]), "a slope must be a finite number"),
        (lambda: piecewise([1e60], [1, -1]), "at most 1e"),
        (lambda: shift_distance("laplace", 1), "expected a law"),
        (lambda: shift_distance(GAUSSIAN, inf), "finite number"),
        (lambda: difference_tail(GAUSSIAN, 1, 0), "whole number from 1 to 1,000,000"),
        (lambda: difference_density(GAUSSIAN, 1, 2.5), "whole number"),
        (lambda: selection_probability(GAUSSIAN, 1, 10**7), "whole number from 1 to 1,000,000"),
        (lambda: selection_total(GAUSSIAN, 0, 5, 1), "must be positive"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(VerifyError, match=cause):
        call()


def test_overflow_where_there_is_no_mass_is_harmless():
    agrees(expectation(GAUSSIAN, np.exp), math.exp(0.5), 1e-12)
    agrees(expectation(LAWS["laplace"], np.exp), 2, 1e-12)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (np.exp, "grow much more slowly"),
        (lambda x: np.exp(0.99 * np.minimum(x, 700)), "grow much more slowly"),
        (lambda x: x * np.nan, "must be finite"),
        (np.sum, "entry by entry"),
        (lambda x: np.exp(1j * x), "real numbers"),
    ],
)
def test_an_expectation_that_cannot_be_trusted_is_refused(function, message):
    with pytest.raises(VerifyError, match=message):
        expectation(LAWS["exponential"], function)


def test_a_short_window_never_outweighs_the_peak():
    rng = np.random.default_rng(5)
    laws = [piecewise([0.46, 0.56, 15.56, 15.78], [np.inf, 46, 46, -0.0022, -np.inf])]
    for _ in range(150):
        up, down = 10 ** rng.uniform(-3, 3, 2)
        knots = np.cumsum(10 ** rng.uniform(-3, 3, 4))
        laws.append(piecewise(knots, [up, up, up, -down, rng.choice([-down, -np.inf])]))
    for law in laws:
        peak, peak_error = largest_density(law)
        for shift in (7e-11, 1e-14, 1e-18):
            distance, error = shift_distance(law, shift)
            assert distance - error <= (peak + peak_error) * shift, law
