"""The laws of FTPL's perturbations."""

from collections.abc import Callable, Sequence
from math import pi, sqrt

import numpy as np

from verify.arguments import LARGEST
from verify.errors import VerifyError
from verify.online.arrays import Floats
from verify.online.streams import Streams

Quantile = Callable[[Floats], Floats]

# Each has mean 0 and variance 1. The Gaussian has a sampler of its own, which is faster than its quantile.
LAWS: dict[str, Quantile | None] = {
    "gaussian": None,
    "laplace": lambda u: np.copysign(np.log(1 - np.abs(2 * u - 1)), u - 0.5) / sqrt(2),
    "uniform": lambda u: (u - 0.5) * sqrt(12),
    "exponential": lambda u: -np.log(1 - u) - 1,
    # A Gumbel variable is subtracted, as the leader is a minimum; so it is the law that gives Hedge.
    "gumbel": lambda u: (np.log(-np.log(1 - u)) + np.euler_gamma) * (sqrt(6) / pi),
}


class Noise:
    """Independent draws of one law, given by its name or by its quantile function on arrays.

    With `blocks`, which has a label for each coordinate, coordinates with equal labels share one draw.
    """

    def __init__(self, law: str | Quantile = "gaussian", *, blocks: Sequence[int] | None = None) -> None:
        if not callable(law) and not (isinstance(law, str) and law in LAWS):
            raise VerifyError(f"unknown noise law {law!r}: give a quantile function or {', '.join(LAWS)}")
        self.law = law
        self.blocks = None if blocks is None else np.unique(blocks, return_inverse=True)[1]

    def draw(self, streams: Streams, rounds: int, d: int) -> Floats:
        """Perturbations of shape (replicas, rounds, d)."""
        if self.blocks is None:
            return self._independent(streams, rounds, d)
        if self.blocks.shape != (d,):
            raise VerifyError(f"blocks must have {d} labels, one for each coordinate, not {self.blocks.size}")
        return self._independent(streams, rounds, int(self.blocks.max()) + 1).take(self.blocks, axis=2)

    def _independent(self, streams: Streams, rounds: int, d: int) -> Floats:
        if not callable(self.law):
            quantile = LAWS[self.law]
            return streams.normal(rounds, d) if quantile is None else quantile(streams.uniform(rounds, d))
        draws = np.array(self.law(streams.uniform(rounds, d)), dtype=float, order="C")
        if draws.shape != (len(streams), rounds, d) or not np.abs(draws).max() < LARGEST:
            raise VerifyError("a quantile function must map an array to finite numbers, entry by entry")
        return draws

    def __repr__(self) -> str:
        blocks = "" if self.blocks is None else f", blocks={self.blocks.tolist()}"
        return f"Noise({self.law!r}{blocks})"
