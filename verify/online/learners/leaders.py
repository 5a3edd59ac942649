"""Learners that see every loss and decide from the sums so far: FTPL, its relatives, and Hedge."""

from abc import abstractmethod
from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from verify.arguments import positive, whole
from verify.errors import VerifyError
from verify.logconcave import Law
from verify.online.arrays import Bits, Floats, kernel
from verify.online.learners.base import Learner, Replicas, loss_vector
from verify.online.learners.noise import Noise
from verify.online.sets.base import DecisionSet, Explicit
from verify.online.streams import Streams


class FullInformation(Learner):
    """A learner on a decision set. Give `eta`, or the `horizon` T for which its theorem is to choose eta.

    Bounds are for losses in [0, 1] that are fixed in advance.
    """

    played_as = int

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
        return loss_vector(loss, "the loss", self.d)

    def best(self, totals: Floats) -> Bits:
        return self.decisions.minimize(totals)


class Leader(FullInformation):
    """A learner with no state but the summed losses, which can therefore decide many rounds at once."""

    def start(self, streams: Streams) -> Replicas:
        return _Sums(self, streams)

    @abstractmethod
    def draw(self, streams: Streams, rounds: int) -> Floats:
        """The random numbers of some rounds, of shape (replicas, rounds, at most d)."""

    @abstractmethod
    def decide(self, totals: Floats, draws: Floats) -> Bits:
        """A decision for each row of `draws`, given the summed losses before each round.

        The rows go replica by replica, and may be overwritten.
        """


class _Sums(Replicas):
    def __init__(self, learner: Leader, streams: Streams) -> None:
        self.learner, self.streams = learner, streams
        self.total = np.zeros(learner.d)

    def predict(self) -> Bits:
        learner = self.learner
        return learner.decide(self.total[None], self.streams.next_round(learner.draw, learner.d))

    def update(self, feedback: Floats) -> None:
        self.total += feedback

    def play(self, losses: Floats) -> Floats:
        totals, draws = np.empty_like(losses), self.learner.draw(self.streams, len(losses))
        _accumulate(self.total, losses, totals)
        decisions = self.learner.decide(totals, draws.reshape(len(draws) * len(losses), draws.shape[2]))
        return charge(decisions.reshape(-1, *losses.shape), losses)


class Perturbed(Leader):
    """Play the best decision for the summed losses plus eta times noise."""

    noise: Noise

    def draw(self, streams: Streams, rounds: int) -> Floats:
        return self.noise.draw(streams, rounds, self.d)

    def decide(self, totals: Floats, draws: Floats) -> Bits:
        _perturb(draws, self.eta, totals)
        return self.decisions.minimize(draws)


class FTPL(Perturbed):
    """Cohen and Hazan's Algorithm 1: follow the perturbed leader, with noise of any law."""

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


class NeuBartok(Perturbed):
    """Neu and Bartók's FTPL: subtract exponential noise of mean eta (their eta is the reciprocal)."""

    # Not centred: where members differ in their number of ones, the mean changes the leader.
    noise = Noise(np.log)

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

    def draw(self, streams: Streams, rounds: int) -> Floats:
        return np.empty((len(streams), rounds, 0))

    def decide(self, totals: Floats, draws: Floats) -> Bits:
        leaders = self.decisions.minimize(totals)
        return leaders if len(draws) == len(totals) else np.tile(leaders, (len(draws) // len(totals), 1))


class Hedge(Leader):
    """Play x with probability proportional to exp(-eta <x, summed losses>).

    k-sets and paths are sampled from their decision diagrams; any other set must be small enough to list.
    """

    def tuned_eta(self, rounds: int) -> float:
        return sqrt(8 * self.decisions.log_size / rounds) / max(self.decisions.k, 1)

    def bound(self, rounds: int) -> float:
        return self.decisions.log_size / self.eta + self.eta * self.decisions.k**2 * rounds / 8

    def draw(self, streams: Streams, rounds: int) -> Floats:
        return streams.uniform(rounds, self.decisions.k)

    def decide(self, totals: Floats, draws: Floats) -> Bits:
        return self.decisions.diagram.sample(totals, -self.eta, draws)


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
    for first in range(0, len(noise), len(totals)):
        for t in range(len(totals)):
            row, total = noise[first + t], totals[t]
            for i in range(len(row)):
                row[i] = total[i] + eta * row[i]


@kernel
def _charge(decisions: Bits, losses: Floats, suffered: Floats) -> None:
    for replica in range(len(decisions)):
        for t in range(len(losses)):
            loss = 0.0
            for i in range(losses.shape[1]):
                loss += decisions[replica, t, i] * losses[t, i]
            suffered[replica, t] = loss
