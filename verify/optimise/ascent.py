"""Maximising a score over arrays with entries in [-1, 1]: along its gradient, then by random moves."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.optimise.arrays import stretched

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
        ascent.score(np.zeros((1, ascent.knots)))
        if ascent.knots:
            ascent.follow_gradient(reserve=budget.left / 3)
            ascent.wander(rng)
    return ascent.best, ascent.height


class _Ascent:
    """Candidates are `start` plus a move, which is a flat vector with one entry per knot."""

    def __init__(
        self, score: Callable[[Arrays], Any], start: Arrays, budget: Budget, enough: float, batch: int
    ) -> None:
        self.function, self.start, self.budget, self.enough, self.batch = score, start, budget, enough, batch
        self.coarse = sum(np.size(z) for z in start.values()) > FREE
        self.layout = {}
        self.knots = 0
        for name, z in start.items():
            shape = tuple(min(length, KNOTS if self.coarse else FREE) for length in np.shape(z))
            self.layout[name] = slice(self.knots, self.knots + math.prod(shape)), shape
            self.knots += math.prod(shape)
        self.best, self.move, self.height = start, np.zeros(self.knots), -math.inf
        self.fenced = False
        """Some candidate was not allowed."""

    def score(self, moves: Any) -> Any:
        """The score of each row of moves. Remembers the best, and stops the ascent when it is time."""
        moved = {}
        for name, (part, shape) in self.layout.items():
            z = self.start[name]
            move = stretched(moves[:, part].reshape(len(moves), *shape), np.shape(z))
            moved[name] = np.minimum(np.maximum(z + move, -1), 1)
        scores = np.array(self.function(moved), dtype=float) if self.batch else np.empty(len(moves))
        self.budget.left -= len(moves) * bool(self.batch)
        for row in [int(np.fmax(scores, -np.inf).argmax())] if self.batch else range(len(moves)):
            candidate = {name: z[row] for name, z in moved.items()}
            if not self.batch:
                scores[row] = self.function(candidate)
                self.budget.left -= 1
            if scores[row] > self.height:
                self.best, self.move, self.height = candidate, moves[row].copy(), float(scores[row])
            if self.height >= self.enough or self.budget.left <= 0:
                raise _Stop
        self.fenced = self.fenced or bool(np.isnan(scores).any())
        return scores

    def follow_gradient(self, reserve: float) -> None:
        from scipy.optimize import minimize

        origin = np.concatenate(
            [
                stretched(np.asarray(self.start[name]), shape).ravel()
                for name, (_, shape) in self.layout.items()
            ]
        )

        def descent(move: Any) -> tuple[float, Any]:
            if self.budget.left <= reserve + self.knots:
                raise StopIteration
            steps = np.where(origin + move > 1 - STEP, -STEP, STEP)
            scores = self.score(np.vstack([move, move + np.diag(steps)]))
            if not np.isfinite(scores[0]):
                return 3 + abs(self.height), np.zeros(self.knots)
            slopes = (scores[0] - scores[1:]) / steps
            return -scores[0], np.where(np.isfinite(slopes), slopes, 0)

        bounds = None if self.coarse else np.column_stack([-1 - origin, 1 - origin])
        options = {"ftol": 1e-11, "gtol": 1e-9}
        with suppress(StopIteration):
            minimize(descent, self.move, jac=True, method="L-BFGS-B", bounds=bounds, options=options)

    def wander(self, rng: np.random.Generator) -> None:
        """Kinks, plateaus and the edge of what is allowed stall the gradient, but not random moves."""
        rows = self.batch or 1
        for _ in range((20 + 8 * self.knots) * (10 if self.fenced else 1)):
            share = np.where(rng.random((rows, 1)) < 0.5, 1, 2 / self.knots)
            scale = 10 ** rng.uniform(*((-3.5, -1) if self.fenced else (-2.5, 0)), (rows, 1))
            moved = rng.random((rows, self.knots)) < share
            before = self.move
            self.score(before + moved * rng.normal(size=moved.shape) * scale)
            while self.fenced and self.move is not before:
                before, further = self.move, 3 * self.move - 2 * before
                self.score(further[None])
