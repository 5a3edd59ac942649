"""Sums, products, extrema and quantifiers. Those over a continuum are passed on."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.formula.operations import type_of
from verify.formula.tree import Node
from verify.models.meaning import continuum, integrals
from verify.models.meaning.arithmetic import Arithmetic, Array, affordable, along, trimmed
from verify.models.meaning.forms import is_array, is_call, is_endless
from verify.models.meaning.reals import Undefined, Unsettled
from verify.models.meaning.scopes import Beyond, Bound, Scope, free_axis
from verify.models.meaning.sets import Finite, Integers, as_finite

if TYPE_CHECKING:
    from verify.models.meaning.evaluation import Model

LONGEST_RANGE = 200_000
_SHORT = 3  # a range that is not worth taking all at once


def _joiner(n: Arithmetic, name: str) -> Callable[[Array, Array], Array]:
    ways = {"sum": n.add, "prod": np.multiply, "forall": n.both, "exists": n.either}
    return ways.get(name, n.maximum if name in ("max", "sup", "argmax") else n.minimum)  # type: ignore[return-value]


def _of_nothing(model: Model, node: Node, scope: Scope) -> Array:
    n = model.numbers
    if node.text in ("forall", "exists"):
        return n.truth(node.text == "forall")
    if node.text in ("sum", "prod"):
        return n.filled(int(node.text == "prod"), model.shape(type_of(node), scope))
    return n.require(n.truth(False), n.constant(0))


def evaluated(model: Model, node: Node, scope: Scope) -> Any:
    if node.text == "each":
        raise Unsettled("a list stands for one value")
    if node.text == "integral":
        return integrals.integral(model, node, scope)
    if model.continuation and node.text == "sum" and is_call(node.args[1], "range"):
        end = None if is_endless(node.args[1]) else model.integer(node.args[1].args[1], scope)
        if isinstance(end, Beyond):
            return model.continuation.running_sum(node, end, scope)
    over = model.value(node.args[1], scope)
    if node.text == "sum" and isinstance(over, Integers) and over.high == math.inf > -over.low:
        return integrals.series(model, node, int(over.low), scope)
    if (
        isinstance(over, Integers)
        and node.text not in ("such", "argmin", "argmax")
        and math.isfinite(over.high - over.low)
    ):
        return _over_range(model, node, range(int(over.low), int(over.high) + 1), scope)
    finite = as_finite(over)
    return (
        continuum.evaluated(model, node, over, scope)
        if finite is None
        else _over_points(model, node, finite, scope)
    )


def scopes(model: Model, node: Node, scope: Scope) -> list[Scope]:
    """One for each index of an `each`. Without an end, as far as the horizon."""
    over = model.value(node.args[1], scope)
    last = model.horizon if getattr(over, "high", None) == math.inf else getattr(over, "high", None)
    if not isinstance(over, Integers) or last is None or last - over.low > LONGEST_RANGE:
        raise Unsettled("a family is not indexed by a finite range")
    return [scope | {node.args[0].text: k} for k in range(int(over.low), int(last) + 1)]


@lru_cache(maxsize=4096)
def _takes_many(node: Node) -> bool:
    """Whether the body can be evaluated for many values of the bound variable at once."""
    name = node.args[0].text
    return not any(
        name in part.free
        and (
            is_call(part, "range", "independent", "identical")
            or (part.kind == "binder" and not is_call(part.args[1], "range"))
            or (part.kind == "indexed" and (part.declared.random or not is_array(part)))
        )
        for part in node.args[2].walk()
    )


def _over_range(model: Model, node: Node, indices: range, scope: Scope) -> Array:
    n, (bound, over, body) = model.numbers, node.args
    if not indices:
        return _of_nothing(model, node, scope)
    if len(indices) > LONGEST_RANGE:
        raise Unsettled("a range is too long")
    if node.text == "sum" and bound.text not in body.free:
        return model.value(body, scope) * len(indices)
    # Where the end moves with an outer index and the body does not, earlier results are carried on.
    running = any(name in scope for name in over.args[-1].free - body.free) if over.args else False
    short = len(indices) <= _SHORT or (n.exact and (len(indices) < 200 or node.text != "sum"))
    axis = None if short or running or not _takes_many(node) else free_axis(scope)
    if axis:
        many = along(n.lift(np.arange(indices.start, indices.stop).reshape(-1, 1, 1, 1)), axis)
        x = model.value(body, scope | {bound.text: Bound(many)})
        affordable(x, many)
        x = np.broadcast_to(x, np.broadcast_shapes(x.shape, many.shape))
        ways = {"sum": n.total, "prod": np.prod, "max": np.max, "sup": np.max, "exists": np.max}
        way = ways.get(node.text, np.min)
        return trimmed(way(x, axis) if node.text == "sum" else way(x, axis, keepdims=True))  # type: ignore[operator]
    results = (
        model.once(list, f"{node.text} from {indices.start}", body, scope | {bound.text: 0})
        if running
        else []
    )
    join = _joiner(n, node.text)
    for k in indices[len(results) :]:
        x = model.value(body, scope | {bound.text: k})
        if len(results) == k - indices.start:  # unless building this term has already carried them on
            affordable(x, *results[-1:])
            results.append(n.stored(join(results[-1], x)) if results else x)
            model.meter.spend(results[-1].size / 100)
    return results[len(indices) - 1]


def _over_points(model: Model, node: Node, over: Finite, scope: Scope) -> Any:
    n, (bound, _, body), name = model.numbers, node.args, node.text
    count = len(over.points)
    model.meter.spend(20 * count * (1 if over.distinct or name not in ("sum", "prod") else 1 + count / 2))
    over = over.once if name in ("sum", "prod") else over
    if not over.points:
        return over if name in ("such", "argmin", "argmax") else _of_nothing(model, node, scope)
    try:
        values = [model.value(body, scope | {bound.text: _bound(n, bound, point)}) for point in over.points]
    except Undefined:
        if any(there is not None and not n.certain(there) for there in over.present):
            raise Unsettled("a term may be undefined") from None
        raise
    if name == "such":
        return over.filtered(values)
    join, pairs = _joiner(n, name), list(zip(values, over.present, strict=True))
    if name in ("forall", "exists"):
        guard: Callable[[Array, Array], Array] = (
            n.both if name == "exists" else lambda t, x: n.either(n.negate(t), x)
        )
        return reduce(join, [x if there is None else guard(there, x) for x, there in pairs])
    filler = values[0]
    if name in ("sum", "prod"):
        filler = _of_nothing(model, node, scope)
    elif all(there is not None for there in over.present):
        filler = reduce(lambda rest, pair: n.where(pair[1], pair[0], rest), pairs, filler)
        filler = n.require(reduce(n.either, over.present), filler)
    result = reduce(join, [x if there is None else n.where(there, x, filler) for x, there in pairs])
    return over.filtered([n.compare(x, "==", result) for x in values]) if name.startswith("arg") else result


def _bound(n: Arithmetic, variable: Node, point: Array) -> int | Bound:
    if variable.declared.whole and point.size == 1 and np.isfinite(n.approximate(point)).all():
        k = n.positions(point).item()
        if point.item() == k:
            return int(k)
    return Bound(point)
