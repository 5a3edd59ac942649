"""Numbers, vectors, matrices and events that meet their rules."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.formula.tree import LOEWNER, Node
from verify.models.guessing.genes import FAR
from verify.models.guessing.rules import HOLE, RAW, Rule
from verify.models.meaning import matrices
from verify.models.meaning.arithmetic import Arithmetic, Array, transposed
from verify.models.meaning.calls import averaged
from verify.models.meaning.forms import is_call
from verify.models.meaning.reals import Unsettled
from verify.models.meaning.scopes import Bound, Scope
from verify.models.meaning.sets import Ball, Box, Cube, Finite, Integers, Simplex, Such

if TYPE_CHECKING:
    from verify.models.guessing.building import Member


class Limits:
    """The bounds that have been gathered on every entry."""

    def __init__(self, numbers: Arithmetic) -> None:
        self.numbers = numbers
        self.low: Array = None
        self.high: Array = None
        self.open = [False, False]

    def add(self, sign: str, bound: Array) -> None:
        n = self.numbers
        if "<" not in sign:
            self.low = bound if self.low is None else n.maximum(self.low, bound)
        if ">" not in sign:
            self.high = bound if self.high is None else n.minimum(self.high, bound)
        if "=" not in sign:
            self.open[sign == "<"] = True

    def confine(self, over: Box | Integers) -> None:
        first, last = getattr(over, "signs", ("<=", "<="))
        for end, sign in ((over.low, first.replace("<", ">")), (over.high, last)):
            if isinstance(end, np.ndarray | int):
                self.add(sign, self.numbers.constant(end) if isinstance(end, int) else end)

    def far(self, side: int) -> Array:
        return self.numbers.constant(side * int(FAR))


def array(member: Member) -> Array:
    n, model = member.numbers, member.model
    shape = model.shape(member.type, {})
    if member.symbol.text == member.name and any(rule.kind in ("scale", "shift") for rule in member.rules):
        raw = model.member(replace(member.symbol, text=RAW + member.name), member.indices)
        if not any(rule.entries and rule.kind in ("scale", "shift") for rule in member.rules):
            return _fitted(member, raw, ())
        pairs = zip(np.ndindex(shape), _entries(member, shape), strict=True)
        return n.assembled(
            [_fitted(member, raw[..., i : i + 1, j : j + 1, :], at) for (i, j), at in pairs], shape
        )
    if (value := _defined(member, shape)) is not None:
        member.builder.computed.add((member.symbol.text, member.indices))
        return value
    if member.type.random and (value := member.builder.sources.with_law(member, shape)) is not None:
        return value
    if member.is_tail and member.type.kind == "truth":
        return member.earlier()
    coin = member.builder.sources.parity(member) if member.type.random else None
    full = member.builder.sources.spread(member) + shape if member.type.random and coin is None else shape
    if member.type.kind == "truth":
        return n.sign_is(n.lift(np.sign(member.gene("holds", full))), ">") if coin is None else coin
    limits, sets = _limits(member, shape), [over for _, (over,) in member.values("member")]
    for over in list(sets):
        base = over.side if isinstance(over, Cube) else over
        if isinstance(base, Box | Integers) and (base is over or isinstance(base, Integers)):
            limits.confine(base)
        elif isinstance(over, Simplex):
            limits.add(">=", n.constant(0))
        elif isinstance(over, Finite | Cube) or (isinstance(over, Such) and over.guess):
            if member.is_tail and not isinstance(over, Such):
                return member.earlier()
            shares = n.lift((member.gene("element", full) + 1) / 2)
            if isinstance(over, Such) and member.recipe.loose:  # there may be other optimisers
                return n.where(over.contains(x := over.base.place(shares)), x, over.place(shares))
            return over.place(shares)
    whole = member.type.whole or any(isinstance(getattr(over, "side", over), Integers) for over in sets)
    x = _free(member, full, limits, sets, whole)
    if coin is not None:
        x = n.where(coin, x, member.choose("other", full, limits.low, limits.high))
    for over in sets:
        if isinstance(over, Ball):
            x = over.project(x)
        elif isinstance(over, Simplex):
            above = n.add(x, -limits.low)
            above = n.where(n.sign_is(n.total(above), ">"), above, n.constant(1))
            x = limits.low + above * n.divide(1 - n.total(limits.low + 0 * above), n.total(above))
    with suppress(Unsettled):
        x = _in_subspace(member, x) if member.type.shape else x
    for kind, fit in (("root", _in_half_space), ("mean", _with_mean), ("gauge", _with_gauge)):
        for rule, scope in member.matching(kind):
            with suppress(Unsettled):
                x = fit(member, rule, scope, x, limits)
    return x


def _at(member: Member, tree: Node, scope: Scope, x: Array) -> Array:
    return member.model.value(tree, scope | {HOLE: Bound(x)})


def _defined(member: Member, shape: tuple[int, ...]) -> Any:
    if (value := _definition(member, ())) is not None or not any(
        r.entries and r.defines for r in member.rules
    ):
        return value
    entries = [_definition(member, entry) for entry in _entries(member, shape)]
    return None if any(x is None for x in entries) else member.numbers.assembled(entries, shape)


def _entries(member: Member, shape: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [(i + 1, j + 1)[: len(member.type.shape)] for i, j in np.ndindex(shape)]


def _definition(member: Member, entry: tuple[int, ...]) -> Any:
    for rule, scope in member.matching("bound", "root", entry=entry):
        if rule.sign == "==" and (rule.kind == "bound" or entry or not member.type.shape):
            try:
                if rule.kind == "bound":
                    return member.model.value(rule.trees[0], scope)
                roots = _roots(member, rule, scope)[1]
            except Unsettled:
                continue
            return roots[0 if member.recipe.coupled else -1]
    return None


def _roots(member: Member, rule: Rule, scope: Scope) -> tuple[Array, list[Array]]:
    """The leading coefficient, and the roots in order. Where a line has none, any number stands for it."""
    n = member.numbers
    c, up = (_at(member, rule.trees[0], scope, n.constant(k)) for k in (0, 1))
    if rule.degree == 1:
        return n.add(up, -c), [-n.safely_divided(c, n.add(up, -c))]
    down = _at(member, rule.trees[0], scope, n.constant(-1))
    twice = n.add(n.add(up, down), -2 * c)
    middle = n.divide(n.add(down, -up), 2 * twice)
    spread = n.root(n.maximum(n.add(middle * middle, -n.divide(2 * c, twice)), n.constant(0)))
    return twice, [n.add(middle, -spread), n.add(middle, spread)]


def _limits(member: Member, shape: tuple[int, ...], entry: tuple[int, ...] = ()) -> Limits:
    n, limits = member.numbers, Limits(member.numbers)
    for rule, scope in (
        member.matching("bound", "root", entry=entry) if entry or not member.type.shape else ()
    ):
        with suppress(Unsettled):
            if rule.kind == "bound":
                limits.add(rule.sign, member.model.value(rule.trees[0], scope))
                continue
            leading, roots = _roots(member, rule, scope)
            rising = n.sign_is(leading, ">" if ">" in rule.sign else "<")
            falling, strict = n.sign_is(leading, "<" if ">" in rule.sign else ">"), rule.sign[1:]
            otherwise = limits.far(-1) if rule.degree == 1 else roots[0]
            if rule.degree == 2 or n.certain(rising) is not False:
                limits.add(">" + strict, n.where(rising, roots[-1], otherwise))
            if n.certain(falling) is not False:
                limits.add("<" + strict, n.where(falling, roots[-1], limits.far(1)))
    if not entry and any(rule.entries for rule in member.rules):
        each = [_limits(member, shape, one) for one in _entries(member, shape)]
        for side, (name, sign) in enumerate((("low", ">"), ("high", "<"))):
            ends = [getattr(one, name) for one in each]
            if any(end is not None for end in ends):
                ends = [limits.far(2 * side - 1) if end is None else end for end in ends]
                limits.add(sign + "=" * (not any(one.open[side] for one in each)), n.assembled(ends, shape))
    if entry:
        for _, (over,) in member.values("member", entry=entry):
            if isinstance(over, Box | Integers):
                limits.confine(over)
    return limits


def _free(member: Member, shape: tuple[int, ...], limits: Limits, sets: list[Any], whole: bool) -> Array:
    n, low, high = member.numbers, limits.low, limits.high
    if member.type.kind == "matrix" and (x := _symmetric(member, shape)) is not None:
        return x
    if member.is_tail:
        return _continued(member, shape, limits)
    if whole:
        return _integer(member, shape, limits)
    unit = centre = None
    for over in sets:
        if isinstance(over, Ball):
            unit, centre = over.radius, over.centre
    for rule, scope in member.matching("gauge"):
        with suppress(Unsettled):
            size, *rest = (member.model.value(tree, scope) for tree in rule.trees[1:])
            unit, centre = n.lift(np.abs(n.approximate(size)) ** (1 / rule.degree)), next(iter(rest), None)
    return member.choose("value", shape, low, high, (limits.open[0], limits.open[1]), unit, centre)


def _integer(member: Member, shape: tuple[int, ...], limits: Limits) -> Array:
    n, low, high = member.numbers, limits.low, limits.high
    if low is not None:
        low = n.function("floor", low) + 1 if limits.open[0] else n.function("ceil", low)
    if high is not None:
        high = n.function("ceil", high) - 1 if limits.open[1] else n.function("floor", high)
    x = member.choose("value", shape, low, high, unit=n.constant(8))
    return n.function("floor", x + n.constant(Fraction(1, 2)))


def _continued(member: Member, shape: tuple[int, ...], limits: Limits) -> Array:
    n, low, high, tail = member.numbers, limits.low, limits.high, member.recipe.tail
    shape = shape[-2:]
    closed = [None if strict else end for end, strict in zip((low, high), limits.open, strict=True)]
    if tail in ("top", "bottom") and (end := closed[tail == "top"]) is not None:
        return end + n.filled(0, shape)
    if tail != "same" and not any(limits.open):
        return member.clamped(n.filled(0, shape), low, high)
    x = member.clamped(member.earlier(), *closed)
    for strict, end, other, sign, step in zip(
        limits.open, (low, high), (high, low), "><", (1, -1), strict=True
    ):
        if strict and not n.certain(inside := n.compare(x, sign, end)):
            inner = end + step if other is None else n.divide(end + other, n.constant(2))
            if n.exact and not isinstance(inside.flat[0], bool):
                return inner + n.filled(0, shape) if tail != "same" else x
            x = n.where(inside, x, inner)
    return x


def _symmetric(member: Member, shape: tuple[int, ...]) -> Array | None:
    n = member.numbers
    orders = [(rule.sign, x) for rule, (x,) in member.values("bound") if rule.sign in LOEWNER]
    symmetric = any(
        is_call(x, "eigmax", "eigmin") and x.args[0].text == member.name for x in member.plan.parts
    )
    if not orders and not any(member.matching("symmetric")) and not (symmetric and not member.recipe.loose):
        return None
    if member.is_tail:
        return member.earlier()
    root, unit = member.choose("root", shape), n.identity(shape[-1])
    if not orders:
        return root + transposed(root)
    member.model.meter.spend(matrices.cost(n, "matmul", root))
    square = n.matmul(root, transposed(root))
    if any(sign in "≺≻" for sign, _ in orders):
        square = square + unit * member.choose("floor", (1, 1), n.constant(0), open_=(True, False))
    below, above = ([x for sign, x in orders if sign in signs] for signs in ("≻⪰", "≺⪯"))
    if not below or not above:
        return reduce(n.add, below, square) if below else n.add(above[0], -square)
    # Between two matrices: their difference D, times a matrix below the inverse of D, times D.
    room = n.add(above[0], -below[-1])
    inner = n.matmul(n.matmul(room, square), room)
    return below[-1] + n.safely_divided(inner, n.maximum(n.total(square * room), n.constant(1)))


def _wanted(n: Arithmetic, value: Array, sign: str, bound: Array) -> Array:
    """The nearest number that stands in this relation to the bound."""
    if "=" not in sign:
        inner = bound + (n.absolute(bound) + n.absolute(value)) * n.constant(
            Fraction(1 if sign == ">" else -1, 1000)
        )
        return n.where(n.compare(value, sign, bound), value, inner)
    return bound if sign == "==" else n.maximum(value, bound) if sign == ">=" else n.minimum(value, bound)


def _normals(member: Member, rule: Rule, scope: Scope, shape: tuple[int, ...]) -> list[tuple[Array, Array]]:
    """Each entry of an affine tree, as its gradient and its value at 0."""
    n = member.numbers
    units = n.identity(shape[0] * shape[1]).reshape(-1, *shape, 1)
    origin = _at(member, rule.trees[0], scope, n.filled(0, shape))
    rises = [n.add(_at(member, rule.trees[0], scope, unit), -origin) for unit in units]
    spots = [(..., slice(i, i + 1), slice(j, j + 1), slice(None)) for i, j in np.ndindex(origin.shape[-3:-1])]
    member.model.meter.spend(3 * len(spots) * len(units))
    return [(n.assembled([rise[spot] for rise in rises], shape), origin[spot]) for spot in spots]


def _in_subspace(member: Member, x: Array) -> Array:
    """The nearest point that meets all the linear equations, by Gram and Schmidt."""
    n, shape, done = member.numbers, x.shape[-3:-1], list[tuple[Array, Array]]()
    for rule, scope in member.matching("root"):
        for normal, offset in _normals(member, rule, scope, shape) if rule.sign == "==" else ():
            member.model.meter.spend(len(done) * (50 + x.size * (5 if n.exact else 0.02)))
            for other, level in done:
                share = n.safely_divided(n.total(normal * other), n.total(other * other))
                normal, offset = n.add(normal, -share * other), n.add(offset, -share * level)
            x = n.add(
                x, -normal * n.safely_divided(n.add(n.total(normal * x), offset), n.total(normal * normal))
            )
            done.append((normal, offset))
    return x


def _in_half_space(member: Member, rule: Rule, scope: Scope, x: Array, limits: Limits) -> Array:
    if not member.type.shape or rule.sign == "==":
        return x
    n, ((normal, _),) = member.numbers, _normals(member, rule, scope, x.shape[-3:-1])
    value = _at(member, rule.trees[0], scope, x)
    move = n.add(_wanted(n, value, rule.sign, n.constant(0)), -value)
    return n.add(x, normal * n.safely_divided(move, n.total(normal * normal)))


def _with_mean(member: Member, rule: Rule, scope: Scope, x: Array, limits: Limits) -> Array:
    """Shifted, or drawn towards the bound that a shift would cross."""
    n, mean = member.numbers, averaged(member.model, x, rule.trees[1:], scope)
    wanted = _wanted(n, mean, rule.sign, member.model.value(rule.trees[0], scope))
    result = n.add(n.add(x, -mean), wanted)
    for end, sign in ((limits.low, "<"), (limits.high, ">")):
        if end is not None:
            drawn = n.add(end, n.add(x, -end) * n.safely_divided(n.add(wanted, -end), n.add(mean, -end)))
            result = n.where(n.compare(wanted, sign, mean), drawn, result)
    return result


def _factor(member: Member, rule: Rule, scope: Scope, value: Array) -> Array:
    n = member.numbers
    wanted = _wanted(n, value, rule.sign, member.model.value(rule.trees[1], scope))
    ratio = n.where(n.sign_is(value, "=="), n.constant(1), n.safely_divided(wanted, value))
    return ratio if rule.degree == 1 else n.power(n.absolute(ratio), n.constant(1 / Fraction(rule.degree)))


def _with_gauge(member: Member, rule: Rule, scope: Scope, x: Array, limits: Limits) -> Array:
    n, model = member.numbers, member.model
    centre = model.value(rule.trees[2], scope) if rule.trees[2:] else n.constant(0)
    if is_call(rule.trees[0], "variance"):
        centre = averaged(model, x, rule.trees[0].args[1:], scope)
    offset = n.add(x, -centre)
    return n.add(centre, offset * _factor(member, rule, scope, _at(member, rule.trees[0], scope, offset)))


def _fitted(member: Member, raw: Array, entry: tuple[int, ...]) -> Array:
    """Scaled or shifted alike with the other terms of a sum."""
    n, model = member.numbers, member.model

    def change(rule: Rule, scope: Scope) -> Array:
        if rule.kind == "scale":
            return _factor(member, rule, scope, model.value(rule.trees[0], scope))
        origin, up = (_at(member, rule.trees[0], scope, n.filled(k, raw.shape[-3:-1])) for k in (0, 1))
        return -n.safely_divided(origin, n.add(up, -origin))

    for rule, scope in member.matching("scale", "shift", entry=entry):
        with suppress(Unsettled):
            amount = model.once(partial(change, rule, scope), rule.kind, rule.trees[0], scope)
            return raw * amount if rule.kind == "scale" else n.add(raw, amount)
    return raw
