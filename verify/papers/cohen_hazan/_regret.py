"""Exact expected regret as a number with an error, and the games on which regret bounds are attacked."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from verify import Claim, Figure, Series, by_effort
from verify.gaussian import Adversary, expected_regret, worst_adversary
from verify.math import Real, confirming, estimate, exact
from verify.online import DecisionSet
from verify.papers.cohen_hazan._checks import Check, on_each
from verify.papers.cohen_hazan._smoothed import Smoothed, rescaling_error
from verify.strategies import decision_sets, every, every_decision_set, reals, sequences, sizes, vectors

REGRET = r"\mathbb{E}[\mathrm{Regret}]"
OBLIVIOUS = r"\theta_1, \dots, \theta_T \in [0,1]^d \text{ are fixed in advance}"
LOSS_SEQUENCES = sequences(vectors(reals(0, 1), dim="X.d"))
SMALL_SETS = every(
    lambda: (X for X in every_decision_set(by_effort(2, 3, 4)).produce() if X.d < 4 or X.size <= 4),
    "every decision set with d <= 3, up to the order of coordinates "
    "(quick effort stops at d = 2; deep effort adds those with d = 4 and up to 4 vectors)",
)


@lru_cache(maxsize=20_000)
def evaluated(X: DecisionSet, T: int, eta: float, finer: bool) -> Adversary:
    return worst_adversary(X, T, eta, finer=finer)


def regret(X: DecisionSet, T: int, eta: Any, losses: Real | None = None) -> Real:
    """Against `losses`, or without them against the worst sequence in {0, 1}^d."""
    scale = exact(eta)
    found = (
        evaluated(X, T, float(scale.value), confirming())
        if losses is None
        else expected_regret(X, losses.value, scale.value, finer=confirming())
    )
    return estimate(found.value, found.error + T * X.d * rescaling_error(X.d, scale))


def worst_losses(X: DecisionSet, T: int, eta: Any) -> Real:
    return exact(evaluated(X, T, float(exact(eta).value), confirming()).losses)


def at_origin(X: DecisionSet) -> Smoothed:
    """For its w, B and k."""
    return Smoothed(X, np.zeros(X.d), 1)


def attacked(
    claim: Claim, games: dict[str, Any] | None = None, *, examples: int = 60, **generated: Any
) -> Callable[[Check], Check]:
    """Check `claim` twice: against the worst 0/1 adversary in listed games, and against generated losses."""
    inputs = {"X": decision_sets(max_dim=6, max_size=8), "T": sizes(1, 48), "losses": LOSS_SEQUENCES}
    return on_each(
        claim,
        {"X": SMALL_SETS, "T": [1, 8], **(games or {})},
        {**inputs, **generated, "examples": examples, "polish": examples},
    )


def reach(curves: Sequence[tuple[str, int, Callable[[int], Real]]], scale: str) -> Figure:
    """Each curve has a label, its longest game, and the share of a bound that is reached at a horizon."""
    series = []
    for label, longest, share in curves:
        horizons = np.unique(np.geomspace(1, longest, 9).round().astype(int)).tolist()
        series.append(Series(label, horizons, [share(T).value.item() for T in horizons], "marked"))
    return Figure(
        "How much of the bound the worst 0/1 adversary reaches",
        series,
        "rounds T",
        "expected regret / bound",
        log_x=True,
        caption=rf"The worst sequence of losses in $\{{0,1\}}^d$, {scale}.",
    )
