"""Functions and sets that have the qualities asked of them."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from verify.models.guessing.rules import RAW
from verify.models.meaning.arithmetic import Array, transposed
from verify.models.meaning.calls import QUALITIES
from verify.models.meaning.continuum import defined_function
from verify.models.meaning.functions import Function, Knot, Polynomial, Reflected, Spline
from verify.models.meaning.matrices import spectral_norm
from verify.models.meaning.reals import Unsettled
from verify.models.meaning.sets import Ball, Box, Finite, Set, as_finite

if TYPE_CHECKING:
    from verify.models.guessing.building import Member


def function(member: Member) -> Function:
    model, n = member.model, member.numbers
    for rule, scope in member.matching("formula"):
        member.builder.computed.add((member.name, member.indices))
        return defined_function(model, rule.trees[0], scope)
    if member.is_tail:
        return member.earlier()  # type: ignore[no-any-return]
    *arguments, value = (model.shape(part, {}) for part in member.type.parts)
    if len(arguments) > 1 or member.type.parts[-1].shape or arguments[0][1] > 1:
        g = _polynomial(member, sum(map(math.prod, arguments)), value)
        for rule, (wanted, point) in member.values("height"):
            if rule.sign == "==":
                move = n.add(wanted, -g(point))
                return replace(
                    g, offset=n.add(g.offset, move.reshape(*move.shape[:-3], -1, 1, move.shape[-1]))
                )
        return g
    if member.symbol.text != member.name:
        return _spline(member, arguments[0])
    f: Spline = model.member(replace(member.symbol, text=RAW + member.name), member.indices)
    for rule, (wanted, point) in member.values("height"):
        move = n.add(wanted, -f(point))
        if rule.sign != "==":
            move = member.clamped(n.constant(0), *((move, None) if ">" in rule.sign else (None, move)))
        f = replace(f, offset=n.add(f.offset, move))
    for rule, scope in member.matching("level"):
        with suppress(Unsettled):
            slack = member.choose("slack", (1, 1), n.constant(0), open_=("=" not in rule.sign, False))
            move = n.add(slack, -model.value(rule.trees[0], scope))
            return replace(f, offset=n.add(f.offset, move if ">" in rule.sign else -move))
    free = all(rule.kind in QUALITIES for rule in member.rules) and member.name not in member.plan.optimised
    if member.recipe.reflected and free and arguments[0][0] > 1:
        return Reflected(n, f, member.choose("mirror", arguments[0]))
    return f


def _polynomial(member: Member, inputs: int, shape: tuple[int, ...]) -> Polynomial:
    n, rows = member.numbers, math.prod(shape)
    offset, linear = member.choose("offset", (rows, 1)), member.choose("linear", (rows, inputs))
    qualities = {rule.kind: values for rule, values in member.values(*QUALITIES)}
    floor, most = (qualities.get(name, [None])[0] for name in ("monotone", "lipschitz"))
    if floor is not None:
        root = member.choose("root", (rows, inputs)) * min(member.recipe.knots, 1)
        linear = n.add(linear - transposed(linear), n.matmul(root, transposed(root)))
    if most is not None:
        room = most if floor is None else n.add(most, -n.absolute(floor))
        size = spectral_norm(n, linear) if inputs <= 2 else n.norm(linear)
        linear = linear * n.safely_divided(room, n.maximum(size, room))
    if floor is not None:
        linear = n.add(linear, floor * n.identity(rows))
    if qualities.keys() - {"differentiable"} or not member.recipe.knots:
        return Polynomial(n, shape, offset, linear, None)
    return Polynomial(
        n,
        shape,
        offset,
        linear,
        (member.choose("first", (rows, inputs)), member.choose("second", (rows, inputs))),
    )


def _spline(member: Member, shape: tuple[int, ...]) -> Spline:
    n, zero = member.numbers, member.numbers.constant(0)
    has = {rule.kind: next(iter(values), zero) for rule, values in member.values(*QUALITIES)}
    levels = {
        1 if ">" in rule.sign else -1 for rule, _ in member.matching("level") if _is_unbounded(rule.trees[0])
    }
    floors = levels | {member.plan.extremes.get(member.name, 0)} - {0}
    lows = [has[name] for name in ("convex", "strongly_convex") if name in has] + [
        -has[name] for name in {"smooth"} & has.keys()
    ]
    highs = [has[name] for name in ("concave", "smooth", "bent_at_most") if name in has]
    low, high = reduce(n.maximum, lows) if lows else None, reduce(n.minimum, highs) if highs else None
    kinked = not {"smooth", "differentiable"} & has.keys() and member.name not in member.plan.differentiated
    straight = "lipschitz" in has or len(levels) == 2
    count = member.recipe.knots + (straight and member.recipe.knots == 1 and not kinked)

    def curvature(k: int) -> Array:
        signs = set(floors) if k in (0, count) else set()
        for name, sign in (("increasing", 1), ("decreasing", -1)):
            signs |= {side * sign for end, side in ((0, -1), (count, 1)) if k == end and name in has}
        if (straight and k in (0, count)) or len(signs) == 2:
            return n.filled(0, shape)
        least = member.clamped(zero, low, None) if 1 in signs else low
        most = member.clamped(zero, None, high) if -1 in signs else high
        return member.choose(f"curvature {k}", shape, least, most)

    curvatures, knots = [curvature(k) for k in range(count + 1)], list[Knot]()
    signs = (zero if {"convex", "strongly_convex"} & has.keys() else None, zero if "concave" in has else None)
    for k in range(count):
        place = member.choose(f"knot {k}", shape, knots[-1].place if knots else None)
        kink = member.choose(f"kink {k}", shape, *signs) if kinked else None
        knots.append(Knot(place, n.add(curvatures[k + 1], -curvatures[k]), kink))
    f = Spline(n, zero, n.filled(0, shape), curvatures[0], tuple(knots))
    f = replace(f, slope=_slope(member, f, has, bool(floors)))
    if "lipschitz" in has:
        f = f.scaled(n.safely_divided(has["lipschitz"], n.maximum(n.root(f.steepness()), has["lipschitz"])))
    return replace(f, offset=member.choose("offset", (1, 1)))


def _is_unbounded(extreme: object) -> bool:
    return any(part.text == "reals" for part in extreme.walk())  # type: ignore[attr-defined]


def _slope(member: Member, f: Spline, has: dict[str, Array], level: bool) -> Array:
    """What to add to all slopes."""
    n, shape = member.numbers, f.slope.shape[-3:-1]
    for _, (wanted, point) in member.values("slope"):
        return n.add(wanted, -f.slopes(point))
    if "increasing" in has:
        return member.choose("slope", shape, -reduce(n.minimum, f.turning_slopes))
    if "decreasing" in has:
        return member.choose("slope", shape, None, -reduce(n.maximum, f.turning_slopes))
    if level:
        ends = (f.knots[0].place, f.knots[-1].place) if f.knots[1:] else (None, None)
        return -f.slopes(member.choose("centre", shape, *ends))
    middle = n.divide(f.turning_slopes[0] + f.turning_slopes[-1], n.constant(2))
    return member.choose("slope", shape, centre=-middle)


def set_(member: Member) -> Set:
    n, element = member.numbers, member.type.parts[0]
    for _, (over,) in member.values("bound"):
        member.builder.computed.add((member.name, member.indices))
        return over  # type: ignore[no-any-return]
    if member.is_tail:
        return member.earlier()  # type: ignore[no-any-return]
    shape, qualities = member.model.shape(element, {}), {rule.kind for rule, _ in member.matching(*QUALITIES)}
    within = next((over for _, (over,) in member.values("subset")), None)
    within = None if isinstance(within, Box) and within.low is None and within.high is None else within
    kind = (
        "finite"
        if "finite" in qualities or element.whole or member.name in member.plan.counted
        else member.recipe.sets
    )
    if kind == "finite" and "convex" in qualities and "finite" not in qualities:
        kind = "box"
    if within is not None and not isinstance(within, Box):
        if "convex" in qualities and kind != "finite" and as_finite(within) is None:
            return within  # type: ignore[no-any-return]
        kind = "finite"
    ends = (within.low, within.high) if isinstance(within, Box) else (None, None)
    open_ = (within.signs[0] == "<", within.signs[1] == "<") if isinstance(within, Box) else (False, False)
    if kind == "finite":
        count = 1 if "convex" in qualities else member.recipe.outcomes + member.recipe.knots
        if within is None or isinstance(within, Box):
            points = [member.choose(f"point {k}", shape, *ends, open_) for k in range(count)]
            points = [n.function("floor", 4 * x) for x in points] if element.whole else points
        else:
            points = [within.place(n.lift((member.gene(f"point {k}", shape) + 1) / 2)) for k in range(count)]
        return Finite(n, shape, points, [None] * count)
    if kind == "ball" and within is None and shape != (1, 1):
        return Ball(n, shape, member.choose("centre", shape), member.choose("radius", (1, 1), n.constant(0)))
    low = member.choose("low", shape, *ends, open_)
    return Box(n, shape, low, member.choose("high", shape, low, ends[1], (False, open_[1])))
