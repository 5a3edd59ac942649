"""The k-sets and points at which Lemma 3 is checked."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify.engines import SmoothedKSets
from verify.math import Real, exact
from verify.online import KSets

from ._sets import LISTED, POINTS

SETS = [KSets(d, k) for d in range(2, 8) for k in range(1, d)]
SMALL: tuple[dict[str, Any], ...] = (
    {**LISTED, "X": SETS},
    {"X": st.sampled_from(SETS), **POINTS, "examples": 40, "polish": 60},
)
LARGE: dict[str, Any] = {
    "X": [KSets(d, k) for d, k in [(20, 1), (20, 10), (50, 5), (50, 49), (200, 1), (200, 20), (200, 100)]],
    "slope": [0, 0.125],
    "eta": 2,
}


def sloping(X: KSets, slope: Real | int, eta: Real | int) -> Real:
    """The Hessian where coordinate i has lost slope * i."""
    return SmoothedKSets(X, slope * np.arange(X.d), eta).hessian


def cuts(d: int) -> Real:
    """Losses that put half of the coordinates at 1. At Theta = 0, by symmetry, no loss is worse."""
    return exact(np.array([np.arange(d) % 2, np.arange(d) < d // 2]))


def off_diagonal(H: Real) -> Real:
    return H[..., ~np.eye(H.shape[-1], dtype=bool)]
