"""Definite integrals: by an antiderivative that is checked, or else as a function that Arb encloses."""

import contextlib
from collections.abc import Iterator

from flint import fmpq

from verify.prover.kernel.algebra import EMPTY, domain_of, normal
from verify.prover.kernel.balls import exact, value
from verify.prover.kernel.domains import Domain, Fact, evident
from verify.prover.kernel.functions import atan, cos, derivative, erfc, integral, log, put, replace, sin
from verify.prover.kernel.goals import conditions
from verify.prover.kernel.polynomials import expanded
from verify.prover.kernel.series import limit
from verify.prover.kernel.subdivision import subdivide
from verify.prover.kernel.terms import (
    BOUND,
    HALF,
    ZERO,
    Integrand,
    Rejected,
    Term,
    factors,
    subterms,
    summands,
    total,
)

Need = tuple[Fact, tuple[Fact, ...]]  # a fact, and the facts under which it must hold
End = Term | int  # an infinite end is 1 or -1
T = BOUND.name
_RANGES = [(None, None), (-1, None), (None, 1), (0, None), (None, 0), (1, None), (-1, 1), (0, 1)]


def holds_throughout(fact: Fact, given: tuple[Fact, ...]) -> bool:
    """For facts in the bound variable alone."""
    domain = domain_of(given, frozenset())
    return domain == EMPTY or evident(*fact, domain) or subdivide(fact, domain, 100).stuck is None


def is_smooth(body: Term, facts: list[Fact], low: fmpq | None, high: fmpq | None) -> bool:
    given = tuple(Fact((BOUND - end) * side, True) for end, side in ((low, 1), (high, -1)) if end is not None)
    return all(holds_throughout(fact, given) for fact in (*facts, *conditions(body, T)))


def definite(body: Term, facts: list[Fact], low: End, high: End) -> tuple[Term, list[Need]]:
    """The integral of a body that is defined where the facts hold, and what makes that value right."""
    with contextlib.suppress(Rejected):
        return _by_antiderivative(body, facts, low, high)
    if isinstance(low, int) or isinstance(high, int) or not body.variables <= {T}:
        raise Rejected("no antiderivative was found for an integral")
    ends = [_near(end) for end in (low, high) if not end.variables]
    tight = [(min(ends) - fmpq(1, 64), max(ends) + fmpq(1, 64))] if len(ends) == 2 else []
    for first, last in [*[[None if e is None else fmpq(e) for e in pair] for pair in _RANGES], *tight]:
        inside = [
            e
            for e in (*ends, fmpq(0), HALF, fmpq(2), fmpq(-1))
            if (first is None or first < e) and (last is None or e < last)
        ]
        if (
            inside[: len(ends)] == ends
            and all(f.term.variables <= {T} for f in facts)
            and is_smooth(body, facts, first, last)
        ):
            integrand = Integrand(body, inside[0], first, last)
            needs = [(Fact(gap, True), ()) for end in (low, high) for gap in integrand.margins(end)]
            return integral(integrand, high) - integral(integrand, low), list(needs)
    raise Rejected("an integrand is not smooth between its limits, and no antiderivative was found")


def _near(end: Term) -> fmpq:
    return fmpq((exact(value(end, {})) * 256).floor(), 256) if end.rational is None else end.rational


def _by_antiderivative(body: Term, facts: list[Fact], low: End, high: End) -> tuple[Term, list[Need]]:
    whole = _antiderivative(body, 6)
    if normal(derivative(whole, T) - body, Domain()) is not ZERO:
        raise Rejected
    facts = list(dict.fromkeys([*facts, *conditions(whole), *conditions(whole, T), *conditions(body, T)]))
    heights, inside, needs = [], [], list[Need]()
    improper = [isinstance(end, int) or _is_singular(facts, end) for end in (low, high)]
    for end, side, open_ in zip((low, high), (1, -1), improper, strict=True):
        if isinstance(end, Term):
            inside.append(Fact((BOUND - end) * side, open_))
        elif end != -side:
            raise Rejected
        if open_:
            height, infinite, wanted = limit(whole, T, end if isinstance(end, Term) else None, side, Domain())
            if infinite:
                raise Rejected
            needs += [(fact, ()) for fact in wanted]
        heights.append(height if open_ or isinstance(end, int) else put(whole, T, end))
    ranges = [tuple(inside)]
    if not any(improper):  # the ends may be in either order
        ranges.append(tuple(Fact(-fact.term, False) for fact in inside))
    elif len(inside) == 2:
        needs.append((Fact(inside[0].term + inside[1].term, True), ()))
    return heights[1] - heights[0], needs + [(fact, given) for fact in facts for given in ranges]


def _is_singular(facts: list[Fact], end: Term) -> bool:
    try:
        return not end.variables and any(put(fact.term, T, end) is ZERO for fact in facts)
    except Rejected:
        return True


def _antiderivative(term: Term, depth: int) -> Term:
    """A guess. If the derivative of a candidate holds a summand, what else it holds is integrated in turn."""
    parts = []
    for part, weight in summands(term):
        if T not in part.variables:
            parts.append(part * BOUND * weight)
            continue
        for candidate in _candidates(part) if depth else ():
            with contextlib.suppress(Rejected):
                slope = derivative(candidate, T)
                ratios = [normal(p * w / part, Domain()) for p, w in [(slope, 1), *summands(slope)]]
                if (
                    ratio := next((r for r in ratios if T not in r.variables and r is not ZERO), None)
                ) is None:
                    continue
                rest = ZERO if ratio is ratios[0] else slope - part * ratio
                if rest is ZERO or (
                    max(p.size for p, _ in summands(rest)) <= part.size and _degree(rest) <= _degree(part)
                ):
                    parts.append((candidate - _antiderivative(rest, depth - 1)) / ratio * weight)
                    break
        else:
            if (spread := expanded(part)) is part or not depth:
                raise Rejected
            parts.append(_antiderivative(spread, depth - 1) * weight)
    return total(parts)


def _degree(term: Term) -> fmpq:
    return max(abs(dict(factors(part)[1]).get(BOUND, fmpq(0))) for part, _ in summands(term))


def _candidates(part: Term) -> Iterator[Term]:
    yield from (part * BOUND, part, part / BOUND)
    for node in subterms(part):
        if T not in node.variables:
            continue
        yield from (part * node / derivative(node, T), log(node))
        if node.op in ("sin", "cos"):
            yield replace(part, {node: (cos if node.op == "sin" else sin)(node.args[0])})
        slope = derivative(u := node.args[0] if node.op == "exp" else node, T)
        if (bend := derivative(slope, T)) is not ZERO and T not in bend.variables:  # u is a quadratic
            least = normal(u - slope**2 / (2 * bend), Domain())
            with contextlib.suppress(Rejected):
                yield (
                    erfc(slope / (-2 * bend) ** HALF)
                    if node.op == "exp"
                    else atan(slope / (2 * bend * least) ** HALF)
                )
