"""Runs of the repaired algorithms, as evidence and as figures."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from verify import Series, by_effort, expectation, random_stream
from verify.engines import simulated_regret
from verify.math import Real, estimate, exact, log, sqrt
from verify.online import simulate
from verify.online.bandit import DECREMENT, FKM, Body, SCRiBLe, strategies
from verify.strategies import every

HORIZONS = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000]
LONG_HORIZONS = every(lambda: [10_000, *by_effort([], [], [100_000])], "10^4, and 10^5 at deep effort")


class Run(NamedTuple):
    """A row for each round: the centre x, the play y, its loss f and the estimate g."""

    x: Real
    y: Real
    f: Real
    g: Real


def run(learner: FKM | SCRiBLe, w: Any) -> Run:
    """One run on the linear losses w.

    The learner works on a body shrunk by its margin, which is well above its rounding. SCRiBLe's argmin is
    within twice the Newton decrement in the local norm, whose unit ball lies in the body.
    """
    K, rows = learner.body, w.value if isinstance(w, Real) else w
    rounds = learner.rounds(lambda t, plays: plays @ rows[t], len(rows))
    x, y, f, g = (np.concatenate(column) for column in zip(*rounds, strict=True))
    place = 2 * (K.margin + DECREMENT * isinstance(learner, SCRiBLe)) * K.outradius
    size = np.linalg.norm(g, axis=1, keepdims=True) + np.zeros_like(g)
    return Run(estimate(x, place), estimate(y, place), exact(f), estimate(g, 2 * K.margin * size))


@st.composite
def games(draw: st.DrawFn, bodies: st.SearchStrategy[Body], rounds: int) -> dict[str, Any]:
    """A body K, linear losses w of size at most 1 on it, and a seed."""
    K = draw(bodies)
    return {"K": K, "w": draw(strategies.linear_losses(K, rounds)), "seed": draw(st.integers(0, 99))}


def fresh_seed(rng: np.random.Generator | None = None) -> int:
    return int((rng or random_stream()).integers(2**63))


def first_round(
    seeded: Callable[[int], FKM | SCRiBLe], field: str, entry: int, within: tuple[float, float]
) -> Real:
    """The mean of one entry of the first round's `plays` or `estimates`, for f(y) = y_1."""

    def entries(rng: np.random.Generator, count: int) -> Any:
        rounds = seeded(fresh_seed(rng)).rounds(lambda _, y: y[:, 0], 1, replicas=count)
        return getattr(next(rounds), field)[:, entry]

    return expectation(entries, within=within, samples=20_000)


def first_axis(n: int, T: int) -> Any:
    """The loss f(x) = x_1, T times. A constant loss comes closest to the bounds."""
    return np.broadcast_to(np.eye(n)[0], (T, n))


def expected_regret(learner: FKM | SCRiBLe, w: Any, spread: float, samples: int) -> Real:
    """On a constant loss, whose values on the body differ by at most `spread`."""
    return simulated_regret(learner, w, within=(0, spread * len(w)), samples=samples)


def regret_curve(label: str, regrets: Callable[[int], Any], horizons: Sequence[int] = HORIZONS) -> Series:
    """Mean regret at each horizon, with bars of two standard errors."""
    runs = [regrets(T) for T in horizons]
    errors = [2 * sample.std(ddof=1) / np.sqrt(len(sample)) for sample in runs]
    return Series(label, horizons, [sample.mean() for sample in runs], "marked", errors)


def tuned_regrets(kind: type[FKM] | type[SCRiBLe], K: Body, T: int, replicas: int = 32) -> Any:
    return simulate(kind(K, horizon=T), first_axis(K.d, T), replicas=replicas, seed=fresh_seed()).regrets


def fkm_bound(n: int, T: int, C: float = 1) -> Real:
    """Theorem 1.1 on the unit ball, for 1-Lipschitz losses of size at most C."""
    return 2 * sqrt(2 * n * C) * exact(T) ** 0.75


def scrible_bound(n: int, T: int, nu: int = 1) -> Real:
    """Theorem 2.4, for losses of size at most 1."""
    return 2 * n * sqrt(nu * T * log(T)) + 2
