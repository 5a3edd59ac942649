"""What comparing two numbers gives: a claim that can be joined, negated, branched on and judged."""

from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np

from verify.errors import VerifyError
from verify.numbers.relation import Outcome, Relation, joined
from verify.numbers.trial import Unsettled, trial


class Comparison:
    """What a check returns. On arrays it claims every entry, and `&`, `|` and `~` work entrywise."""

    def __init__(self, relations: list[Relation]) -> None:
        self.relations = relations

    @classmethod
    def of(cls, left: Any, relation: str, right: Any) -> Self:
        return cls([Relation(left, relation, right)])

    def __and__(self, other: Self) -> Self:
        return type(self)(self.relations + _partner(other).relations)

    def __or__(self, other: Self) -> Self:
        return type(self)([joined([self._single(), _partner(other)._single()], either=True)])

    def __invert__(self) -> Self:
        return type(self)([self._single().negated()])

    def _single(self) -> Relation:
        parts = [r.reduced(None, either=False) if r.collective else r for r in self.relations]
        return joined(parts, either=False)

    # NumPy's functions of these names call them, with `out` and `dtype`.
    def all(self, axis: int | None = None, out: None = None) -> Self:
        if axis is not None:
            return type(self)([self._single().reduced(axis, either=False)])
        relations = [copy(relation) for relation in self.relations]
        for relation in relations:
            relation.collective = True
        return type(self)(relations)

    def any(self, axis: int | None = None, out: None = None) -> Self:
        return type(self)([self._single().reduced(axis, either=True)])

    def sum(self, axis: int | None = None, **options: Any) -> Any:
        return self.mask().sum(axis, **options)

    def mean(self, axis: int | None = None, **options: Any) -> Any:
        return self.mask().mean(axis, **options)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.mask(), dtype=dtype)

    @property
    def violated(self) -> bool:
        return any(np.count_nonzero(relation.false) for relation in self.relations)

    def mask(self) -> Any:
        """The truth of each entry. The case is retried in Arb, or dropped, if an error leaves one open."""
        true: Any = np.True_
        false: Any = np.False_
        for relation in self.relations:
            if relation.collective:
                true, false = true & np.all(relation.true), false | np.any(relation.false)
            else:
                true, false = true & relation.true, false | relation.false
        if not np.all(true | false):
            raise Unsettled("the two sides are equal within their error")
        return true

    def __bool__(self) -> bool:
        if self.violated:
            trial().mixed += [
                r for r in self.relations if not r.collective and np.any(r.false) and not np.all(r.false)
            ]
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
            scores=tuple(o.score for o in outcomes),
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


def _partner(other: Any) -> Comparison:
    if not isinstance(other, Comparison):
        raise VerifyError("& and | join two comparisons of numbers with errors; branch on a bool with if")
    return other
