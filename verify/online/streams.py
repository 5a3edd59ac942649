"""One random stream for each replica, all from one seed.

A stream is a xoshiro256++ generator (Blackman and Vigna), and normal variates come from Marsaglia and
Tsang's ziggurat. One call fills every replica's numbers, several times faster than NumPy's generators do.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import erfc, exp, log, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from verify.arguments import whole
from verify.online.arrays import Floats, kernel

Word = np.uint64
Generator = tuple[Word, Word, Word, Word]
BUFFERED = 8192  # numbers that are drawn at once for single rounds
TAIL = 3.6541528853610088  # where the base layer ends if 256 layers of equal area are to fit


@dataclass(frozen=True, eq=False)
class Streams:
    """Each stream is read in order, so one large draw and many small ones give the same numbers."""

    states: NDArray[Word]
    _buffer: list[Floats] = field(default_factory=list)

    @classmethod
    def from_seed(cls, seed: int, replicas: int) -> "Streams":
        """Stream i depends on the seed and on i, not on how many there are."""
        return cls(np.random.PCG64(whole(seed, "seed", 0)).random_raw((whole(replicas, "replicas"), 4)))

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, replicas: slice) -> "Streams":
        return Streams(self.states[replicas])

    def uniform(self, *shape: int) -> Floats:
        """Numbers strictly between 0 and 1, of shape (replicas, *shape)."""
        out = np.empty((len(self.states), *shape))
        _fill_uniform(self.states, out.reshape(len(out), -1))
        return out

    def normal(self, *shape: int) -> Floats:
        """Standard normal numbers, of shape (replicas, *shape)."""
        out = np.empty((len(self.states), *shape))
        _fill_normal(self.states, out.reshape(len(out), -1))
        return out

    def next_round(self, draw: Callable[["Streams", int], Floats], width: int) -> Floats:
        """One round of `draw(self, rounds)`, which has up to `width` numbers for each replica and round.

        A draw for each round would take most of a small round's time, so later rounds wait in a buffer.
        Once it is in use, the streams must be read in no other way.
        """
        if not self._buffer:
            block = draw(self, 1 + BUFFERED // (len(self) * width + 16))
            self._buffer.extend(np.ascontiguousarray(block.swapaxes(0, 1))[::-1])
        return self._buffer.pop()


def _layer_widths() -> Floats:
    """Layer i of the ziggurat is a rectangle of width x[i]; up to x[i + 1] it lies under the density."""
    area = TAIL * exp(-(TAIL**2) / 2) + sqrt(pi / 2) * erfc(TAIL / sqrt(2))
    widths = [area * exp(TAIL**2 / 2), TAIL]
    while len(widths) < 256:
        widths.append(sqrt(-2 * log(area / widths[-1] + exp(-(widths[-1] ** 2) / 2))))
    return np.array([*widths, 0.0])


WIDTHS = _layer_widths()
HEIGHTS = np.exp(-(WIDTHS**2) / 2)


@kernel
def _next_word(state: Generator) -> tuple[Word, Generator]:
    a, b, c, d = state
    total, c, d = a + d, c ^ a, d ^ b
    word = (total << Word(23) | total >> Word(41)) + a
    return word, (a ^ d, b ^ c, c ^ b << Word(17), d << Word(45) | d >> Word(19))


@kernel
def _next_uniform(state: Generator) -> tuple[float, Generator]:
    word, state = _next_word(state)
    return (float(np.int64(word >> Word(12))) + 0.5) * 2.0**-52, state


@kernel
def _fill_uniform(states: NDArray[Word], out: Floats) -> None:
    for replica in range(len(states)):
        saved = states[replica]
        state = saved[0], saved[1], saved[2], saved[3]
        for i in range(out.shape[1]):
            out[replica, i], state = _next_uniform(state)
        saved[0], saved[1], saved[2], saved[3] = state


@kernel
def _fill_normal(states: NDArray[Word], out: Floats) -> None:
    for replica in range(len(states)):
        saved = states[replica]
        state = saved[0], saved[1], saved[2], saved[3]
        for i in range(out.shape[1]):
            while True:
                word, state = _next_word(state)
                layer = np.int64(word & Word(255))
                x = float(np.int64(word) >> 11) * 2.0**-52 * WIDTHS[layer]
                if abs(x) < WIDTHS[layer + 1]:
                    break
                u, state = _next_uniform(state)
                if layer == 0:
                    v, state = _next_uniform(state)
                    while -2 * log(v) < (log(u) / TAIL) ** 2:
                        u, state = _next_uniform(state)
                        v, state = _next_uniform(state)
                    x = (TAIL - log(u) / TAIL) * (1 if x > 0 else -1)
                    break
                if HEIGHTS[layer] + u * (HEIGHTS[layer + 1] - HEIGHTS[layer]) < exp(-x * x / 2):
                    break
            out[replica, i] = x
        saved[0], saved[1], saved[2], saved[3] = state
