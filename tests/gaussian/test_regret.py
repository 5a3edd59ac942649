from itertools import product

import numpy as np
import pytest
from scipy.stats import norm

from tests.gaussian.sets import cube, random_set
from verify import VerifyError
from verify.gaussian import expected_regret, regret, worst_adversary


@pytest.mark.parametrize("eta", [1e-3, 1, 40])
def test_two_experts_against_the_closed_form(eta, monkeypatch):
    monkeypatch.setattr(regret, "MAX_NUMBERS", 20_000)  # Several batches
    losses = np.random.default_rng(0).integers(0, 9, (500, 2)) / 8
    first = norm.cdf((losses.cumsum(axis=0) - losses) @ [-1, 1] / (eta * 2**0.5))
    exact = first @ losses[:, 0] + (1 - first) @ losses[:, 1] - losses.sum(axis=0).min()
    found = expected_regret(np.eye(2), losses, eta)
    assert abs(found.value - exact) <= found.error < 1e-6


def test_no_rounds_cost_nothing():
    assert expected_regret(np.eye(2), np.empty((0, 2)), 1).value == 0


@pytest.mark.parametrize(
    ("d", "size", "T"), [(1, 1, 2), (1, 2, 6), (2, 3, 4), (3, 2, 3), (3, 5, 3), (4, 6, 2)]
)
def test_the_worst_adversary_against_every_sequence(d, size, T):
    X = random_set(np.random.default_rng(size), d, size)
    worst = worst_adversary(X, T, 0.8)
    most = max(expected_regret(X, losses, 0.8).value for losses in product(cube(d), repeat=T))
    assert worst.value == pytest.approx(most, abs=worst.error)
    assert worst.value == pytest.approx(expected_regret(X, worst.losses, 0.8).value, abs=worst.error)


def test_a_long_game_is_replayed_to_the_same_regret():
    worst = worst_adversary(np.eye(2), 1000, 1000**0.5)
    replayed = expected_regret(np.eye(2), worst.losses, 1000**0.5, finer=True)
    assert replayed.value == pytest.approx(worst.value, abs=worst.error)


@pytest.mark.parametrize(
    ("X", "T", "cause"),
    [
        (np.eye(2), 0, "T must be"),
        (np.eye(11), 1, "number of coordinates"),
        (np.eye(6), 10_000, "states"),
        (np.eye(3), 2_000, "transitions"),
    ],
)
def test_a_game_past_the_limits_is_refused(X, T, cause):
    with pytest.raises(VerifyError, match=cause):
        worst_adversary(X, T, 1)


def test_an_approximation_unpacks():
    value, error = expected_regret([[1, 0], [0, 1]], [[1, 0]], eta=1)
    assert abs(value - 0.5) <= error
