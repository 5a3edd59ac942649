"""The running count of a search, and the evidence that it amounts to."""

from collections import Counter
from typing import Any

from verify.claims.domain import Candidate, CheckDomain
from verify.claims.judge import PRECISIONS, Finding, evaluate, settle
from verify.claims.settings import current
from verify.verdicts import Evidence, Figure, Series, Verdict

KEPT = 16
PARTS = 4
"""Of a check that makes several comparisons, this many are followed one by one."""


class Refuted(Exception):
    def __init__(self, point: Candidate, finding: Finding) -> None:
        self.point = point
        self.finding = finding


class Tally:
    def __init__(self, domain: CheckDomain) -> None:
        self.domain = domain
        self.counts: Counter[str] = Counter()
        self.tie_error = 0.0
        self.untracked = ""
        self.leaders: list[tuple[Finding, Candidate]] = []
        self.by_size: dict[str, dict[int, Finding]] = {name: {} for name in domain.sizes}
        self.climbed: dict[str, set[int]] = {name: set() for name in domain.sizes}
        self.seen: dict[tuple[int, ...], Finding] = {}
        self.by_part: dict[int, tuple[float, Candidate]] = {}
        self.suspect: Finding | None = None
        self.strict_tie: Finding | None = None

    def visit(self, point: Candidate) -> Finding:
        """Settle one case and count it. Raises `Refuted` if it is a witness."""
        domain = self.domain
        # Sizes are few enough to come up again, and a case counts once.
        key = tuple(
            value if name in domain.sizes else id(value) for name, value in sorted(point.fixed.items())
        )
        if key in self.seen:
            return self.seen[key]
        finding = settle(domain, domain.decode(point))
        if domain.sizes and not (domain.spaces or domain.strategies or finding.refutes):
            self.seen[key] = finding
        kind = "excluded" if finding.excluded else "cases" if finding.informative else "uninformative"
        self.counts["dropped" if kind == "uninformative" and not finding.outcome else kind] += 1
        current().progress(self.counts["cases"])
        if finding.refutes:
            raise Refuted(point, finding)
        if finding.outcome and finding.informative:
            self.counts.update(
                comparisons=finding.outcome.held + finding.outcome.equal,
                equal=finding.outcome.equal,
                swamped=finding.outcome.uninformative,
            )
            self.tie_error = max(self.tie_error, finding.outcome.tie_error)
            self.untracked = self.untracked or finding.trial.untracked
            self.suspect = self.suspect or (finding if finding.violated else None)
            self.strict_tie = self.strict_tie or (finding if finding.outcome.strict_ties else None)
            self.leaders = sorted([*self.leaders, (finding, point)], key=lambda pair: -pair[0].score)[:KEPT]
            for part, score in enumerate(finding.outcome.scores[:PARTS]):
                if part not in self.by_part or score > self.by_part[part][0]:
                    self.by_part[part] = score, point
            for name, tightest in self.by_size.items():
                size = point.fixed[name]
                tightest[size] = max(tightest.get(size, finding), finding, key=lambda found: found.score)
        return finding

    def refutation(self, witness: Finding) -> Evidence:
        how = "in Arb, beyond the error of its estimates" if witness.trial.estimated else "in Arb"
        return Evidence(Verdict.REFUTED, f"A witness was found and confirmed {how}.", witness=witness.case())

    def evidence(self, title: str) -> Evidence:
        if self.suspect:
            reason = (
                f"The claim seems to fail, but rounding may be the cause: {self.suspect.trial.untracked}. "
                "To settle it, use the functions of verify.math, and exact() on integers, as in 1 / exact(t)."
            )
            return Evidence(Verdict.UNDECIDED, reason, tightest=self.suspect.case())
        if self.strict_tie:
            reason = "The sides are equal within their error, which cannot establish a strict inequality."
            return Evidence(Verdict.UNDECIDED, reason, tightest=self.strict_tie.case())
        if not self.leaders:
            tried = self.counts["uninformative"] + self.counts["dropped"]
            return Evidence(Verdict.UNDECIDED, self._why_empty(), broken=not tried)
        tightest = self._tightest()
        if tightest.violated:
            reason = "Floats and Arb disagree here, so the check does not compute the same thing each time."
            return Evidence(Verdict.UNDECIDED, reason, tightest=tightest.case(), broken=True)
        return Evidence(
            Verdict.CHECKED, self._summary(), tightest=tightest.case(), exhibits=self._figures(title)
        )

    def _tightest(self) -> Finding:
        """The tightest case once more, in Arb, where plain floats give themselves away."""
        finding = self.leaders[0][0]
        again = evaluate(self.domain, finding.inputs, finding.trial.bits or PRECISIONS[0])
        self.untracked = self.untracked or again.trial.untracked
        return again if again.informative else finding

    def _why_empty(self) -> str:
        if self.counts["dropped"]:
            return (
                "No case counts: the check branches on sides that are equal within their error. "
                "Write & for `and` and for a chain, and maximum() for max()."
            )
        if self.counts["uninformative"]:
            return (
                f"In all {self.counts['uninformative']:,} cases the error swamps both sides. "
                "If one side is 0, move some terms over to it."
            )
        return "No instance was tried" + (
            ": assume() rejected them all, or they compared nothing." if self.counts["excluded"] else "."
        )

    def _summary(self) -> str:
        counts = self.counts
        how = "searched" if self.domain.searched else "listed"
        text = f"Holds in {counts['cases']:,} {how} case{'s' * (counts['cases'] > 1)}"
        if counts["comparisons"] > counts["cases"]:
            text += f" ({counts['comparisons']:,} comparisons)"
        if counts["equal"]:
            share = "all" if counts["equal"] == counts["comparisons"] else f"{counts['equal']:,}"
            within = f"within a relative error of {self.tie_error:.0e}" if self.tie_error else "exactly"
            text += f", {share} equal {within}"
        if counts["uninformative"]:
            text += f"; in {counts['uninformative']:,} more the error swamps both sides"
        if counts["swamped"]:
            text += f"; comparisons left out, as the error swamps both sides: {counts['swamped']:,}"
        if counts["dropped"]:
            text += f"; cases dropped, as they branch on a tie: {counts['dropped']:,}"
        return text + (f". Rounding is not bounded: {self.untracked}." if self.untracked else ".")

    def _figures(self, title: str) -> list[Figure]:
        figures = []
        for name, tightest in self.by_size.items():
            points: list[Any] = [
                (size, found.outcome.ratio)
                for size, found in sorted(tightest.items())
                if found.outcome
                and found.outcome.ratio
                and found.outcome.relation != "=="
                # A size that was only drawn, and not polished, would read as a dip.
                and (size in self.climbed[name] or not self.domain.spaces)
            ]
            if len(points) > 2 and points[0][0] > 0 and any(abs(ratio - 1) > 1e-3 for _, ratio in points):
                x, y = zip(*points, strict=True)
                series = [
                    Series("worst ratio found", x, y, "points"),
                    Series("the bound", x, [1] * len(x), "dashed"),
                ]
                figures.append(
                    Figure(f"Worst ratio against {name}: {title}", series, name, "ratio", log_x=True)
                )
        return figures
