"""The search beside plain Hypothesis, on slightly false claims and on true ones that rounding upsets."""

import statistics
import time
from functools import partial

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from tests.claims.oscillating import FALSE
from verify import Statement
from verify.strategies import reals, sequences, sizes

SEEDS = 5
OSCILLATION_SEEDS = 3
PEER_EXAMPLES = 1000
TOLERANCE = 1e-9

# Each returns its two sides, and runs unchanged on plain arrays and on ours.
CLAIMS = {
    "AdaGrad's sum, 1.9 for 2": (
        False,
        lambda a: (np.sum(a / np.sqrt(np.cumsum(a))), 1.9 * np.sqrt(np.sum(a))),
    ),
    "Hardy's inequality, 2.4 for 4": (
        False,
        lambda a: (np.sum((np.cumsum(a) / np.arange(1, len(a) + 1)) ** 2), 2.4 * np.sum(a * a)),
    ),
    "Carleman's inequality, 1.8 for e": (
        False,
        lambda a: (np.sum(np.exp(np.cumsum(np.log(a)) / np.arange(1, len(a) + 1))), 1.8 * np.sum(a)),
    ),
    "Cauchy-Schwarz": (True, lambda a: (np.sum(a) ** 2, len(a) * np.sum(a * a))),
    "log(1 + x) <= x, summed": (True, lambda a: (np.sum(np.log(1 + a * a)), np.sum(a * a))),
}


def ours(sides, seed, longest=256):
    lemma = Statement("Claim")

    @lemma.check(T=sizes(1, longest), a=sequences(reals(above=0)))
    def claim(a):
        left, right = sides(a)
        return left <= right

    return lemma.run(seed=seed).verdict == "refuted"


def peer(sides, seed, whole_job=False):
    """For the `whole_job` it shrinks a witness, and a tolerance keeps rounding from ending its search."""
    tolerance, phases = whole_job * TOLERANCE, ["generate", "target", *["shrink"] * whole_job]

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=PEER_EXAMPLES,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        phases=[hypothesis.Phase[name] for name in phases],
    )
    @hypothesis.given(arrays(float, st.integers(1, 256), elements=st.floats(1e-12, 1e12)))
    def claim(a):
        left, right = sides(a)
        hypothesis.target(float(left / right))
        assert left <= right + tolerance * (1 + right)

    try:
        claim()
    except AssertionError:
        return True
    return False


def score(tool, truth, sides):
    right, times = 0, []
    for seed in range(SEEDS):
        start = time.process_time()
        right += tool(sides, seed) != truth
        times.append(time.process_time() - start)
    return [f"{right}/{SEEDS}", f"{statistics.median(times):.2f}"]


def oscillation(name):
    function, inputs = FALSE[name]
    lemma = Statement("Claim")
    lemma.check(**inputs)(function)
    start = time.process_time()
    refuted = sum(lemma.run(seed=seed).verdict == "refuted" for seed in range(OSCILLATION_SEEDS))
    return [
        name,
        f"{refuted}/{OSCILLATION_SEEDS}",
        f"{(time.process_time() - start) / OSCILLATION_SEEDS:.2f}",
    ]


def main():
    print("## The search\n")
    print(
        f"Claims on positive sequences of up to 256 terms, on {SEEDS} seeds. Plain Hypothesis gets "
        f"{PEER_EXAMPLES:,} examples and steers by the ratio. It runs twice: stopping at the first "
        f"failure, and then with shrinking and a tolerance of {TOLERANCE:g}, which is nearer to our job. "
        "Ours runs at default effort, shrinks, and confirms in Arb. Times are medians of CPU time.\n"
    )
    tools = {"Ours": ours, "Hypothesis": peer, "With shrinking and tolerance": partial(peer, whole_job=True)}
    rows = [
        [name, str(truth).lower(), *(cell for tool in tools.values() for cell in score(tool, truth, sides))]
        for name, (truth, sides) in CLAIMS.items()
    ]
    print_table(["Claim", "Truth", *(cell for name in tools for cell in (f"{name}: right", "Seconds"))], rows)
    call = "from tests.benchmarks.search import *; ours(CLAIMS['Cauchy-Schwarz'][1], 0, {})"
    rows = [
        [
            f"{longest:,}",
            f"{seconds(lambda longest=longest: ours(CLAIMS['Cauchy-Schwarz'][1], 0, longest), 1):.2f}",
            f"{peak_megabytes(call.format(longest)):.0f}",
        ]
        for longest in (256, 2560)
    ]
    print_table(["Longest sequence (Cauchy-Schwarz)", "Seconds", "Peak MB"], rows)
    print("False claims whose counterexamples oscillate, have entries 0 and 1, or need many dimensions:\n")
    print_table(["Claim", "Refuted", "Mean seconds"], [oscillation(name) for name in FALSE])


if __name__ == "__main__":
    main()
