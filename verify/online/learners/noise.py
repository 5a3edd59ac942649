"""The laws of FTPL's perturbations."""

from collections.abc import Callable, Sequence

import numpy as np

from verify.arguments import LARGEST
from verify.errors import VerifyError
from verify.logconcave import LAWS, Law
from verify.online.arrays import Floats
from verify.online.streams import Streams

Quantile = Callable[[Floats], Floats]


class Noise:
    """Independent draws of one law, given as a name in `LAWS`, a `Law`, or a quantile function on arrays.

    With `blocks`, which has a label for each coordinate, coordinates with equal labels share one draw.
    """

    def __init__(
        self, law: str | Law | Quantile = "gaussian", *, blocks: Sequence[int] | None = None
    ) -> None:
        found = LAWS.get(law) if isinstance(law, str) else law
        if not (callable(found) or isinstance(found, Law)):
            raise VerifyError(
                f"unknown noise law {law!r}: give a Law, a quantile function or {', '.join(LAWS)}"
            )
        self.law, self._law = law, found
        self.is_gaussian = found == LAWS["gaussian"]
        self.blocks = None if blocks is None else np.unique(blocks, return_inverse=True)[1]

    def draw(self, streams: Streams, rounds: int, d: int) -> Floats:
        """Perturbations of shape (replicas, rounds, d)."""
        if self.blocks is None:
            return self._independent(streams, rounds, d)
        if self.blocks.shape != (d,):
            raise VerifyError(f"blocks must have {d} labels, one for each coordinate, not {self.blocks.size}")
        return self._independent(streams, rounds, int(self.blocks.max()) + 1).take(self.blocks, axis=2)

    def _independent(self, streams: Streams, rounds: int, d: int) -> Floats:
        if self.is_gaussian:  # its own sampler is faster than its quantile function
            return streams.normal(rounds, d)
        if isinstance(self._law, Law):
            return self._law.quantile(streams.uniform(rounds, d))
        draws = np.array(self._law(streams.uniform(rounds, d)), dtype=float, order="C")
        if draws.shape != (len(streams), rounds, d) or not np.abs(draws).max() < LARGEST:
            raise VerifyError("a quantile function must map an array to finite numbers, entry by entry")
        return draws

    def __repr__(self) -> str:
        blocks = "" if self.blocks is None else f", blocks={self.blocks.tolist()}"
        return f"Noise({self.law!r}{blocks})"
