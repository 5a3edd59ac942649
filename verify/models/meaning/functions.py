"""The functions of a model. Each is explicit on its whole space, so its qualities can be checked exactly."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from verify.formula.tree import Node
from verify.models.meaning import matrices
from verify.models.meaning.arithmetic import Arithmetic, Array, transposed
from verify.models.meaning.calculus import derivative_at
from verify.models.meaning.reals import Unsettled
from verify.models.meaning.sets import Box


@dataclass(eq=False)
class Function:
    numbers: Arithmetic

    def __call__(self, *args: Array) -> Array:
        raise NotImplementedError

    def gradient(self) -> Function:
        return Formula(self.numbers, lambda x: derivative_at(self.numbers, self, x))

    def has(self, quality: str, *constant: Array) -> Array:
        raise Unsettled(f"it is not known whether a function is {quality.replace('_', ' ')}")


@dataclass(eq=False)
class Formula(Function):
    """One that is computed. If a condition defines it, `definition` is that condition."""

    compute: Callable[..., Array]
    definition: Node | None = None

    def __call__(self, *args: Array) -> Array:
        return self.compute(*args)


@dataclass(eq=False)
class Polynomial(Function):
    """Of degree 2 in z, the entries of all arguments: offset + linear z + (first z)(second z), by entries."""

    shape: tuple[int, ...]
    offset: Array
    linear: Array
    factors: tuple[Array, Array] | None

    def __call__(self, *args: Array) -> Array:
        n = self.numbers
        columns = [x.reshape(*x.shape[:-3], -1, 1, x.shape[-1]) for x in args]
        common = np.broadcast_shapes(*[x[..., :1, :, :].shape for x in columns])
        z = np.concatenate([np.broadcast_to(x, np.broadcast_shapes(x.shape, common)) for x in columns], -3)
        result = n.add(self.offset, n.matmul(self.linear, z))
        if self.factors:
            result = n.add(result, n.matmul(self.factors[0], z) * n.matmul(self.factors[1], z))
        return result.reshape(*result.shape[:-3], *self.shape, -1)

    def has(self, quality: str, *constant: Array) -> Array:
        n = self.numbers
        if quality == "lipschitz" and not self.factors:
            return n.compare(matrices.spectral_norm(n, self.linear), "<=", *constant)
        if quality == "monotone" and not self.factors:
            floor = 2 * constant[0] * n.identity(self.shape[0])
            return matrices.dominates(n, n.add(self.linear, transposed(self.linear)), floor, strictly=False)
        if quality == "differentiable" or (quality in ("convex", "concave") and not self.factors):
            return n.truth(True)
        return super().has(quality, *constant)


class Knot(NamedTuple):
    """Past `place`, the curvature changes by `bend`, and the slope jumps by `kink`. None is no jump."""

    place: Array
    bend: Array
    kink: Array | None = None


@dataclass(eq=False)
class Spline(Function):
    """A sum over the entries of x of piecewise quadratics, such as Huber's loss or the 1-norm.

    Left of all its knots, an entry's piece is slope x + curvature x^2 / 2.
    """

    offset: Array
    slope: Array
    curvature: Array
    knots: tuple[Knot, ...] = ()

    def __call__(self, *args: Array) -> Array:
        return self.numbers.add(self.offset, self.numbers.total(self.terms(*args)))

    def terms(self, x: Array) -> Array:
        n = self.numbers
        result = x * n.add(self.slope, self._half(self.curvature * x))
        for place, bend, kink in self.knots:
            past = n.maximum(n.add(x, -place), n.constant(0))
            rate = self._half(bend * past)
            result = n.add(result, past * (rate if kink is None else rate + kink))
        return result

    def _half(self, x: Array) -> Array:
        return self.numbers.divide(x, self.numbers.constant(2))

    def slopes(self, x: Array, side: str = ">=") -> Array:
        """Just right of x, or with > just left of it."""
        n = self.numbers
        result = n.add(self.slope, self.curvature * x)
        for place, bend, kink in self.knots:
            result = n.add(result, bend * n.maximum(n.add(x, -place), n.constant(0)))
            if kink is not None:
                result = n.add(result, kink * n.indicator(n.compare(x, side, place)))
        return result

    @cached_property
    def curvatures(self) -> list[Array]:
        """Of the first piece, of the piece that starts at each knot, and of the last piece."""
        n = self.numbers
        inner = [
            reduce(
                n.add,
                [k.bend * n.indicator(n.compare(at, ">=", k.place)) for k in self.knots],
                self.curvature,
            )
            for at, _, _ in self.knots
        ]
        return [self.curvature, *inner, reduce(n.add, [knot.bend for knot in self.knots], self.curvature)]

    @cached_property
    def jumps(self) -> list[Array]:
        places = [knot.place for knot in self.knots if knot.kink is not None]
        return [self.numbers.add(self.slopes(x), -self.slopes(x, ">")) for x in places]

    @cached_property
    def turning_slopes(self) -> list[Array]:
        """The slopes on both sides of each knot. Between knots, the slope lies between these."""
        sides = (">=", ">") if self.jumps else (">=",)
        return [self.slopes(knot.place, side) for knot in self.knots for side in sides] or [self.slope]

    def steepness(self) -> Array:
        """The square of the Lipschitz constant, if the first and last pieces are straight."""
        return self.numbers.total(reduce(self.numbers.maximum, [s * s for s in self.turning_slopes]))

    def gradient(self) -> Function:
        if any(knot.kink is not None for knot in self.knots):
            raise Unsettled("a function with a kink has no gradient")
        n = self.numbers
        if self.knots or self.slope.shape[-3] > 8:
            return Formula(n, self.slopes)
        return Polynomial(
            n, self.slope.shape[-3:-1], self.slope, n.identity(self.slope.shape[-3]) * self.curvature, None
        )

    def has(self, quality: str, *constant: Array) -> Array:
        n, zero = self.numbers, self.numbers.constant(0)

        def each(values: list[Array], sign: str, bound: Array = zero) -> Array:
            return n.all_of([n.every(n.compare(value, sign, bound)) for value in values])

        match quality:
            case "concave" | "decreasing":
                return self.scaled(n.constant(-1)).has("convex" if quality == "concave" else "increasing")
            case "convex" | "strongly_convex":
                return n.both(each(self.curvatures, ">=", *constant), each(self.jumps, ">="))
            case "bent_at_most":
                return self.scaled(n.constant(-1)).has("strongly_convex", -constant[0])
            case "differentiable":
                return each(self.jumps, "==")
            case "smooth":
                return n.both(
                    each(list(map(n.absolute, self.curvatures)), "<=", *constant), each(self.jumps, "==")
                )
            case "lipschitz":
                straight = each([self.curvatures[0], self.curvatures[-1]], "==")
                gentle = each([self.steepness()], "<=", constant[0] * constant[0])
                return n.all_of([straight, gentle, each([*constant], ">=")])
            case "increasing":
                return each([-self.curvatures[0], self.curvatures[-1], *self.turning_slopes], ">=")
        return super().has(quality, *constant)

    def scaled(self, factor: Array) -> Spline:
        knots = [
            Knot(x, bend * factor, None if kink is None else kink * factor) for x, bend, kink in self.knots
        ]
        return Spline(
            self.numbers, self.offset * factor, self.slope * factor, self.curvature * factor, tuple(knots)
        )

    def plus(self, other: Spline) -> Spline:
        add = self.numbers.add
        parts = (
            add(self.offset, other.offset),
            add(self.slope, other.slope),
            add(self.curvature, other.curvature),
        )
        return Spline(self.numbers, *parts, self.knots + other.knots)

    def shifted(self, by: Array) -> Spline:
        """The function of x whose value is that of this one at x + by."""
        n = self.numbers
        offset = Spline(n, self.offset, self.slope, self.curvature)(by)
        knots = tuple(knot._replace(place=n.add(knot.place, -by)) for knot in self.knots)
        return Spline(n, offset, n.add(self.slope, self.curvature * by), self.curvature, knots)

    def lowest(self, box: Box) -> tuple[Array, Array]:
        """A minimiser over the closure of a box, and whether the function is bounded below there."""
        n = self.numbers
        origin, places = n.filled(0, box.shape), [knot.place for knot in self.knots]
        first, last = reduce(n.minimum, places, origin) - 1, reduce(n.maximum, places, origin)
        # A minimiser is an end, a knot, or the stationary point of a piece.
        pieces = zip([first, *places], self.curvatures, strict=False)
        stationary = [n.add(x, -n.safely_divided(self.slopes(x), curvature)) for x, curvature in pieces]
        ends = [end + origin for end in (box.low, box.high) if end is not None]
        best = box.clipped(origin)
        height = self.terms(best)
        for x in [*map(box.clipped, stationary + places), *ends]:
            lower = n.compare(other := self.terms(x), "<", height)
            best, height = n.where(lower, x, best), n.where(lower, other, height)
        bounded = []
        tails = ((box.low, self.curvatures[0], first, "<="), (box.high, self.curvatures[-1], last, ">="))
        for end, curvature, x, sign in tails:
            if end is None:
                level = n.both(n.sign_is(curvature, "=="), n.sign_is(self.slopes(x), sign))
                bounded.append(n.every(n.either(n.sign_is(curvature, ">"), level)))
        return best, n.all_of(bounded)


@dataclass(eq=False)
class Reflected(Function):
    """A spline of the mirror image of x, and so no sum over the entries of x. It has the same curvatures."""

    spline: Spline
    mirror: Array
    """The normal of the mirror. If it is 0, nothing is reflected."""

    def image(self, x: Array) -> Array:
        n, v = self.numbers, self.mirror
        return n.add(x, -2 * v * n.safely_divided(n.total(v * x), n.total(v * v)))

    def __call__(self, *args: Array) -> Array:
        return self.spline(self.image(*args))

    def gradient(self) -> Function:
        inner = self.spline.gradient()
        return Formula(self.numbers, lambda x: self.image(inner(self.image(x))))

    def has(self, quality: str, *constant: Array) -> Array:
        if quality in ("increasing", "decreasing"):
            return super().has(quality)
        return self.spline.has(quality, *constant)
