"""What every decision set offers, and the two kinds that a user spells out: by rows or by an oracle."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from math import comb, log
from sys import maxsize
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from verify.arguments import numbers, whole, zeros_and_ones
from verify.errors import VerifyError
from verify.online.arrays import Bits, Floats, Ints
from verify.online.sets.diagram import Diagram

MAX_LISTED_ENTRIES = 20_000_000


class DecisionSet(ABC):
    """A set X of 0/1 vectors of length `d`, with an exact oracle for weights of any sign."""

    d: int

    @property
    @abstractmethod
    def size(self) -> int:
        """|X|, exactly."""

    @property
    def log_size(self) -> float:
        """log |X|."""
        return log(self.size)

    @cached_property
    def k(self) -> int:
        """The largest number of ones in a member."""
        return int(self.minimize(np.full((1, self.d), -1.0)).sum())

    def oracle(self, weights: ArrayLike) -> Ints:
        """A member x with the least <x, weights>; for a matrix of weights, one for each row."""
        array = numbers(weights, "weights", self.d, ndim=(1, 2))
        rows = np.ascontiguousarray(array.reshape(-1, self.d), dtype=float)
        return self.minimize(rows).reshape(array.shape).astype(int)

    def minimize(self, weights: Floats) -> Bits:
        """The oracle without its checks, for a contiguous matrix of finite floats."""
        return self.diagram.minimize(weights)

    @cached_property
    def diagram(self) -> Diagram:
        """The members as a decision diagram."""
        return Diagram.of_rows(self.vectors)

    @cached_property
    def vectors(self) -> Ints:
        """The members, as the rows of a read-only matrix."""
        if self.log_size > log(MAX_LISTED_ENTRIES / self.d):
            raise VerifyError(
                f"{self!r} has about 10^{self.log_size / log(10):.1f} members of length {self.d}, "
                f"too many to list (the limit is {MAX_LISTED_ENTRIES:,} entries)"
            )
        return _read_only(self._members())

    def _members(self) -> Bits:
        """Keep one member for each prefix, and ask the oracle whether its next bit can be the other one."""
        members = self.minimize(np.zeros((1, self.d)))
        for end in range(1, self.d + 1):
            wanted = members[:, :end].copy()
            wanted[:, -1] ^= 1
            weights = np.zeros(members.shape)
            weights[:, :end] = 1 - 2.0 * wanted
            found = self.minimize(weights)
            members = np.vstack([members, found[(found[:, :end] == wanted).all(axis=1)]])
        return members[np.lexsort(members.T[::-1])[::-1]]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.vectors, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        if self.size > maxsize:
            raise VerifyError(f"{self!r} has more members than len() can return: use .size or .log_size")
        return self.size

    def __bool__(self) -> bool:
        return True


class Explicit(DecisionSet):
    """The set of the given rows. Two are equal when they have the same rows in the same order."""

    def __init__(self, vectors: ArrayLike) -> None:
        self.vectors = _read_only(zeros_and_ones(vectors, "a decision set"))
        self.d = self.vectors.shape[1]
        self.k = int(self.vectors.sum(axis=1).max())
        self._rows = tuple(map(bytes, self.vectors.astype(np.uint8)))
        first: dict[bytes, int] = {}
        for index, member in enumerate(self._rows):
            if first.setdefault(member, index) != index:
                raise VerifyError(f"rows {first[member]} and {index} of the decision set are the same")

    @property
    def size(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explicit) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(self._rows)

    def __repr__(self) -> str:
        if self.vectors.size > 256:
            return f"Explicit(<{self.size} rows of length {self.d}>)"
        return f"Explicit({self.vectors.tolist()})"


class Oracle(DecisionSet):
    """The set that `function(weights) -> a member of least weight` searches.

    Without `size`, the number of all vectors with at most k ones stands in for |X|, so bounds still hold.
    """

    def __init__(self, function: Callable[[Floats], ArrayLike], d: int, *, size: int | None = None) -> None:
        self.function = function
        self._lock = Lock()
        self.d = whole(d, "d")
        self._size = None if size is None else whole(size, "size")

    @cached_property
    def size(self) -> int:
        return self._size or sum(comb(self.d, ones) for ones in range(self.k + 1))

    def minimize(self, weights: Floats) -> Bits:
        with self._lock:  # the function may keep state, such as the weights on a graph
            answers = [np.array(self.function(row)) for row in weights.copy()]
        for answer in answers:
            if answer.shape != (self.d,):
                raise VerifyError(f"the oracle must return a vector of length {self.d}, not {answer!r}")
        chosen = np.reshape(answers, weights.shape)
        if (wrong := (chosen != 0) & (chosen != 1)).any():
            raise VerifyError(f"the oracle must return 0s and 1s, not {chosen[wrong][0]}")
        return chosen.astype(np.uint8)

    def __repr__(self) -> str:
        return f"Oracle({getattr(self.function, '__name__', 'function')}, d={self.d})"


def _read_only(rows: NDArray[Any]) -> Ints:
    vectors = np.array(rows, dtype=int, order="C")
    vectors.flags.writeable = False
    return vectors
