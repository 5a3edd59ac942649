"""What comparing two numbers gives: a claim that can be joined, negated, branched on and judged."""

import operator
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from verify.errors import VerifyError
from verify.numbers.relation import Outcome, Relation, joined
from verify.numbers.trial import Unsettled, trial

_LOGIC: dict[Any, Callable[..., Any]] = {
    **dict.fromkeys([np.logical_and, np.bitwise_and], operator.and_),
    **dict.fromkeys([np.logical_or, np.bitwise_or], operator.or_),
    **dict.fromkeys([np.logical_xor, np.bitwise_xor], operator.xor),
    **dict.fromkeys([np.logical_not, np.invert], operator.invert),
}


def _real(thing: Any) -> Any:
    # A Real is compared to give a Comparison, so this import has to wait.
    from verify.numbers.real import real

    return real(thing)


def _is_truth(thing: Any) -> bool:
    return isinstance(thing, Comparison | bool) or (
        isinstance(thing, np.ndarray | np.generic) and thing.dtype == bool
    )


def _as_number(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: "Comparison", other: Any) -> Any:
        if operation in (operator.add, operator.matmul) and _is_truth(other):
            raise VerifyError('NumPy reads the sum of two truths as "or": write a | b, or 1 * a + b to count')
        return operation(other, _real(self)) if reflected else operation(_real(self), other)

    return method


class Comparison:
    """What a check returns. On arrays it claims every entry, and `&`, `|` and `~` work entrywise.

    In arithmetic an entry is 1 or 0. One that its error leaves open is then handled as in an `if`.
    """

    def __init__(self, relations: list[Relation]) -> None:
        self.relations = relations

    @classmethod
    def of(cls, left: Any, relation: str, right: Any) -> Self:
        return cls([Relation(left, relation, right)])

    def __and__(self, other: Any) -> Self:
        return type(self)(self.relations + _partner(other).relations)

    def __or__(self, other: Any) -> Self:
        return type(self)([joined([self._single(), _partner(other)._single()], either=True)])

    def __xor__(self, other: Any) -> Self:
        either: Self = self | other
        return either & ~self.__and__(other)

    def __eq__(self, other: Any) -> Any:
        return ~(self ^ other) if _is_truth(other) else _real(self) == other

    def __ne__(self, other: Any) -> Any:
        return self ^ other if _is_truth(other) else _real(self) != other

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__
    __add__, __radd__ = _as_number(operator.add), _as_number(operator.add, reflected=True)
    __sub__, __rsub__ = _as_number(operator.sub), _as_number(operator.sub, reflected=True)
    __mul__, __rmul__ = _as_number(operator.mul), _as_number(operator.mul, reflected=True)
    __pow__, __rpow__ = _as_number(operator.pow), _as_number(operator.pow, reflected=True)
    __matmul__, __rmatmul__ = _as_number(operator.matmul), _as_number(operator.matmul, reflected=True)
    __truediv__, __rtruediv__ = _as_number(operator.truediv), _as_number(operator.truediv, reflected=True)
    __le__, __lt__, __ge__, __gt__ = map(_as_number, [operator.le, operator.lt, operator.ge, operator.gt])

    def __ior__(self, other: Any) -> Self:
        return self._updated(self | other)

    def __iand__(self, other: Any) -> Self:
        return self._updated(self & other)

    def __ixor__(self, other: Any) -> Self:
        return self._updated(self ^ other)

    def _updated(self, result: Self) -> Self:
        if not self.shape:
            return result
        self.relations = result.relations
        return self

    def __int__(self) -> int:
        return int(self.mask())

    def __float__(self) -> float:
        return float(self.mask())

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*(r.excess.shape for r in self.relations if not r.collective))

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single comparison has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Self]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: Any) -> Self:
        return type(self)([self._single().picked(lambda array: array[index])])

    def __setitem__(self, index: Any, value: Any) -> None:
        raise VerifyError("a comparison cannot be changed: take np.array(comparison) first")

    def astype(self, kind: Any) -> Any:
        return _real(self) if np.dtype(kind).kind == "f" else self.mask().astype(kind)

    def __getattr__(self, name: str) -> Any:
        """What else an array of bools offers."""
        if name.startswith("_") or name in ("sort", "fill", "put") or not hasattr(np.ndarray, name):
            raise AttributeError(f"a comparison has no {name}: np.array(comparison) gives its truths")
        return getattr(self.mask(), name)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc in _LOGIC and method == "__call__" and not options:
            return _LOGIC[ufunc](*map(_partner, inputs))
        if any(isinstance(target, Comparison) for target in options.get("out", ())):
            raise VerifyError("a comparison cannot be changed: take np.array(comparison) first")
        masks = (thing.mask() if isinstance(thing, Comparison) else thing for thing in inputs)
        if isinstance(options.get("where"), Comparison):
            options["where"] = options["where"].mask()
        return getattr(ufunc, method)(*masks, **options)

    def __invert__(self) -> Self:
        return type(self)([self._single().negated()])

    def _single(self) -> Relation:
        parts = [r.reduced(None, either=False) if r.collective else r for r in self.relations]
        return joined(parts, either=False)

    # NumPy's functions of these names call them, with `out` and `dtype`.
    def all(self, axis: Any = None, out: None = None, keepdims: bool = False) -> Self:
        if axis is not None or keepdims:
            return self._reduced(axis, keepdims, either=False)
        relations = [copy(relation) for relation in self.relations]
        for relation in relations:
            relation.collective = True
        return type(self)(relations)

    def any(self, axis: Any = None, out: None = None, keepdims: bool = False) -> Self:
        return self._reduced(axis, keepdims, either=True)

    def _reduced(self, axis: Any, keepdims: bool, *, either: bool) -> Self:
        relation = self._single()
        if not relation.true.size:
            return type(self)(
                _partner((np.any if either else np.all)(relation.true, axis, keepdims=keepdims)).relations
            )
        rank = relation.true.ndim
        axes = normalize_axis_tuple(range(rank) if axis is None else axis, rank)
        for index in sorted(axes, reverse=True):
            relation = relation.reduced(index, either=either)
        return type(self)(
            [relation.picked(lambda array: np.expand_dims(array, axes)) if keepdims else relation]
        )

    def sum(self, axis: Any = None, **options: Any) -> Any:
        return self.mask().sum(axis, **options)

    def mean(self, axis: Any = None, dtype: None = None, out: None = None, keepdims: bool = False) -> Any:
        return _real(self).mean(axis, keepdims=keepdims)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.mask(), dtype=dtype)

    @property
    def violated(self) -> bool:
        return any(np.count_nonzero(relation.false) for relation in self.relations)

    @property
    def doubt(self) -> str:
        """Why the verdict may be wrong, if a number of unknown error has a part in it."""
        deciding = [relation for relation in self.relations if np.any(relation.false)]
        doubts = [relation.excess.doubt for relation in deciding or self.relations]
        return next(filter(None, doubts), "")

    def _branch(self) -> None:
        if (state := trial()).audit:
            state.doubt(next(filter(None, (relation.excess.doubt for relation in self.relations)), ""))

    def mask(self) -> Any:
        """The truth of each entry. The case is retried in Arb, or dropped, if an error leaves one open."""
        self._branch()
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
        self._branch()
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
    if isinstance(other, Comparison):
        return other
    if not _is_truth(other):
        raise VerifyError("&, | and ^ join comparisons, not numbers. Put each in brackets: (x > 0) & (y > 0)")
    return Comparison((2 * _real(other) >= 1).relations)
