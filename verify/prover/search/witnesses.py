"""The hunt for a point at which a goal fails, and for the simplest such point."""

import contextlib
import functools
import itertools
import random
from collections.abc import Iterator, Sequence

from flint import arb, fmpq

from verify.prover.kernel.algebra import EMPTY, normal, rewritten
from verify.prover.kernel.balls import exact
from verify.prover.kernel.domains import Domain, Fact, evident
from verify.prover.kernel.functions import derivative, replace
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.meaning import Point
from verify.prover.kernel.rules import Contradict
from verify.prover.kernel.series import Expander
from verify.prover.kernel.subdivision import subdivide
from verify.prover.kernel.terms import Rejected, factors, lift, subterms, variable
from verify.prover.search.descent import Descent
from verify.prover.search.sampling import Axis, Chart, Coordinates, chart
from verify.prover.search.solving import recognised, roots

Visit = tuple[Coordinates, arb]


def suspects(goal: Goal, names: frozenset[str], effort: int, trail: list[Coordinates]) -> Iterator[Point]:
    """Points at which the goal seems to fail. Each effort looks at new points."""
    if goal.domain == EMPTY:
        return
    atlas = chart(goal.domain, names | goal.term.variables)
    if effort == 1:
        # The normal form avoids some cancellations, such as that in 1 - Phi(x).
        simple = rewritten(goal.term, goal.domain)
        goal = goal._replace(term=simple) if simple.size <= goal.term.size + 4 else goal
        yield from _in_tails(goal, atlas.axes[0].x.name) if len(atlas.axes) == 1 else _at_corners(goal, names)
    yield from _failing(goal, atlas, _visits(goal, atlas, effort, _hints(atlas, trail)), trail)
    if effort == (0 if goal.strict else 1):
        yield from _zeros(goal, atlas)
    if effort == 1:
        yield from _on_edges(goal, names, atlas)

    if effort == 1 and 0 < len(goal.term.variables) <= 4:
        stuck = subdivide(Fact(goal.term, goal.strict), goal.domain, 600).stuck
        for base in itertools.islice(points_inside(atlas), 1) if stuck else ():
            guesses = [[*recognised(r, 12)[:2], lift(exact(r))] for r in (stuck or {}).values()]
            for choice in itertools.product(*guesses):
                yield {**base, **dict(zip(stuck or {}, choice, strict=True))}


def along_trail(goal: Goal, names: frozenset[str], trail: list[Coordinates]) -> Iterator[Point]:
    """Points at which the goal seems to fail, looked for only near the last failure of a similar goal."""
    if goal.domain != EMPTY:
        atlas = chart(goal.domain, names | goal.term.variables)
        yield from _failing(goal, atlas, (_follow(goal, atlas, hint) for hint in _hints(atlas, trail)), trail)


def _hints(atlas: Chart, trail: list[Coordinates]) -> list[Coordinates]:
    return [tuple(map(Axis.clamp, atlas.axes, c)) for c in trail[-1:] if len(c) == len(atlas.axes)]


def _follow(goal: Goal, atlas: Chart, hint: Coordinates) -> Visit:
    descent = Descent(functools.partial(atlas.margin, goal.term), atlas, hint)
    return _end(descent.walk(40, [stride / 64 for stride in descent.strides()]))


def _failing(goal: Goal, atlas: Chart, visits: Iterator[Visit], trail: list[Coordinates]) -> Iterator[Point]:
    ties = 0
    for coordinates, margin in visits:
        if margin < 0 or (goal.strict and margin == 0 and (ties := ties + 1) < 8):
            trail.append(coordinates)
            try:
                yield atlas.point(coordinates)
            except Rejected:
                continue


def _at_corners(goal: Goal, names: frozenset[str]) -> Iterator[Point]:
    """Simple points that a chart may leave out, as it solves a constraint whose coefficient can vanish."""
    box = Domain(tuple(f for f in goal.domain.facts if len(f.term.variables) == 1), goal.domain.integers)
    atlas = chart(box, names.union(goal.term.variables, goal.domain.variables))
    for corner in _corners(atlas):
        if (atlas.margin(goal.term, corner) or 0) < 0 and all(
            not (atlas.margin(fact.term, corner) or 0) < 0 for fact in goal.domain.facts
        ):
            yield atlas.point(corner)


def _on_edges(goal: Goal, names: frozenset[str], atlas: Chart) -> Iterator[Point]:
    """Search along each constraint that the chart could not solve, just inside it."""
    for fact in atlas.unsolved:
        for inset in (0, fmpq(1, 10**15))[fact.strict :]:
            edge = goal.given(Fact(fact.term - inset, False), Fact(inset - fact.term, False))
            if (
                edge.domain != EMPTY
                and not (along := chart(edge.domain, names | goal.term.variables)).unsolved
            ):
                yield from (along.point(c) for c, margin in _visits(edge, along, 1, ()) if margin < 0)
                break


def _in_tails(goal: Goal, x: str) -> Iterator[Point]:
    """If an expansion shows that the term ends up negative, walk out until it does."""
    for side in (1, -1):
        bound = goal.domain.end(x, side)
        end = bound and bound.end
        for length in (3, 8):
            try:
                terms = Expander(x, end, side, goal.domain, length).expand(goal.term).terms
            except Rejected:
                continue
            if terms and evident(-terms[0][1], True, goal.domain):
                for k in (4, 6, 8, 10, 14, 20, 40, 100, 400, 1000, 3000, 10_000):
                    yield {x: end + fmpq(side, 2**k) if end else lift(-side * 2**k)}
                break


def points_inside(atlas: Chart) -> Iterator[Point]:
    """Points that seem to be in the domain."""
    for coordinates in itertools.chain(_corners(atlas), _scattered(atlas, 0, (0, 4, 17), 150)):
        if atlas.place(coordinates) is not None:
            try:
                yield atlas.point(coordinates)
            except Rejected:
                continue


def points_on_diagonal(domain: Domain, names: frozenset[str]) -> Iterator[Point]:
    """Solutions of an equation with all variables equal, where a symmetric one is easiest to solve."""
    common = variable("#")
    for term, _ in domain.facts:
        if len(term.variables) > 1 and Fact(-term, False) in domain.facts:
            with contextlib.suppress(Rejected):
                along = replace(term, {variable(x): common for x in term.variables})
                yield from (dict.fromkeys(names, root) for root in roots(along, common.name, Domain()))
            return


def points_of_thin_domain(goal: Goal, names: frozenset[str], effort: int) -> Iterator[Point]:
    """Points of a thin domain: one that is not screened first, and counterexamples to its being empty."""
    atlas = chart(goal.domain, names | goal.term.variables)
    with contextlib.suppress(Rejected):
        yield atlas.point(atlas.draw(random.Random(0), 0))
    for fact in atlas.unsolved:
        yield from suspects(Contradict(fact).premises(goal)[0], names, effort, [])


def _corners(atlas: Chart) -> Iterator[Coordinates]:
    return itertools.islice(itertools.product(*[axis.anchors for axis in atlas.axes]), 64)


def _scattered(atlas: Chart, seed: int, levels: Sequence[int], count: int) -> Iterator[Coordinates]:
    for scales in levels if atlas.axes else ():
        yield from itertools.islice(atlas.scatter(100 * seed + scales, scales), count)


def _visits(goal: Goal, atlas: Chart, effort: int, hints: Sequence[Coordinates]) -> Iterator[Visit]:
    relative = functools.partial(atlas.margin, goal.term)
    absolute = functools.partial(atlas.margin, goal.term, relative=False)
    for hint in hints:
        yield _follow(goal, atlas, hint)
        # A descent stalls on a ridge, which often ends at a bound.
        for i, axis in enumerate(atlas.axes if len(hint) > 1 else ()):
            for end in (r for r in (axis.low, axis.high) if r is not None and r != hint[i]):
                descent = Descent(relative, atlas, (*hint[:i], end, *hint[i + 1 :]))
                yield _end(descent.walk(40, [s * int(j != i) for j, s in enumerate(descent.strides())]))
    line = len(atlas.axes) == 1 and effort < 2
    if line:
        points: Iterator[Coordinates] = ((r,) for r in atlas.axes[0].grid(effort > 0))
    else:
        scattered = _scattered(atlas, effort, (0, 3, 8, 17), 120 if effort else 20)
        points = itertools.chain(_corners(atlas) if effort == 0 else (), scattered)
    seen = []
    for coordinates in points:
        margin = atlas.margin(goal.term, coordinates, 4000 if effort else 1000)
        if margin is not None:
            yield coordinates, margin
            seen += [(coordinates, margin)] * (margin != 0)
    for rank, start in enumerate((_dips(seen) if line else _lowest(seen))[: 6 if effort else 1]):
        # Relative to its summands, a sum of squares has no dips.
        descent = Descent(absolute if rank % 3 == 1 else relative, atlas, start)
        descent = descent.rescale() if effort and line else descent
        yield _end(descent.walk(70 if line and effort else 30 if line or effort else 8))
        if not line and rank < 2:
            yield _end(Descent(absolute, atlas, descent.point).polish(goal.term))


def _end(descent: Descent) -> Visit:
    return descent.point, descent.best


def _dips(seen: list[Visit]) -> list[Coordinates]:
    """The points that are lower than both their neighbours, simple ones first."""
    seen = sorted(seen, key=lambda visit: visit[0])
    dips = [b[0] for a, b, c in zip(seen, seen[1:], seen[2:], strict=False) if a[1] > b[1] < c[1]]
    return sorted(dips, key=lambda point: point[0].height_bits())


def _lowest(seen: list[Visit]) -> list[Coordinates]:
    """In turn, the lowest of the ordinary points and the lowest of all."""
    tame = [visit for visit in seen if all(r.height_bits() < 40 for r in visit[0])]
    ranked = [sorted(visits, key=lambda visit: visit[1]) for visits in (tame[: len(tame) // 3], tame)]
    return list(dict.fromkeys(visit[0] for pair in zip(*ranked, strict=False) for visit in pair))


def _zeros(goal: Goal, atlas: Chart) -> Iterator[Point]:
    """Exact points at which the term may vanish, found by solving for one variable at a time."""
    for base in itertools.islice(points_inside(atlas), 0, 6, 2):
        for x in sorted(goal.term.variables):
            try:
                term = replace(goal.term, {variable(y): v for y, v in base.items() if y != x})
                domain = goal.domain if len(base) == 1 else Domain()
                candidates = list(roots(term, x, domain))
                if all(node.op not in ("max", "pow") for node in subterms(term)):
                    for factor in (term, *[base for base, _ in factors(normal(term, domain))[1]]):
                        candidates += roots(derivative(factor, x), x, domain)
            except Rejected:
                continue
            yield from ({**base, x: root} for root in candidates)
