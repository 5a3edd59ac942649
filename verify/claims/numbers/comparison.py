"""Two sides and a relation, judged by their errors alone."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from verify.claims.numbers.trial import Unsettled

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
    score: float
    ratio: float | None
    relation: str
    sides: tuple[Any, Any]
    undefined: bool

    @property
    def settled(self) -> bool:
        return not (self.violated or self.uninformative or self.strict_ties)


@dataclass(frozen=True, eq=False)
class Relation:
    left: Any
    relation: str
    right: Any

    def _ordered(self) -> tuple[Any, Any]:
        return (self.right, self.left) if ">" in self.relation else (self.left, self.right)

    def certain(self) -> tuple[Any, Any]:
        """Where the relation is certainly true, and where it is certainly false."""
        small, large = self._ordered()
        low, high = (small - large).bounds()
        if self.relation == "==":
            return (low == 0) & (high == 0), (low > 0) | (high < 0)
        return (high <= 0, low > 0) if "=" in self.relation else (high < 0, low >= 0)

    def judge(self) -> Outcome | None:
        true, false = (np.ravel(mask) for mask in self.certain())
        if not true.size:
            return None
        small, large = self._ordered()
        low, high, gap, error = (np.ravel(share) for share in small.beside(large))
        held = true & (gap != 0)
        equal = ~held & ~false & (error <= RESOLUTION)
        # The margin less its error, so that the search does not chase rounding noise.
        score = (abs(gap) if self.relation == "==" else gap) - error
        vanishing = (low == 0) | (high == 0)
        if vanishing.any():
            # Against 0 there is no ratio. Follow the distance, but rank it below every real ratio.
            distance = np.arctan(abs(np.ravel((small - large).value)))
            score = np.where(vanishing & ~false, np.where(gap == 0, DULL, -1 - distance), score)
        score = np.where(np.isfinite(score) & (held | equal | false), score, DULL)
        worst = int(np.argmax(score + 10 * false + 5 * (held | equal)))
        ratio = low[worst] / high[worst] if low[worst] >= 0 else high[worst] / low[worst]
        counts = held.sum(), equal.sum(), false.sum()
        shape = np.broadcast_shapes(small.shape, large.shape)
        left, right = (
            side.arrange(lambda array: np.broadcast_to(array, shape).flat[worst], [side])
            for side in (self.left, self.right)
        )
        return Outcome(
            held=int(counts[0]),
            equal=int(counts[1]),
            violated=int(counts[2]),
            uninformative=int(true.size - sum(counts)),
            strict_ties=0 if "=" in self.relation else int(counts[1]),
            tie_error=float(error.max(where=equal, initial=0)),
            score=float(score[worst]),
            ratio=float(ratio) if low[worst] * high[worst] > 0 else None,
            relation=self.relation,
            sides=(left, right),
            undefined=bool(np.any(np.isnan(error) & ~true & ~false)),
        )


class Comparison:
    """What a check returns. On arrays it claims every entry, and `&` joins several claims."""

    def __init__(self, relations: list[Relation]) -> None:
        self.relations = relations

    @classmethod
    def of(cls, left: Any, relation: str, right: Any) -> Self:
        return cls([Relation(left, relation, right)])

    def __and__(self, other: Self) -> Self:
        return type(self)(self.relations + other.relations)

    def mask(self) -> Any:
        """The truth of each entry. The case is retried in Arb, or dropped, if an error leaves one open."""
        true, false = np.True_, np.False_
        for relation in self.relations:
            holds, fails = relation.certain()
            true, false = true & holds, false | fails
        if not np.all(true | false):
            raise Unsettled("the two sides are equal within their error")
        return true

    def __bool__(self) -> bool:
        certain = [relation.certain() for relation in self.relations]
        if any(np.any(false) for _, false in certain):
            return False
        if all(np.all(true) for true, _ in certain):
            return True
        raise Unsettled("the two sides are equal within their error")

    def judge(self) -> Outcome | None:
        """None if there is nothing to compare, as between empty arrays."""
        outcomes = [outcome for relation in self.relations if (outcome := relation.judge())]
        if not outcomes:
            return None
        worst = max(outcomes, key=lambda o: (o.violated > 0, o.held + o.equal > 0, o.score))
        return Outcome(
            held=sum(o.held for o in outcomes),
            equal=sum(o.equal for o in outcomes),
            violated=sum(o.violated for o in outcomes),
            uninformative=sum(o.uninformative for o in outcomes),
            strict_ties=sum(o.strict_ties for o in outcomes),
            tie_error=max(o.tie_error for o in outcomes),
            score=worst.score,
            ratio=worst.ratio,
            relation=worst.relation,
            sides=worst.sides,
            undefined=any(o.undefined for o in outcomes),
        )

    def __repr__(self) -> str:
        return " and ".join(f"{r.left} {r.relation} {r.right}" for r in self.relations)
