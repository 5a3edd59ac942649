"""The running count of a search."""

from collections import Counter

import numpy as np

from verify.claims.domain import Candidate, CheckDomain
from verify.claims.judge import PRECISIONS, Finding, evaluate, refined, settle
from verify.claims.settings import current, random_stream, same_luck
from verify.optimise import Budget

KEPT = 16
PARTS = 4
"""Of a check that makes several comparisons, this many are followed one by one."""
TIE = 1e-3
ORDINARY = 0.01, 1e4
"""An input whose largest entry lies outside this range makes a case degenerate."""


def cost(finding: Finding) -> float:
    """The work of one evaluation, in a unit that is the same on every machine."""
    return 1 + finding.trial.operands / 100


class Tally:
    last: Finding

    def __init__(self, domain: CheckDomain) -> None:
        self.domain = domain
        self.rng = random_stream("search")
        self.witness: tuple[Candidate, Finding] | None = None
        self.counts: Counter[str] = Counter()
        self.tie_error = 0.0
        self.untracked = ""
        self.leaders: list[tuple[Finding, Candidate]] = []
        self.ordinary: tuple[Finding, Candidate] | None = None
        """The tightest case that is not degenerate."""
        self.by_size: dict[str, dict[int, Finding]] = {name: {} for name in domain.sizes}
        self.climbed: dict[str, set[int]] = {name: set() for name in domain.sizes}
        self.by_part: dict[int, tuple[float, Candidate]] = {}
        self.typical: dict[bool, list[dict[str, int]]] = {True: [], False: []}
        """The sizes of the typical cases, by whether they were compared or were lost on the way."""
        self.suspect: Finding | None = None
        self.strict_tie: Finding | None = None
        self.unrepeatable: Finding | None = None
        self._seen: dict[tuple[int, ...], Finding] = {}

    def probe(self, candidate: Candidate, budget: Budget | None = None) -> Finding:
        """One case in floats, uncounted. A budget pays for work past 1, and for Arb if floats say nothing."""
        inputs = self.domain.decode(candidate)
        with same_luck(candidate.luck):
            finding = evaluate(self.domain, inputs)
            if finding.violated and not (self.unrepeatable or self.witness or finding.trial.estimated):
                repeat = evaluate(self.domain, inputs)
                self.unrepeatable = None if repeat.score == finding.score else finding
            if budget:
                budget.left -= cost(finding) - 1
                for bits in PRECISIONS[: 1 + bool(finding.outcome)]:
                    if not (finding.informative or finding.excluded or finding.trial.estimated):
                        finding = refined(self.domain, inputs, bits)
                        budget.left -= 2 * cost(finding)
        return finding

    def settled(self, candidate: Candidate, first: Finding) -> Finding:
        with same_luck(candidate.luck):
            return settle(self.domain, first.inputs, first)

    def visit(self, candidate: Candidate) -> Finding:
        """Settle one case and count it."""
        domain = self.domain
        # Sizes are few enough to come up again, and a case counts once.
        key = tuple(v if name in domain.sizes else id(v) for name, v in sorted(candidate.fixed.items()))
        if key in self._seen:
            self.last = self._seen[key]
            return self.last
        finding = self.last = self.settled(candidate, self.probe(candidate))
        if domain.sizes and not (domain.spaces or domain.strategies):
            self._seen[key] = finding
        self.counts[_kind(finding)] += 1
        current().progress(self.counts["cases"])
        if finding.refutes:
            self.witness = candidate, finding
        elif finding.informative:
            self._enter(candidate, finding)
        if _is_typical(candidate):
            self.typical[bool(finding.outcome)].append({name: candidate.fixed[name] for name in domain.sizes})
        return finding

    def _enter(self, candidate: Candidate, finding: Finding) -> None:
        outcome = finding.outcome
        assert outcome
        self.counts.update(
            comparisons=outcome.held + outcome.equal, equal=outcome.equal, open=outcome.uninformative
        )
        self.tie_error = max(self.tie_error, outcome.tie_error)
        self.untracked = self.untracked or finding.trial.untracked
        self.suspect = self.suspect or (finding if finding.violated else None)
        self.strict_tie = self.strict_tie or (finding if outcome.strict_ties else None)
        candidate = self._movable(candidate)
        if not ((self.ordinary and self.ordinary[0].score >= finding.score) or self.is_degenerate(finding)):
            self.ordinary = finding, candidate
        self.leaders = sorted([*self.leaders, (finding, candidate)], key=lambda pair: -pair[0].score)[:KEPT]
        for part, score in enumerate(outcome.scores[:PARTS]):
            if part not in self.by_part or score > self.by_part[part][0]:
                self.by_part[part] = score, candidate
        for name, tightest in self.by_size.items():
            size = candidate.fixed[name]
            tightest[size] = max(tightest.get(size, finding), finding, key=lambda found: found.score)

    def _movable(self, candidate: Candidate) -> Candidate:
        """The case with coordinates in place of any values of spaces."""
        spaces, fixed = self.domain.spaces, candidate.fixed
        encoded = {name: space.encode(fixed[name]) for name, space in spaces.items() if name in fixed}
        rest = {name: value for name, value in fixed.items() if name not in encoded}
        return Candidate(rest, candidate.coordinates | encoded, candidate.luck)

    def is_degenerate_tie(self, finding: Finding) -> bool:
        ratio = finding.outcome and finding.outcome.ratio
        return self.is_degenerate(finding) and (not ratio or ratio > 1 - TIE)

    def is_degenerate(self, finding: Finding) -> bool:
        """Whether a side is 0, a size is 1, or a real input is next to nothing or huge."""
        if not (finding.outcome and finding.outcome.ratio):
            return True
        for name, value in finding.inputs.items():
            if name in self.domain.sizes and value <= 1:
                return True
            if name in self.domain.spaces and not ORDINARY[0] <= np.max(abs(value), initial=0) <= ORDINARY[1]:
                return True
            if isinstance(value, int | float) and value == 0 and not isinstance(value, bool):
                return True
        return False


def _kind(finding: Finding) -> str:
    if finding.excluded or finding.informative:
        return "excluded" if finding.excluded else "cases"
    if not finding.outcome:
        return "dropped"
    bounds = [side.bounds() for side in finding.outcome.sides]
    return "zero" if all(low <= 0 <= high for low, high in bounds) else "unclear"


def _is_typical(candidate: Candidate) -> bool:
    """Whether no entry is at an end or the middle of its range, or equal to another."""
    entries = [entry for z in candidate.coordinates.values() for entry in abs(z).ravel().tolist()]
    return len({0.0, 1.0, *entries}) == 2 + len(entries)
