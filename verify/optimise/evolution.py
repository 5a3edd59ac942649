"""Maximising a score that costs little more for a hundred candidates than for one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify.optimise.arrays import stretched
from verify.optimise.ascent import Arrays

POPULATION = 48
_SLOPES = 160  # the most entries for which a gradient is taken entry by entry


class Evolution:
    """Differential evolution of a population, with a local search around its best member.

    Arrays run over the candidates along their first axis. A score of NaN is the lowest.
    """

    def __init__(
        self, score: Callable[[Arrays], Any], start: Arrays, rng: np.random.Generator, most: int = 192
    ) -> None:
        self.function, self.rng, self.share = score, rng, min(1, most / 192)
        self.shapes = {name: z.shape[1:] for name, z in start.items()}
        ends = np.cumsum([0, *[z[0].size for z in start.values()]])
        self.parts = dict(zip(start, map(slice, ends, ends[1:]), strict=False))
        count = len(next(iter(start.values()), [0]))
        points = np.hstack([np.zeros((count, 0)), *[z.reshape(count, -1) for z in start.values()]])
        scores = self._scores(points)
        order = np.argsort(-scores, kind="stable")[: max(6, int(POPULATION * self.share))]
        self.points, self.scores = points[order], scores[order]
        self.trail, self.slope, self.reach = np.zeros(points.shape[1]), np.zeros(points.shape[1]), 0.1

    @property
    def height(self) -> float:
        return float(self.scores.max())

    def best(self) -> Arrays:
        return {name: z[0] for name, z in self._arrays(self.points[[self.scores.argmax()]]).items()}

    def population(self) -> Arrays:
        return self._arrays(self.points)

    def _arrays(self, points: Any) -> Arrays:
        return {
            name: points[:, part].reshape(len(points), *self.shapes[name])
            for name, part in self.parts.items()
        }

    def _scores(self, points: Any) -> Any:
        return np.fmax(np.broadcast_to(self.function(self._arrays(points)), len(points)), -np.inf)

    def step(self) -> None:
        top, count = int(self.scores.argmax()), len(self.points)
        here, height = self.points[top].copy(), self.scores[top]
        moves, probes = self._moves(here), self._probes(here)
        if self.share < 1:
            moves = moves[self.rng.random(len(moves)) < self.share + 0.6 * (np.arange(len(moves)) < 8)]
        points = np.clip(np.vstack([self._offspring(), here + moves, here + probes]), -1, 1)
        scores = self._scores(points)
        rises = scores[count + len(moves) :] - height if height > -np.inf else np.zeros(len(probes))
        rises = np.where(np.isfinite(rises), rises, 0) / np.maximum((probes**2).sum(1), 1e-300)
        self.slope = rises @ probes
        better = np.flatnonzero(scores[:count] >= self.scores)
        self.points[better], self.scores[better] = points[better], scores[better]
        local = count + int(scores[count:].argmax())
        if scores[local] > self.scores[top]:
            self.points[top], self.scores[top] = points[local], scores[local]
            self.reach = (self.reach * np.abs(points[local] - here).max()) ** 0.5
        else:
            self.reach = max(self.reach / 2, 1e-7)
        self.trail = 0.6 * self.trail + (self.points[top] - here)

    def _offspring(self) -> Any:
        rng, points, count = self.rng, self.points, len(self.points)
        leaders = np.argsort(-self.scores)[rng.integers(max(1, count // 4), size=count)]
        a, b = points[rng.integers(count, size=(2, count))]
        mutant = points + rng.uniform(0.3, 1, (count, 1)) * (points[leaders] - points + a - b)
        return np.where(rng.random(points.shape) < rng.choice([0.3, 0.9, 1], (count, 1)), mutant, points)

    def _smooth(self, count: int) -> Any:
        """Random moves that vary slowly along each axis."""
        pieces = [np.zeros((count, 0))]
        for shape in self.shapes.values():
            coarse = tuple(min(length, int(self.rng.integers(1, 6))) for length in shape)
            used = self.rng.random((count, 1)) < 0.6
            pieces.append(stretched(self.rng.normal(size=(count, *coarse)), shape).reshape(count, -1) * used)
        return np.hstack(pieces)

    def _probes(self, here: Any) -> Any:
        """Tiny moves that show the gradient."""
        if len(here) <= max(24, _SLOPES * self.share):
            return np.diag(np.where(here > 0, -1e-6, 1e-6))
        return np.clip(here + 1e-6 * self._smooth(max(12, int(_SLOPES * self.share / 4))), -1, 1) - here

    def _moves(self, here: Any) -> Any:
        rng, size = self.rng, len(here)
        lengths = self.reach * 10 ** rng.uniform(-1.2, 1, (48, 1))
        slope = np.where((self.slope * here > 0) & (np.abs(here) == 1), 0, self.slope)
        slope = slope / max(np.abs(slope).max(), 1e-300)
        sparse = rng.random((48, size)) < 1.5 / size
        return np.vstack([
            lengths[:16] * slope + rng.choice([0, 0.5, 1], (16, 1)) * self.trail,
            10 ** rng.uniform(-1, 1, (4, 1)) * self.trail,
            lengths[16:24] * np.sign(slope) * rng.random((8, size)),
            lengths[24:36] * rng.normal(size=(12, size)),
            lengths[36:] * self._smooth(12),
            10 ** rng.uniform(-2, 0, (24, 1)) * rng.normal(size=(24, size)) * sparse[:24],
            (rng.integers(-1, 2, (24, size)) - here) * sparse[24:],
        ])  # fmt: skip
