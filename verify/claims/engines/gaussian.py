"""Adapters for `verify.gaussian`. The engine sees the nearest floats, and the error grows to cover that."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from verify import gaussian
from verify.claims.engines.general import answer
from verify.claims.engines.stacks import Stack
from verify.errors import VerifyError
from verify.numbers.real import Real, estimate, real
from verify.numbers.trial import confirming
from verify.online import DecisionSet, Explicit, KSets


def _scale(eta: Any, d: int) -> tuple[Real, float, float]:
    """eta, its float, and a bound on how far the noise's law moves between them, in total variation."""
    eta = real(eta)
    if eta.shape or not eta.value > 2 * eta.error:
        raise VerifyError(f"eta must be one positive number, not {eta}")
    return eta, float(eta.value), float(4 * d * eta.error / eta.value)


def _as_set(X: Any) -> Any:
    return X if isinstance(X, DecisionSet | Stack) else Explicit(X)


class Smoothed:
    """The fields of `potential` as `Real`. The leading axes of `theta` come first, and then a stack's."""

    def __init__(self, X: Any, theta: Any, eta: Any = 1) -> None:
        X, theta = _as_set(X), real(theta)
        if theta.shape[-1:] != (X.d,):
            raise VerifyError(f"theta must end in an axis of length {X.d}, not have shape {theta.shape}")
        eta, self._eta, rescaled = _scale(eta, X.d)
        self._inputs = theta, eta
        self._axes = theta.shape[:-1] + ((len(X.members),) if isinstance(X, Stack) else ())
        self._found = self._evaluate(X, theta.value.reshape(-1, X.d), confirming())
        # Moving the noise's mean moves every field, in the units of `error`, by at most as much.
        self._moved = rescaled + X.d * np.max(theta.error, initial=0) / self._eta

    def _evaluate(self, X: Any, points: Any, finer: bool) -> Any:
        if isinstance(X, Stack):
            return X.potentials(points, self._eta, finer)
        return gaussian.potentials(X, points, self._eta, finer=finer)

    def _field(self, name: str, unit: float = 1) -> Real:
        field, error = np.asarray(getattr(self._found, name)), np.asarray(self._found.error) + self._moved
        own = field.shape[error.ndim :]
        errors = unit * error.reshape(self._axes + (1,) * len(own))
        return answer(field.reshape(self._axes + own), errors, self._inputs)

    @cached_property
    def value(self) -> Real:
        return self._field("value", self._eta)

    @cached_property
    def gradient(self) -> Real:
        return self._field("gradient")

    @cached_property
    def hessian(self) -> Real:
        return self._field("hessian", 1 / self._eta)

    @cached_property
    def probabilities(self) -> Real:
        return self._field("probabilities")

    @cached_property
    def moments(self) -> Real:
        return self._field("moments")


class SmoothedKSets(Smoothed):
    """`value`, `gradient` and `hessian` of k-sets at one point, by `k_set_potential`."""

    def _evaluate(self, X: Any, points: Any, finer: bool) -> Any:
        if not isinstance(X, KSets) or self._axes:
            raise VerifyError("SmoothedKSets takes KSets and one point")
        return _k_sets(X.k, points.tobytes(), self._eta, finer)


@lru_cache(maxsize=16)
def _k_sets(k: int, point: bytes, eta: float, finer: bool) -> gaussian.Derivatives:
    return gaussian.k_set_potential(k, np.frombuffer(point), eta, finer=finer)


def width(X: Any) -> Real:
    """E max <x, gamma>. That of k-sets comes from an integral in one variable, at any size."""
    X = _as_set(X)
    if isinstance(X, KSets) and X.k == 1:
        return estimate(*gaussian.expected_maximum(X.d, finer=confirming()))
    return -(SmoothedKSets if isinstance(X, KSets) else Smoothed)(X, np.zeros(X.d, int)).value


def regret(X: Any, losses: Any, eta: Any) -> Real:
    """The expected regret of Gaussian FTPL against `losses`, which has a row for each round."""
    X, losses = _as_set(X), real(losses)
    eta, scale, rescaled = _scale(eta, X.d)
    value, error = gaussian.expected_regret(X, losses.value, scale, finer=confirming())
    # A loss enters the learner's total and the best one, and moves the noise's mean in later rounds.
    blur = np.sum(losses.error)
    return answer(
        value, error + 2 * blur + abs(losses.value).sum() * (rescaled + blur / scale), (losses, eta)
    )


_adversary = lru_cache(maxsize=1024)(gaussian.worst_adversary)


def worst_regret(X: Any, T: int, eta: Any) -> Real:
    """The largest expected regret of Gaussian FTPL over all sequences of T losses in {0, 1}^d."""
    X = _as_set(X)
    eta, scale, rescaled = _scale(eta, X.d)
    found = _adversary(X, T, scale, finer=confirming())
    return answer(found.value, found.error + T * X.d * rescaled, [eta])


def worst_losses(X: Any, T: int, eta: Any) -> Any:
    """A sequence that reaches `worst_regret`, in integers."""
    X = _as_set(X)
    return _adversary(X, T, _scale(eta, X.d)[1], finer=False).losses.astype(int)
