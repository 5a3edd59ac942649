"""Binders over infinite sets: by a closed form, by the corners of the set, or by the prover for scalars.

Probing a set at a few points gives an answer in floats only. In exact numbers it merely proposes a bound.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import arb

from verify.formula.definitions import as_definition
from verify.formula.tree import Node, call, conjuncts, links, minus, negated
from verify.models.meaning import reals
from verify.models.meaning.arithmetic import Array, along, trimmed
from verify.models.meaning.forms import (
    clauses,
    holds_on_convex_set,
    is_call,
)
from verify.models.meaning.functions import Formula
from verify.models.meaning.minimisers import minimiser
from verify.models.meaning.reals import Undefined, Unknown, Unsettled
from verify.models.meaning.scopes import Bound, Scope, free_axis
from verify.models.meaning.separable import as_spline
from verify.models.meaning.sets import Ball, Box, Integers, Set, Such, whole_bounds
from verify.models.meaning.unknowns import is_defined, proves

if TYPE_CHECKING:
    from verify.models.meaning.evaluation import Model

_PROBES = 17


def evaluated(model: Model, node: Node, over: Set, scope: Scope) -> Any:
    n, name, body = model.numbers, node.args[0].text, node.args[2]
    if node.text in ("sum", "prod"):
        raise Unsettled("a sum or product runs over an infinite set")
    if node.text == "such":
        return _such(model, name, over, body, scope)
    if node.text == "forall":
        return _for_all(model, node, over, scope)
    if node.text == "exists":
        opposite = model.once(
            lambda: Node("binder", "forall", (*node.args[:2], Node("not", args=(body,)))), "not", node, {}
        )
        return n.negate(_for_all(model, opposite, over, scope))
    upward = node.text in ("max", "sup", "argmax")
    body = model.once(lambda: negated(body), "negated", body, {}) if upward else body
    height, point = _lowest(model, name, over, body, scope)
    if node.text.startswith("arg"):
        if point is None:
            raise Unsettled("no formula for an optimiser is known")
        return Such(
            n,
            over.shape,
            over,
            lambda x: n.compare(model.at(body, name, x, scope), "<=", height),
            lambda: point,
        )
    if node.text in ("min", "max") and (point is None or not n.certain(over.contains(point))):
        model.unattained.add(node)
    return -height if upward else height


def _such(model: Model, name: str, over: Set, test: Node, scope: Scope) -> Set:
    n = model.numbers
    if isinstance(over, Integers):
        ends = [over.low, over.high]
        for link in (x for part in conjuncts(test) if part.kind == "relation" for x in links(part)):
            for side, (own, other) in enumerate((link.args, link.args[::-1])):
                if (
                    own.kind == "variable"
                    and own.text == name
                    and name not in other.free
                    and link.signs[0][0] in "<>"
                ):
                    first, last = whole_bounds(n, model.value(other, scope))
                    if ("<" in link.signs[0]) != bool(side):
                        ends[1] = min(ends[1], last)
                    else:
                        ends[0] = max(ends[0], first)
        if math.isfinite(ends[1] - ends[0]):
            listed = Integers(
                n, over.shape, ends[0], ends[1] if n.exact else min(ends[1], ends[0] + 64)
            ).listed()
            return listed.filtered([model.at(test, name, x, scope) for x in listed.points])
        over = Integers(n, over.shape, *ends)
    if isinstance(over, Box) and over.low is None and over.high is None and test.signs == ("<=",):
        size, radius = test.args
        if is_call(size, "norm", "norminf", "abs") and size.args[0].text == name and name not in radius.free:
            r = model.value(radius, scope)
            return (
                Ball(n, over.shape, n.filled(0, over.shape), r)
                if size.text == "norm"
                else Box(n, over.shape, -r, r)
            )
    return Such(n, over.shape, over, lambda x: model.at(test, name, x, scope))


def _is_inhabited(over: Set) -> Array:
    return over.contains(over.place(over.numbers.lift(np.full((*over.shape, 1), 0.5))))


def _lowest(model: Model, name: str, over: Set, body: Node, scope: Scope) -> tuple[Array, Array | None]:
    """The infimum, which is finite, and if one is known a point of the set's closure that attains it."""
    n = model.numbers
    if is_call(body, "norm"):
        square, point = _lowest(model, name, over, call("inner", body.args[0], body.args[0]), scope)
        return n.root(square), point
    found = minimiser(model, name, over, body, scope)
    if found:
        point = n.exclude(
            n.both(found[1], _is_inhabited(over)), found[0], "a supremum or infimum is infinite"
        )
        return model.at(body, name, point, scope), point
    height = _probed(model, over, scope, lambda x: model.at(body, name, x, scope))
    if not n.exact:
        return height, None
    if height.size > 1:
        raise Unsettled("a supremum or infimum has no closed form")
    high = reals.ball(height.item())
    return n.lift(
        [[[reals.Real("infimum", (), _floor(model, name, over, body, scope, high).union(high))]]]
    ), None


def _floor(model: Model, name: str, over: Set, body: Node, scope: Scope, high: arb) -> arb:
    """A number that the body never goes below: one near `high` if that can be proved, or else any."""
    n, near = model.numbers, float(high)
    x, names = _unknown_element(over)
    value = model.at(body, name, x, scope)
    if value.size == 1 and is_defined(model.prover, names):
        for slack in (1e-6, 1e-2, 1e3):
            low = n.lift([float(f"{near - slack * abs(near) - slack**2:.9g}")]).item()
            if proves(model.prover, reals.holds(value.item(), ">=", low)):
                return arb(low)
    if (ends := over.hull()) is not None and all(end.size == len(names) for end in ends):
        anywhere = [
            reals.Real("some", (), reals.ball(a).union(reals.ball(b)))
            for a, b in zip(ends[0].flat, ends[1].flat, strict=True)
        ]
        with suppress(Undefined):
            if (value := model.at(body, name, n.lift(anywhere).reshape(x.shape), scope)).size == 1:
                return reals.ball(value.item())
    raise Unsettled("a supremum or infimum could not be enclosed")


@cache
def _pattern(shape: tuple[int, ...]) -> Array:
    """Points between -1 and 1, spread evenly in each entry. The first is the centre."""
    rng, grid = np.random.default_rng(0), np.delete(np.linspace(-1, 1, _PROBES), _PROBES // 2)
    columns = [np.append(0, rng.permutation(grid)) for _ in range(math.prod(shape))]
    return np.transpose(columns).reshape(_PROBES, *shape, 1)


def _probed(model: Model, over: Set, scope: Scope, measure: Callable[[Array], Array]) -> Array:
    """The least value that is met in closing in on it. It is taken at an element."""
    n, axis = model.numbers, free_axis(scope)
    if axis is None:
        raise Unsettled("quantifiers are nested too deeply")
    model.rough = True
    pattern, centre, width = along(_pattern(over.shape), axis), np.array(0.5), 0.5
    for _ in range(2 if axis < -4 else 5):
        shares = np.round(np.clip(centre + width * pattern, 0, 1), 8)
        points = over.place(n.lift(shares))
        try:
            inside, heights = over.contains(points), measure(points)
        except Undefined:
            raise Unsettled("a term may be undefined") from None
        floats = np.where(n.approximate(n.indicator(inside)) > 0, n.approximate(heights), np.inf)
        floats = floats + 0 * shares[..., :1, :1, :]
        floats, heights, shares = (along(x[None], -floats.ndim - 1)[0] for x in (floats, heights, shares))
        best = floats.argmin(axis, keepdims=True)
        found = np.take_along_axis(floats, best, axis)
        centre, width = np.take_along_axis(shares, best, axis), width / (8 if over.shape == (1, 1) else 2.5)
    heights = np.take_along_axis(np.broadcast_to(heights, floats.shape), best, axis)
    return trimmed(
        n.exclude(n.sign_is(n.lift(np.isfinite(found) * 1), ">"), heights, "no point of a set was found")
    )


def _unknown_element(over: Set) -> tuple[Array, list[Unknown]]:
    n, base = over.numbers, over.base if isinstance(over, Such) else over
    names = [Unknown(whole=isinstance(base, Integers)) for _ in range(math.prod(over.shape))]
    x = n.lift(names).reshape(*over.shape, 1)
    inside = over.contains(x)
    if inside.size > 1:
        raise Unsettled("a set is random")
    for unknown in names:
        unknown.facts.append(inside.item())
    return x, names


def defined_function(model: Model, equation: Node, scope: Scope) -> Formula:
    """The function that is given by f(x) = ..., wherever the right side is defined."""
    names = [arg.text for arg in equation.args[0].args[1:]]
    scope = {name: x for name, x in scope.items() if name not in names}

    def compute(*args: Array) -> Array:
        return model.value(equation.args[1], scope | dict(zip(names, map(Bound, args), strict=True)))

    function: Formula = model.once(
        lambda: Formula(model.numbers, compute, equation), "function", equation, scope
    )
    return function


def _for_all(model: Model, node: Node, over: Set, scope: Scope) -> Array:
    n, name, body = model.numbers, node.args[0].text, node.args[2]
    (binders, equation), *others = clauses(node)
    if not others and as_definition(equation):
        function, *args = equation.args[0].args
        if {b.args[0].text for b in binders} == {arg.text for arg in args} and model.value(
            function, scope
        ) is defined_function(model, equation, scope):
            return n.truth(True)
    if holds_on_convex_set(body, name) and (corners := over.corners()):
        return n.either(
            n.negate(_is_inhabited(over)), n.all_of([model.at(body, name, x, scope) for x in corners])
        )
    truth = _by_splines(model, name, over, body, scope) if isinstance(over, Box) else None
    if truth is not None and not (n.exact and any(map(reals.unknowns, truth.flat))):
        return n.either(n.negate(_is_inhabited(over)), truth)
    if not n.exact:
        return _probed(model, over, scope, lambda x: model.at(body, name, x, scope))
    x, names = _unknown_element(over)
    truth = model.at(body, name, x, scope)
    if all(proves(model.prover, one) for one in truth.flat) and is_defined(model.prover, names):
        return n.truth(True)
    if len(binders) == 1 and truth.size == 1 and reals.unknowns(truth.item()) <= set(names):
        found = _probed(model, over, scope, lambda x: n.indicator(model.at(body, name, x, scope)))
        if n.certain(n.sign_is(found, "==")):
            return n.truth(False)
    raise Unsettled("a statement about all elements of an infinite set could not be proved")


def _by_splines(model: Model, name: str, over: Box, body: Node, scope: Scope) -> Array | None:
    n, truths = model.numbers, []
    for part in conjuncts(body):
        for link in links(part) if part.kind == "relation" else [part]:
            sign = "".join(link.signs)
            if sign not in (("<=", ">=", "<", ">") if over.is_closed else ("<=", ">=")):
                return None
            gap = minus(*link.args[:: 1 if ">" in sign else -1])
            if (spline := as_spline(model, gap, name, over.shape, scope)) is None:
                return None
            point, bounded = spline.lowest(over)
            truths.append(n.both(bounded, model.at(link, name, point, scope)))
    return n.all_of(truths)
