"""Points of a domain, on every scale and close to its edges. Arb evaluates them, so every machine agrees."""

import itertools
import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from flint import arb, fmpq

from verify.prover.kernel.algebra import EMPTY
from verify.prover.kernel.balls import Singular, Values, exact, value
from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.functions import maximum, replace
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.terms import ZERO, Rejected, Term, lift, summands, variable
from verify.prover.search.solving import roots, simplest, solved
from verify.prover.work import PRECISION, cached, precision, spend

Coordinates = tuple[fmpq, ...]
_NEAR = [fmpq(n, 20) for n in (10, 20, 5, 40, 2, 60, 15, 100, 200, 1)]
_POWERS = (2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 30, 45, 70, 100, 150, 220, 300)


@dataclass
class Axis:
    """One variable, as offset + scale * coordinate, where both may depend on the earlier variables."""

    x: Term
    offset: Term
    scale: Term
    low: fmpq | None
    high: fmpq | None
    integer: bool
    choices: tuple[Term, ...] = ()  # the solutions of an equation that fixes the variable
    anchors: list[fmpq] = field(default_factory=list)

    def __post_init__(self) -> None:
        marks = (fmpq(0), fmpq(1), fmpq(1, 2), fmpq(-1), self.low, self.high)
        self.anchors = list(dict.fromkeys(a for a in marks if a is not None and self.holds(a))) or [
            self.clamp(fmpq(0))
        ]

    def holds(self, r: fmpq) -> bool:
        return (self.low is None or r >= self.low) and (self.high is None or r <= self.high)

    def clamp(self, r: fmpq) -> fmpq:
        r = r if self.low is None else max(r, self.low)
        return r if self.high is None else min(r, self.high)

    def typical(self, rng: random.Random) -> fmpq:
        if self.low is not None and self.high is not None and self.high - self.low <= 64:
            return self.low + (self.high - self.low) * fmpq(1 + int(rng.random() * 1008), 1009)
        return self.near(
            rng, fmpq(100 + int(rng.random() * 200), 211) * fmpq(2) ** int(rng.random() * 9 - 4.5)
        )

    def near(self, rng: random.Random, distance: fmpq) -> fmpq:
        options = [r for a in self.anchors for r in (a + distance, a - distance) if self.holds(r)]
        return _pick(rng, options or self.anchors)

    def draw(self, rng: random.Random, scales: int) -> fmpq:
        """A coordinate that may be a power of ten, among the first `scales`, from an anchor."""
        kind = rng.random()
        if kind < 0.4:
            return self.typical(rng)
        if kind < 0.55:
            return _pick(rng, self.anchors)
        unbounded = self.low is None or self.high is None or self.high - self.low > 64
        exponent = _POWERS[int(rng.random() * scales)] * (1 if unbounded and rng.random() < 0.5 else -1)
        return self.near(rng, fmpq(10) ** exponent * fmpq(10 + int(rng.random() * 40), 23))

    def grid(self, fine: bool) -> list[fmpq]:
        """Coordinates for a scan along this axis, simple ones first."""
        exponents = [*range(2, 40), *range(40, 301, 10)] if fine else _POWERS
        distances = [*_NEAR, *[fmpq(10) ** (e * side) for e in exponents for side in (-1, 1)]]
        if fine:
            distances += [fmpq(m, 4) * fmpq(2) ** e for e in range(-10, 14) for m in (4, 5, 6, 7)]
        points = [*self.anchors, *[a + d * side for d in distances for a in self.anchors for side in (1, -1)]]
        if self.low is not None and self.high is not None:
            count = 256 if fine else 16
            points += [self.low + (self.high - self.low) * fmpq(k, count) for k in range(count)]
        # Far from every anchor, one of them is as good as another.
        return list({_rounded(r): r for r in reversed(points) if self.holds(r)}.values())[::-1]


def _rounded(r: fmpq) -> tuple[int, int]:
    return (round(int(r.floor()), 2 - len(str(r.floor()))), 0) if abs(r) > 1000 else (int(r.p), int(r.q))


def _pick(rng: random.Random, options: list[fmpq]) -> fmpq:
    return options[int(rng.random() * len(options))]


class Chart:
    """Maps a box of rational coordinates onto a domain, as far as its facts can be solved."""

    def __init__(self, domain: Domain, names: tuple[str, ...]) -> None:
        self.domain, self.axes, self.unsolved = domain, list[Axis](), list[Fact]()
        facts, left = list(domain.facts), list(names)
        while left:
            # The last variable is the one whose facts are best solved for it.
            x = min(reversed(left), key=lambda x: self._awkwardness(x, facts))
            self.axes.insert(0, self._axis(x, [f for f in facts if x in f.term.variables]))
            facts = [f for f in facts if x not in f.term.variables]
            left.remove(x)

    def _equation(self, x: str, facts: list[Fact]) -> tuple[Term, ...]:
        equations = [f.term for f in facts if x in f.term.variables and Fact(-f.term, False) in facts]
        return roots(equations[0], x, self.domain) if equations else ()

    def _awkwardness(self, x: str, facts: list[Fact]) -> tuple[int, ...]:
        ties = [f for f in facts if x in f.term.variables and len(f.term.variables) > 1]
        linear = [b.fact for b in self.domain.bounds(x)]
        unsolved = sum(solved(f, x, self.domain) is None for f in ties)
        whole = x in self.domain.integers and "#" not in x
        return not self._equation(x, facts), unsolved, whole, sum(f not in linear for f in ties), len(ties)

    def _axis(self, x: str, facts: list[Fact]) -> Axis:
        name, integer = variable(x), x in self.domain.integers
        if choices := self._equation(x, facts):
            return Axis(name, ZERO, ZERO, fmpq(0), fmpq(1), integer, choices)
        bounds = [bound for f in facts if (bound := solved(f, x, self.domain))]
        self.unsolved += [f for f in facts if all(bound.fact != f for bound in bounds)]
        reach, ends = self.domain.range(name), []
        for side, hull in ((1, reach.low), (-1, reach.high)):
            options = [bound.end * side for bound in bounds if bound.side == side]
            if not options and hull.is_finite() and abs(hull) < 1e300:
                options = [lift(fmpq((exact(hull) * side * 2**30).floor(), 2**30))]
            while len(options) > 1:
                options.append(maximum(options.pop(), options.pop()))
            ends.append(options[0] * side if options else None)
        low, high = ends
        if all(end is None or end.rational is not None for end in ends):
            return Axis(name, ZERO, lift(1), low and low.rational, high and high.rational, integer)
        if low and high:
            return Axis(name, low, high - low, fmpq(0), fmpq(1), integer)
        return Axis(name, low or high or ZERO, lift(1 if low else -1), fmpq(0), None, integer)

    def place(self, coordinates: Coordinates) -> Values | None:
        """The variables' values, or None if the point is seen to be outside the domain."""
        known: Values = {}
        spend(8 * len(coordinates))
        try:
            for axis, r in zip(self.axes, coordinates, strict=True):
                if axis.choices:
                    ball = value(axis.choices[_choice(axis, r)], known)
                else:
                    ball = value(axis.offset, known) + value(axis.scale, known) * r
                known[axis.x] = (ball + 0.5).mid().floor() if axis.integer else ball
            for fact in self.domain.facts:
                height = value(fact.term, known)
                if height < 0 or (fact.strict and not height > 0):
                    return None
        except Singular:
            return None
        return known

    def point(self, coordinates: Coordinates) -> dict[str, Term]:
        """The same point, exactly."""
        values: dict[Term, Term] = {}
        for axis, r in zip(self.axes, coordinates, strict=True):
            term = axis.choices[_choice(axis, r)] if axis.choices else axis.offset + axis.scale * r
            term = replace(term, values)
            if axis.integer:
                with precision(2048):
                    term = lift(fmpq((exact(value(term, {})) + fmpq(1, 2)).floor()))
            values[axis.x] = term
        return {x.name: term for x, term in values.items()}

    def locate(self, point: Mapping[str, Term]) -> Coordinates:
        """Roughly the coordinates of a point."""
        if any(axis.x.name not in point for axis in self.axes):
            raise Rejected
        known: Values = {axis.x: value(point[axis.x.name], {}) for axis in self.axes}
        coordinates = []
        for axis in self.axes:
            if gaps := [abs(value(choice, known) - known[axis.x]).mid() for choice in axis.choices]:
                coordinates.append(fmpq(gaps.index(min(gaps)), len(gaps)))
            else:
                r = (known[axis.x] - value(axis.offset, known)) / value(axis.scale, known)
                middle = exact(r) if r.is_finite() and not r.contains(0) else fmpq(0)
                coordinates.append(simplest(middle - abs(middle) / 2**120, middle + abs(middle) / 2**120))
        return tuple(coordinates)

    def scatter(self, seed: int, scales: int) -> Iterator[Coordinates]:
        rng = random.Random(seed)  # only random() is promised to be the same in every version of Python
        while True:
            yield self.draw(rng, scales)

    def draw(self, rng: random.Random, scales: int) -> Coordinates:
        spend(12 * len(self.axes) + 1)
        return tuple(axis.draw(rng, scales) if scales else axis.typical(rng) for axis in self.axes)

    def margin(
        self, term: Term, coordinates: Coordinates, most_bits: int = 4000, relative: bool = True
    ) -> arb | None:
        """The term's value relative to its summands, at a precision that shows its sign; 0 if none does."""
        bits = PRECISION + 2 * max([r.height_bits() for r in coordinates if r.height_bits() > 80], default=0)
        while True:
            with precision(bits):
                known = self.place(coordinates)
                if known is None:
                    return None
                try:
                    ball = value(term, known)
                    if ball == 0 or (not relative and ball.rel_accuracy_bits() > 30):
                        return ball.mid()
                    if ball.rel_accuracy_bits() > 30:
                        size = sum(abs(value(part, known) * weight) for part, weight in summands(term))
                        return (ball / (size if len(summands(term)) > 1 else 1 + size)).mid()
                except Singular:
                    ball = None
            if bits > min(most_bits, 10 * max([r.height_bits() for r in coordinates], default=0) + 200):
                return None if ball is None else arb(0)
            bits *= 2


def _choice(axis: Axis, r: fmpq) -> int:
    return min(int((r * len(axis.choices)).floor()), len(axis.choices) - 1)


@cached
def chart(domain: Domain, names: frozenset[str]) -> Chart:
    return Chart(domain, tuple(sorted(names.union(domain.variables))))


class _Samples:
    """Ordinary points, then some near the edges, then corners. Each is drawn when it is first needed."""

    def __init__(self, atlas: Chart) -> None:
        self.atlas, self.found, self.rng = atlas, list[Values](), random.Random(0)
        size = len(atlas.axes)
        self.wanted = {0: 8 + 2 * size, 4: 12 + 8 * size}  # in all, by the end of the stage with these scales
        self.draws = {scales: 5 * count for scales, count in self.wanted.items()}
        self.corners = [tuple(a.anchors[min(k, len(a.anchors) - 1)] for a in atlas.axes) for k in (1, 0)]
        if size == 1:  # so that no stretch between two anchors is missed by chance
            self.corners += [((a + b) / 2,) for a, b in itertools.pairwise(sorted(atlas.axes[0].anchors))]

    def __iter__(self) -> Iterator[Values]:
        for index in itertools.count():
            while index == len(self.found):
                if (coordinates := self._next()) is None:
                    return
                if (known := self.atlas.place(coordinates)) is not None:
                    self.found.append(known)
            yield self.found[index]

    def _next(self) -> Coordinates | None:
        for scales, count in self.wanted.items():
            if self.draws[scales] and len(self.found) < count:
                self.draws[scales] -= 1
                return self.atlas.draw(self.rng, scales)
        return self.corners.pop() if self.corners else None


@cached
def samples(domain: Domain, names: frozenset[str]) -> Iterable[Values]:
    """A few points for guessing signs."""
    try:
        return () if domain == EMPTY else _Samples(chart(domain, names))
    except Rejected:
        return ()


def has_samples(goal: Goal) -> bool:
    return any(True for _ in samples(goal.domain, goal.term.variables.union(goal.domain.variables)))


def values(term: Term, domain: Domain, names: frozenset[str] = frozenset()) -> Iterator[arb]:
    for known in samples(domain, term.variables.union(names, domain.variables)):
        try:
            yield value(term, known)
        except Singular:
            continue


@cached
def guess_sign(term: Term, domain: Domain) -> int | None:
    """1 or -1 if no sample has the other sign, 0 if all are zero, None if both signs occur."""
    seen = 0
    for ball in values(term, domain):
        side = int(ball > 0) - int(ball < 0)
        if side * seen < 0:
            return None
        seen = seen or side
    return seen


def plausible(term: Term, strict: bool, domain: Domain) -> bool:
    return not any(ball < 0 or (strict and ball == 0) for ball in values(term, domain))
