"""The potential in the paper's letters, as numbers with errors, and the sets and points it is checked on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby, islice
from typing import Any

import numpy as np

from verify import Claim, by_effort
from verify.gaussian import Potentials, expected_maximum, potentials
from verify.math import Real, confirming, estimate, exact, log, sqrt
from verify.online import DecisionSet, Explicit
from verify.papers.cohen_hazan._checks import Check, on_each
from verify.strategies import decision_sets, every, every_decision_set, reals, vectors

SETTING = [r"X \subseteq \{0,1\}^d", r"\|x\|_1 \le k \text{ on } X", r"\gamma \sim N(0, I)"]
HESSIAN = r"H = \nabla^2 \Phi(\Theta) \text{ at any } \Theta"
WIDTH = r"w = \mathbb{E} \max_{x \in X} \langle x, \gamma \rangle"
CURVATURE = r"-\langle \theta, H \theta \rangle"
MOMENT = r"\mathbb{E}[\gamma_j \mathbf{1}(\hat x = x)]"
LEADER = r"\hat x \text{ minimises } \langle x, \Theta + \eta \gamma \rangle"
LOSS = r"\theta \in [0,1]^d"

# Each listed set is tried at these cumulative losses, repeated or cut to its dimension.
PROBES = np.array([[0, 0, 0, 0], [1, 2, 3, 5], [4, 0, 4, 0], [3, 3, 3, 3], [-3, 2, -1, -6], [9, 1, 0, 12]])
_LISTED = (
    "every decision set with d <= 4, up to the order of coordinates "
    "(quick effort stops at d = 3; deep effort adds 2,430 random sets with 5 <= d <= 8)"
)
_BUNDLE_SIZE = 48


@dataclass(frozen=True, eq=False)
class Bundle:
    """Sets of one dimension and size. Comparing them as one array is much faster than one by one."""

    members: tuple[Explicit, ...]

    @property
    def d(self) -> int:
        return self.members[0].d

    def __str__(self) -> str:
        others = len(self.members) - 1
        return (
            f"{self.members[0]} or one of the {others} sets listed next" if others else str(self.members[0])
        )


Sets = DecisionSet | Bundle


def corners(d: int) -> Any:
    return np.arange(2**d)[:, None] >> np.arange(d) & 1


def diagonal(d: int) -> Explicit:
    """The set {0, 1^d}."""
    return Explicit([[0] * d, [1] * d])


def sparsity(X: DecisionSet) -> int:
    """The least k that the paper allows. Its bounds grow with k, so this is the hardest."""
    return max(X.k, 1)


def width_of_experts(n: int) -> Real:
    """By an integral in one variable, without the face lattice."""
    found = expected_maximum(n, finer=confirming())
    return estimate(found.value, found.error)


@cache
def _bundles(max_dim: int, extra: tuple[int, ...]) -> list[Bundle]:
    sets = list(every_decision_set(max_dim).produce())
    random = np.random.default_rng(0)
    for d, count in enumerate(extra, start=5):
        sets += [Explicit(random.permutation(corners(d))[: random.integers(2, 25)]) for _ in range(count)]
    sets.sort(key=lambda X: (X.d, X.size))
    bundles = []
    for (d, _), group in groupby(sets, key=lambda X: (X.d, X.size)):
        # Tight cases are mostly among the smallest sets, which stay single so that the report can name them.
        while members := tuple(islice(group, _BUNDLE_SIZE if d > 2 else 1)):
            bundles.append(Bundle(members))
    return bundles


def _listed_bundles() -> list[Bundle]:
    return _bundles(by_effort(3, 4, 4), by_effort((), (), (2000, 300, 100, 30)))


def _listed_sets() -> Iterator[Explicit]:
    return (X for bundle in _listed_bundles() for X in bundle.members)


LISTED_SETS = every(_listed_sets, _LISTED)
LISTED_BUNDLES = every(_listed_bundles, f"{_LISTED}, in bundles")
SMALL_BUNDLES = every(lambda: _bundles(4, ()), "every decision set with d <= 4, in bundles")
GENERATED: dict[str, Any] = {
    "X": decision_sets(max_dim=7),
    "Theta": vectors(reals(-30, 30), dim="X.d"),
    "eta": reals(0.1, 100),
}
LOSS_VECTORS = vectors(reals(0, 1), dim="X.d")


def on_all_sets(
    claim: Claim, listed: Any = LISTED_BUNDLES, *, examples: int = 30, **generated: Any
) -> Callable[[Check], Check]:
    """Check `claim` twice: on every listed set at the probes, and on generated sets, points and scales."""
    return on_each(
        claim,
        {"X": listed, "Theta": PROBES, "eta": 4},
        {**GENERATED, **generated, "examples": examples, "polish": 2 * examples},
    )


@lru_cache(maxsize=20_000)
def evaluated(X: Sets, points: bytes, eta: float, finer: bool) -> Potentials:
    """The potential at the origin and then at the points, for each set in turn."""
    if isinstance(X, Bundle):
        fields = zip(*(vars(evaluated(one, points, eta, finer)).values() for one in X.members), strict=True)
        return Potentials(*map(np.concatenate, fields))
    return potentials(X, np.r_[np.zeros(X.d), np.frombuffer(points)].reshape(-1, X.d), eta, finer=finer)


def rescaling_error(d: int, eta: Real) -> float:
    """How far the engine's answers can move when it is given the float nearest to `eta`."""
    return float(4 * d * eta.error / eta.value)


class Smoothed:
    """The potential of one set or a bundle at one or more points. Axis 0 runs over the (set, point) pairs."""

    def __init__(self, X: Sets, Theta: Any, eta: Any) -> None:
        self.d, self.eta = X.d, exact(eta)
        self._sets = X.members if isinstance(X, Bundle) else (X,)
        self._points = exact(PROBES[:, np.arange(X.d) % 4] if Theta is PROBES else Theta).reshape(-1, X.d)
        self._found = evaluated(X, self._points.value.tobytes(), float(self.eta.value), confirming())
        rows = np.arange(len(self._found)).reshape(len(self._sets), -1)
        self._at, self._origin = rows[:, 1:].ravel(), rows[:, 0].repeat(len(self._points))
        # The engine saw the nearest floats. Moving the noise's mean moves its answers by at most as much.
        moved = X.d * self._points.error.max() / self.eta.value
        self._error = self._found.error + moved + rescaling_error(X.d, self.eta)

    def _estimate(self, field: Any, rows: Any, scale: float = 1) -> Real:
        return estimate(field[rows], scale * self._error[rows].reshape(-1, *[1] * (field.ndim - 1)))

    @cached_property
    def x(self) -> Any:
        """The members of each set, as rows of integers."""
        return np.repeat([X.vectors for X in self._sets], len(self._points), axis=0)

    @cached_property
    def k(self) -> Real:
        return exact(np.repeat([sparsity(X) for X in self._sets], len(self._points)))

    @property
    def Theta(self) -> Real:
        return self._points[np.tile(np.arange(len(self._points)), len(self._sets))]

    @property
    def B(self) -> Real:
        """The bound of Lemma 9."""
        return sqrt(2 * self.k * log(self._sets[0].size))

    @property
    def w(self) -> Real:
        return -self._estimate(self._found.value, self._origin, self.eta.value) / self.eta

    @property
    def Phi(self) -> Real:
        return self._estimate(self._found.value, self._at, self.eta.value)

    @property
    def gradient(self) -> Real:
        return self._estimate(self._found.gradient, self._at)

    @cached_property
    def H(self) -> Real:
        return self._estimate(self._found.hessian, self._at, 1 / self.eta.value)

    @property
    def p(self) -> Real:
        """P(x leads), by x."""
        return self._estimate(self._found.probabilities, self._at)

    @cached_property
    def m(self) -> Real:
        """E[gamma_j 1(x leads)], by x and j."""
        return self._estimate(self._found.moments, self._at)

    @property
    def products(self) -> Real:
        """E[leader_i gamma_j], by i and j."""
        return exact(self.x.swapaxes(1, 2)) @ self.m


def diagonals(H: Real) -> Real:
    return H[..., np.arange(H.shape[-1]), np.arange(H.shape[-1])]


def traces(H: Real) -> Real:
    return diagonals(H).sum(-1)


def losses_to_try(d: int, theta: Real | None = None) -> Real:
    """The corners of the cube, where a convex function of the loss is largest, and `theta`."""
    return exact(corners(d) if theta is None else np.vstack([corners(d), theta.value]))


def curvatures(H: Real, thetas: Real) -> Real:
    """-<theta, H theta> for each row theta."""
    return -((thetas @ H) * thetas).sum(-1)


def worst_curvature(H: Real, theta: Real | None = None) -> Real:
    return curvatures(H, losses_to_try(H.shape[-1], theta)).max(-1)
