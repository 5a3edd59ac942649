"""Making a witness small enough to read: the least sizes, then the fewest digits."""

import math
from contextlib import suppress
from dataclasses import replace

from verify.claims.domain import Candidate
from verify.claims.judge import Broken, Finding
from verify.claims.search.polish import polished, ranked, regrown
from verify.claims.search.tally import Tally
from verify.optimise import Budget, roundings

PLAIN = 0.01
"""A violation by this share of the sides is one that a reader can see."""


def _refuting(tally: Tally, candidate: Candidate, least: float = -math.inf) -> Finding | None:
    with suppress(Broken):
        # Floats rule out most at a fraction of Arb's cost.
        if not (first := tally.probe(candidate)).holds or first.score > -1e-6:
            finding = tally.settled(candidate, first)
            return finding if finding.refutes and finding.score >= least else None
    return None


def _shortened(tally: Tally, witness: Candidate, name: str, size: int, work: float) -> Candidate | None:
    with suppress(Broken):
        start = ranked(tally, regrown(tally.domain, witness, {name: size}), Budget(work))[0]
        return polished(tally, start, work)
    return None


def smallest(tally: Tally, witness: Candidate, finding: Finding, work: float) -> Finding:
    domain, share = tally.domain, min(work / 4, 100 + work / 40)
    # A given start is held by value, and stays as its author wrote it.
    if witness.coordinates.keys() != domain.spaces.keys():
        return finding
    for name, sizes in domain.sizes.items():
        low, high = 0, sizes.values.index(witness.fixed[name]) if witness.fixed[name] in sizes.values else 0
        while low < high:
            middle = (low + high) // 2
            shorter = _shortened(tally, witness, name, sizes.values[middle], share)
            if shorter and (found := _refuting(tally, shorter)):
                witness, finding, high = shorter, found, middle
            else:
                low = middle + 1
    if finding.score < PLAIN and domain.spaces:
        with suppress(Broken):
            finding = _refuting(tally, polished(tally, witness, share, PLAIN), finding.score) or finding
    least = min(finding.score, PLAIN) / 2
    for name, space in domain.spaces.items():
        simpler = (finding.inputs | {name: v} for v in roundings(finding.inputs[name]) if space.contains(v))
        attempts = (
            _refuting(tally, replace(witness, fixed=inputs, coordinates={}), least) for inputs in simpler
        )
        finding = next(filter(None, attempts), finding)
    return finding
