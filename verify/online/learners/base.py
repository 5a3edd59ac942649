"""What every learner offers, whether it sees the whole loss vector or only the loss of its own play."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.arguments import LARGEST, numbers, whole
from verify.online.arrays import Floats, kernel
from verify.online.streams import Streams

_FLOAT = np.dtype(float)


class Replicas(ABC):
    """The state of independent copies of a learner, one for each random stream.

    `play` must give what a loop of `predict` and `update` gives, however the rounds are cut into blocks.
    It may come before such a loop, but not after one.
    """

    @abstractmethod
    def predict(self) -> NDArray[Any]:
        """This round's decisions, a row for each replica. It is called once a round, before `update`.

        The array may be overwritten in the next round.
        """

    @abstractmethod
    def update(self, feedback: Any) -> None:
        """End the round with what `Learner.feedback` returned."""

    @abstractmethod
    def play(self, losses: Floats) -> Floats:
        """Play a round for each row of linear losses, and return the loss of each (replica, round)."""


class Learner(ABC):
    """An algorithm with its parameters. Stepped by hand, it plays as replica 0 of `simulate` does."""

    played_as: type = float  # the type of the entries that `predict` returns

    def __init__(self, d: int, seed: int) -> None:
        self.d = d
        self.seed = whole(seed, "seed", 0)
        self._decision: NDArray[Any] | None = None

    def predict(self) -> NDArray[Any]:
        """This round's decision. It stays the same until `update`."""
        if self._decision is None:
            self._decision = self._stepped.predict()[0]
        return self._decision.astype(self.played_as)

    def update(self, loss: ArrayLike) -> None:
        """End the round with its loss vector or, for a bandit learner, the loss of the decision."""
        feedback = self.feedback(loss)
        if self._decision is None:
            self._stepped.predict()
        self._stepped.update(feedback)
        self._decision = None

    @cached_property
    def _stepped(self) -> Replicas:
        return self.start(Streams.from_seed(self.seed, 1))

    @abstractmethod
    def start(self, streams: Streams) -> Replicas:
        """Fresh replicas, before round 1. Several groups of them may run at once, on different threads."""

    @abstractmethod
    def feedback(self, loss: ArrayLike) -> Floats | float:
        """Check what a user passed to `update`, and return it as floats."""

    @abstractmethod
    def best(self, totals: Floats) -> NDArray[Any]:
        """For each row of summed linear losses, the best fixed decision."""

    @abstractmethod
    def bound(self, rounds: int) -> float | None:
        """The theorem's bound on expected regret with these parameters, or None if no theorem applies."""


def loss_vector(loss: ArrayLike, name: str, d: int) -> Floats:
    """One round's losses as floats. The usual kind skips the general check, which outlasts a small round."""
    if type(loss) is np.ndarray and loss.dtype is _FLOAT and loss.shape == (d,) and _moderate(loss, LARGEST):
        return loss
    return numbers(loss, name, d, ndim=(1,)).astype(float)


@kernel
def _moderate(values: Floats, largest: float) -> bool:
    within = True
    for i in range(len(values)):
        within &= abs(values[i]) <= largest
    return within
