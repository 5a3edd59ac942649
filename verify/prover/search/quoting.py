"""Turn a point at which a claim fails into one that a referee can quote."""

from collections.abc import Callable, Iterator

from flint import fmpq

from verify.prover.kernel.algebra import normal
from verify.prover.kernel.balls import exact, value
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.meaning import Point
from verify.prover.kernel.terms import Rejected, Term, lift, subterms
from verify.prover.search.sampling import chart
from verify.prover.search.solving import simplest
from verify.prover.work import precision

SHORT = 4  # the length of a number such as 3/4 or 25


def length(point: Point) -> float:
    """How hard a point is to read."""
    return sum(_length(w) for term in point.values() for node in subterms(term) for w in node.weights)


def is_short(point: Point) -> bool:
    return all(term.rational is not None and _length(term.rational) < SHORT for term in point.values())


def resettled(point: Point, goal: Goal) -> Point:
    """A point with simpler coordinates in the domain's chart, at which the goal still seems to fail.

    Variables that the conditions tie together cannot be changed one at a time, but their coordinates can.
    """
    atlas = chart(goal.domain, goal.term.variables.union(point))
    coordinates = list(atlas.locate(point))
    for _ in range(2):
        for i, axis in enumerate(atlas.axes):
            for option in () if axis.choices else filter(axis.holds, _simpler(lift(coordinates[i]))):
                if (atlas.margin(goal.term, (*coordinates[:i], option, *coordinates[i + 1 :])) or 0) < 0:
                    coordinates[i] = option
                    break
    moved = atlas.point(tuple(coordinates))
    return {x: min(moved[x], normal(moved[x], Domain()), key=lambda term: term.size) for x in point}


def simplified(point: Point, fails: Callable[[Point], bool]) -> Iterator[Point]:
    """Ever simpler points that still fail."""
    for _ in range(2):
        start = point
        for x in sorted(point):
            for option in _simpler(point[x]):
                if fails({**point, x: lift(option)}):
                    yield (point := {**point, x: lift(option)})
                    break
        if point == start or len(point) == 1:
            return


def _simpler(term: Term) -> list[fmpq]:
    try:
        with precision(2048):
            target = exact(value(term, {})) if term.rational is None else term.rational
    except Rejected:
        return []
    options = [fmpq(n) for n in (0, 1, -1, 2, -2, 3)] + [fmpq(1, 2), fmpq(-1, 2)]
    for anchor in (0, 1, -1, fmpq(1, 2), int(target.floor()) if abs(target) < 1000 else 0):
        if gap := target - anchor:
            scale = len(str(abs(gap.p))) - len(str(gap.q))
            if anchor == 0 or scale < -2:
                exponents = {
                    e if scale > 0 else -e
                    for e in (*range(1, 13), 15, 20, 30, 50, 100, 200, 300, 500, 800)
                    if e < abs(scale)
                }
                options += [
                    anchor + fmpq(10) ** e * (1 if gap > 0 else -1) for e in (*sorted(exponents), scale)
                ]
                for digits in (*range(13), 15, 18, 22, 27, 33, 40, 60):
                    unit = fmpq(10) ** (scale - digits)
                    options += [anchor + unit * n for n in ((gap / unit).floor(), (gap / unit).ceil())]
                    options.append(simplest(target - unit, target + unit))
    ranked = sorted({(_length(q), int(q.p) < 0, abs(q), q) for q in options if q.height_bits() < 3000})
    return [q for length, *_, q in ranked if term.rational is None or length < _length(target)]


def _length(q: fmpq) -> float:
    """How hard a number is to read: its digits, where a run of zeros counts for little."""
    top, bottom = str(abs(q.p)), str(q.q)
    return (
        len(top.rstrip("0")) + len(bottom.rstrip("0")) + int(q.p * q.q).bit_length() / 16 + int(q.q > 1) / 2
    )
