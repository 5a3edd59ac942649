"""Both algorithms as printed, on K = [-1, 1] with the loss f(x) = x, where the best fixed point is -1."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from verify.math import Real, concatenate, exact, log, sqrt


def fkm_regret(T: int, delta: Fraction) -> Fraction:
    """The exact expected regret of the update without a step size, from x_1 = 0."""
    chances, regret = {Fraction(0): Fraction(1)}, Fraction(0)
    for _ in range(T):
        following: dict[Fraction, Any] = Counter()
        for x, chance in chances.items():
            for u in (-1, 1):
                y = x + delta * u
                regret += chance / 2 * (y + 1)
                following[max(delta - 1, min(1 - delta, x - y * u / delta))] += chance / 2
        chances = following
    return regret


def leader(theta: Any) -> tuple[Any, Any]:
    """The minimiser x of theta x - log(1 - x^2), and the barrier's second derivative there."""
    q = np.sqrt(1 + theta * theta)
    return -theta / (1 + q), q * (1 + q)


def _start(x: Any) -> tuple[Any, Any]:
    return x, 1 / (1 - x) ** 2 + 1 / (1 + x) ** 2


def scrible_regret(T: int, x_1: Real) -> Real:
    """The expected regret of SCRiBLe from x_1, with the tuned eta, over all 2^(T - 1) courses of a run."""
    eta, theta, regret = sqrt(log(T) / T), exact([0]), 1 + x_1
    x, H = _start(x_1)
    for _ in range(T - 1):
        # With y = x + u / sqrt(H), the estimate y u sqrt(H) is 1 + u x sqrt(H).
        theta = concatenate([theta + eta * (1 + u * x * sqrt(H)) for u in (-1, 1)])
        x, H = leader(theta)
        regret = regret + 1 + x.mean()
    return regret


def scrible_regrets(T: int, x_1: float, rng: np.random.Generator, replicas: int) -> Any:
    """The same algorithm, simulated."""
    eta, theta, regret = np.sqrt(np.log(T) / T), np.zeros(replicas), np.zeros(replicas)
    x, H = _start(x_1)
    for u in rng.choice([-1, 1], (T, replicas)):
        y = np.clip(x + u / np.sqrt(H), -1, 1)  # only rounding can carry it out
        theta, regret = theta + eta * y * u * np.sqrt(H), regret + y + 1
        x, H = leader(theta)
    return regret
