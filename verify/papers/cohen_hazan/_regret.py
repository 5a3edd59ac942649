"""Exact expected regret as a number with an error, and the games on which regret bounds are attacked."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from verify import Series, by_effort
from verify.gaussian import Adversary, expected_regret, worst_adversary
from verify.math import Real, confirming, estimate, exact
from verify.online import DecisionSet
from verify.papers.cohen_hazan._smoothed import Check, Smoothed, rescaling_error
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
    claim: Any, games: dict[str, Any] | None = None, *, examples: int = 60, **generated: Any
) -> Callable[[Check], Check]:
    """Check `claim` twice: against the worst 0/1 adversary in listed games, and against generated losses."""

    def register(check: Check) -> Check:
        claim.check(**({"X": SMALL_SETS, "T": [1, 8]} | (games or {})))(check)
        inputs = {"X": decision_sets(max_dim=6, max_size=8), "T": sizes(1, 48), "losses": LOSS_SEQUENCES}
        claim.check(**(inputs | generated), examples=examples, polish=examples)(check)
        return check

    return register


def reach(label: str, longest: int, share: Callable[[int], Real]) -> Series:
    """The share of a bound that the worst adversary reaches, as the game grows longer."""
    horizons = np.unique(np.geomspace(1, longest, 9).round().astype(int)).tolist()
    return Series(label, horizons, [share(T).value.item() for T in horizons])
