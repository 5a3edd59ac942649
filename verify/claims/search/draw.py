"""The first phase: varied cases at random, mostly small."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from verify.claims.domain import Candidate, CheckDomain, Inputs
from verify.claims.search.tally import Tally
from verify.optimise import patterned, stretched

KNOTS = 6
TRIES = 10
"""Draws for each case wanted, if `assume` excludes them."""


def coordinates(shape: tuple[int, ...], rng: np.random.Generator) -> Any:
    """A pattern, or a few values laid out as a ramp or as steps, with or without noise."""
    count, (kind, length, noisy) = math.prod(shape), rng.random(3)
    if kind < 0.25:
        return patterned(shape, rng)
    knots = rng.uniform(-1, 1, min(count, KNOTS)) * (1 if kind < 0.6 else 0.5)
    if count > KNOTS:
        knots = knots[: 1 + int(length * KNOTS)]
        steps = np.arange(count) * len(knots) // count
        knots = stretched(knots, (count,)) if rng.random() < 0.6 else knots[steps]
        knots = knots + (0, 0, 0.02, 0.3, 0.8, 1.5)[int(6 * noisy)] * rng.uniform(-1, 1, count)
    return np.clip(knots, -1, 1).reshape(shape)


def drawn(domain: CheckDomain, fixed: Inputs, rng: np.random.Generator) -> Candidate:
    """A candidate with these inputs, and the rest at random."""
    # Small sizes are cheap, and the climb visits the large ones.
    ranges = {name: sizes.safe for name, sizes in domain.sizes.items()}
    fixed = {name: r[round(len(r) ** rng.random() ** 1.5) - 1] for name, r in ranges.items()} | fixed
    arrays = {name: coordinates(domain.shape(name, fixed), rng) for name in domain.spaces}
    return Candidate(fixed, arrays, int(rng.integers(2**32)))


def nudged(candidate: Candidate, rng: np.random.Generator) -> Candidate:
    """A neighbour with no entry at the end of its range."""
    share = 10 ** rng.uniform(-3, -0.5)
    arrays = {n: z + share * (rng.uniform(-1, 1, z.shape) - z) for n, z in candidate.coordinates.items()}
    return replace(candidate, coordinates=arrays)


def draws(tally: Tally, listed: Inputs, examples: int, seed: int) -> Iterator[Candidate]:
    rng = np.random.default_rng(seed)
    if examples >= TRIES:
        # The middle and the ends of the ranges are where a side is likeliest to be undefined.
        for level in (0.0, -1.0, 1.0):
            blank = drawn(tally.domain, listed, rng)
            yield replace(
                blank, coordinates={n: np.full(z.shape, level) for n, z in blank.coordinates.items()}
            )
    admitted: list[Candidate] = []
    for tried in range(TRIES * examples):
        if len(admitted) >= examples:
            return
        # Where few cases meet the hypotheses, more are likeliest beside those that did.
        if 0 < 4 * len(admitted) < tried and tally.domain.spaces and rng.random() < 0.25:
            yield (candidate := nudged(admitted[int(len(admitted) * rng.random() ** 2)], rng))
        else:
            yield (candidate := drawn(tally.domain, listed, rng))
        if not tally.last.excluded:
            admitted.append(candidate)
