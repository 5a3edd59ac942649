"""Minimisers that have a closed form."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from verify.formula.tree import Node, call, number, times
from verify.models.meaning import matrices
from verify.models.meaning.arithmetic import Array
from verify.models.meaning.forms import (
    degree,
    is_binder,
    is_call,
    is_convex,
    rewritten,
    terms,
)
from verify.models.meaning.scopes import Scope
from verify.models.meaning.separable import as_spline
from verify.models.meaning.sets import Ball, Box, Set, Simplex

if TYPE_CHECKING:
    from verify.models.meaning.evaluation import Model


def minimiser(model: Model, name: str, over: Set, body: Node, scope: Scope) -> tuple[Array, Array] | None:
    """In the closure of the set, and whether the body is bounded below there."""
    n, body = model.numbers, _multiplied_out(model, name, body, scope)
    spline = (
        as_spline(model, body, name, over.shape, scope) if isinstance(over, Box | Ball | Simplex) else None
    )
    if spline and isinstance(over, Box):
        return spline.lowest(over)
    if spline and not spline.knots:
        curvature = spline.curvature[..., :1, :, :]
        if isinstance(over, Ball) and n.certain(n.sign_is(spline.curvature, "==")):
            return over.centre - spline.slope * n.safely_divided(over.radius, n.norm(spline.slope)), n.truth(
                True
            )
        if not is_convex(body, name, "-"):
            round_ = n.both(n.equal(spline.curvature, curvature), n.sign_is(curvature, ">"))
            if n.certain(round_) or (not n.exact and (round_ > 0).mean() > 0.2):
                return n.require(round_, over.project(-n.divide(spline.slope, curvature))), n.truth(True)
    if (
        isinstance(over, Box)
        and over.low is over.high is None
        and over.shape[1] == 1
        and degree(body, name) == 2
    ):
        return _stationary(model, name, over.shape[0], body, scope), n.truth(True)
    if isinstance(over, Simplex) and (point := _softened(model, name, over, body, scope)) is not None:
        return point, n.truth(True)
    if is_convex(body, name, "-") and (corners := over.corners()):
        best, height = corners[0], model.at(body, name, corners[0], scope)
        for x in corners[1:]:
            lower = n.compare(other := model.at(body, name, x, scope), "<", height)
            best, height = n.where(lower, x, best), n.where(lower, other, height)
        return best, n.truth(True)
    return None


def _multiplied_out(model: Model, name: str, body: Node, scope: Scope) -> Node:
    """With an inner product for the square of each weighted norm whose matrix is semidefinite."""
    n = model.numbers

    def change(part: Node) -> Node | None:
        if part.kind == "binder":
            return part
        if part.kind != "power" or part.args[1] != number(2) or not is_call(part.args[0], "weighted"):
            return None
        x, matrix = part.args[0].args
        if name in matrix.free:
            return None
        a = model.value(matrix, scope)
        usable = not n.exact or n.certain(matrices.dominates(n, a, 0 * a, strictly=False))
        return call("inner", x, call("matmul", matrix, x)) if usable else None

    return rewritten(body, change)


def _stationary(model: Model, name: str, size: int, body: Node, scope: Scope) -> Array:
    """The minimiser of a quadratic whose Hessian is positive definite."""
    model.meter.spend(20 * size**2)
    n, units = model.numbers, np.eye(size, dtype=int)[..., None, None]

    @cache
    def at(*steps: tuple[int, int]) -> Array:
        point = sum((sign * units[k] for k, sign in steps), 0 * units[0])
        return model.at(body, name, n.lift(point), scope)

    def bend(i: int, j: int) -> Array:
        return n.add(at((i, 1), (j, 1)) + at(), -at((i, 1)) - at((j, 1)))

    hessian = n.assembled([bend(*sorted(pair)) for pair in np.ndindex(size, size)], (size, size))
    slope = n.assembled([n.add(at((k, -1)), -at((k, 1))) for k in range(size)], (size, 1))
    curved = matrices.dominates(n, hessian, 0 * hessian, strictly=True)
    return n.matmul(
        matrices.inverse(n, 2 * n.exclude(curved, hessian, "a quadratic is not strictly convex")), slope
    )


def _softened(model: Model, name: str, over: Simplex, body: Node, scope: Scope) -> Array | None:
    """The minimiser of an affine function plus a positive multiple of the sum of p_i log p_i."""
    n, weight, slope = model.numbers, model.numbers.constant(0), model.numbers.filled(0, over.shape)
    for factor, atom in terms(body, {name}):
        x = model.value(factor, scope)
        if is_call(atom, "KL") and atom.args[0].text == name and name not in atom.args[1].free:
            weight, slope = weight + x, slope - x * n.function("log", model.value(atom.args[1], scope))
        elif _is_entropy(atom, name):
            weight = weight + x
        elif degree(atom, name) <= 1 and (line := as_spline(model, atom, name, over.shape, scope)):
            slope = slope + x * line.slope
        else:
            return None
    if n.certain(n.sign_is(weight, "<=")):
        return None
    rates = -n.divide(slope, n.exclude(n.sign_is(weight, ">"), weight, "an entropy has the wrong sign"))
    masses = n.function("exp", n.add(rates, -n.largest(rates)))
    return n.divide(masses, n.total(masses))


def _is_entropy(node: Node, name: str) -> bool:
    if not is_binder(node, "sum"):
        return False
    i, over, body = node.args
    return any(
        body in (times(p, call("log", p)), times(call("log", p), p))
        and over == call("range", number(1), *p.args[0].declared.shape)
        for p in body.args
        if is_call(p, "entry")
        and p.args[0].kind == "variable"
        and p.args[0].text == name
        and p.args[1:] == (i,)
    )
