"""The games in which bounds on the regret are attacked."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from verify import Figure, Series, assume, by_effort
from verify.engines import regret, worst_losses, worst_regret
from verify.math import Comparison, Real
from verify.online import DecisionSet, Explicit, KSets
from verify.strategies import decision_sets, every, every_decision_set, reals, sequences, vectors

from ._sets import corners, opposite

EXPERTS, SQUARE = KSets(2, 1), Explicit(corners(2))
ANY_SET = decision_sets(max_dim=6, max_size=8)
LOSS_SEQUENCES = sequences(vectors(reals(0, 1), dim="X.d"))
SMALL_SETS = every(
    lambda: (X for X in every_decision_set(by_effort(2, 3, 4)).produce() if X.d < 4 or X.size <= 4),
    "every set with d ≤ 3 (quick effort: d ≤ 2; deep effort adds those with d = 4 and up to 4 vectors)",
)
LONGEST = [1, 512, 48, 18, 8]  # By the dimension of the set's hull: what the dynamic programme does quickly.
HOW = (
    "Regret is computed without simulation. Listed games take the worst of all sequences of 0/1 losses, from "
    "a dynamic programme, and the search over losses in between starts from such sequences. A bound that is "
    "above the largest regret that any learner can have cannot fail: such cases are counted as excluded."
)


def _games() -> Iterator[dict[str, Any]]:
    for X in SMALL_SETS.produce():
        longest = LONGEST[np.linalg.matrix_rank(X.vectors - X.vectors[0])]
        yield from ({"X": X, "T": T} for T in sorted({min(8, longest), longest}))


GAMES = every(_games, f"{SMALL_SETS}, for 8 rounds and for 18 to 512")


def searched(scale: Callable[[DecisionSet, int], Real], sets: Any = ANY_SET) -> dict[str, Any]:
    """A search over losses, which starts from the worst 0/1 sequences at eta = `scale(X, T)`."""
    games = [(EXPERTS, 48), (EXPERTS, 256), (KSets(3, 1), 48), *[(opposite(3), 256)] * (sets is ANY_SET)]
    starts = every(
        lambda: ({"X": X, "losses": worst_losses(X, T, scale(X, T))} for X, T in games), "the worst sequences"
    )
    inputs = {
        "X": sets,
        "T": [48, 256],
        "losses": LOSS_SEQUENCES,
    }
    return {**inputs, "starting_from": starts, "examples": 60, "polish": 60}


def largest_regret(X: DecisionSet, T: int) -> int:
    """In a round no learner loses more than the most ones that a decision has and another lacks."""
    return T * (min(X.k, X.d - X.k) if isinstance(X, KSets) else int((X.vectors @ (1 - X.vectors.T)).max()))


def regret_is_below(bound: Real, X: DecisionSet, T: int, eta: Real, losses: Real | None = None) -> Comparison:
    """Against `losses`, or else against the worst sequence of 0/1 losses."""
    assume(X.size > 1 and bound < largest_regret(X, T))
    return (worst_regret(X, T, eta) if losses is None else regret(X, losses, eta)) <= bound


def reach(curves: Sequence[tuple[str, int, Callable[[int], Real]]], scale: str) -> Figure:
    """Each curve has a label, its longest game, and the share of a bound that is reached at a horizon."""
    series = []
    for label, longest, share in curves:
        horizons = np.unique(np.geomspace(1, longest, 9).round().astype(int)).tolist()
        series.append(Series(label, horizons, [share(T).value.item() for T in horizons], "marked"))
    title = "How much of the bound the worst adversary reaches"
    caption = f"The worst sequence of 0/1 losses, {scale}."
    return Figure(title, series, "rounds T", "expected regret / bound", log_x=True, caption=caption)
