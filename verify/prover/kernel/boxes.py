"""Branch and bound on thousands of boxes at once, in floating-point intervals that are rounded outwards.

IEEE 754 rounds sums, products, quotients and square roots correctly, so widening each result by a few units
in the last place bounds them. Every other function is enclosed by Arb. NaN marks a box on which a term may
not be smooth.
"""

import math
from typing import Any

import numpy as np
from flint import arb, fmpq

from verify.prover.kernel.domains import Domain
from verify.prover.kernel.functions import derivative
from verify.prover.kernel.goals import require
from verify.prover.kernel.intervals import Interval, enclose
from verify.prover.kernel.terms import Term, make, subterms, variable
from verify.prover.work import cached, precision, spend

Ranges = tuple[Any, Any]  # the lower and the upper end on each box
BATCH = 2048
_ROUNDING, _UNDERFLOW = 2.0**-50, 2.0**-500
_EVERYWHERE, _ON_POSITIVES = ("exp", "sin", "cos", "atan", "erfc"), ("log", "psi", "product")


def sweep(term: Term, domain: Domain, most: int) -> bool:
    """Whether cutting the domain's box into at most so many pieces shows that the term is positive."""
    ties = [fact.term for fact in domain.facts if len(fact.term.variables) > 1 and _usable(fact.term, domain)]
    xs = [variable(x) for x in sorted(term.variables.union(*[tie.variables for tie in ties]))]
    start = np.array([_floats(domain.range(x)) for x in xs]).T
    require(np.isfinite(start).all())
    pending, pieces = [start[:, :, None]], 0  # each is indexed by end, variable and box
    with np.errstate(all="ignore"), precision(64):
        while pending:
            boxes = pending.pop()
            if boxes.shape[2] > BATCH:
                pending.append(boxes[:, :, BATCH:])
                boxes = boxes[:, :, :BATCH]
            pieces += boxes.shape[2]
            if pieces > most or (left := _refined(term, ties, xs, boxes)) is None:
                return False
            pending += [left] * bool(left.size)
    return True


def _usable(tie: Term, domain: Domain) -> bool:
    """Whether a condition can be enclosed here. Leaving one out only widens the domain."""
    known = all(node.op in ("sum", *_EVERYWHERE, *_ON_POSITIVES) for node in subterms(tie) if node.args)
    return known and bool(
        np.isfinite([_floats(domain.range(variable(x))) for x in sorted(tie.variables)]).all()
    )


def _refined(term: Term, ties: list[Term], xs: list[Term], boxes: Any) -> Any:
    """Smaller boxes that hold the least value of each unsettled one; None if cutting cannot help."""
    low, high = boxes
    middle = np.clip(low / 2 + high / 2, low, high)
    whole = {x: (low[i], high[i]) for i, x in enumerate(xs)}
    centre = {x: (middle[i], middle[i]) for i, x in enumerate(xs)}
    offsets = [_outwards(low[i] - middle[i], high[i] - middle[i]) for i in range(len(xs))]
    # The mean value theorem, for inner parts first and for the term itself last.
    for part in [part for whole_term in (*ties, term) for part in _tightened(whole_term)]:
        (bottom, top), height = _ranges(part, whole), _ranges(part, centre)
        gradient, estimate = [_ranges(derivative(part, x.name), whole) for x in xs], height
        for x, slope, offset in zip(xs, gradient, offsets, strict=True):
            estimate = _plus(estimate, _times(slope, offset)) if x.name in part.variables else estimate
        smooth = bottom * 0  # NaN where the theorem does not apply
        whole[part] = np.fmax(bottom, estimate[0]) + smooth, np.fmin(top, estimate[1]) + smooth
    slopes = np.array([[end + smooth for end in slope] for slope in gradient])
    settled, doubtful = whole[term][0] > 0, ~(height[0] > 0) & ~np.isnan(height[0])
    movable = np.ones(low.shape, bool)  # within the box, a step along this axis cannot leave the domain
    for tie in ties:
        bottom, top = _ranges(tie, whole)
        settled, doubtful = settled | (top < 0), doubtful & (_ranges(tie, centre)[0] > 0)
        movable[[x.name in tie.variables for x in xs]] &= bottom > 0
    # Where the term is monotone, its least value is on one face.
    rising, falling = ((side > 0) & movable & (low < high) for side in (slopes[:, 0], -slopes[:, 1]))
    faces, flattened = (
        np.array([np.where(falling, high, low), np.where(rising, low, high)]),
        (rising | falling).any(0),
    )
    cut = ~settled & ~flattened
    widths = np.where((low < middle) & (middle < high), high - low, 0)
    spread = widths * (slopes[:, 1] - slopes[:, 0])
    spread = np.where(np.isfinite(spread).all(0) & movable.all(0), spread + widths * 1e-9, widths)
    if (doubtful & ~settled).any() or (cut & ~widths.any(0)).any():
        return None
    axis = np.arange(len(xs))[:, None] == spread.argmax(0)
    halves = np.array([low, np.where(axis, middle, high)]), np.array([np.where(axis, middle, low), high])
    return np.concatenate([faces[:, :, ~settled & flattened], *[half[:, :, cut] for half in halves]], axis=2)


@cached
def _tightened(term: Term) -> list[Term]:
    """Where a loose range does most harm: inside a function or a power, and in a polynomial's slopes.

    Any choice of parts is sound.
    """
    inner = [
        arg
        for node in subterms(term)
        for arg, power in zip(node.args, node.weights if node.op == "product" else (0,), strict=False)
        if node.op != "sum" and power != 1
    ]
    parts: list[Term] = []
    for part in (*dict.fromkeys(inner), term):
        if all(
            n.op == "sum" or not n.args or (n.op == "product" and min(n.weights) > 0) for n in subterms(part)
        ):
            parts += [derivative(part, x) for x in sorted(part.variables)]
        parts.append(part)
    return [*[part for part in parts[:-1] if part.size > 4 * len(part.variables) > 0], term]


def _ranges(term: Term, known: dict[Term, Ranges]) -> Ranges:
    if term not in known:
        if not term.variables:
            known[term] = _floats(Domain().range(term))
            return known[term]
        args = [_ranges(arg, known) for arg in term.args]
        spend(len(args) * (12 + max(np.size(arg[0]) for arg in args) // 40))
        if term.op == "sum":
            parts = [_scaled(arg, weight) for arg, weight in zip(args, term.weights, strict=True)]
        elif term.op == "product":
            parts = [_power(*triple) for triple in zip(term.args, args, term.weights, strict=True)]
        else:
            parts = [_through_arb(term, term.args[0], args[0])]
        result = parts[0]
        for part in parts[1:]:
            result = _plus(result, part) if term.op == "sum" else _times(result, part)
        known[term] = result
    return known[term]


def _floats(reach: Interval) -> tuple[float, float]:
    low, high = float(reach.low), float(reach.high)
    while math.isfinite(low) and arb(low) > reach.low:
        low = math.nextafter(low, -math.inf)
    while math.isfinite(high) and arb(high) < reach.high:
        high = math.nextafter(high, math.inf)
    return (low, high) if math.isfinite(low) and math.isfinite(high) else (math.nan, math.nan)


def _outwards(low: Any, high: Any) -> Ranges:
    """Wider by several units in the last place, and NaN at both ends if either is NaN or infinite."""
    floor = (high - low) * 0 + _UNDERFLOW
    return low - (abs(low) * _ROUNDING + floor), high + (abs(high) * _ROUNDING + floor)


def _plus(a: Ranges, b: Ranges) -> Ranges:
    return _outwards(a[0] + b[0], a[1] + b[1])


def _times(a: Ranges, b: Ranges) -> Ranges:
    p, q, r, s = a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]
    return _outwards(
        np.minimum(np.minimum(p, q), np.minimum(r, s)), np.maximum(np.maximum(p, q), np.maximum(r, s))
    )


def _scaled(a: Ranges, weight: fmpq) -> Ranges:
    if abs(weight) == 1:
        return a if weight > 0 else (-a[1], -a[0])
    return _times(a, _floats(Interval.around(arb(weight))))


def _power(base: Term, a: Ranges, exponent: fmpq) -> Ranges:
    low, high = a
    if exponent.q > 2:
        return _through_arb(make("product", (base,), (exponent,)), base, a)
    if exponent.q == 2:
        low, high = _outwards(np.sqrt(np.where(low > 0, low, np.nan)), np.sqrt(high))
    if exponent < 0:
        low, high = _outwards(np.where((low > 0) | (high < 0), np.divide(1, high), np.nan), np.divide(1, low))
    result = low, high
    for bit in bin(abs(int(exponent.p)))[3:]:
        size = np.maximum(np.maximum(result[0], -result[1]), 0), np.maximum(-result[0], result[1])
        result = _outwards(size[0] * size[0], size[1] * size[1])
        result = _times(result, (low, high)) if bit == "1" else result
    return result


def _through_arb(term: Term, argument: Term, a: Ranges) -> Ranges:
    require(term.op in _EVERYWHERE + _ON_POSITIVES)
    distinct, places = np.unique(np.atleast_1d(a[0] + 1j * a[1]), return_inverse=True)
    found = np.full((len(distinct), 2), np.nan)
    for row, ends in enumerate(distinct.tolist()):
        if (
            math.isfinite(ends.real)
            and math.isfinite(ends.imag)
            and (ends.real > 0 or term.op in _EVERYWHERE)
        ):
            found[row] = _floats(enclose(term, {argument: Interval(arb(ends.real), arb(ends.imag))}))
    return found[places, 0], found[places, 1]
