"""The optimiser phase: make the tightest cases tighter, then try them again at larger sizes."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy.optimize import minimize

from verify.claims.domain import Candidate, CheckDomain
from verify.claims.judge import evaluate
from verify.claims.search.tally import Tally
from verify.claims.settings import random_stream

KNOTS = 8
FREE = 40
"""Past this many coordinates, the optimiser moves a few knots of each long axis."""


class _Stop(Exception):
    pass


def _stretch(z: Any, shape: tuple[int, ...]) -> Any:
    """Interpolate coordinates to another shape."""
    for axis, length in enumerate(shape):
        if z.shape[axis] != length:
            if not z.size or not length:
                return np.zeros(shape)
            place = np.linspace(0, z.shape[axis] - 1, length)
            below, above = np.take(z, place.astype(int), axis), np.take(z, np.ceil(place).astype(int), axis)
            z = below + (above - below) * (place % 1).reshape(-1, *[1] * (z.ndim - axis - 1))
    return z


def resized(domain: CheckDomain, point: Candidate, sizes: dict[str, int]) -> Candidate:
    fixed = point.fixed | sizes
    return Candidate(
        fixed, {key: _stretch(z, domain.shape(key, fixed)) for key, z in point.coordinates.items()}
    )


def polished(
    domain: CheckDomain, start: Candidate, budget: float, enough: float = 0, part: int | None = None
) -> Candidate:
    """The tightest point near `start`, or the first whose violation in floats scores `enough`."""
    count = sum(z.size for z in start.coordinates.values())
    left = budget
    if not count or not budget:
        return start
    longest = KNOTS if count > FREE else FREE
    shapes = {name: tuple(min(n, longest) for n in z.shape) for name, z in start.coordinates.items()}
    cuts = np.cumsum([int(np.prod(shape)) for shape in shapes.values()])
    best, best_move, best_score = start, np.zeros(cuts[-1]), -np.inf

    fenced = False

    def slack(move: Any) -> float:
        nonlocal left, best, best_move, best_score, fenced
        pieces = zip(start.coordinates.items(), np.split(move, cuts[:-1]), strict=True)
        point = Candidate(
            start.fixed,
            {name: np.clip(z + _stretch(m.reshape(shapes[name]), z.shape), -1, 1) for (name, z), m in pieces},
        )
        finding = evaluate(domain, domain.decode(point))
        found = finding.violated and finding.score >= enough
        score, fenced = finding.score_of(part), fenced or finding.excluded
        if found or score > best_score:
            best, best_move, best_score = point, move.copy(), score
        left -= 1 + finding.trial.operands / 100
        if found or left <= reserve:
            raise _Stop
        return -score

    origin = np.concatenate([_stretch(z, shapes[name]).ravel() for name, z in start.coordinates.items()])
    reserve = budget / 3
    with suppress(_Stop):
        bounds = np.column_stack([-1 - origin, 1 - origin]) if count <= FREE else None
        options = {"eps": 1e-7, "ftol": 1e-11, "gtol": 1e-9}
        minimize(slack, best_move, method="L-BFGS-B", bounds=bounds, options=options)
    # Kinks and plateaus stall the gradient, so finish with random moves of every scale.
    reserve = 0
    with suppress(_Stop):
        rng = random_stream(f"polish {count} {best_score}")
        # The edge of a hypothesis stalls it too, and can only be crept along.
        for _ in range(0 if best_score > enough else (20 + 8 * len(origin)) * (10 if fenced else 1)):
            moved = rng.random(len(origin)) < rng.choice([1, 2 / len(origin)])
            scale, before = 10 ** rng.uniform(*((-3.5, -1) if fenced else (-2.5, 0))), best_move
            move = best_move + moved * rng.normal(size=len(origin)) * scale
            slack(move)
            while fenced and best_move is not before:
                before, move = best_move, 3 * best_move - 2 * before
                slack(move)
    return best


def _ladder(domain: CheckDomain, names: list[str]) -> list[dict[str, int]]:
    """The first sizes, then ever larger steps up to the last."""
    ranges = {name: domain.sizes[name].values for name in names}
    rungs = [
        {n: r[round(len(r) ** height) - 1] for n, r in ranges.items()} for height in np.linspace(0, 1, 9)
    ]
    return [rung for index, rung in enumerate(rungs) if rung not in rungs[:index]]


def scatter(tally: Tally, budget: float) -> None:
    """Independent cases. Hypothesis's own crowd round its best, and can miss a violation behind a plateau."""
    domain, rng = tally.domain, random_stream("scatter")
    starts = [point for _, point in tally.leaders] if domain.spaces else []
    while starts and budget > 0:
        smallest = {name: sizes.values[:2] for name, sizes in domain.sizes.items()}
        sizes = {name: values[rng.integers(len(values))] for name, values in smallest.items()}
        point = _scattered(resized(domain, starts[rng.integers(len(starts))], sizes), rng, reach=1)
        finding = evaluate(domain, domain.decode(point))
        budget -= 1 + finding.trial.operands / 100
        if finding.violated or finding.score > tally.leaders[0][0].score:
            tally.visit(point)


def climb(tally: Tally, budget: int) -> None:
    domain = tally.domain
    if not tally.leaders or not budget:
        return
    # Fresh starts guard against a trivial equality that has drawn every leader to itself.
    rng = random_stream("starts")
    leaders = [point for _, point in tally.leaders]
    fresh = [_scattered(point, rng) for point in leaders[1::5]]
    for start in [*leaders[::8], *fresh] if domain.spaces else []:
        tally.visit(polished(domain, start, budget // 5))
    # One comparison that is tight, or an identity, would hide the slope of the others.
    for part, (score, start) in list(tally.by_part.items()) if domain.spaces else []:
        if score < tally.leaders[0][0].score:
            tally.visit(polished(domain, start, budget // 10, part=part))
    groups = [[name] for name in domain.sizes] + [list(domain.sizes)] * (len(domain.sizes) > 1)
    for names in groups:
        point, share = tally.leaders[0][1], budget / 5 / len(groups)
        for sizes in _ladder(domain, names):
            for name, size in sizes.items():
                tally.climbed[name].add(size)
            grown = resized(domain, point, sizes)
            rivals = [polished(domain, grown, share), polished(domain, _scattered(grown, rng), share / 2)]
            point = max(rivals, key=lambda rival: tally.visit(rival).score)


def _scattered(point: Candidate, rng: np.random.Generator, reach: float = 0.6) -> Candidate:
    return Candidate(
        point.fixed, {name: rng.uniform(-reach, reach, z.shape) for name, z in point.coordinates.items()}
    )
