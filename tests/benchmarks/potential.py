"""The potential beside SciPy's normal orthant probabilities."""

import multiprocessing
import time

import numpy as np
from scipy.stats import multivariate_normal

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from tests.gaussian.sets import distance, random_set
from verify import VerifyError, gaussian
from verify.gaussian import smoothed
from verify.gaussian.lattice import CACHE_BYTES, LatticeCache

TARGET = 200
SETS = 3
PEER_SECONDS = {(4, 6): 3.0, (6, 16): 2.0, (8, 16): 9.0}  # For one set of each shape


def from_new(X, theta):
    smoothed.lattices = LatticeCache(CACHE_BYTES)
    return gaussian.potential(X, theta)


def peer_row(X, theta, row):
    leads = X[row] - np.delete(X, row, axis=0)
    start = time.perf_counter()
    found = multivariate_normal.cdf(-leads @ theta, cov=leads @ leads.T, allow_singular=True)
    return found, time.perf_counter() - start


def peer(X, theta):
    """SciPy's leader probabilities, for as many rows as it finishes in time, and how long it ran."""
    found, spent, allowed = [], 0, PEER_SECONDS[X.shape[::-1]]
    with multiprocessing.get_context("fork").Pool(1) as worker:
        for row in range(len(X)):
            try:
                probability, taken = worker.apply_async(peer_row, (X, theta, row)).get(allowed - spent)
            except multiprocessing.TimeoutError:
                return np.array(found), allowed
            found.append(probability)
            spent += taken
    return np.array(found), spent


def beside_scipy(d, size):
    random = np.random.default_rng([d, size])
    ours = theirs = done = bound = change = their_error = 0
    for _ in range(SETS):
        X, theta = random_set(random, d, size), random.uniform(0, 2, d)
        ours += seconds(lambda X=X, theta=theta: from_new(X, theta))
        p = gaussian.potential(X, theta)
        found, spent = peer(X, theta)
        theirs, done, bound = theirs + spent, done + len(found), max(bound, p.error)
        change = max(change, distance(p, gaussian.potential(X, theta, finer=True), 1))
        their_error = np.abs(found - p.probabilities[: len(found)]).max(initial=their_error)
    ratio = theirs / ours
    return [
        f"({d}, {size})",
        f"{1000 * ours:.1f} ms",
        f"{theirs:.1f} s",
        f"{done} of {SETS * size}",
        f"{'' if done == SETS * size else 'over '}{ratio:,.0f}x",
        f"{TARGET}x, {'met' if ratio >= TARGET else 'not shown'}",
        f"{bound:.0e}",
        f"{change:.0e}",
        f"{their_error:.0e}" if done else "",
    ]


def alone(d, size):
    random = np.random.default_rng([d, size])
    X, theta = random_set(random, d, size), random.uniform(0, 2, d)
    start = time.perf_counter()
    try:
        outcome = f"{from_new(X, theta).error:.0e}"
        new, again = time.perf_counter() - start, f"{seconds(lambda: gaussian.potential(X, theta), 1):.3f} s"
    except VerifyError:
        outcome, new, again = "refused", time.perf_counter() - start, ""
    code = (
        "import contextlib, verify\n"
        f"with contextlib.suppress(verify.VerifyError): verify.potential({X.tolist()}, {theta.tolist()})"
    )
    return [f"({d}, {size})", f"{new:.3f} s", again, outcome, f"{peak_megabytes(code):.0f} MB"]


def main():
    gaussian.potential(np.eye(2), [0, 1])  # Compile, or load the compiled code.
    print("## The Gaussian potential\n")
    print(
        f"Times are sums over {SETS} random sets. Ours is for the value, gradient, Hessian and probabilities "
        "from a new set. SciPy's is for `multivariate_normal.cdf` on the leader probabilities alone. It is "
        f"stopped after at most {max(PEER_SECONDS.values()):.0f} s on a set, and then the ratio is a "
        "lower bound.\n"
    )
    print_table(
        [
            "(d, rows)",
            "Ours",
            "SciPy",
            "Rows SciPy did",
            "Ratio",
            "Target",
            "`.error`",
            "Finer run",
            "SciPy's error",
        ],
        [beside_scipy(*shape) for shape in PEER_SECONDS],
    )
    print_table(
        ["(d, rows)", "New set", "Another point", "`.error`", "Peak memory"],
        [alone(*shape) for shape in [(8, 16), (8, 160), (16, 17), (12, 200)]],
    )
    random = np.random.default_rng(0)
    X = random_set(random, 4, 6)
    jobs = {
        "`potentials`, (4, 6), {:,} points": (
            10_000,
            lambda n: gaussian.potentials(X, random.normal(size=(n, 4))),
        ),
        "`expected_regret`, (4, 6), T = {:,}": (
            10_000,
            lambda T: gaussian.expected_regret(X, random.uniform(size=(T, 4)), T**0.5),
        ),
        "`worst_adversary`, two experts, T = {:,}": (
            500,
            lambda T: gaussian.worst_adversary(np.eye(2), T, T**0.5),
        ),
        "`k_set_potential`, k = d/4, d = {:,}": (
            100,
            lambda d: gaussian.k_set_potential(d // 4, random.normal(size=d)),
        ),
        "`expected_maximum`, n = {:,}": (10**6, gaussian.expected_maximum),
    }
    print_table(
        ["Job", "Time", "At ten times the size"],
        [
            [
                name.format(size),
                *(f"{seconds(lambda n=n, job=job: job(n), 1):.4f} s" for n in (size, 10 * size)),
            ]
            for name, (size, job) in jobs.items()
        ],
    )


if __name__ == "__main__":
    main()
