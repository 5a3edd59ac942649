"""Maximising a score over arrays with entries in [-1, 1]: along its gradient, then by random moves."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.optimise.arrays import LONGEST_PERIOD, period, stretched, tiled

Arrays = dict[Any, Any]
"""Arrays by name, with every entry in [-1, 1]."""

FREE = 40
KNOTS = 8
"""Past `FREE` entries, a move is drawn at this many knots of each long axis, and interpolated between."""
STEP = 1e-7


@dataclass
class Budget:
    """Work that may still be done. Each candidate costs 1, and a costly score may take off more."""

    left: float


class _Stop(Exception):
    pass


def maximise(
    score: Callable[[Arrays], Any],
    start: Arrays,
    budget: Budget,
    rng: np.random.Generator,
    *,
    enough: float = math.inf,
    batch: int = 0,
) -> tuple[Arrays, float]:
    """The best arrays found from `start` and their score, or the first that score `enough`.

    A score of NaN marks a candidate that is not allowed. With `batch`, the score gets about that many
    candidates at once, along a new first axis of every array, and returns a number for each.
    """
    ascent = _Ascent(score, start, budget, enough, batch)
    with suppress(_Stop):
        ascent.score({name: np.asarray(z)[None] for name, z in start.items()}, 1)
        if any(np.size(z) for z in start.values()):
            third = budget.left / 3
            if any(np.ndim(z) and np.mean(abs(z) == 1) > 0.4 for z in start.values() if np.size(z)):
                # What starts in a corner has little slope to follow.
                ascent.jump(rng, reserve=1.5 * third)
            ascent.follow_gradient(reserve=min(third, budget.left / 2))
            ascent.jump(rng, reserve=budget.left * 0.7)
            ascent.wander(rng)
    return ascent.best, ascent.height


class _Moves:
    """Small changes to some arrays, each a flat vector with an entry per knot.

    A change to a periodic array is tiled, so that the period stays. Any other is interpolated.
    """

    def __init__(self, start: Arrays) -> None:
        self.start = {name: np.asarray(z) for name, z in start.items()}
        self.coarse = sum(z.size for z in self.start.values()) > FREE
        self.layout = {}
        self.knots = 0
        for name, z in self.start.items():
            shape, grown = tuple(min(length, KNOTS if self.coarse else FREE) for length in z.shape), stretched
            if self.coarse and (rows := period(z)) > 1:
                shape, grown = (rows, *shape[1:]), tiled
            self.layout[name] = slice(self.knots, self.knots + math.prod(shape)), shape, grown
            self.knots += math.prod(shape)

    def origin(self) -> Any:
        pieces = [grown(self.start[name], shape).ravel() for name, (_, shape, grown) in self.layout.items()]
        return np.concatenate(pieces)

    def applied(self, moves: Any) -> Arrays:
        moved = {}
        for name, (part, shape, grown) in self.layout.items():
            z = self.start[name]
            move = grown(moves[:, part].reshape(len(moves), *shape), z.shape)
            moved[name] = np.minimum(np.maximum(z + move, -1), 1)
        return moved


def _jumped(z: Any, rng: np.random.Generator) -> Any:
    """The array with an entry, a run or a comb of entries sent to an end or the middle of its range."""
    z, (kind, spot, span, column, level) = np.array(z), rng.random(5)
    if kind > 0.93:
        return np.sign(z)
    where = [slice(index, index + 1) for index in map(int, z.shape * rng.random(z.ndim))]
    if where and len(z) > LONGEST_PERIOD and kind < 0.7 and ((rows := period(z)) > 1 or kind < 0.2):
        rows = rows if rows > 1 and kind > 0.1 else 2 + int(span**2 * (LONGEST_PERIOD - 1))
        where[0] = slice(int(spot * rows), None, rows)
    elif where and kind < 0.35:
        ends = sorted([where[0].start, int(span * (len(z) + 1)) if spot < 0.5 else len(z) * (span < 0.5)])
        where[0] = slice(ends[0], ends[1] + 1)
    if len(where) > 1 and column < 0.3:
        where[1:] = [slice(None)]
    part = tuple(where)
    z[part] = -z[part] if level < 0.3 else 0 if level < 0.4 else -1 if z[part].mean() > level - 0.7 else 1
    return z


class _Ascent:
    def __init__(
        self, score: Callable[[Arrays], Any], start: Arrays, budget: Budget, enough: float, batch: int
    ) -> None:
        self.function, self.budget, self.enough, self.batch = score, budget, enough, batch
        self.best, self.height = start, -math.inf
        self.fenced = False
        """Some candidate was not allowed."""

    def score(self, candidates: Arrays, count: int) -> Any:
        """The score of each candidate. Remembers the best, and stops the ascent when it is time."""
        scores = np.array(self.function(candidates), dtype=float) if self.batch else np.empty(count)
        for row in [int(np.fmax(scores, -np.inf).argmax())] if self.batch else range(count):
            candidate = {name: z[row] for name, z in candidates.items()}
            if not self.batch:
                scores[row] = self.function(candidate)
            self.budget.left -= count if self.batch else 1
            if scores[row] > self.height:
                self.best, self.height = candidate, float(scores[row])
            if self.height >= self.enough or self.budget.left <= 0:
                raise _Stop
        self.fenced = self.fenced or math.isnan(scores.sum())
        return scores

    def follow_gradient(self, reserve: float) -> None:
        from scipy.optimize import minimize

        moves = _Moves(self.best)
        origin = moves.origin()

        def descent(move: Any) -> tuple[float, Any]:
            if self.budget.left <= reserve:
                raise StopIteration
            steps = np.where(origin + move > 1 - STEP, -STEP, STEP)
            scores = self.score(moves.applied(np.vstack([move, move + np.diag(steps)])), 1 + moves.knots)
            if not np.isfinite(scores[0]):
                return 3 + abs(self.height), np.zeros(moves.knots)
            slopes = (scores[0] - scores[1:]) / steps
            return -scores[0], np.where(np.isfinite(slopes), slopes, 0)

        if self.budget.left > reserve + moves.knots:
            bounds = None if moves.coarse else np.column_stack([-1 - origin, 1 - origin])
            options = {"ftol": 1e-11, "gtol": 1e-9}
            with suppress(StopIteration):
                minimize(descent, 0 * origin, jac=True, method="L-BFGS-B", bounds=bounds, options=options)

    def jump(self, rng: np.random.Generator, reserve: float) -> None:
        """Try corners of the cube nearby, until some time has passed with no gain."""
        names = [name for name, z in self.best.items() for _ in range(min(np.size(z), KNOTS))]
        idle, patience = 0, 4 * min(sum(np.size(z) for z in self.best.values()), FREE)
        while idle < patience and self.budget.left > reserve:
            before, count = self.height, self.batch or 1
            jumped = {name: np.repeat(np.asarray(z)[None], count, axis=0) for name, z in self.best.items()}
            for row, index in enumerate(rng.integers(len(names), size=count)):
                jumped[names[index]][row] = _jumped(self.best[names[index]], rng)
            self.score(jumped, count)
            idle = 0 if self.height > before else idle + count

    def wander(self, rng: np.random.Generator) -> None:
        """Kinks, plateaus and the edge of what is allowed stall the gradient, but not random moves."""
        moves, count = _Moves(self.best), self.batch or 1
        here = np.zeros(moves.knots)
        for _ in range((20 + 8 * moves.knots) * (10 if self.fenced else 1)):
            share = np.where(rng.random((count, 1)) < 0.5, 1, 2 / moves.knots)
            scale = 10 ** rng.uniform(*((-3.5, -1) if self.fenced else (-2.5, 0)), (count, 1))
            moved = rng.random((count, moves.knots)) < share
            steps = moved * rng.normal(size=moved.shape) * scale
            while steps.any():
                before = self.height
                scores = self.score(moves.applied(here + steps), len(steps))
                if not self.height > before:
                    break
                # A step that gained is worth taking again, twice as long.
                gained = steps[np.nanargmax(scores)]
                here, steps = here + gained, 2 * gained[None]
