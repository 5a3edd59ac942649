"""Two sides and a relation, judged by their errors alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.numbers.floats import Floats

RESOLUTION = 1e-3
"""A tie says something only if its error is below this share of the sides. It never excuses a violation."""
DULL = -3.0
"""The score of a case that gives the search nothing to follow."""


@dataclass(frozen=True)
class Outcome:
    """The entries of a comparison by kind, and the one that is violated or comes closest."""

    held: int
    equal: int
    violated: int
    uninformative: int
    strict_ties: int
    tie_error: float
    undefined: bool
    score: float
    ratio: float | None
    closest: "Relation"
    entry: int
    scores: tuple[float, ...] = ()
    """If several relations were joined, the score of each."""

    @property
    def settled(self) -> bool:
        return not (self.violated or self.uninformative or self.strict_ties)

    @property
    def relation(self) -> str:
        return self.closest.relation

    @property
    def sides(self) -> list[Any]:
        shape = self.closest.excess.shape
        return [
            side.arrange(lambda array: np.broadcast_to(array, shape).flat[self.entry], [side])
            for side in (self.closest.left, self.closest.right)
        ]


class Relation:
    collective = False
    """Its entries make one claim between them, as those of the Loewner order do."""

    def __init__(self, left: Any, relation: str, right: Any) -> None:
        self.left, self.relation, self.right = left, relation, right
        self.small, self.large = (right, left) if ">" in relation else (left, right)
        self.excess = self.small - self.large
        low, high = self.excess.bounds()
        # Where the relation is certainly true, and where it is certainly false.
        if relation == "==":
            self.true, self.false = (low == 0) & (high == 0), (low > 0) | (high < 0)
        elif "=" in relation:
            self.true, self.false = high <= 0, low > 0
        else:
            self.true, self.false = high < 0, low >= 0

    def picked(self, layout: Callable[[Any], Any]) -> "Relation":
        """Its entries, moved about."""

        def pick(array: Any) -> Any:
            return layout(np.broadcast_to(array, self.excess.shape))

        left, right = (side.arrange(pick, [side]) for side in (self.left, self.right))
        return decided(Relation(left, self.relation, right), pick(self.true), pick(self.false))

    def judge(self) -> Outcome:
        return self._plainly_held() or self._entrywise()

    def _plainly_held(self) -> Outcome | None:
        """Most cases of a search compare two floats that are well apart. NumPy is slow on so few."""
        if not (type(self.excess) is Floats and self.true is np.True_):
            return None
        low, high, gap, error = map(float, self.excess.shares(self.small, self.large))
        if not (gap and low * high > 1e-300 and math.isfinite(gap - error)):
            return None
        ratio = low / high if low > 0 else high / low
        return Outcome(1, 0, 0, 0, 0, 0.0, False, gap - error, ratio, self, 0)

    def _entrywise(self) -> Outcome:
        true, false = self.true, self.false
        low, high, gap, error = self.excess.shares(self.small, self.large)
        held = true & (gap != 0)
        equal = ~held & ~false & (error <= RESOLUTION)
        # The margin less its error, so that the search does not chase rounding noise.
        score = (abs(gap) if self.relation == "==" else gap) - error
        vanishing = ((low == 0) | (high == 0)) & ~false
        if np.count_nonzero(vanishing):
            # Against 0 there is no ratio. Follow the distance, but rank it below every real ratio.
            score = np.where(
                vanishing, np.where(gap == 0, DULL, -1 - np.arctan(abs(self.excess.value))), score
            )
        score = np.where((held | equal | false) & (abs(score) < np.inf), score, DULL)
        worst = int((score + 10 * false + 5 * (held | equal)).argmax())
        low, high = float(low.flat[worst]), float(high.flat[worst])
        counts = [int(np.count_nonzero(mask)) for mask in (held, equal, false)]
        uninformative = score.size - sum(counts)
        return Outcome(
            held=counts[0],
            equal=counts[1],
            violated=counts[2],
            uninformative=uninformative,
            strict_ties=0 if "=" in self.relation else counts[1],
            tie_error=float(np.max(error, where=equal, initial=0)) if counts[1] else 0.0,
            undefined=bool(uninformative and np.any(np.isnan(error) & ~true & ~false)),
            score=float(score.flat[worst]),
            ratio=(low / high if low > 0 else high / low) if low * high > 1e-300 else None,
            closest=self,
            entry=worst,
        )

    def negated(self) -> "Relation":
        if self.relation == "==":
            return joined([Relation(self.left, sign, self.right) for sign in "<>"], either=True)
        sign = ">" if "=" in self.relation else ">="
        return decided(Relation(self.small, sign, self.large), self.false, self.true)

    def reduced(self, axis: int | None, *, either: bool) -> "Relation":
        """The entry that decides whether any holds along an axis, or whether all do."""
        gap = self.excess.shares(self.small, self.large)[2]
        excess = np.nan_to_num(np.arctan(abs(gap) if self.relation == "==" else gap))
        rank = 4 * self.true - 4 * self.false - excess
        index = np.argmax(rank if either else -rank, axis, keepdims=True)
        places = index.ravel() if axis is None else index
        return self.picked(lambda array: np.take_along_axis(array, places, axis).squeeze(axis))


def decided(relation: Relation, true: Any, false: Any) -> Relation:
    """Entries that came from different relations keep the truth that they had there."""
    relation.true, relation.false = true, false
    return relation


def joined(relations: Sequence[Relation], *, either: bool) -> Relation:
    """Their entrywise "or", or their entrywise "and"."""
    if len(relations) == 1:
        return relations[0]
    shape = np.broadcast_shapes(*(relation.excess.shape for relation in relations))

    def pile(*arrays: Any) -> Any:
        return np.stack([np.broadcast_to(array, shape) for array in arrays])

    small, large, true, false = zip(*((r.small, r.large, r.true, r.false) for r in relations), strict=True)
    signs = {relation.relation.replace(">", "<") for relation in relations}
    sign = signs.pop() if len(signs) == 1 else "<="
    piled = Relation(small[0].arrange(pile, small), sign, large[0].arrange(pile, large))
    return decided(piled, pile(*true), pile(*false)).reduced(0, either=either)
