"""Making a witness small enough to read: the least sizes, then the fewest digits."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.claims.domain import Candidate
from verify.claims.judge import Broken, Finding
from verify.claims.search.polish import polished, ranked, regrown
from verify.claims.search.tally import Tally
from verify.optimise import Budget, roundings

PLAIN = 0.01
"""A violation by this share of the sides is one that a reader can see."""


def _refuting(tally: Tally, candidate: Candidate, least: float = -math.inf, *, hasty: bool) -> Finding | None:
    """If `hasty`, a violation in floats will do."""
    with suppress(Broken):
        first = tally.probe(candidate)
        if hasty and first.violated and first.score >= least:
            return first
        # Floats rule out most at a fraction of Arb's cost.
        if not first.holds or first.score > -1e-6:
            finding = tally.settled(candidate, first)
            return finding if finding.refutes and finding.score >= least else None
    return None


def _shortened(tally: Tally, witness: Candidate, name: str, size: int, work: float) -> Candidate | None:
    with suppress(Broken):
        start = ranked(tally, regrown(tally.domain, witness, {name: size}), Budget(work))[0]
        return polished(tally, start, work)
    return None


def smallest(tally: Tally, witness: Candidate, finding: Finding, work: float) -> Finding:
    # A given start is held by value, and stays as its author wrote it.
    if witness.coordinates.keys() != tally.domain.spaces.keys():
        return finding
    # Confirming each step would cost more than taking it, so that is done only if the last one fails.
    guess = _shrunk(tally, witness, finding, work, partial(_refuting, tally, hasty=True))
    with suppress(Broken):
        if guess.refutes or (guess := tally.settled(witness, guess)).refutes:
            return guess
    return _shrunk(tally, witness, finding, work, partial(_refuting, tally, hasty=False))


def _shrunk(
    tally: Tally, witness: Candidate, finding: Finding, work: float, refuting: Callable[..., Finding | None]
) -> Finding:
    domain, share = tally.domain, min(work / 4, 100 + work / 40)
    for name, sizes in domain.sizes.items():
        low, high = 0, sizes.values.index(witness.fixed[name]) if witness.fixed[name] in sizes.values else 0
        while low < high:
            middle = (low + high) // 2
            shorter = _shortened(tally, witness, name, sizes.values[middle], share)
            if shorter and (found := refuting(shorter)):
                witness, finding, high = shorter, found, middle
            else:
                low = middle + 1
    if finding.score < PLAIN and domain.spaces:
        with suppress(Broken):
            finding = refuting(polished(tally, witness, share, PLAIN), finding.score) or finding
    least = min(finding.score, PLAIN) / 2
    for name, space in domain.spaces.items():
        simpler = (finding.inputs | {name: v} for v in roundings(finding.inputs[name]) if space.contains(v))
        attempts = (refuting(replace(witness, fixed=inputs, coordinates={}), least) for inputs in simpler)
        finding = next(filter(None, attempts), finding)
    return finding
