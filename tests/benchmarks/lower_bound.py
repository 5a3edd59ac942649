"""The logconcave engine beside plain SciPy quadrature: python -m tests.benchmarks.lower_bound"""

import math
from functools import partial

import mpmath as mp
import numpy as np
from scipy import integrate, special

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from tests.logconcave.oracles import exponential_tail
from verify import logconcave
from verify.logconcave import LAWS, selection, sums

TARGET = 2
ROOT = math.sqrt(2)


def quad(function, left, right):
    return integrate.quad(function, left, right, epsabs=1e-13, epsrel=1e-12, limit=200, full_output=1)[0]


def quad_distance(shift):
    def gap(x):
        return abs(math.exp(-ROOT * abs(x)) - math.exp(-ROOT * abs(x - shift))) / ROOT / 2

    return quad(gap, -np.inf, np.inf)


def quad_tail(s, pairs):
    """Gil-Pelaez's formula for Laplace noise."""

    def integrand(t):
        return math.sin(t * s) / t * (1 + t * t / (4 * pairs)) ** (-2 * pairs)

    return 0.5 - quad(integrand, 0, np.inf) / math.pi


def quad_selection(gap, size):
    k = np.arange(size)
    log_choose = special.gammaln(size + 1) - special.gammaln(k + 1) - special.gammaln(size - k + 1)

    def integrand(z):
        below = np.exp(log_choose + k * special.log_ndtr(z + gap) + (size - k) * special.log_ndtr(-z - gap))
        return math.exp(-z * z / 2) * (below @ special.bdtr(size - 1 - k, size - 1, special.ndtr(z)))

    return quad(integrand, -9, 9) / math.sqrt(2 * math.pi)


def quad_total(step, rounds, size):
    return sum(quad_selection(step * t, size) for t in range(rounds))


def cold(name, law, *arguments):
    """Our answer with nothing remembered from an earlier call."""
    for cached in (sums._evaluate, sums._cumulant_table, selection._probability, selection._curve):
        cached.cache_clear()
    return getattr(logconcave, name)(LAWS[law], *arguments).value


def row(label, name, law, arguments, peer, truth=None):
    ours, theirs = partial(cold, name, law, *arguments), partial(peer, *arguments)
    if truth is None:
        truth = getattr(logconcave, name)(LAWS[law], *arguments, finer=True).value
    our_time, their_time = seconds(ours), seconds(theirs, repeats=2)
    ratio = their_time / our_time
    return [
        label,
        f"{1e3 * our_time:.2f}",
        f"{1e3 * their_time:.2f}",
        f"{ratio:.1f}x",
        "met" if ratio >= TARGET else "missed",
        *(f"{float(abs(answer() / truth - 1)):.0e}" for answer in (ours, theirs)),
    ]


def main():
    print("## Logconcave noise and the lower bound\n")
    print(
        "Each quantity from cold caches, beside `scipy.integrate.quad` at a tolerance of 1e-12 on an "
        "integrand written for that one law. Errors are relative: to a closed form for distances and tails, "
        f"and to our own finer grid for selection. The target is {TARGET}x.\n"
    )
    rows = [
        row(f"TV, Laplace, shift {h}", "shift_distance", "laplace", (h,), quad_distance, -mp.expm1(-h / ROOT))
        for h in (0.5, 5)
    ]
    for s, n in [(1, 16), (10, 16), (1, 160), (10, 160)]:
        label, truth = f"P(Z > {s}), Laplace, d = {4 * n}", exponential_tail(s, 2 * n)
        rows.append(row(label, "difference_tail", "laplace", (s, n), quad_tail, truth))
    for n in (4, 100, 1000):
        label = f"Selection, Gaussian, d = {4 * n:,}"
        rows.append(row(label, "selection_probability", "gaussian", (0.5, n), quad_selection))
    for T, n in [(100, 16), (1000, 16), (100, 160)]:
        label = f"First adversary, Gaussian, d = {4 * n}, T = {T:,}"
        rows.append(row(label, "selection_total", "gaussian", (0.7 / T, T, n), quad_total))
    print_table(
        ["Quantity", "Ours (ms)", "SciPy (ms)", "Ratio", "Target", "Our error", "SciPy's error"], rows
    )

    print(
        "At the report's largest size and at ten times that, where a quadrature per round is out of reach:\n"
    )
    rows = []
    for T, n in [(10**6, 1024), (10**7, 10240)]:
        code = f"from verify.logconcave import *; selection_total(LAWS['gaussian'], {0.7 / T}, {T}, {n})"
        time = seconds(partial(cold, "selection_total", "gaussian", 0.7 / T, T, n))
        rows.append([f"{4 * n:,}", f"{T:,}", f"{1e3 * time:.0f}", f"{peak_megabytes(code):.0f}"])
    print_table(["d", "T", "First adversary (ms)", "Peak memory (MB)"], rows)


if __name__ == "__main__":
    main()
