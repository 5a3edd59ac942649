"""Many replicas of a learner against one loss sequence, block by block, so that memory stays flat."""

import os
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, sqrt
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.arguments import numbers, whole
from verify.errors import VerifyError
from verify.online.arrays import Floats, Ints, kernel
from verify.online.learners.base import Learner
from verify.online.streams import Streams

BLOCK_ENTRIES = 1 << 17  # small enough for the processor's cache, large enough to hide Python's overhead
MAX_CHECKPOINTS = 200
MAX_REPLICAS = 4_000_000  # also the most regrets that are kept, over all checkpoints


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """Regret against the best fixed decision, for each replica."""

    checkpoints: Ints  # up to 200 round numbers, evenly spread; the last is T
    history: Floats  # [r, i] is replica r's regret after checkpoints[i] rounds
    best_decision: NDArray[Any]
    best_loss: float

    @property
    def regrets(self) -> Floats:
        """Each replica's regret after the last round."""
        return self.history[:, -1]

    @property
    def mean_regret(self) -> float:
        return float(self.regrets.mean())

    @property
    def margins(self) -> Floats | None:
        """Half the width of Student's 95% interval for the mean at each checkpoint; None for one replica."""
        from scipy.special import stdtrit

        replicas = len(self.history)
        if replicas == 1:
            return None
        return np.asarray(stdtrit(replicas - 1, 0.975) * self.history.std(axis=0, ddof=1) / sqrt(replicas))

    @property
    def interval(self) -> tuple[float, float] | None:
        """A 95% confidence interval for the expected regret on these losses; None for one replica."""
        if (margins := self.margins) is None:
            return None
        return self.mean_regret - float(margins[-1]), self.mean_regret + float(margins[-1])

    def __repr__(self) -> str:
        rounds, replicas = self.checkpoints[-1], len(self.history)
        return f"Simulation({rounds} rounds, {replicas} replicas, mean_regret={self.mean_regret:.6g})"


def simulate(
    learner: Learner,
    losses: ArrayLike,
    *,
    replicas: int = 100,
    seed: int | None = None,
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Simulation:
    """Run fresh copies of `learner` on `losses`, which has a row for each round.

    `seed` defaults to the learner's, and gives the same result on any number of `threads` (default: one
    for each core). `progress` is called a few times a second with the fraction that is done.
    """
    if not isinstance(learner, Learner):
        raise VerifyError("simulate takes a learner, such as FTPL(X, horizon=T), and then the losses")
    rows = numbers(losses, "losses", learner.d, ndim=(2,))
    if not len(rows):
        raise VerifyError("losses must have at least one round")
    replicas = whole(replicas, "replicas", 1, MAX_REPLICAS)
    streams = Streams.from_seed(learner.seed if seed is None else seed, replicas)
    threads = (os.cpu_count() or 1) if threads is None else whole(threads, "threads")

    kept = min(len(rows), MAX_CHECKPOINTS, MAX_REPLICAS // replicas, ceil(8 * BLOCK_ENTRIES / learner.d))
    checkpoints = np.arange(1, kept + 1) * len(rows) // kept
    pieces = pairwise([0, *checkpoints])
    sums = rows if kept == len(rows) else [rows[start:end].sum(axis=0, dtype=float) for start, end in pieces]
    totals = np.array(sums, dtype=float, order="C")
    _add_up(totals)
    best = learner.best(totals)
    best_losses = np.einsum("ij,ij->i", best, totals)

    suffered = _play(learner, rows, streams, checkpoints, threads, progress or (lambda _: None))
    decision = best[-1].astype(np.promote_types(best.dtype, int))
    return Simulation(checkpoints, suffered - best_losses, decision, float(best_losses[-1]))


@kernel
def _add_up(rows: Floats) -> None:
    """Running sums, in place. NumPy's cumsum walks down each column, which is slow when rows are long."""
    for t in range(1, len(rows)):
        for i in range(rows.shape[1]):
            rows[t, i] += rows[t - 1, i]


def _play(
    learner: Learner,
    rows: NDArray[Any],
    streams: Streams,
    checkpoints: Ints,
    threads: int,
    progress: Callable[[float], object],
) -> Floats:
    """The loss of each replica up to each checkpoint. Groups of replicas are the threads' tasks."""
    suffered = np.empty((len(streams), len(checkpoints)))
    played = np.zeros(len(streams), int)
    threads = min(threads, ceil(16 * len(streams) * rows.size / BLOCK_ENTRIES))
    size = min(ceil(len(streams) / threads), ceil(BLOCK_ENTRIES / learner.d))
    block = ceil(BLOCK_ENTRIES / (size * learner.d))
    groups = [slice(first, first + size) for first in range(0, len(streams), size)]
    stop = Event()

    def play_group(group: slice) -> None:
        players, so_far = learner.start(streams[group]), np.zeros(len(streams[group]))
        for start in range(0, len(rows), block):
            if stop.is_set():
                return
            sums = players.play(np.array(rows[start : start + block], dtype=float, order="C"))
            sums[:, 0] += so_far  # before summing, so that rounding does not depend on the blocks
            so_far = np.cumsum(sums, axis=1, out=sums)[:, -1]
            played[group] = end = start + sums.shape[1]
            inside = slice(*checkpoints.searchsorted([start, end], side="right"))
            suffered[group, inside] = sums[:, checkpoints[inside] - start - 1]

    if len(groups) == 1 and len(rows) <= block:  # starting a thread would take longer
        play_group(groups[0])
        progress(1.0)
        return suffered
    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(play_group, group) for group in groups}
            while running:
                finished, running = wait(running, timeout=0.25, return_when=FIRST_EXCEPTION)
                for task in finished:
                    task.result()
                progress(float(played.mean()) / len(rows))
        finally:
            stop.set()  # after an error or Ctrl-C the other threads end at their next block
    return suffered
