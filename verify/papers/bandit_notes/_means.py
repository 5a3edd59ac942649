"""Means of a loss over a sphere and over a ball."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.engines import quadrature
from verify.math import Real, concatenate, estimate, exact, eye, inv, norm
from verify.online.bandit import strategies

Profile = Callable[[Any], Any]
# All that a linear loss needs of u, which is uniform on the unit sphere.
ISOTROPIC = [
    r"u \text{ is a random vector in } \mathbb{R}^n",
    r"\mathbb{E}[u] = 0",
    r"\mathbb{E}[u u^\top] = I / n",
]


@dataclass(frozen=True)
class Ridge:
    """The convex loss y -> profile(y_1), which is smooth except perhaps at y_1 = 0."""

    name: str
    profile: Profile
    slope: Profile

    def __str__(self) -> str:
        return self.name


RIDGES = [
    Ridge("|y_1|", abs, lambda s: math.copysign(1, s)),
    Ridge("max(y_1, 0)^2", lambda s: max(s, 0) ** 2, lambda s: 2 * max(s, 0)),
    Ridge("exp(3 y_1)", lambda s: np.exp(3 * s), lambda s: 3 * math.exp(3 * s)),
]


def _slices(function: Profile, x: Real, delta: Real, sines: int, moment: int = 0) -> Real:
    """The mean of function(x + delta s) s^moment, for s = cos(angle) and the density sin(angle)^sines."""
    centre, radius = float(x.value), float(delta.value)
    kink = np.arccos(np.clip(-centre / radius, -1, 1))

    def integral(of: Profile) -> Real:
        return quadrature(lambda a: of(math.cos(a)) * math.sin(a) ** sines, 0, math.pi, kinks=[kink])

    return integral(lambda s: function(centre + radius * s) * s**moment) / integral(lambda _: 1)


def ball_mean(function: Profile, n: int, x: Real, delta: Real) -> Real:
    """E function(x + delta v_1), for v uniform in the unit ball of R^n."""
    return _slices(function, x, delta, n)


def mean_estimate(function: Profile, n: int, x: Real, delta: Real) -> Real:
    """E (n / delta) function(x + delta u_1) u_1, for u uniform on the sphere of R^n, n > 1."""
    return n / delta * _slices(function, x, delta, n - 2, moment=1)


def axes(n: int) -> Real:
    """The 2n signed axes: whatever is quadratic in u has the same mean on them as on the sphere."""
    return concatenate([eye(n), -eye(n)])


def scrible_means(A: Real, x: Real, w: Real, c: int = 0) -> tuple[Real, Real]:
    """The means of SCRiBLe's loss and estimate at x, for f(y) = <w, y> + c."""
    u = axes(len(x))
    f = (x + u @ A) @ w + c
    return f.mean(), len(x) * (f[:, None] * (u @ inv(A))).mean(0)


def lipschitz(f: strategies.ConvexLoss) -> Real:
    return norm(exact(f.slopes), axis=1).max()


def plane_means(f: strategies.ConvexLoss, x: Real, delta: Real) -> tuple[Real, Real]:
    """The means over the circle and over the disc, by the midpoint rule with its Lipschitz error."""
    rays, rings = 256, 64
    angles, radii = (np.arange(rays) + 0.5) * 2 * np.pi / rays, (np.arange(rings) + 0.5) / rings
    circle = delta.value * np.column_stack([np.cos(angles), np.sin(angles)])
    inside, edge = f(x.value + radii[:, None, None] * circle), f(x.value + circle)
    reach, rounding = (lipschitz(f) * delta).value, rays * np.spacing(np.abs(edge).max())
    return (
        estimate(edge.mean(), reach * np.pi / (2 * rays) + rounding),
        estimate(inside.mean(1) @ radii * 2 / rings, reach * (np.pi / rays + 1 / rings) / 2 + rounding),
    )
