"""Confidence intervals that are valid at every sample size."""

from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import betaincinv, logsumexp

STAKES = np.concatenate([np.geomspace(1e-3, 0.5, 12), [0.7, 0.9, 1]])[:, None]
BINS = 4096


def lower_bound(samples: Any, level: float) -> float:
    """A number that exceeds the mean of i.i.d. samples in [0, 1] with chance at most `level`.

    If the mean is at most m, the capital prod(1 - s + s x/m) has expectation at most 1 for each stake s,
    and so has its average over the stakes. By Markov's inequality it rarely reaches 1/level.
    """
    least, width = samples.min(), np.ptp(samples) / BINS
    # Rounding samples down only lowers the capital.
    values, counts = np.unique(
        np.minimum(least + np.floor((samples - least) / width) * width, samples) if width else samples,
        return_counts=True,
    )

    def surprise(log_mean: float) -> float:
        with np.errstate(divide="ignore"):
            capital = np.log(1 - STAKES + STAKES * values / np.exp(log_mean)) @ counts
        return float(logsumexp(capital) - np.log(len(STAKES) / level))

    if surprise(-700) <= 0:
        return 0.0
    return float(np.exp(brentq(surprise, -700, 0, xtol=1e-12) - 1e-9))


def mean_interval(samples: Any, level: float) -> tuple[float, float]:
    return lower_bound(samples, level / 2), 1 - lower_bound(1 - samples, level / 2)


def probability_interval(samples: Any, level: float) -> tuple[float, float]:
    """Clopper and Pearson's."""

    def lower(hits: int) -> float:
        return float(betaincinv(hits, len(samples) - hits + 1, level / 2)) if hits else 0.0

    hits = int(samples.sum())
    return lower(hits), 1 - lower(len(samples) - hits)
