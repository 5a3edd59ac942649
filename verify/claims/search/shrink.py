"""Making a witness small enough to read: the least sizes, then the fewest digits."""

from contextlib import suppress
from typing import Any

import numpy as np

from verify.claims.domain import Candidate, CheckDomain, Inputs
from verify.claims.judge import Broken, Finding, settle
from verify.claims.search.polish import polished, resized
from verify.claims.search.tally import Refuted

PLAIN = 0.01
"""A violation by this share of the sides is one that a reader can see."""


def _refuting(domain: CheckDomain, inputs: Inputs, score: float = -np.inf) -> Finding | None:
    with suppress(Broken):
        finding = settle(domain, inputs)
        return finding if finding.refutes and finding.score >= score else None
    return None


def _shortened(domain: CheckDomain, point: Candidate, name: str, size: int, budget: int) -> Refuted | None:
    with suppress(Broken):
        smaller = polished(domain, resized(domain, point, {name: size}), budget)
        if finding := _refuting(domain, domain.decode(smaller)):
            return Refuted(smaller, finding)
    return None


def _rounded(values: Any, digits: int) -> list[Any]:
    significant = np.vectorize(lambda x: float(f"{x:.{digits}g}"), otypes=[float])
    return [np.round(values, digits - 1) + 0.0, significant(values)]


def smallest(domain: CheckDomain, witness: Refuted, budget: int) -> Finding:
    for name, sizes in domain.sizes.items():
        low, high = 0, sizes.values.index(witness.point.fixed[name])
        while low < high:
            middle = (low + high) // 2
            if shorter := _shortened(domain, witness.point, name, sizes.values[middle], budget // 2):
                witness, high = shorter, middle
            else:
                low = middle + 1
    finding = witness.finding
    if finding.score < PLAIN and domain.spaces:
        with suppress(Broken):
            wider = polished(domain, witness.point, budget / 4, PLAIN)
            finding = _refuting(domain, domain.decode(wider), finding.score) or finding
    least = min(finding.score, PLAIN) / 2
    for name, space in domain.spaces.items():
        simpler = (
            values for digits in (1, 2, 3, 4, 6, 9) for values in _rounded(finding.inputs[name], digits)
        )
        attempts = (
            _refuting(domain, finding.inputs | {name: v}, least) for v in simpler if space.contains(v)
        )
        finding = next(filter(None, attempts), finding)
    return finding
