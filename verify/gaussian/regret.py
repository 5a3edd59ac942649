"""The expected regret of Follow the Perturbed Leader with Gaussian noise, without simulation."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.approximation import Approximation
from verify.arguments import numbers, positive, whole, zeros_and_ones
from verify.errors import VerifyError
from verify.gaussian.arrays import EPSILON, LARGEST, Booleans, Floats, split
from verify.gaussian.results import Adversary
from verify.gaussian.smoothed import MAX_NUMBERS, numbers_per_point, potentials

MAX_ADVERSARY_DIMENSION = 10
MAX_ROUNDS = 20_000
MAX_STATES = 300_000
MAX_TRANSITIONS = 10_000_000  # States times moves
MAX_STEPS = 200_000_000  # Transitions, summed over the rounds

Keys = NDArray[np.int64]


def _mean_plays(rows: Booleans, thetas: Floats, eta: float, finer: bool) -> tuple[Floats, Floats]:
    """E[x] at each cumulative loss and its error, in batches that keep memory small."""
    plays, errors = np.empty(thetas.shape), np.empty(len(thetas))
    size = max(1, MAX_NUMBERS // 10 // numbers_per_point(rows))
    for first in range(0, len(thetas), size):
        batch = potentials(rows, thetas[first : first + size], eta, finer=finer)
        plays[first : first + size], errors[first : first + size] = batch.gradient, batch.error
    return plays, errors


def expected_regret(X: ArrayLike, losses: ArrayLike, eta: float, *, finer: bool = False) -> Approximation:
    """The expected regret against `losses`, which has one row for each round.

    >>> round(expected_regret([[1, 0], [0, 1]], [[1, 0]], eta=1).value, 12)
    0.5
    """
    rows, eta = zeros_and_ones(X, "X"), positive(eta, "eta", LARGEST)
    rounds = numbers(losses, "losses", rows.shape[1], (2,), LARGEST).astype(float)
    coarse, fine = split(rounds, axis=0)
    totals = np.zeros((len(rounds) + 1, rows.shape[1]))
    totals[1:] = coarse.cumsum(axis=0) + fine.cumsum(axis=0)
    plays, errors = _mean_plays(rows, totals[:-1], eta, finer)
    value = math.fsum((plays * rounds).ravel()) - float((rows @ totals[-1]).min())
    sizes = np.abs(rounds).sum(axis=1)
    # Rounding a total moves the noise's mean, and so each probability, by at most this much.
    shifts = EPSILON * (np.abs(totals[:-1]).sum(axis=1) + len(rounds) * np.abs(fine).sum()) / eta
    return Approximation(value, float(sizes @ (errors + shifts + EPSILON * (rows.shape[1] + 2))))


def worst_adversary(X: ArrayLike, T: int, eta: float, *, finer: bool = False) -> Adversary:
    """The sequence of `T` loss vectors in {0, 1}^d with the largest expected regret.

    The learner's law depends on the past only through the differences between the rows' cumulative losses.
    Those differences are the states of a dynamic programme.

    >>> worst_adversary([[1, 0], [0, 1]], T=4, eta=2).losses.shape
    (4, 2)
    """
    rows, T, eta = zeros_and_ones(X, "X"), whole(T, "T", 1, MAX_ROUNDS), positive(eta, "eta", LARGEST)
    d = whole(rows.shape[1], "the number of coordinates", 1, MAX_ADVERSARY_DIMENSION)
    offsets = np.subtract(rows, rows[0], dtype=np.int64)
    corners = np.arange(2**d)[:, None] >> np.arange(d) & 1
    steps, first = np.unique(corners @ _key_weights(offsets, T), return_index=True)
    moves = corners[first].astype(float)
    keys, thetas, reached = _states(steps, moves, T)
    order = np.argsort(keys)
    following = order[np.searchsorted(keys[order], keys[: reached[T - 1], None] + steps)]

    # Losses are measured from those of the first row, which makes them functions of the state.
    plays, errors = _mean_plays(rows, thetas[: reached[T - 1]], eta, finer)
    gains = (plays - rows[0]) @ moves.T
    to_go = np.zeros(len(keys))
    for offset in offsets:
        np.maximum(to_go, -(thetas @ offset), out=to_go)
    choices = []
    for count in reversed(reached[:T]):
        options = gains[:count] + to_go[following[:count]]
        choices.append(options.argmax(axis=1).astype(np.int16))
        to_go = options[np.arange(count), choices[-1]]
    state, losses = 0, np.empty((T, d))
    for t, choice in enumerate(reversed(choices)):
        losses[t], state = moves[choice[state]], following[state, choice[state]]
    return Adversary(float(to_go[0]), T * d * float(errors.max() + EPSILON * (T + d)), losses)


def _too_large(limit: str) -> VerifyError:
    return VerifyError(f"the search for the worst adversary is too large: the limit is {limit}. Lower T")


def _key_weights(offsets: Keys, T: int) -> Keys:
    """Weights w such that <w, Theta> names the state: independent offsets are the digits of one integer."""
    weights, unit = np.zeros(offsets.shape[1], np.int64), 1
    independent: list[Keys] = []
    for offset in np.unique(offsets, axis=0):
        if np.linalg.matrix_rank(np.array([*independent, offset])) > len(independent):
            independent.append(offset)
            weights += unit * offset
            unit *= T * int(np.abs(offset).sum()) + 1
            if unit >= 2**62:
                raise _too_large(f"{MAX_STATES:,} states")
    return weights


def _states(steps: Keys, moves: Floats, T: int) -> tuple[Keys, Floats, list[int]]:
    """The states in order of first arrival, a cumulative loss for each, and how many each round can reach."""
    keys, thetas, reached = [np.zeros(1, np.int64)], [np.zeros((1, moves.shape[1]))], [1]
    seen, work = {0}, 0
    for _ in range(T):
        work += reached[-1] * len(steps)
        if reached[-1] * len(steps) > MAX_TRANSITIONS or work > MAX_STEPS:
            raise _too_large(f"{MAX_TRANSITIONS:,} transitions in a round and {MAX_STEPS:,} in all")
        candidates, origin = np.unique(keys[-1][:, None] + steps, return_index=True)
        new = np.array([key not in seen for key in candidates.tolist()], dtype=bool)
        seen.update(candidates[new].tolist())
        if len(seen) > MAX_STATES:
            raise _too_large(f"{MAX_STATES:,} states")
        state, move = np.divmod(origin[new], len(steps))
        keys.append(candidates[new])
        thetas.append(thetas[-1][state] + moves[move])
        reached.append(len(seen))
    return np.concatenate(keys), np.concatenate(thetas), reached
