"""Integrals and series: by quadrature in floats, and enclosed in Arb."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.formula.tree import INFINITY, Node
from verify.models.meaning import calculus, reals
from verify.models.meaning.arithmetic import Array, along, trimmed
from verify.models.meaning.forms import is_infinite
from verify.models.meaning.reals import Real, Unknown, Unsettled
from verify.models.meaning.scopes import Bound, Scope, free_axis
from verify.models.meaning.tails import Tail
from verify.models.meaning.unknowns import is_defined

if TYPE_CHECKING:
    from verify.models.meaning.evaluation import Model

Integrand = Callable[[Array], Array]
_TERMS = 64  # that are added one by one in floats


@cache
def _rule(endless: bool) -> tuple[Array, Array]:
    """Takahasi and Mori's points and weights, between 0 and 1 or from 0 on. The ends may be singular."""
    step = 1 / 16
    u = np.arange(-3.5, 3.5 if endless else 3, step)
    x, weights = np.exp(np.pi / (1 + endless) * np.sinh(u)), step * np.pi / (1 + endless) * np.cosh(u)
    pair = (x, x * weights) if endless else (x / (1 + x), weights * x / (1 + x) ** 2)
    return pair[0].reshape(-1, 1, 1, 1), pair[1].reshape(-1, 1, 1, 1)


def _quadrature(model: Model, f: Integrand, scope: Scope, endless: bool) -> Array:
    if (axis := free_axis(scope)) is None:
        raise Unsettled("integrals are nested too deeply")
    model.rough = True
    points, weights = (along(x, axis) for x in _rule(endless))
    values = f(points) * weights
    values = np.where(points > 30, np.nan_to_num(values), values)  # far out, a part may overflow
    total = values.sum(axis, keepdims=True)
    edges = np.abs(values.take([0, -1], axis)).max(axis, keepdims=True)
    return trimmed(np.where(edges <= 1e-4 * np.abs(values).sum(axis, keepdims=True), total, np.nan))


def _unknown(model: Model, f: Integrand, x: Unknown, *facts: Any) -> Array:
    x.facts += facts
    values = f(model.numbers.lift([[[x]]]))
    if not is_defined(model.prover, [x]):
        raise Unsettled("a term of a series or an integrand may be undefined")
    return values


def _each(function: Callable[[Any], Any], x: Array) -> Array:
    return np.frompyfunc(function, 1, 1)(x)


def _over_unit_interval(model: Model, f: Integrand, scope: Scope) -> Array:
    n = model.numbers
    if not n.exact:
        return _quadrature(model, f, scope, endless=False)
    u = Unknown(law="uniform")
    values = _unknown(model, f, u, reals.holds(u, ">"), reals.holds(u, "<", reals.ONE))
    return _each(lambda one: calculus.mean(one, frozenset([u]), model.meter.spend), values)


def _tail(model: Model, f: Integrand, start: int, discrete: bool) -> Array:
    t = Unknown(whole=discrete)
    values = _unknown(model, f, t, reals.holds(t, ">=", reals.ONE * start))
    return _each(lambda one: Real("tail", (), Tail(one, t, start).total(discrete)), values)


def _is_narrow(x: Array) -> bool:
    return all(reals.ball(one).rad() <= 1e-6 * reals.ball(one).abs_upper() for one in x.flat)


def _ever_further(
    model: Model, part: Callable[[int], Array], f: Integrand, starts: list[int], discrete: bool
) -> Array:
    """The part up to a start and the tail from there, for the first start that gives a narrow enclosure."""
    result, obstacle = None, Unsettled()
    for start in starts:
        try:
            result = _tail(model, f, start, discrete) + part(start)
        except Unsettled as error:
            obstacle = error
        if result is not None and _is_narrow(result):
            break
    if result is None:
        raise obstacle
    return result


def _over_half_line(model: Model, f: Integrand, scope: Scope) -> Array:
    """From 0 on."""
    if not model.numbers.exact:
        return _quadrature(model, f, scope, endless=True)

    def part(end: int) -> Array:
        return _over_unit_interval(model, lambda u: f(u * end) * end, scope)

    return _ever_further(model, part, f, [16, 512, 16384], discrete=False)


def integral(model: Model, node: Node, scope: Scope) -> Array:
    n, (bound, interval, body) = model.numbers, node.args

    def f(x: Array) -> Array:
        return model.value(body, scope | {bound.text: Bound(x)})

    if not any(map(is_infinite, interval.args)):
        low, high = (model.value(end, scope) for end in interval.args)
        width = n.add(high, -low)
        with suppress(Unsettled):
            return width * _over_unit_interval(model, lambda u: f(low + width * u), scope)
        # The integrand may be singular at the first end, which is now put at infinity.
        return width * _over_half_line(
            model, lambda s: n.divide(f(low + n.divide(width, s + 1)), (s + 1) * (s + 1)), scope
        )
    middle = next((model.value(end, scope) for end in interval.args if not is_infinite(end)), n.constant(0))
    result = n.constant(0)
    for end, sign in zip(interval.args, (-1, 1), strict=True):
        if is_infinite(end):
            way = 1 if end == INFINITY else -1
            result = result + sign * way * _over_half_line(model, lambda s: f(middle + way * s), scope)  # noqa: B023
    return result


def series(model: Model, node: Node, first: int, scope: Scope) -> Array:
    n, (bound, _, body) = model.numbers, node.args
    if any(part.kind == "indexed" and bound.text in part.free for part in body.walk()):
        raise Unsettled("a series runs over an unknown sequence")

    def f(x: Array) -> Array:
        return model.value(body, scope | {bound.text: Bound(x)})

    def part(end: int) -> Array:
        if (axis := free_axis(scope)) is None:
            raise Unsettled("series are nested too deeply")
        many = along(n.lift(np.arange(first, end).reshape(-1, 1, 1, 1)), axis)
        return trimmed(n.total(f(many) + 0 * many, axis))

    base = max(first, 0)
    if n.exact:
        return _ever_further(model, part, f, [base + 40, base + 400, base + 4000], discrete=True)
    end = base + _TERMS  # and then Euler and Maclaurin's formula
    slope = f(n.constant(end)) - f(n.constant(end - 1))
    return part(end) + _over_half_line(model, lambda s: f(s + end - 0.5), scope) + slope / 24
