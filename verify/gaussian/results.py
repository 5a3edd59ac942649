"""What the engine returns. Every result carries a bound on its absolute error."""

from dataclasses import dataclass

from verify.gaussian.arrays import Floats


@dataclass(frozen=True, eq=False)
class Adversary:
    """A sequence of `losses`, one row a round, and its expected regret `value`, good to `error`."""

    value: float
    error: float
    losses: Floats


@dataclass(frozen=True, eq=False)
class Derivatives:
    """The potential at one point. `error` covers value/eta and each entry of gradient and eta*hessian."""

    value: float
    gradient: Floats
    hessian: Floats
    error: float


@dataclass(frozen=True, eq=False)
class Potential(Derivatives):
    """The derivatives, and for each row x of X, P(x leads) and the vector E[gamma 1(x leads)].

    `error` covers each entry of these too, and any sum of entries over distinct rows.
    """

    probabilities: Floats
    moments: Floats


@dataclass(frozen=True, eq=False)
class Potentials:
    """The fields of `Potential` at many points, each with one more axis in front. Index it for one point."""

    value: Floats
    gradient: Floats
    hessian: Floats
    error: Floats
    probabilities: Floats
    moments: Floats

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, point: int) -> Potential:
        return Potential(
            float(self.value[point]),
            self.gradient[point],
            self.hessian[point],
            float(self.error[point]),
            self.probabilities[point],
            self.moments[point],
        )
