"""Learners that see every loss and decide from the sums so far: FTPL, its relatives, and Hedge."""

from abc import abstractmethod
from functools import cached_property
from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from verify.arguments import numbers, positive, whole
from verify.errors import VerifyError
from verify.logconcave import Law
from verify.online.arrays import Bits, Floats, Ints, kernel
from verify.online.learner import Learner, Replicas
from verify.online.noise import Noise
from verify.online.sets import DecisionSet, Explicit
from verify.online.streams import Streams

DRAWN_AHEAD = 2048  # numbers of noise, when stepping by hand


class FullInformation(Learner):
    """A learner on a decision set. Give `eta`, or the `horizon` T for which its theorem is to choose eta.

    Bounds are for losses in [0, 1] that are fixed in advance.
    """

    def __init__(
        self,
        decisions: DecisionSet | ArrayLike,
        eta: float | None = None,
        *,
        horizon: int | None = None,
        seed: int = 0,
    ) -> None:
        self.decisions = decisions if isinstance(decisions, DecisionSet) else Explicit(decisions)
        super().__init__(self.decisions.d, seed)
        if eta is not None:
            self.eta = positive(eta, "eta")
        elif horizon is not None:
            # A set with one member makes the formulas 0, and then every eta is as good as any other.
            self.eta = self.tuned_eta(whole(horizon, "horizon")) or 1.0
        else:
            raise VerifyError("give eta, or the horizon for which the theorem is to choose it")

    @abstractmethod
    def tuned_eta(self, rounds: int) -> float:
        """The eta that the theorem chooses."""

    def feedback(self, loss: ArrayLike) -> Floats:
        return numbers(loss, "the loss", self.d, ndim=(1,)).astype(float, copy=False)

    def best(self, totals: Floats) -> Bits:
        return self.decisions.minimize(totals)


class Leader(FullInformation):
    """A learner with no state but the summed losses, which can therefore decide many rounds at once."""

    def start(self, streams: Streams) -> Replicas:
        return _Sums(self, streams)

    @abstractmethod
    def decide(self, totals: Floats, streams: Streams) -> Bits:
        """Decisions of shape (replicas, rounds, d), given the summed losses before each round."""


class _Sums(Replicas):
    def __init__(self, learner: Leader, streams: Streams) -> None:
        self.learner, self.streams = learner, streams
        self.total = np.zeros(learner.d)

    def predict(self) -> Ints:
        return self.learner.decide(self.total[None], self.streams)[:, 0].astype(int)

    def update(self, feedback: Floats) -> None:
        self.total += feedback

    def play(self, losses: Floats) -> Floats:
        totals = np.empty_like(losses)
        _accumulate(self.total, losses, totals)
        return charge(self.learner.decide(totals, self.streams), losses)


class FTPL(Leader):
    """Cohen and Hazan's Algorithm 1: play the best decision for the summed losses plus eta times noise."""

    def __init__(
        self,
        decisions: DecisionSet | ArrayLike,
        eta: float | None = None,
        *,
        horizon: int | None = None,
        noise: Noise | Law | str = "gaussian",
        seed: int = 0,
    ) -> None:
        super().__init__(decisions, eta, horizon=horizon, seed=seed)
        self.noise = noise if isinstance(noise, Noise) else Noise(noise)

    def tuned_eta(self, rounds: int) -> float:
        return sqrt(self.decisions.k * rounds)

    def bound(self, rounds: int) -> float | None:
        """Theorem 1, which is about independent Gaussian noise."""
        if not self.noise.is_gaussian or self.noise.blocks is not None:
            return None
        k = self.decisions.k
        return sqrt(2 * k * self.decisions.log_size) * (k * rounds / self.eta + self.eta)

    def decide(self, totals: Floats, streams: Streams) -> Bits:
        weights = self.noise.draw(streams, len(totals), self.d)
        _perturb(weights.reshape(len(streams), -1), self.eta, totals.ravel())
        return self.decisions.minimize(weights.reshape(-1, self.d)).reshape(weights.shape)

    @cached_property
    def _stepped(self) -> Replicas:
        return _DrawnAhead(self, Streams.from_seed(self.seed, 1))


class _DrawnAhead(_Sums):
    """FTPL stepped by hand. On a small set, calling for noise in every round would take most of the time."""

    learner: FTPL

    def __init__(self, learner: FTPL, streams: Streams) -> None:
        super().__init__(learner, streams)
        self.ahead: list[Floats] = []

    def predict(self) -> Ints:
        learner = self.learner
        if not self.ahead:
            noise = learner.noise.draw(self.streams, 1 + DRAWN_AHEAD // learner.d, learner.d)
            self.ahead = list(noise[0, ::-1, None])
        weights = self.ahead.pop()
        _perturb(weights, learner.eta, self.total)
        return learner.decisions.minimize(weights).astype(int)


class NeuBartok(FTPL):
    """Neu and Bartók's FTPL: subtract exponential noise of mean eta (their eta is the reciprocal)."""

    def __init__(
        self,
        decisions: DecisionSet | ArrayLike,
        eta: float | None = None,
        *,
        horizon: int | None = None,
        seed: int = 0,
    ) -> None:
        # Not centred: where members differ in their number of ones, the mean changes the leader.
        super().__init__(decisions, eta, horizon=horizon, noise=Noise(np.log), seed=seed)

    def tuned_eta(self, rounds: int) -> float:
        return sqrt(self.decisions.k * rounds / (log(self.d) + 1))

    def bound(self, rounds: int) -> float:
        k = self.decisions.k
        return k * (log(self.d) + 1) * self.eta + k * k * rounds / self.eta


class FollowTheLeader(Leader):
    """Play the best decision so far. It is FTPL with eta = 0, and its regret can be linear."""

    def __init__(self, decisions: DecisionSet | ArrayLike) -> None:
        super().__init__(decisions, 1.0)
        self.eta = 0.0

    def tuned_eta(self, rounds: int) -> float:
        return 0.0

    def bound(self, rounds: int) -> None:
        return None

    def decide(self, totals: Floats, streams: Streams) -> Bits:
        return self.decisions.minimize(totals)[None].repeat(len(streams), axis=0)


class Hedge(Leader):
    """Play x with probability proportional to exp(-eta <x, summed losses>).

    k-sets and paths are sampled from their decision diagrams; any other set must be small enough to list.
    """

    def tuned_eta(self, rounds: int) -> float:
        return sqrt(8 * self.decisions.log_size / rounds) / max(self.decisions.k, 1)

    def bound(self, rounds: int) -> float:
        return self.decisions.log_size / self.eta + self.eta * self.decisions.k**2 * rounds / 8

    def decide(self, totals: Floats, streams: Streams) -> Bits:
        uniforms = streams.uniform(len(totals), self.decisions.k)
        return self.decisions.diagram.sample(-self.eta * totals, uniforms)


def charge(decisions: Bits, losses: Floats) -> Floats:
    """The loss of each (replica, round). Unlike a matrix product, it rounds alike for every shape."""
    suffered = np.empty(decisions.shape[:2])
    _charge(decisions, losses, suffered)
    return suffered


@kernel
def _accumulate(total: Floats, losses: Floats, before: Floats) -> None:
    for t in range(len(losses)):
        for i in range(len(total)):
            before[t, i] = total[i]
            total[i] += losses[t, i]


@kernel
def _perturb(noise: Floats, eta: float, totals: Floats) -> None:
    for replica in range(len(noise)):
        for i in range(len(totals)):
            noise[replica, i] = totals[i] + eta * noise[replica, i]


@kernel
def _charge(decisions: Bits, losses: Floats, suffered: Floats) -> None:
    for replica in range(len(decisions)):
        for t in range(len(losses)):
            loss = 0.0
            for i in range(losses.shape[1]):
                loss += decisions[replica, t, i] * losses[t, i]
            suffered[replica, t] = loss
