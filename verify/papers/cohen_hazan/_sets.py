"""The sets and points at which Section 3 is checked, and its quantities there."""

from functools import cache
from typing import Any

import numpy as np

from verify import by_effort
from verify.engines import Smoothed, Stack, stacks
from verify.math import Real, concatenate, exact, log, sqrt
from verify.online import DecisionSet, Explicit
from verify.strategies import decision_sets, every, every_decision_set, reals, vectors

Sets = DecisionSet | Stack


def corners(d: int) -> Any:
    return np.arange(2**d)[:, None] >> np.arange(d) & 1


def opposite(d: int) -> Explicit:
    """The set {0, 1^d}."""
    return Explicit([[0] * d, [1] * d])


@cache
def listed(max_dim: int, extra: tuple[int, ...] = ()) -> list[Stack]:
    sets, random = list(every_decision_set(max_dim).produce()), np.random.default_rng(0)
    for d, count in enumerate(extra, start=5):
        sets += [Explicit(random.permutation(corners(d))[: random.integers(2, 25)]) for _ in range(count)]
    return stacks(sets)


_ALL = "every set with d ≤ 4 (quick effort: d ≤ 3; deep effort adds 2,430 random sets with 5 ≤ d ≤ 8)"
STACKS = every(
    lambda: listed(by_effort(3, 4, 4), by_effort((), (), (2000, 300, 100, 30))), _ALL + ", stacked"
)
EVERY_SET = every(lambda: (X for stack in STACKS.produce() for X in stack.members), _ALL)
PROBES = np.tile([[0, 0, 0, 0], [1, 2, 3, 5], [4, 0, 4, 0], [3, 3, 3, 3], [-3, 2, -1, -6], [9, 1, 0, 12]], 2)
POINTS: dict[str, Any] = {"Theta": vectors(reals(-30, 30), dim="X.d"), "eta": reals(0.1, 100)}
LISTED: dict[str, Any] = {"X": STACKS, "Theta": PROBES, "eta": 4}
GENERATED: dict[str, Any] = {"X": decision_sets(max_dim=7), **POINTS, "examples": 30, "polish": 60}
LOSS_VECTORS = vectors(reals(0, 1), dim="X.d")


def smoothed(X: Sets, Theta: Any, eta: Any) -> Smoothed:
    """The potential at one point or several, each cut to the dimension of X."""
    return Smoothed(X, Theta[..., : X.d], eta)


def sparsity(X: Sets) -> int:
    """The least k that the paper allows. Its bounds grow with k, so this is the hardest."""
    return max(X.k, 1)


def width_bound(X: Sets) -> Real:
    return sqrt(2 * sparsity(X) * log(X.size))


def diagonals(H: Real) -> Real:
    return H[..., np.arange(H.shape[-1]), np.arange(H.shape[-1])]


def traces(H: Real) -> Real:
    return diagonals(H).sum(-1)


def curvatures(H: Real, thetas: Real) -> Real:
    """-<theta, H theta> for each row theta."""
    return -((thetas @ H) * thetas).sum(-1)


def losses_to_try(d: int, theta: Real | None = None) -> Real:
    """The corners of the cube, where a convex function of the loss is largest, and `theta`."""
    return exact(corners(d)) if theta is None else concatenate([corners(d), theta[None]])


def worst_curvature(H: Real, theta: Real | None = None) -> Real:
    return curvatures(H, losses_to_try(H.shape[-1], theta)).max(-1)
