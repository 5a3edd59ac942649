from itertools import product

import numpy as np
import pytest

from verify.optimise import Budget, continued, cycled, maximise, patterned, roundings, stretched, tiled, words


def rng():
    return np.random.default_rng(0)


def test_growing():
    assert stretched(np.array([0.0, 1.0]), (5,)).tolist() == [0, 0.25, 0.5, 0.75, 1]
    assert tiled(np.array([[0, 1], [2, 3]]), (3,)).tolist() == [[0, 1, 0], [2, 3, 2]]
    assert stretched(np.zeros(0), (2,)).tolist() == tiled(np.zeros(0), (2,)).tolist() == [0, 0]


@pytest.mark.parametrize("shape", [(), (0,), (1,), (9,), (7, 3), (4, 2, 3)])
def test_patterns_lie_in_the_cube(shape):
    stream = rng()
    for _ in range(100):
        array = patterned(shape, stream)
        assert np.shape(array) == shape
        assert np.all(abs(array) <= 1)


def test_a_period_is_continued_in_step():
    assert continued(np.array([5, 0, 1, 1, 0, 1, 1, 0]), (11,)).tolist() == [5, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0]


def test_every_short_cycle_is_a_shift_of_a_word():
    known = {tuple(np.roll(cycled(word, (840,), 0), shift)) for word in words() for shift in range(len(word))}
    for length in range(2, 9):
        for cycle in product((-1, 1), repeat=length):
            assert len(set(cycle)) == 1 or cycle * (840 // length) in known


def test_roundings_come_closer():
    assert [float(x) for x in roundings(0.0126)] == [0, 0.01, 0.013, 0.0126]


@pytest.mark.parametrize("batch", [0, 16])
def test_the_top_of_a_hill_is_found_within_the_budget(batch):
    def hill(arrays):
        return -((arrays["x"] - [0.3, -0.5, 2]) ** 2).sum(axis=-1) - abs(arrays["y"] - 0.25)

    budget = Budget(1000)
    best, height = maximise(hill, {"x": np.zeros(3), "y": np.array(0.0)}, budget, rng(), batch=batch)
    assert best["x"] == pytest.approx([0.3, -0.5, 1], abs=0.02)
    assert height == pytest.approx(-1, abs=0.01)
    assert budget.left > -16


@pytest.mark.parametrize("batch", [0, 16])
def test_a_forbidden_candidate_is_never_the_best(batch):
    def fenced(arrays):
        return np.where((arrays["x"] ** 2).sum(axis=-1) <= 0.5, arrays["x"].sum(axis=-1), np.nan)

    _, height = maximise(fenced, {"x": np.array([0.3, -0.1])}, Budget(1000), rng(), batch=batch)
    assert 0.98 < height <= 1
