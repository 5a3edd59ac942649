"""The optimiser's phases: look past plateaus, try patterns, make cases tighter, and grow them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from verify.claims.domain import Candidate, CheckDomain
from verify.claims.search.polish import height, polished, ranked, regrown, resized
from verify.claims.search.tally import Tally, cost
from verify.optimise import LONGEST_PERIOD, Budget, continued, cycled, patterned, stretched, words

Word = tuple[int, ...]
SHORT = 24
"""Patterns are compared at this length: it holds several periods, and is cheap."""
CHEAP = 10
"""A size that the user did not ask for is tried only while a case costs less than this."""


def climb(tally: Tally, work: float, given: list[Candidate]) -> Iterator[Candidate]:
    """The shares of `work` that are handed out below add up to about 1."""
    for start in ranked(tally, given, Budget(math.inf))[:4]:
        yield (start := polished(tally, start, work / 10))
        yield from _grow(tally, start, work / 10)
    yield from _scatter(tally, Budget(work / 10))
    yield from _patterns(tally, work / 4)
    leaders = [candidate for _, candidate in tally.leaders]
    # Fresh starts guard against a trivial equality that has drawn every leader to itself.
    starts = [*leaders[::8], *(_scattered(tally, leader, 0.6) for leader in leaders[1::8])]
    for start in starts:
        yield polished(tally, start, work / (12 if tally.domain.sizes else 6))
    # One comparison that is tight, or an identity, would hide the slope of the others.
    for part, (score, start) in list(tally.by_part.items()):
        if score < tally.leaders[0][0].score:
            yield polished(tally, start, work / 10, part=part)
    yield from _grow(tally, tally.leaders[0][1], work / 2.5)
    if tally.ordinary and tally.is_degenerate_tie(tally.leaders[0][0]):
        yield polished(tally, tally.ordinary[1], work / 16, unless=tally.is_degenerate)


def _scattered(tally: Tally, candidate: Candidate, reach: float) -> Candidate:
    arrays = {name: tally.rng.uniform(-reach, reach, z.shape) for name, z in candidate.coordinates.items()}
    return replace(candidate, coordinates=arrays)


def _some_leader(tally: Tally, sizes: dict[str, int]) -> Candidate:
    return resized(tally.domain, tally.leaders[tally.rng.integers(len(tally.leaders))][1], sizes, stretched)


def _scatter(tally: Tally, budget: Budget) -> Iterator[Candidate]:
    """Many independent cases at the two smallest sizes, for a violation that hides behind a plateau."""
    while budget.left > 0:
        sizes = {name: s.values[:2][-tally.rng.integers(2)] for name, s in tally.domain.sizes.items()}
        candidate = _scattered(tally, _some_leader(tally, sizes), reach=1)
        budget.left -= 1
        if height(tally.probe(candidate, budget)) > tally.leaders[0][0].score:
            yield candidate


def _pattern(tally: Tally, sizes: dict[str, int], word: Word = (), lag: int = 0) -> Candidate:
    """A leader with its arrays replaced by patterns. Its scalars, such as a step size, mostly stay."""
    rng, leader = tally.rng, _some_leader(tally, sizes)
    arrays = {
        name: patterned(z.shape, rng) if z.ndim else rng.uniform(-1, 1, ()) if rng.random() < 0.3 else z
        for name, z in leader.coordinates.items()
    }
    for index, name in enumerate(name for name, z in arrays.items() if word and z.ndim):
        shift = index * lag % len(word)
        arrays[name] = cycled(word[shift:] + word[:shift], arrays[name].shape, lag)
    return replace(leader, coordinates=arrays)


def _plan(domain: CheckDomain) -> Iterator[tuple[Word, int]]:
    """The words, each followed by the empty one, which stands for a random pattern.

    Where there are several columns, the shortest words run in step, one letter apart and in opposition.
    """
    columns = sum(len(space.lengths) for space in domain.spaces.values()) > 1
    for word in words():
        lags = {1, 0, len(word) // 2} if columns and len(word) <= 4 else {1}
        yield from ((word, lag) for lag in sorted(lags))
        yield (), 0


def _patterns(tally: Tally, work: float) -> Iterator[Candidate]:
    """An oscillation does its harm over many rounds: pick the worst among short ones, and prolong it."""
    domain, rng = tally.domain, tally.rng
    if not any(space.lengths for space in domain.spaces.values()):
        return
    ranges = {name: sizes.safe for name, sizes in domain.sizes.items()}
    long = {name: values[-1] for name, values in ranges.items() if values[-1] > SHORT}
    short = {name: next(size for size in ranges[name] if size >= SHORT) for name in long}
    found: list[tuple[float, Candidate]] = []
    budget = Budget(work / 2)
    plan = _plan(domain)
    # The slowest check still gets a fair number of patterns.
    while budget.left > 0 or len(found) < work / 5:
        sizes = {name: r[int(len(r) * rng.random() ** 0.5)] for name, r in ranges.items()}
        candidate = _pattern(tally, sizes | short, *next(plan, ((), 0)))
        budget.left -= 1
        score = height(tally.probe(candidate, budget))
        found.append((-math.inf if math.isnan(score) else score, candidate))
        if score > tally.leaders[0][0].score:
            yield candidate
    found.sort(key=lambda pair: -pair[0])
    # Of those that tie at this length, one stands for all.
    best = list({round(score, 9): candidate for score, candidate in found}.values())[: math.ceil(work / 40)]
    yield (sharper := polished(tally, best[0], work / 4))
    tops = {name: values[-1] for name, values in ranges.items()}
    if tops:
        prolonged = [resized(domain, candidate, long or tops, continued) for candidate in (sharper, *best)]
        prolonged += [resized(domain, best[0], tops, continued)]
        # Polishing may have brought out a period, with a flaw or two.
        periods = range(2, LONGEST_PERIOD + 1)[: int(work / 20)] if long else ()
        prolonged += [resized(domain, sharper, long, partial(continued, rows=rows)) for rows in periods]
        yield polished(tally, ranked(tally, prolonged, budget)[0], work / 4)


def _ladder(domain: CheckDomain, names: list[str]) -> list[dict[str, int]]:
    """The first sizes, then ever larger steps up to the last."""
    ranges = {name: domain.sizes[name].values for name in names}
    rungs = [{n: r[round(len(r) ** share) - 1] for n, r in ranges.items()} for share in np.linspace(0, 1, 9)]
    return [rung for index, rung in enumerate(rungs) if rung not in rungs[:index]]


def _grow(tally: Tally, candidate: Candidate, work: float) -> Iterator[Candidate]:
    """Carry a case up through the sizes, one at a time and then all together, and polish it at each."""
    domain = tally.domain
    for names in (
        groups := [[name] for name in domain.sizes] + [list(domain.sizes)] * (len(domain.sizes) > 1)
    ):
        carried, ladder = candidate, _ladder(domain, names)
        for sizes in ladder:
            if cost(tally.last) > CHEAP:
                sizes = {name: min(size, domain.sizes[name].safe[-1]) for name, size in sizes.items()}
            for name, size in sizes.items():
                tally.climbed[name].add(size)
            share = work / len(groups) / len(ladder)
            rivals = regrown(domain, carried, sizes)
            rivals += regrown(domain, candidate, sizes) if candidate is not carried and share > 5 else []
            rivals += [_pattern(tally, _sizes_of(domain, rivals[0])) for _ in range(int(share / 12))]
            budget = Budget(share)
            best = ranked(tally, rivals, budget)[0]
            finalists = [polished(tally, best, budget.left * 0.7)]
            finalists.append(polished(tally, _scattered(tally, best, 0.6), budget.left * 0.3))
            carried, *others = ranked(tally, finalists, budget)
            yield from (*others, carried)
        candidate = tally.leaders[0][1]


def _sizes_of(domain: CheckDomain, candidate: Candidate) -> dict[str, int]:
    return {name: candidate.fixed[name] for name in domain.sizes}
