import numpy as np
import pytest

from verify.optimise import Evolution


@pytest.mark.parametrize("size", [3, 40, 400])
def test_it_finds_a_kinked_summit_beside_a_forbidden_region(size):
    summit, rng = np.linspace(-0.5, 0.5, size), np.random.default_rng(0)

    def score(arrays):
        x = arrays["x"]
        return np.where(x[:, 0] < -0.6, np.nan, -np.abs(x - summit).mean(1))

    evolution = Evolution(score, {"x": rng.uniform(-1, 1, (192, size)) * rng.random((192, 1))}, rng)
    for _ in range(60):
        evolution.step()
    assert evolution.height == score({"x": evolution.best()["x"][None]})[0] > -0.1
