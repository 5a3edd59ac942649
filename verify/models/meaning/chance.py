"""The probability space of a model: a product of independent sources."""

import math
from functools import cache, reduce
from typing import Any

import numpy as np
from flint import fmpq

from verify.models.meaning import calculus, matrices, polynomials, reals
from verify.models.meaning.arithmetic import (
    FIXED,
    Arithmetic,
    Array,
    affordable,
    along,
    outcomes,
    transposed,
    trimmed,
)
from verify.models.meaning.reals import Unknown, Unsettled
from verify.models.meaning.sets import Box, Set, as_finite
from verify.models.work import Meter

_SAMPLES = 1024
MOST_SOURCES = 24
MOST_COMPARED = 256  # outcomes, where each is compared with each


@cache
def quadrature(law: str, count: int) -> tuple[Any, Any]:
    """Points and weights that stand for a continuous law in floats."""
    if law == "uniform":
        points, weights = np.polynomial.legendre.leggauss(count)
        return (points + 1) / 2, weights
    if count < 16:
        return np.polynomial.hermite_e.hermegauss(count)
    points = np.linspace(-1, 1, count) * (9 if count > 100 else 6)
    return points, np.exp(-(points**2) / 2)


@cache
def _sample(law: str, column: int) -> Any:
    """Normal samples have exactly the right first two moments, jointly."""
    if column >= _SAMPLES // 4:
        raise Unsettled("there are too many independent variables")
    x = np.random.default_rng(column).normal(size=_SAMPLES // 2)
    x = np.append(x, -x)
    if law == "uniform":
        return (x.argsort().argsort() - (_SAMPLES - 1) / 2) / math.sqrt(_SAMPLES**2 - 1) + 0.5
    for earlier in range(column):
        x -= (x @ _sample(law, earlier)) * _sample(law, earlier) / _SAMPLES
    return x / x.std()


class Chance:
    def __init__(self, numbers: Arithmetic, meter: Meter, resolution: int = 2) -> None:
        self.numbers, self.meter, self.resolution = numbers, meter, resolution
        self.weights: dict[int, Array] = {}
        """The probabilities of the outcomes of each finite source, by its axis."""
        self.continuous: list[Any] = []
        self.sampled: int | None = None
        """In floats, with a resolution of 0, all continuous variables are sampled along this axis."""
        self.counts: dict[tuple[int, int], Array] = {}
        """For a source with two outcomes and a number of copies of it, how many show the second."""

    def add_finite(self, weights: Array) -> int:
        """A new source, whose probabilities are in proportion to the first axis of `weights`."""
        n, axis = self.numbers, -FIXED - 1 - len(self.weights)
        if len(self.weights) == MOST_SOURCES or weights.shape[1:-1] != (1, 1):
            raise Unsettled("there are too many independent variables")
        weights = n.exclude(
            n.sign_is(weights, ">" if n.exact else ">="), weights, "an outcome has no probability"
        )
        self.weights[axis] = along(n.divide(weights, n.total(weights, 0)), axis)
        return axis

    def add_continuous(self, law: str) -> Array:
        """A new standard normal variable, or one that is uniform between 0 and 1."""
        if self.numbers.exact:
            self.continuous.append(z := Unknown(law=law))
            z.facts += [reals.holds(z, ">"), reals.holds(z, "<", reals.ONE)] if law == "uniform" else []
            return self.numbers.lift([[self.continuous[-1:]]])
        if not self.resolution:
            if not self.continuous:
                self.sampled = self.add_finite(np.ones((_SAMPLES, 1, 1, 1)))
            self.continuous.append(self.sampled)
            return along(_sample(law, len(self.continuous) - 1).reshape(-1, 1, 1, 1), self.continuous[-1])
        points, weights = (x.reshape(-1, 1, 1, 1) for x in quadrature(law, self.resolution))
        self.continuous.append(self.add_finite(weights))
        return along(points, self.continuous[-1])

    def copies(self, x: Array, count: int) -> Array:
        """The sum of so many independent copies of x."""
        n, sources = self.numbers, self.sources(x)
        if not sources:
            return x * count
        axis, *others = sources
        if others or not isinstance(axis, int) or x.shape[axis] != 2:
            raise Unsettled("only variables with two values are added up in large numbers")
        if (axis, count) not in self.counts:
            q, p = map(trimmed, np.split(self.weights[axis], 2, axis))
            k = np.arange(count + 1).reshape(-1, 1, 1, 1)
            self.meter.spend(count * (200 if n.exact else 3))
            if n.exact:
                chances = [
                    math.comb(count, j)
                    * reals.power(p.item(), fmpq(j))
                    * reals.power(q.item(), fmpq(count - j))
                    for j in range(count + 1)
                ]
                weights = n.stored(n.lift(chances).reshape(k.shape))
            else:
                ways = np.cumsum(np.log(np.append(1, (count - k[:-1]) / k[1:]))).reshape(k.shape)
                weights = np.exp(ways + k * np.log(p) + (count - k) * np.log(q))
            self.counts[axis, count] = along(n.lift(k), self.add_finite(weights))
        first, second = map(trimmed, np.split(x, 2, axis))
        return n.add(first * (count - self.counts[axis, count]), second * self.counts[axis, count])

    def sources(self, x: Array) -> set[Any]:
        found = {z for one in x.flat for z in reals.unknowns(one) if z.law} if x.dtype == object else set()
        return found.union(outcomes(x))

    def mean(self, x: Array) -> Array:
        if self.numbers.exact and self.continuous:
            over = frozenset(self.continuous)
            x = np.frompyfunc(lambda one: calculus.mean(one, over, self.meter.spend), 1, 1)(x)
        affordable(x, *[self.weights[axis] for axis in outcomes(x)])
        self.meter.spend(15 * len(outcomes(x)) + x.size / 50)
        for axis in outcomes(x):
            x = self.numbers.total(x * self.weights[axis], axis)
        return trimmed(x)

    def surely(self, truth: Array) -> Array:
        return trimmed(self.numbers.every(truth, outcomes(truth))) if truth.ndim > FIXED else truth

    def probability(self, truth: Array) -> Array:
        return self.mean(self.numbers.indicator(truth))

    def mean_given_event(self, x: Array, event: Array) -> Array:
        return self.numbers.divide(self.mean(x * self.numbers.indicator(event)), self.probability(event))

    def mean_given(self, x: Array, given: list[Array]) -> Array:
        n, known = self.numbers, set().union(*map(self.sources, given))
        if known.isdisjoint(self.sources(x)):
            return self.mean(x)
        for axis in set(outcomes(x)) - known:
            x = n.total(x * self.weights[axis], axis)
        shape, weights, (values, *conditions) = self._listed([x, *given])
        alike = reduce(np.multiply, [self._alike(c, c) for c in conditions]) * weights
        result = n.divide(n.total(alike * values, 1), n.total(alike, 1))
        return result.reshape(shape + result.shape[2:])

    def _listed(self, arrays: list[Array]) -> tuple[tuple[int, ...], Array, list[Array]]:
        """The shape of the joint outcomes, and their probabilities and the values along one first axis."""
        if any(isinstance(source, Unknown) for x in arrays for source in self.sources(x)):
            raise Unsettled("continuous variables depend on each other")
        axes = sorted({axis for x in arrays for axis in outcomes(x)})
        weights = reduce(np.multiply, [self.weights[axis] for axis in axes], self.numbers.constant(1))
        shape = weights.shape[:-FIXED]
        if math.prod(shape) > MOST_COMPARED:
            raise Unsettled("there are too many outcomes")
        self.meter.spend(
            math.prod(shape) ** 2 * len(arrays) * (3 if self.numbers.exact else weights.shape[-1] / 50)
        )

        def flat(x: Array) -> Array:
            tail = ((1,) * FIXED + x.shape)[-FIXED:]
            return np.broadcast_to(trimmed(x), shape + tail).reshape(-1, *tail)

        return shape, flat(weights), list(map(flat, arrays))

    def _alike(self, first: Array, second: Array) -> Array:
        """For each outcome of one list and each of another, 1 if the values agree, and otherwise 0."""
        return self.numbers.indicator(self.numbers.equal(first[:, None], second[None]))

    def independent(self, variables: list[Array]) -> Array:
        n, sources = self.numbers, [self.sources(x) - {self.sampled} for x in variables]
        tied = [
            x for k, x in enumerate(variables) if any(sources[k] & s for s in sources[:k] + sources[k + 1 :])
        ]
        if not tied:
            return n.truth(True)
        _, weights, lists = self._listed(tied)
        alike = [self._alike(x, x) for x in lists]
        product = reduce(np.multiply, [n.total(one * weights, 1) for one in alike])
        return trimmed(n.every(n.compare(n.total(reduce(np.multiply, alike) * weights, 1), "==", product), 0))

    def identical(self, x: Array, y: Array) -> Array:
        n = self.numbers
        if n.exact and self.continuous:
            names = [[z for one in v.flat for z in reals.parts(one) if z in self.continuous] for v in (x, y)]
            pairs = dict(zip(*map(dict.fromkeys, names), strict=False))
            if len(pairs) == len(set(names[0])) and all(a.law == b.law for a, b in pairs.items()):
                x, y = (np.frompyfunc(lambda one: polynomials.replaced(one, pairs), 1, 1)(x), y)
                if n.certain(n.equal(x, y)):
                    return n.truth(True)
        if not n.exact and self.continuous:
            return n.both(
                *[
                    n.compare(n.norm(self.mean(x**k) - self.mean(y**k)), "<=", self.mean(n.norm(x**k)) / 1e4)
                    for k in (1, 2)
                ]
            )
        (_, p, (x,)), (_, q, (y,)) = self._listed([x]), self._listed([y])
        if x.shape == y.shape and np.array_equal(x, y) and np.array_equal(p, q):
            return n.truth(True)
        chances = n.total(self._alike(x, x) * p, 1), n.total(self._alike(x, y) * q, 1)
        return trimmed(n.every(n.compare(chances[0], "==", chances[1]), 0))

    def has_masses(self, x: Array, masses: list[tuple[Array, Array]]) -> Array:
        """Whether x takes each of these different values with its probability, and no other."""
        n = self.numbers
        found = [n.equal(self.probability(n.equal(x, value)), mass) for value, mass in masses]
        return n.all_of([*found, n.equal(reduce(n.add, [mass for _, mass in masses]), n.constant(1))])

    def is_uniform(self, x: Array, over: Set) -> Array:
        n = self.numbers
        if (finite := as_finite(over)) is not None:
            share = n.divide(n.constant(1), finite.size())
            points = finite.once.items()
            return self.has_masses(
                x, [(p, share if t is None else share * n.indicator(t)) for p, t in points]
            )
        if not isinstance(over, Box) or over.low is None or over.high is None or over.shape != (1, 1):
            raise Unsettled("a uniform law is on neither an interval nor a finite set")
        width = over.high - over.low
        moments = n.divide(over.low + over.high, n.constant(2)), n.divide(width * width, n.constant(12))
        return n.both(n.sign_is(width, ">"), self.is_affine_image(x, "uniform", *moments))

    def is_affine_image(self, x: Array, law: str, mean: Array, covariance: Array) -> Array:
        """Whether x is affine in normal variables, or in one uniform variable, and has these moments."""
        n, sources = self.numbers, self.sources(x)
        if n.exact and (
            any(not isinstance(z, Unknown) or z.law != law for z in sources)
            or (law == "uniform" and len(sources) > 1)
            or not all(polynomials.is_affine(one, frozenset(sources)) for one in x.flat)
        ):
            raise Unsettled("the law of a variable is not known")
        x = n.exclude(n.sign_is(n.total(n.absolute(covariance)), ">"), x, "a law has no spread")
        offset = x - self.mean(x)
        found = self.mean(x), self.mean(offset * transposed(offset))
        if n.exact:
            return n.both(n.equal(found[0], mean), n.equal(found[1], covariance))
        spread = n.norm(covariance)
        near = [n.compare(n.norm(found[0] - mean), "<=", 1e-4 * (n.root(spread) + n.norm(mean)))]
        near.append(n.compare(n.norm(found[1] - covariance), "<=", 1e-4 * spread))
        return n.all_of([*near, matrices.dominates(n, covariance, 0 * covariance, strictly=False)])
