"""Integrals over one draw: expectations, and the distance between a law and its shift."""

from collections.abc import Callable, Iterable

import numpy as np

from verify.approximation import Approximation
from verify.arguments import finite, numbers
from verify.errors import VerifyError
from verify.logconcave.laws import REACH, Law, require_law
from verify.logconcave.quadrature import EPSILON, Array, integrate

_LARGEST_VALUE = np.float64(1e250)  # past this, the part where the density underflows may not be negligible


def expectation(
    law: Law, function: Callable[[Array], Array], *, kinks: Iterable[float] = (), finer: bool = False
) -> Approximation:
    """E function(X), for a vectorised function that is smooth between `kinks` and grows polynomially."""
    require_law(law)
    corners = numbers(list(kinks) if np.iterable(kinks) else kinks, "kinks", None, (1,))
    edges = np.concatenate([law.landmarks, [-16 * REACH, -2 * REACH, 2 * REACH, 16 * REACH], corners])
    edges = np.clip(np.clip(edges, -16 * REACH, 16 * REACH), *law.support)

    def integrand(x: Array) -> Array:
        with np.errstate(over="ignore"):
            density, values = law.density(x), np.asarray(function(x))
        if values.shape != x.shape or values.dtype.kind not in "biuf":
            raise VerifyError("the function must map an array to real numbers, entry by entry")
        values = np.where(density > 0, values, 0.0)
        if (wrong := ~(np.abs(values) < _LARGEST_VALUE)).any():
            raise VerifyError(
                f"the function is {values[wrong][0]:.3g} at {x[wrong][0]:.6g}: "
                "it must be finite, and grow much more slowly than the density falls"
            )
        return np.asarray(density * values)

    return integrate(integrand, edges, finer=finer, noise=64 * EPSILON)


def largest_density(law: Law) -> Approximation:
    """The density at the mode, which is also the least L with `shift_distance(law, h) <= L |h|` for all h."""
    require_law(law)
    peak = float(law.density(np.array(law.mode)))
    return Approximation(peak, 32 * EPSILON * peak)


def shift_distance(law: Law, shift: float, *, finer: bool = False) -> Approximation:
    """The total variation distance between the law and its shift, to relative accuracy.

    The two densities cross once, so it is the largest mass of a window as long as the shift.
    """
    require_law(law)
    length = abs(finite(shift, "the shift"))
    lower, upper = law.support
    if length >= min(upper - lower, 2 * REACH):
        return Approximation(1.0, 8 * EPSILON)
    start = law.heaviest_window(length)
    # Integrating over the offset keeps the digits of a window that is short beside its position.
    value, error = integrate(
        lambda offset: law.density((start + offset).clip(lower, upper)),
        np.concatenate([[0, length], law.landmarks - start]).clip(0, length),
        finer=finer,
    )
    return Approximation(value, error + 16 * EPSILON * (1 + length) * value)
