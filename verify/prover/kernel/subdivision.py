"""Branch and bound: cut a box until Arb shows, on each piece, that the claim holds or the domain is left."""

import heapq
from typing import NamedTuple

from flint import arb

from verify.prover.kernel.balls import Singular, Values, taylor, value
from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.functions import derivative, replace
from verify.prover.kernel.intervals import LINE, Box, Interval, enclose
from verify.prover.kernel.terms import Term, subterms, variable
from verify.prover.work import PRECISION, cached, precision, spend

ORDER = 8


class Outcome(NamedTuple):
    pieces: int
    stuck: dict[str, arb] | None  # a point of the piece that could not be settled


@cached
def subdivide(claim: Fact, domain: Domain, most: int, bits: int = PRECISION) -> Outcome:
    with precision(bits):
        return _subdivide(claim, domain, most)


def _subdivide(claim: Fact, domain: Domain, most: int) -> Outcome:
    ties = [f for f in domain.facts if f.term.variables & claim.term.variables]
    ties = [
        f
        for f in ties
        if len(f.term.variables) > 1 or all(b.fact != f for b in domain.bounds(*f.term.variables))
    ]
    xs = [variable(x) for x in sorted(claim.term.variables.union(*[f.term.variables for f in ties]))]
    queue = [(0.0, 0, 0, {x: domain.box.get(x, LINE) for x in xs})]
    pieces = 0
    while queue:
        _, _, depth, box = heapq.heappop(queue)
        spend(30 * len(xs))
        holds, slopes = _holds(claim, box)
        if holds or any(_holds(tie.opposite(), box)[0] for tie in ties):
            continue
        # On a piece where the term is monotone in x, its least value is on one face.
        faces = {x: box[x].low if s > 0 else box[x].high for x, s in slopes.items() if s > 0 or s < 0}
        if not ties and any(box[x].low < box[x].high for x in faces):
            heapq.heappush(
                queue,
                (-1e300, pieces := pieces + 1, depth, box | {x: Interval(e, e) for x, e in faces.items()}),
            )
            continue
        centre = {x: _cut(box[x]) for x in xs}
        height, false = _probe(claim, ties, centre)
        wide = [x for x in xs if box[x].low < centre[x] < box[x].high]
        if false or not wide or pieces > most or depth > 110 * len(xs):
            return Outcome(pieces, {x.name: centre[x] for x in xs})
        x = wide[depth % len(wide)]
        if slopes and depth % 4:
            x = max(wide, key=lambda x: ((box[x].high - box[x].low) * slopes.get(x, arb(0)).rad()).mid())
        for half in (
            box[x]._replace(high=centre[x], high_open=False),
            box[x]._replace(low=centre[x], low_open=False),
        ):
            heapq.heappush(queue, (height, -(pieces := pieces + 1), depth + 1, box | {x: half}))
    return Outcome(pieces + 1, None)


def _cut(reach: Interval) -> arb:
    low, high = reach.low, reach.high
    if high <= 0 and low < high:
        return -_cut(reach.negated())
    if not (low.is_finite() and high.is_finite()):
        return arb(0) if low < 0 else (2 * low + 1 + low * low / 16).mid()
    return ((low * high).sqrt() if 0 < 16 * low < high else (low + high) / 2).mid()


def _probe(claim: Fact, ties: list[Fact], point: Values) -> tuple[float, bool]:
    """The value at a point, and whether that makes further cutting useless."""
    known = dict(point)
    try:
        height = value(claim.term, known)
        return float(height), not height > 0 and all(value(tie.term, known) > 0 for tie in ties)
    except Singular:
        return 0.0, False


def _holds(claim: Fact, box: Box) -> tuple[bool, dict[Term, arb]]:
    """Whether the claim holds on the box; and the partial derivatives there, if the term is smooth on it."""
    term, slopes = claim.term, dict[Term, arb]()
    if kink := _kink(term):
        ranges = dict(box)
        if enclose(term, ranges).positive(claim.strict):
            return True, {}
        gap, *branches = kink
        reach = enclose(gap, ranges)
        if reach.positive(False) or reach.high <= 0:
            branches = [branches[reach.high <= 0]]
        # No slopes: a branch may be smooth on a face where the whole term is undefined.
        return all(_holds(Fact(branch, claim.strict), box)[0] for branch in branches), {}
    xs = [x for x in box if x.name in term.variables]
    if all(box[x].low.is_finite() and box[x].high.is_finite() for x in xs) and _analytic(term):
        balls = {x: box[x].low.union(box[x].high) for x in xs}
        centre = {x: ball.mid() if box[x].low < box[x].high else ball for x, ball in balls.items()}
        try:
            # A finite enclosure on the whole ball shows that the term is smooth there.
            if value(term, balls) > 0:
                return True, {}
            if len(xs) == 1:
                estimate, slopes = _taylor_form(term, xs[0], balls[xs[0]])
            else:
                estimate = value(term, dict(centre))
                slopes = {x: value(derivative(term, x.name), balls) for x in xs if box[x].low < box[x].high}
                for x, slope in slopes.items():
                    estimate += slope * (balls[x] - centre[x])
            if estimate > 0:
                return True, {}
            if all(box[x].high - box[x].low < 0.1 for x in xs):
                return False, slopes
        except Singular:
            slopes = {}
    return enclose(term, dict(box)).positive(claim.strict), slopes


@cached
def _kink(term: Term) -> tuple[Term, Term, Term] | None:
    """For an innermost max(a, b): a - b, the term with a in its place, and the term with b."""
    for node in subterms(term):
        if node.op == "max":
            a, b = node.args
            return a - b, replace(term, {node: a}), replace(term, {node: b})
    return None


@cached
def _analytic(term: Term) -> bool:
    return bool(term.variables) and all(node.op != "pow" for node in subterms(term))


def _taylor_form(term: Term, x: Term, ball: arb) -> tuple[arb, dict[Term, arb]]:
    coefficients = [*taylor(term, x.name, ball.mid(), ORDER), taylor(term, x.name, ball, ORDER + 1)[ORDER]]
    offset, estimate, slope = ball - ball.mid(), arb(0), arb(0)
    for k in range(ORDER, -1, -1):
        estimate = estimate * offset + coefficients[k]
        slope = slope * offset + k * coefficients[k] if k else slope
    return estimate, {x: slope}
