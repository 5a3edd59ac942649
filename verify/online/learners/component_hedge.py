"""Koolen, Warmuth and Kivinen's Component Hedge, for k-sets and paths."""

from math import expm1, log, log1p, sqrt
from typing import cast

import numpy as np

from verify.errors import VerifyError
from verify.online.arrays import Bits, Floats, Ints
from verify.online.learners.base import Replicas
from verify.online.learners.flows import Flows
from verify.online.learners.leaders import FullInformation, charge
from verify.online.sets.base import DecisionSet
from verify.online.sets.ksets import KSets
from verify.online.sets.paths import Paths
from verify.online.streams import Streams


class CappedSimplex:
    """Component Hedge's polytope for k-sets: weights between 0 and 1 that sum to k."""

    def __init__(self, ksets: KSets) -> None:
        self.k = ksets.k
        self.coordinates = np.arange(ksets.d)

    def project(self, logs: Floats) -> int:
        """Cap the largest weights at 1, scale the others to make up the sum, and return the work."""
        rising = np.sort(logs)
        logs -= rising[-self.k]  # so that the sums below keep their digits, however large eta is
        rising -= rising[-self.k]
        shifts = np.log(np.arange(1, self.k + 1)) - np.logaddexp.accumulate(rising)[-self.k :]
        # Whatever number is capped, the true sum is at most k at its shift; so the largest shift is right.
        np.minimum(logs + shifts.max(), 0, out=logs)
        return len(logs)

    def pick(self, weights: Floats, uniforms: Floats) -> Bits:
        """Lay the weights end to end, and take those under the points u, u + 1, ..., u + k - 1."""
        steps = np.arange(self.k)
        found = np.cumsum(weights).searchsorted(uniforms[:, None] + steps) - steps
        # Rounding must neither put two points on one weight nor push one past the end.
        found = np.minimum(np.maximum.accumulate(found, axis=1), len(weights) - self.k) + steps
        chosen = np.zeros((len(uniforms), len(weights)), np.uint8)
        chosen[np.arange(len(uniforms))[:, None], found] = 1
        return chosen

    def breaks(self, weights: Floats) -> Floats:
        """The values of u at which `pick` changes."""
        return np.cumsum(weights)[:-1] % 1


class ComponentHedge(FullInformation):
    """Keep a weight for each component; multiply it by exp(-eta * loss), project the weights back onto the
    polytope in relative entropy, split them into a mix of decisions, and play one drawn from the mix."""

    def __init__(
        self,
        decisions: DecisionSet,
        eta: float | None = None,
        *,
        horizon: int | None = None,
        seed: int = 0,
    ) -> None:
        if not isinstance(decisions, KSets | Paths):
            raise VerifyError(f"Component Hedge runs on k-sets and paths, not on {decisions!r}")
        self.polytope = CappedSimplex(decisions) if isinstance(decisions, KSets) else Flows(decisions)
        k, components = decisions.k, len(self.polytope.coordinates)
        self.prior = np.full(components, log(k / components))
        # The largest relative entropy from a decision to the prior; a path may have fewer than k edges.
        self.distance = k * max(log(components / k), isinstance(decisions, Paths))
        super().__init__(decisions, eta, horizon=horizon, seed=seed)

    def tuned_eta(self, rounds: int) -> float:
        return log1p(sqrt(2 * self.distance / (self.decisions.k * rounds)))

    def bound(self, rounds: int) -> float:
        """The loss is at most (eta * best loss + distance) / (1 - exp(-eta)), and the best at most kT."""
        most = self.decisions.k * rounds
        return (self.eta * most + self.distance) / -expm1(-self.eta) - most

    def start(self, streams: Streams) -> "_Weights":
        return _Weights(self, streams)

    @property
    def weights(self) -> Floats:
        """The weight on each coordinate in this round, when stepping by hand."""
        return np.bincount(self.polytope.coordinates, np.exp(self._state.logs), self.d).astype(float)

    @property
    def work(self) -> int:
        """The exponentials and multiplications of the projections so far, when stepping by hand."""
        return self._state.work

    def decomposition(self) -> tuple[Floats, Ints]:
        """The probabilities and the decisions that this round's play is drawn from, when stepping by hand."""
        weights = np.exp(self._state.logs)
        edges = np.unique(np.concatenate([[0, 1], self.polytope.breaks(weights)]))
        return np.diff(edges), self._state.pick((edges[:-1] + edges[1:]) / 2).astype(int)

    @property
    def _state(self) -> "_Weights":
        return cast(_Weights, self._stepped)


class _Weights(Replicas):
    """The weights depend on the losses alone, so all replicas share them."""

    def __init__(self, learner: ComponentHedge, streams: Streams) -> None:
        self.learner, self.polytope, self.streams = learner, learner.polytope, streams
        self.logs = learner.prior.copy()  # logarithms, so that a weight can recover from any depth
        self.work = self.polytope.project(self.logs)

    def pick(self, uniforms: Floats) -> Bits:
        return self.polytope.pick(np.exp(self.logs), uniforms)

    def predict(self) -> Bits:
        return self.pick(self.streams.next_round(Streams.uniform, 1))

    def update(self, feedback: Floats) -> None:
        self.logs -= self.learner.eta * feedback[self.polytope.coordinates]
        self.work += self.polytope.project(self.logs)

    def play(self, losses: Floats) -> Floats:
        decisions = np.empty((len(self.streams), *losses.shape), np.uint8)
        for t, uniforms in enumerate(self.streams.uniform(len(losses)).T.copy()):
            decisions[:, t] = self.pick(uniforms)
            self.update(losses[t])
        return charge(decisions, losses)
