"""What the engine needs to know of a law, and three smooth ones."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from verify.errors import VerifyError
from verify.logconcave.quadrature import Array

REACH = 48.0  # a logconcave law of unit variance has mass below e^(1 - r) farther than r from its mean
_LADDER = np.array([-REACH, -20, -8, -3, 0, 3, 8, 20, REACH])


class Law(ABC):
    """A logconcave law on the line, with mean 0 and variance 1.

    `density`, `cdf` and `survival` take arrays, and keep their relative accuracy in the tails.
    """

    name: str
    mode: float = 0.0
    support: tuple[float, float] = (-math.inf, math.inf)
    kinks: tuple[float, ...] = ()
    rate: float = math.inf  # E exp(c X) is finite for |c| below this

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def log_density(self, x: Array) -> Array: ...

    @abstractmethod
    def cdf(self, x: Array) -> Array: ...

    @abstractmethod
    def survival(self, x: Array) -> Array: ...

    @abstractmethod
    def log_mgf(self, z: Array) -> Array:
        """A logarithm of E exp(z X), for complex z."""

    def quantile(self, u: Array) -> Array:
        """The inverse of `cdf`, for u strictly between 0 and 1. It turns uniform numbers into draws."""
        raise VerifyError(f"the law {self.name} has no quantile function, so it cannot be sampled")

    def log_mgf_bound(self, c: float, t: Array) -> Array:
        """An upper bound on log |E exp((c + it) X)| that does not increase with t > 0."""
        return np.real(self.log_mgf(c + 1j * t))

    def heaviest_window(self, length: float) -> float:
        """Where the interval of this length with the most mass starts. A skewed law must say."""
        return -length / 2

    def density(self, x: Array) -> Array:
        return np.asarray(np.exp(self.log_density(x)))

    @property
    def landmarks(self) -> Array:
        """Where to cut an integral over this law, so that no panel holds a kink or misses the mass."""
        return np.concatenate([_LADDER, self.kinks])


def require_law(law: object) -> None:
    if not isinstance(law, Law):
        raise VerifyError(f"expected a law, such as LAWS['laplace'] or piecewise(...), not {law!r}")


@dataclass(frozen=True, repr=False)
class Gaussian(Law):
    name = "Gaussian"

    def log_density(self, x: Array) -> Array:
        return np.asarray(-(np.square(x) + math.log(2 * math.pi)) / 2)

    def cdf(self, x: Array) -> Array:
        return np.asarray(special.ndtr(x))

    def survival(self, x: Array) -> Array:
        return self.cdf(np.negative(x))

    def log_mgf(self, z: Array) -> Array:
        return np.asarray(z * z / 2)

    def quantile(self, u: Array) -> Array:
        return np.asarray(special.ndtri(u))


@dataclass(frozen=True, repr=False)
class Logistic(Law):
    name = "logistic"
    rate = math.pi / math.sqrt(3)

    def log_density(self, x: Array) -> Array:
        y = -self.rate * np.abs(x)
        return np.asarray(math.log(self.rate) + y - 2 * np.log1p(np.exp(y)))

    def cdf(self, x: Array) -> Array:
        return np.asarray(special.expit(np.multiply(self.rate, x)))

    def survival(self, x: Array) -> Array:
        return self.cdf(np.negative(x))

    def log_mgf(self, z: Array) -> Array:
        return np.asarray(special.loggamma(1 + z / self.rate) + special.loggamma(1 - z / self.rate))

    def quantile(self, u: Array) -> Array:
        return np.asarray(special.logit(u) / self.rate)


@dataclass(frozen=True, repr=False)
class Gumbel(Law):
    """The law of minima, whose long tail is on the left. Added to losses, it turns the leader into Hedge."""

    name = "Gumbel"
    rate = math.pi / math.sqrt(6)
    mode = np.euler_gamma / rate

    def _exponent(self, x: Array) -> Array:
        # Beyond the cap the density and the upper tail are 0 to any precision.
        return np.asarray(np.minimum(self.rate * np.subtract(x, self.mode), 700))

    def log_density(self, x: Array) -> Array:
        y = self._exponent(x)
        return np.asarray(math.log(self.rate) + y - np.exp(y))

    def cdf(self, x: Array) -> Array:
        return np.asarray(-np.expm1(-np.exp(self._exponent(x))))

    def survival(self, x: Array) -> Array:
        return np.asarray(np.exp(-np.exp(self._exponent(x))))

    def log_mgf(self, z: Array) -> Array:
        return np.asarray(special.loggamma(1 + z / self.rate) + self.mode * z)

    def quantile(self, u: Array) -> Array:
        return np.asarray(np.log(-np.log1p(np.negative(u))) / self.rate + self.mode)

    def heaviest_window(self, length: float) -> float:
        return self.mode - math.log(special.exprel(-self.rate * length)) / self.rate - length
