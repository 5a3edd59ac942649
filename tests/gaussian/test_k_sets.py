import mpmath
import numpy as np
import pytest

from tests.gaussian.sets import distance
from verify import VerifyError
from verify.gaussian import expected_maximum, k_set_potential


@pytest.mark.parametrize("n", [1, 2, 5, 1000, 10**6, 10**12])
def test_expected_maximum_against_the_integral_of_its_tails(n):
    with mpmath.workdps(30):
        cuts = mpmath.linspace(0, 14, 29)
        exact = mpmath.quad(
            lambda z: 1 - mpmath.ncdf(z) ** n - mpmath.ncdf(-z) ** n, cuts, method="gauss-legendre"
        )
    for found in expected_maximum(n), expected_maximum(n, finer=True):
        assert abs(found.value - exact) <= found.error < 1e-11


@pytest.mark.parametrize("k", [1, 199])
def test_two_hundred_level_experts(k):
    p = k_set_potential(k, np.zeros(200), 3)
    assert abs(p.value / 3 + expected_maximum(200).value) <= p.error < 1e-8
    assert p.gradient == pytest.approx(k / 200, abs=1e-13)


@pytest.mark.parametrize(("d", "k", "spread"), [(60, 7, 3), (200, 100, 1), (300, 40, 30)])
def test_large_sets_against_differences_and_a_finer_run(d, k, spread):
    random = np.random.default_rng(d)
    theta, step = spread * random.normal(size=d), 1e-4 * random.normal(size=d)
    p, ahead, behind = (k_set_potential(k, theta + shift) for shift in (0, step, -step))
    assert p.gradient.sum() == pytest.approx(k, abs=p.error)
    assert (ahead.value - behind.value) / 2 == pytest.approx(p.gradient @ step, abs=1e-10)
    assert (ahead.gradient - behind.gradient) / 2 == pytest.approx(p.hessian @ step, abs=1e-10)
    assert distance(p, k_set_potential(k, theta, finer=True), 1) <= p.error


@pytest.mark.parametrize(("k", "theta"), [(3, [0, 0]), (-1, [0, 0]), (0.5, [0, 0]), (0, []), (1, [0] * 2001)])
def test_bad_k_sets_are_refused(k, theta):
    with pytest.raises(VerifyError, match="whole number"):
        k_set_potential(k, theta)


def test_no_experts_are_refused():
    with pytest.raises(VerifyError, match="n must be a whole number from 1"):
        expected_maximum(0)
