"""The value of each function of numbers, and of each operation of `verify.formula.operations`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.formula.functions import FUNCTIONS
from verify.formula.operations import MEANS, NAMED_LAWS, type_of
from verify.formula.tree import Node
from verify.models.meaning import binders, matrices
from verify.models.meaning.arithmetic import Arithmetic, Array, affordable, transposed
from verify.models.meaning.forms import is_binder, is_infinite
from verify.models.meaning.reals import Unsettled
from verify.models.meaning.scopes import Beyond, Bound, Scope
from verify.models.meaning.sets import (
    Box,
    Cube,
    Finite,
    Integers,
    Set,
    Simplex,
    Such,
    as_finite,
    is_subset,
    whole_bounds,
)

if TYPE_CHECKING:
    from verify.models.meaning.evaluation import Model

QUALITIES = (
    *("convex", "concave", "increasing", "decreasing", "differentiable", "smooth", "strongly_convex"),
    *("bent_at_most", "monotone", "lipschitz", "closed", "finite"),
)


def quadratic_form(n: Arithmetic, x: Array, a: Array) -> Array:
    return n.total(x * n.matmul(a, x))


def are_equal(n: Arithmetic, a: Any, b: Any) -> Array:
    """Of two sets, two functions or two truths."""
    if isinstance(a, Set):
        return n.both(is_subset(a, b), is_subset(b, a))
    if isinstance(a, np.ndarray):
        return n.equal(n.indicator(a), n.indicator(b))
    if a is not b:
        raise Unsettled("two functions cannot be compared")
    return n.truth(True)


def _divergence(n: Arithmetic, p: Array, q: Array) -> Array:
    absent, one = n.sign_is(p, "=="), n.constant(1)
    return n.total(p * n.function("log", n.divide(n.where(absent, one, p), n.where(absent, one, q))))


def _p_norm(n: Arithmetic, x: Array, p: Array) -> Array:
    p = n.require(n.compare(p, ">=", n.constant(1)), p)
    return n.power(n.total(n.power(n.absolute(x), p)), n.divide(n.constant(1), p))


def _diagonal(n: Arithmetic, v: Array) -> Array:
    affordable(v, transposed(v))
    return v * n.identity(v.shape[-3])


def _size(n: Arithmetic, over: Set) -> Array:
    if (finite := as_finite(over)) is None:
        raise Unsettled("a set is not known to be finite")
    return finite.size()


_ON_VALUES: dict[str, Callable[..., Any]] = {
    "abs": lambda n, x: n.absolute(x),
    "inner": lambda n, u, v: n.total(u * v),
    "norm": lambda n, x: n.norm(x),
    "frobenius": lambda n, x: n.norm(x),
    "norm1": lambda n, x: n.total(n.absolute(x)),
    "norminf": lambda n, x: n.largest(n.absolute(x)),
    "normp": _p_norm,
    "weighted": lambda n, x, a: n.root(quadratic_form(n, x, a)),
    "project": lambda n, over, y: over.project(y),
    "KL": _divergence,
    "matmul": lambda n, a, b: n.matmul(a, b),
    "outer": lambda n, u, v: n.matmul(u, transposed(v)),
    "diag": _diagonal,
    "transpose": lambda n, a: transposed(a),
    "inverse": matrices.inverse,
    "trace": lambda n, a: n.total(a * n.identity(a.shape[-3])),
    "det": matrices.determinant,
    "eigmax": matrices.largest_eigenvalue,
    "eigmin": lambda n, a: -matrices.largest_eigenvalue(n, -a),
    "spectral": matrices.spectral_norm,
    "symmetric": matrices.is_symmetric,
    "gradient": lambda n, f: f.gradient(),
    "reals": lambda n: Box(n, (1, 1), None, None),
    "integers": lambda n: Integers(n, (1, 1), -math.inf, math.inf),
    "listed": lambda n, *points: Finite(n, points[0].shape[-3:-1], list(points), [None] * len(points)),
    "size": _size,
    "indicator": lambda n, truth: n.indicator(truth),
    "member": lambda n, x, over: over.contains(x),
    "subset": lambda n, small, large: is_subset(small, large),
}


def evaluated(model: Model, node: Node, scope: Scope) -> Any:
    n, name, args = model.numbers, node.text, node.args
    if name in _ON_VALUES:
        affordable(*(values := [model.value(arg, scope) for arg in args]))
        if name in matrices.EFFORT:
            model.meter.spend(matrices.cost(n, name, *values))
        for count in (len(x.points) for x in values if isinstance(x, Finite)):
            model.meter.spend(25 * count * (count / 2 if name in ("size", "subset", "project") else 1))
        return _ON_VALUES[name](n, *values)
    if name in FUNCTIONS:
        affordable(*(values := [model.value(arg, scope) for arg in args]))
        model.meter.spend(10 + max(x.size for x in values) * (0.3 if name == "binomial" else 0.015))
        return n.function(name, *values)
    if name in QUALITIES:
        subject, *constant = (model.value(arg, scope) for arg in args)
        return subject.has(name, *constant)
    if name in MEANS:
        if any(isinstance(x := scope.get(s), Bound) and model.chance.sources(x.array) for s in node.free):
            raise Unsettled("a mean would average over the value of a bound variable")
        return _mean(model, node, scope)
    if name in NAMED_LAWS:
        return _has_law(model, name, *[model.value(arg, scope) for arg in args])
    match name:
        case "entry":
            return _entry(model, model.value(args[0], scope), args[1:], scope)
        case "zeros" | "ones":
            return n.filled(int(name == "ones"), model.shape(type_of(node), scope))
        case "identity":
            return n.identity(model.size(args[0], scope))
        case "simplex":
            return Simplex(n, (model.size(args[0], scope), 1))
        case "cube":
            side, shape = model.value(args[0], scope), model.shape(type_of(node).parts[0], scope)
            return (
                Box(n, shape, side.low, side.high, side.signs)
                if isinstance(side, Box)
                else Cube(n, shape, side)
            )
        case "range":
            return _range(model, args, scope)
        case "copies":
            return model.chance.copies(model.value(args[0], scope), model.size(args[1], scope))
        case "independent":
            return model.chance.independent(_variables(model, args, scope))
        case "identical":
            first, *others = _variables(model, args, scope) or [None]
            return n.all_of([model.chance.identical(first, other) for other in others])
    raise ValueError(f"unknown operation: {name}")


def _entry(model: Model, x: Array, indices: tuple[Node, ...], scope: Scope) -> Array:
    n = model.numbers
    for axis, index in zip((-3, -2), indices, strict=False):
        k, length = model.integer(index, scope), x.shape[axis]
        if isinstance(k, int) and 1 <= k <= length:
            x = x[..., k - 1 : k, :, :] if axis == -3 else x[..., k - 1 : k, :]
            continue
        wanted = model.value(index, scope)
        places = np.clip(n.positions(wanted) - 1, 0, length - 1)
        x = n.picked(np.split(x, length, axis), places)
        x = n.require(n.compare(n.lift(places + 1), "==", wanted), x)
    return x


def _range(model: Model, ends: tuple[Node, ...], scope: Scope) -> Set:
    n = model.numbers
    low, high = (
        infinite if is_infinite(end) else model.integer(end, scope)
        for end, infinite in zip(ends, (-math.inf, math.inf), strict=True)
    )
    if isinstance(low, Beyond) or isinstance(high, Beyond):
        raise Unsettled("a range grows without end")
    if low is not None and high is not None:
        return Integers(n, (1, 1), low, high)
    start, stop = (None if is_infinite(end) else model.value(end, scope) for end in ends)
    box = Box(n, (1, 1), start, stop)
    if box.low is None or box.high is None:
        return Such(n, (1, 1), Integers(n, (1, 1), -math.inf, math.inf), box.contains)
    first, last = whole_bounds(n, box.low)[0], whole_bounds(n, box.high)[1]
    # In floats, the few candidates with very long ranges are given up, so that the others stay cheap.
    listed = Integers(n, (1, 1), first, last if n.exact else min(last, first + 64)).listed()
    kept = n.truth(True) if n.exact else n.compare(box.high, "<=", n.constant(first + 64))
    return listed.filtered([n.require(kept, box.contains(point)) for point in listed.points])


def _variables(model: Model, args: tuple[Node, ...], scope: Scope) -> list[Array]:
    found = []
    for arg in args:
        if is_binder(arg, "each"):
            for inner in binders.scopes(model, arg, scope):
                found += _variables(model, arg.args[2:], inner)
        else:
            x = model.value(arg, scope)
            found.append(model.numbers.indicator(x) if type_of(arg).kind == "truth" else x)
    return found


def averaged(model: Model, x: Array, given: tuple[Node, ...], scope: Scope) -> Array:
    chance = model.chance
    events = [arg for arg in given if type_of(arg).kind == "truth" and not is_binder(arg, "each")]
    if events and len(given) == 1:
        return chance.mean_given_event(x, model.value(given[0], scope))
    if events:
        raise Unsettled("both an event and a variable are given")
    return chance.mean_given(x, _variables(model, given, scope)) if given else chance.mean(x)


def _mean(model: Model, node: Node, scope: Scope) -> Array:
    n, given, x = model.numbers, node.args[1:], model.value(node.args[0], scope)
    if node.text == "variance":
        offset = n.add(x, -averaged(model, x, given, scope))
        x = offset * offset
    return averaged(model, n.indicator(x) if node.text == "probability" else x, given, scope)


def _has_law(model: Model, name: str, x: Array, *parameters: Any) -> Array:
    n, chance = model.numbers, model.chance
    if any(isinstance(p, np.ndarray) and chance.sources(p) for p in parameters):
        raise Unsettled("a law has a random parameter")
    match name:
        case "normal":
            return chance.is_affine_image(x, name, *parameters)
        case "uniform":
            return chance.is_uniform(x, *parameters)
        case "bernoulli":
            masses = {1: parameters[0], 0: 1 - parameters[0]}
        case "rademacher":
            masses = dict.fromkeys((1, -1), n.divide(n.constant(1), n.constant(2)))
        case _:
            masses = dict(enumerate(np.split(parameters[0], parameters[0].shape[-3], -3), 1))
    return chance.has_masses(x, [(n.constant(value), mass) for value, mass in masses.items()])
