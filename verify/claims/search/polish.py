"""Moving one case: to other sizes, or uphill towards a violation."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from verify.claims.domain import Candidate, CheckDomain
from verify.claims.judge import Finding
from verify.claims.search.tally import Tally
from verify.optimise import Arrays, Budget, continued, maximise, stretched


def resized(
    domain: CheckDomain, candidate: Candidate, sizes: dict[str, int], grown: Callable[..., Any]
) -> Candidate:
    fixed = candidate.fixed | sizes
    arrays = {name: grown(z, domain.shape(name, fixed)) for name, z in candidate.coordinates.items()}
    return Candidate(fixed, arrays, candidate.luck)


def regrown(domain: CheckDomain, candidate: Candidate, sizes: dict[str, int]) -> list[Candidate]:
    """The case at other sizes: stretched, which keeps a trend, and continued, which keeps an oscillation."""
    first, second = (resized(domain, candidate, sizes, grown) for grown in (stretched, continued))
    same = all((z == second.coordinates[name]).all() for name, z in first.coordinates.items())
    return [first] if same else [first, second]


def height(finding: Finding, enough: float = 0, part: int | None = None) -> float:
    """The score as the optimiser wants it: NaN outside the hypotheses, infinite at a violation."""
    if finding.excluded:
        return math.nan
    return math.inf if finding.violated and finding.score >= enough else finding.score_of(part)


def ranked(tally: Tally, candidates: list[Candidate], budget: Budget) -> list[Candidate]:
    """The tightest first."""
    if len(candidates) < 2:
        return candidates
    budget.left -= len(candidates)
    heights = [height(tally.probe(candidate, budget)) for candidate in candidates]
    order = sorted(range(len(heights)), key=lambda i: math.inf if math.isnan(heights[i]) else -heights[i])
    return [candidates[index] for index in order]


def polished(
    tally: Tally,
    start: Candidate,
    work: float,
    enough: float = 0,
    part: int | None = None,
    unless: Callable[[Finding], bool] = lambda finding: False,
) -> Candidate:
    """The tightest case near `start`, or the first whose violation in floats scores `enough`."""
    if work < 2 or not start.coordinates:
        return start
    budget = Budget(work)

    def score(arrays: Arrays) -> float:
        finding = tally.probe(Candidate(start.fixed, arrays, start.luck), budget)
        return math.nan if unless(finding) and not finding.violated else height(finding, enough, part)

    return replace(start, coordinates=maximise(score, start.coordinates, budget, tally.rng)[0])
