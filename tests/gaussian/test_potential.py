import json
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest
from scipy.stats import norm

from tests.gaussian.sets import cube, distance, k_sets, random_set
from verify import VerifyError, potential
from verify.gaussian import k_set_potential, potentials

REFERENCE = [
    json.loads(line) for line in Path(__file__).with_name("reference.jsonl").read_text().splitlines()
]
ETAS = [1e-6, 1e-3, 0.2, 1, 50, 1e6]


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["name"])
def test_reference_values(case):
    p = potential(case["vectors"], case["theta"], case["eta"])
    assert distance(p, SimpleNamespace(**case), case["eta"]) <= p.error < 1e-9
    assert distance(p, SimpleNamespace(**case), 1) < 1e-12


@pytest.mark.parametrize("eta", ETAS)
@pytest.mark.parametrize("d", [1, 3, 7])
def test_the_cube_has_independent_coordinates(d, eta):
    X, mu = cube(d), np.random.default_rng(d).normal(size=d) * np.array([1, 5, 0, 30, 1, 2, 1e-9])[:d]
    chosen = norm.cdf(-mu)
    exact = SimpleNamespace(
        value=eta * (mu @ chosen - norm.pdf(mu).sum()),
        gradient=chosen,
        hessian=-np.diag(norm.pdf(mu)) / eta,
        probabilities=np.where(X, chosen, norm.cdf(mu)).prod(axis=1),
    )
    p = potential(X, eta * mu, eta)
    assert distance(p, exact, eta) <= p.error < 1e-9


@pytest.mark.parametrize("eta", ETAS)
@pytest.mark.parametrize(("d", "k"), [(2, 1), (3, 3), (4, 0), (5, 2), (8, 4), (10, 1)])
def test_the_lattice_agrees_with_the_k_set_formula(d, k, eta):
    random = np.random.default_rng(d)
    theta = random.integers(0, 3, d) + eta * random.normal(size=d)
    p, q = potential(k_sets(d, k), theta, eta), k_set_potential(k, theta, eta)
    assert distance(p, q, eta) <= min(p.error, q.error)


@pytest.mark.parametrize("seed", range(40))
def test_symmetries_of_the_cube_and_a_finer_run_stay_within_the_error(seed):
    random = np.random.default_rng(seed)
    d = random.integers(1, 8)
    X = random_set(random, d, random.integers(1, min(2**d, 20) + 1))
    eta = 10 ** random.uniform(-1.5, 2)
    theta = random.integers(-2, 3, d) if seed % 2 else random.normal(size=d)
    flips, order = random.integers(0, 2, d), random.permutation(d)
    p = potential(X, theta, eta)
    mirrored = potential((X ^ flips)[:, order], (theta * (1 - 2 * flips))[order], eta)
    assert np.abs(p.probabilities - mirrored.probabilities).sum() <= p.error
    assert distance(p, potential(X, theta, eta, finer=True), eta) <= p.error
    assert abs(p.probabilities.sum() - 1) <= p.error
    assert np.abs(p.moments.sum(axis=0)).max() <= p.error


def test_probabilities_and_moments_agree_with_simulation():
    random = np.random.default_rng(5)
    X, theta, draws = random_set(random, 6, 12), random.uniform(0, 1, 6), 200_000
    noise = random.normal(size=(draws, 6))
    leads = np.eye(12)[((theta + 0.7 * noise) @ X.T).argmin(axis=1)]
    p = potential(X, theta, 0.7)
    assert p.probabilities == pytest.approx(leads.mean(axis=0), abs=3 / draws**0.5)
    assert p.moments == pytest.approx(leads.T @ noise / draws, abs=3 / draws**0.5)


@pytest.mark.parametrize("eta", [1e-17, 1e-6, 1.0])
def test_a_near_tie_survives_a_small_eta(eta):
    theta = [0.1, 0.2, 0.3]  # In binary, the first two add up to 2.8e-17 more than the third.
    gap = Fraction(theta[0]) + Fraction(theta[1]) - Fraction(theta[2])
    exact = mpmath.ncdf(-mpmath.mpf(gap.numerator) / gap.denominator / eta / mpmath.sqrt(3))
    assert potential([[1, 1, 0], [0, 0, 1]], theta, eta).probabilities[0] == pytest.approx(exact, abs=1e-14)


def test_a_tie_among_some_rows_with_the_others_far_behind():
    p = potential(np.eye(4), [7.3, 7.3, 9, 7.3], 1e-6)
    assert p.probabilities == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3], abs=1e-14)


def test_one_point():
    p = potential([[1, 0, 1]], [2, 3, 4], 5)
    assert (p.value, p.gradient.tolist(), p.probabilities.tolist()) == (6, [1, 0, 1], [1])
    assert not p.hessian.any()


def test_a_flat_set_in_many_coordinates():
    X = np.zeros((2, 500))
    X[1, :400] = X[:, -1] = 1
    p = potential(X, np.zeros(500), 2)
    assert p.value == pytest.approx(-2 * 20 * norm.pdf(0), abs=2 * p.error)
    assert np.abs(p.hessian[400:]).max() <= p.error


def test_repeated_rows_share_their_probability():
    once, twice = potential([[1, 0], [0, 1]], [0, 1]), potential([[1, 0], [0, 1], [1, 0]], [0, 1])
    assert twice.probabilities == pytest.approx(once.probabilities[[0, 1, 0]] * [0.5, 1, 0.5])
    assert twice.moments.sum(axis=0) == pytest.approx(0, abs=twice.error)
    assert twice.value == once.value


def test_any_array_like_is_taken():
    class Experts:
        def __array__(self, dtype=None, copy=None):
            return np.eye(2, dtype=bool)

    expected = potential([[1, 0], [0, 1]], [0, 0.5], 0.25).value
    assert potential(Experts(), (0, Fraction(1, 2)), Fraction(1, 4)).value == expected
    assert potential(np.asfortranarray(np.eye(2)), np.float32([0, 0.5]), np.float32(0.25)).value == expected


def test_a_batch_equals_its_points():
    random = np.random.default_rng(2)
    X = random_set(random, 5, 9)
    thetas = random.normal(size=(30, 5)) * 10 ** random.uniform(-1, 2.5, size=(30, 1))
    batch = potentials(X, thetas, 0.5)
    assert len(batch) == 30
    for theta, p in zip(thetas, batch, strict=True):
        assert distance(p, potential(X, theta, 0.5), 0.5) <= p.error
    assert potentials(X, np.empty((0, 5))).hessian.shape == (0, 5, 5)


@pytest.mark.parametrize(
    ("X", "theta", "eta", "cause"),
    [
        ([[0, 2]], [0, 0], 1, r"\[0\]\[1\] is 2"),
        ([[0, 0.5]], [0, 0], 1, "only 0s and 1s"),
        ([[0, np.nan]], [0, 0], 1, "only 0s and 1s"),
        ([[0, 1], [1]], [0, 0], 1, "equal lengths"),
        ([["0", "1"]], [0, 0], 1, "values of type"),
        ([0, 1], [0, 0], 1, "shape"),
        ([[]], [], 1, "at least one"),
        ({(0, 1)}, [0, 0], 1, "list of rows"),
        ([[0, 1]], [0], 1, r"theta must have shape \(2,\)"),
        ([[0, 1]], [0, np.nan], 1, "finite"),
        ([[0, 1]], [0, np.inf], 1, "finite"),
        ([[0, 1]], [0, 1j], 1, "real numbers"),
        ([[0, 1]], [0, 0], 0, "eta must be a positive"),
        ([[0, 1]], [0, 0], -1, "eta must be a positive"),
        ([[0, 1]], [0, 0], np.nan, "eta must be a positive"),
        ([[0, 1]], [0, 0], np.inf, "eta must be a positive"),
        ([[0, 1]], [0, 0], "1", "eta must be a positive number"),
        (np.eye(30), np.zeros(30), 1, "limit is 16 dimensions"),
        (cube(12), np.zeros(12), 1, "limit is 2,048 rows"),
        (np.zeros((1, 5000)), np.zeros(5000), 1, "limit is 8,000,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(X, theta, eta, cause):
    with pytest.raises(VerifyError, match=cause):
        potential(X, theta, eta)
