"""Learners on a convex body: online gradient descent, and FKM and SCRiBLe, which see only their own loss."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.arguments import LARGEST, numbers, positive, whole
from verify.errors import VerifyError
from verify.online.arrays import Floats
from verify.online.bandit import kernels
from verify.online.bandit.bodies import Body
from verify.online.bandit.kernels import ActiveSet, BodyShape, Network, Newton, ReplicaState
from verify.online.bandit.polytopes import FlowPolytope
from verify.online.learners.base import Learner, Replicas, loss_vector
from verify.online.sets.paths import Paths
from verify.online.streams import Streams

_NO_NETWORK = Network(*np.zeros((3, 0), np.int64))
_NO_LOSSES = np.zeros((0, 0))
_TOO_FAR = "the learner's step is beyond the precision of floats: use an eta below {:.3g}"


class OnBody(Learner):
    """A learner that starts at the centre of a body. `Paths` stand for their flow polytope."""

    def __init__(self, body: Body | Paths, seed: int) -> None:
        if not isinstance(body, Body | Paths):
            raise VerifyError(f"this learner needs a convex body or the Paths of a DAG, not {body!r}")
        self.body = FlowPolytope(body) if isinstance(body, Paths) else body
        super().__init__(self.body.d, seed)

    def best(self, totals: Floats) -> NDArray[Any]:
        return self.body.oracle(totals)

    def _lipschitz(self, given: float | None, otherwise: float) -> float:
        if given is not None:
            return positive(given, "lipschitz")
        # Each edge's loss is at most 1 in size.
        return sqrt(self.body.nu) if isinstance(self.body, FlowPolytope) else otherwise


def _horizon(horizon: int | None, parameters: str) -> int:
    if horizon is None:
        raise VerifyError(f"give {parameters}, or the horizon for which the theorem is to choose")
    return whole(horizon, "horizon")


class GradientDescent(OnBody):
    """Online gradient descent. `update` takes the gradient at the point played, of norm up to `lipschitz`."""

    def __init__(
        self,
        body: Body | Paths,
        eta: float | None = None,
        *,
        horizon: int | None = None,
        lipschitz: float | None = None,
    ) -> None:
        super().__init__(body, 0)
        self.lipschitz = self._lipschitz(lipschitz, 1.0)
        if eta is None:
            eta = self.body.outradius / (self.lipschitz * sqrt(_horizon(horizon, "eta")))
        self.eta = positive(eta, "eta")

    def bound(self, rounds: int) -> float:
        return self.body.outradius**2 / (2 * self.eta) + self.eta * self.lipschitz**2 * rounds / 2

    def feedback(self, loss: ArrayLike) -> Floats:
        return loss_vector(loss, "the gradient", self.d)

    def start(self, streams: Streams) -> Replicas:
        return _Descent(self, len(streams))


class _Descent(Replicas):
    """Nothing is random, so one point serves every replica."""

    def __init__(self, learner: GradientDescent, replicas: int) -> None:
        self.body, self.eta, self.replicas = learner.body, learner.eta, replicas
        shape, (z, step) = self.body.shape(rounded=False), np.zeros((2, self.body.dimension))
        self.held = kernels.hold((shape, ActiveSet.empty(shape.normals), self.eta, z, step))
        self.point = np.array([self.body.centre])

    def predict(self) -> Floats:
        return self.body.project(self.point[0])[None].repeat(self.replicas, axis=0)

    def update(self, feedback: Floats) -> None:
        self._descend(np.ascontiguousarray(feedback)[None], self.point)

    def play(self, losses: Floats) -> Floats:
        visited = np.vstack([self.point, np.empty_like(losses)])
        self._descend(losses, visited[1:])
        self.point[0] = visited[-1]
        return np.tile((losses * visited[:-1]).sum(axis=1), (self.replicas, 1))

    def _descend(self, gradients: Floats, plays: Floats) -> None:
        if not kernels.descend(self.held, gradients, plays):
            raise VerifyError(_TOO_FAR.format(self.eta))


class Round(NamedTuple):
    """What happened in one round, with a row for each replica."""

    points: Floats  # x_t, the centre of the exploration
    plays: NDArray[Any]  # y_t, or the path drawn from it
    losses: Floats
    estimates: Floats  # of the gradient


class Bandit(OnBody):
    """A learner that is told one number a round, the loss of its play, of size at most `loss_bound`."""

    eta: float
    delta = 0.0

    def __init__(self, body: Body | Paths, loss_bound: float | None, seed: int) -> None:
        super().__init__(body, seed)
        self.longest = self.body.paths.k if isinstance(self.body, FlowPolytope) else 0
        self.played_as = int if self.longest else float
        self.loss_bound = positive(self.longest or 1 if loss_bound is None else loss_bound, "loss_bound")

    def update(self, loss: ArrayLike) -> None:
        """End the round with the loss of what `predict` returned."""
        if self._decision is None:
            raise VerifyError("call predict() first: a bandit learner is told the loss of what it played")
        self._stepped.update(self.feedback(loss))
        self._decision = None

    def feedback(self, loss: ArrayLike) -> float:
        if isinstance(loss, float) and -LARGEST < loss < LARGEST:
            return loss
        if isinstance(loss, list | tuple) or np.ndim(loss):
            raise VerifyError("a bandit learner is told one number, the loss of its play, and not a vector")
        return float(numbers([loss], "the loss", 1, ndim=(1,))[0])

    def start(self, streams: Streams) -> "_Bandits":
        return _Bandits(self, streams)

    def rounds(
        self, loss: Callable[[int, Floats], ArrayLike], count: int, *, replicas: int = 1
    ) -> Iterator[Round]:
        """Run fresh replicas on any losses: `loss(t, plays)` gives the loss of each row, for t from 0."""
        players = self.start(Streams.from_seed(self.seed, replicas))
        for t in range(whole(count, "count")):
            plays: NDArray[Any] = players.predict().astype(self.played_as)
            points = players.shape.points(players.state.points)
            losses = numbers(loss(t, plays.copy()), "the losses", replicas, ndim=(1,)).astype(float)
            estimates = losses[:, None] * players.gradient(players.state.directions)
            players.update(losses)
            yield Round(points, plays, losses, estimates)

    @abstractmethod
    def shape(self) -> BodyShape:
        """The set in which the centre of the exploration moves."""


class FKM(Bandit):
    """Flaxman, Kalai and McMahan's gradient descent without a gradient, for convex losses.

    The default `lipschitz` holds for every affine loss within `loss_bound`; give it for other losses.
    """

    def __init__(
        self,
        body: Body | Paths,
        eta: float | None = None,
        *,
        delta: float | None = None,
        horizon: int | None = None,
        loss_bound: float | None = None,
        lipschitz: float | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(body, loss_bound, seed)
        r, rho = self.body.inradius, self.body.outradius
        self.lipschitz = self._lipschitz(lipschitz, self.loss_bound / r)
        self._size, self._bias = self.body.dimension * self.loss_bound, self.lipschitz * (1 + rho / r)
        if delta is None:
            delta = min(sqrt(rho * self._size / self._bias) * _horizon(horizon, "delta") ** -0.25, r / 2)
        self.delta = positive(delta, "delta")
        if self.delta >= r:
            raise VerifyError(f"delta must be less than the body's inradius, {r:.6g}, not {self.delta:.6g}")
        if eta is None:
            eta = rho * self.delta / (self._size * sqrt(_horizon(horizon, "eta")))
        self.eta = positive(eta, "eta")

    def bound(self, rounds: int) -> float:
        """Theorem 1.1 of the notes, with explicit constants."""
        descent = self.body.outradius**2 / self.eta + self.eta * (self._size / self.delta) ** 2 * rounds
        return descent / 2 + self.delta * self._bias * rounds

    def shape(self) -> BodyShape:
        shape, kept = self.body.shape(rounded=False), 1 - self.delta / self.body.inradius
        return shape._replace(radii=shape.radii * kept, normals=shape.normals / kept)


class SCRiBLe(Bandit):
    """Abernethy, Hazan and Rakhlin's learner for affine losses, which explores the Dikin ellipsoid."""

    def __init__(
        self,
        body: Body | Paths,
        eta: float | None = None,
        *,
        horizon: int | None = None,
        loss_bound: float | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(body, loss_bound, seed)
        self._size = self.body.dimension * self.loss_bound
        if eta is None:
            rounds = max(_horizon(horizon, "eta"), 2)  # log 1 would make eta 0
            eta = min(sqrt(self.body.nu * log(rounds) / rounds), 0.5) / self._size
        self.eta = positive(eta, "eta")

    def bound(self, rounds: int) -> float | None:
        """Theorem 2.4 of the notes, with explicit constants. It needs eta n L <= 1/2."""
        if self.eta > 0.5 / self._size:
            return None
        return self.body.nu * log(rounds) / self.eta + self.eta * self._size**2 * rounds + 2 * self.loss_bound

    def shape(self) -> BodyShape:
        return self.body.shape(rounded=True)


class _Bandits(Replicas):
    def __init__(self, learner: Bandit, streams: Streams) -> None:
        body, shape = learner.body, learner.shape()
        self.learner, self.streams, self.played = learner, streams, 0
        self.shape = shape._replace(frame=shape.frame * (1 - body.margin))
        network = body.network if isinstance(body, FlowPolytope) else _NO_NETWORK
        self.draws = body.dimension + learner.longest
        newton = Newton.at_origin(np.zeros((0, 0)) if learner.delta else shape.normals)
        points, sums, directions = np.zeros((3, len(streams), body.dimension))
        self.state = ReplicaState(points, sums, directions, np.zeros((len(streams), body.d)))
        work = np.zeros(body.dimension), newton, ActiveSet.empty(shape.normals)
        self.held = kernels.hold((self.shape, self.state, network, learner.eta, learner.delta, *work))
        self.limit = learner.loss_bound * (1 + 1e-12)  # a sum of k losses of 0.1 may round above k/10
        self.told = np.zeros((len(streams), 1))
        self.unused: Floats | None = None  # noise that a refused loss must not use up
        kernels.advance(self.held, self._noise(streams, 1), _NO_LOSSES, self.told, 0.0)

    def predict(self) -> Floats:
        return self.state.plays

    def update(self, feedback: Floats | float) -> None:
        if self.unused is None:
            self.unused = self.streams.next_round(self._noise, self.draws)[:, None]
        self.told[:, 0] = feedback
        self._learn(self.unused, _NO_LOSSES, self.told)
        self.unused = None

    def play(self, losses: Floats) -> Floats:
        suffered = np.empty((len(self.streams), len(losses)))
        self._learn(self._noise(self.streams, len(losses)), losses, suffered)
        return suffered

    def gradient(self, in_z: Floats) -> Floats:
        return in_z / self.shape.frame if self.shape.block else in_z @ self._inverse_frame

    @cached_property
    def _inverse_frame(self) -> Floats:
        return np.asarray(np.linalg.pinv(self.shape.frame).T)

    def _noise(self, streams: Streams, rounds: int) -> Floats:
        return streams.normal(rounds, self.draws)

    def _learn(self, noise: Floats, losses: Floats, suffered: Floats) -> None:
        learner = self.learner
        replica, t = kernels.advance(self.held, noise, losses, suffered, self.limit)
        if t < 0:
            self.played += suffered.shape[1]
        elif abs(loss := suffered[replica, t]) > self.limit:
            raise VerifyError(
                f"the loss in round {self.played + t + 1} is {loss:.6g}, but the learner expects losses "
                f"of size at most {learner.loss_bound:g}: give a larger loss_bound"
            )
        else:
            raise VerifyError(f"in round {self.played + t + 1} {_TOO_FAR.format(learner.eta)}")
