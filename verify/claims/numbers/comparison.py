"""Two sides and a relation, judged by their errors alone."""

from dataclasses import dataclass, replace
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
    undefined: bool
    score: float
    ratio: float | None
    closest: "Relation"
    entry: int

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

    def judge(self) -> Outcome:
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


class Comparison:
    """What a check returns. On arrays it claims every entry, and `&` joins several claims."""

    def __init__(self, relations: list[Relation]) -> None:
        self.relations = relations

    @classmethod
    def of(cls, left: Any, relation: str, right: Any) -> Self:
        return cls([Relation(left, relation, right)])

    def __and__(self, other: Self) -> Self:
        return type(self)(self.relations + other.relations)

    @property
    def violated(self) -> bool:
        return any(np.count_nonzero(relation.false) for relation in self.relations)

    def mask(self) -> Any:
        """The truth of each entry. The case is retried in Arb, or dropped, if an error leaves one open."""
        true, false = np.True_, np.False_
        for relation in self.relations:
            true, false = true & relation.true, false | relation.false
        if not np.all(true | false):
            raise Unsettled("the two sides are equal within their error")
        return true

    def __bool__(self) -> bool:
        if self.violated:
            return False
        if any(np.count_nonzero(~relation.true) for relation in self.relations):
            raise Unsettled("the two sides are equal within their error")
        return True

    def judge(self) -> Outcome | None:
        """None if there is nothing to compare, as between empty arrays."""
        outcomes = [relation.judge() for relation in self.relations if relation.true.size]
        if len(outcomes) < 2:
            return next(iter(outcomes), None)
        return replace(
            max(outcomes, key=lambda o: (o.violated > 0, o.held + o.equal > 0, o.score)),
            held=sum(o.held for o in outcomes),
            equal=sum(o.equal for o in outcomes),
            violated=sum(o.violated for o in outcomes),
            uninformative=sum(o.uninformative for o in outcomes),
            strict_ties=sum(o.strict_ties for o in outcomes),
            tie_error=max(o.tie_error for o in outcomes),
            undefined=any(o.undefined for o in outcomes),
        )

    def __repr__(self) -> str:
        return " and ".join(f"{r.left} {r.relation} {r.right}" for r in self.relations)
