"""k-sets, and the set of Cohen and Hazan's lower bound, which is built from them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from verify.arguments import whole
from verify.errors import VerifyError
from verify.online.arrays import Bits, Floats, kernel
from verify.online.sets.base import DecisionSet
from verify.online.sets.diagram import ACCEPT, MAX_NODES, REJECT, Diagram


@dataclass(init=False, unsafe_hash=True)
class KSets(DecisionSet):
    """Every choice of exactly k coordinates out of d. With k = 1 these are d experts."""

    d: int
    k: int

    def __init__(self, d: int, k: int) -> None:
        self.d, self.k = whole(d, "d"), whole(k, "k")
        if k > d:
            raise VerifyError(f"cannot choose {k} out of {d}")

    @cached_property
    def size(self) -> int:
        return comb(self.d, self.k)

    def minimize(self, weights: Floats) -> Bits:
        chosen = np.empty(weights.shape, np.uint8)
        _mark_smallest(weights, self.k, chosen)
        return chosen

    @cached_property
    def diagram(self) -> Diagram:
        """A lattice, with a node for each number of ones and of zeros that are still to come."""
        columns = self.d - self.k + 1
        if self.k * columns > MAX_NODES:
            raise VerifyError(f"the decision diagram of {self!r} has over {MAX_NODES:,} nodes")
        node = np.arange(self.k * columns, dtype=np.int32) + 2
        more_ones, zeros = np.divmod(node - 2, columns)
        skip, take = np.where(zeros, node - 1, REJECT), np.where(more_ones, node - columns, ACCEPT)
        return Diagram.of_nodes(self.d - 1 - more_ones - zeros, skip, take, node[-1])

    def _members(self) -> Bits:
        members = np.zeros((self.size, self.d), np.uint8)
        np.put_along_axis(members, np.array(list(combinations(range(self.d), self.k))), 1, axis=1)
        return members


@dataclass(init=False, unsafe_hash=True)
class LowerBoundSet(DecisionSet):
    """Half of the first d/2 coordinates, with all of the third quarter or else all of the fourth."""

    d: int

    def __init__(self, d: int) -> None:
        if whole(d, "d") % 4:
            raise VerifyError(f"the lower-bound set needs d to be a multiple of 4, not {d}")
        self.d, self.k = int(d), int(d) // 2
        self._first_half = KSets(d // 2, d // 4)

    @property
    def size(self) -> int:
        return 2 * self._first_half.size

    def minimize(self, weights: Floats) -> Bits:
        half, quarter = self.d // 2, self.d // 4
        third = weights[:, half:-quarter].sum(axis=1) <= weights[:, -quarter:].sum(axis=1)
        return self._join(self._first_half.minimize(weights[:, :half].copy()), third.astype(np.uint8))

    def _members(self) -> Bits:
        halves = self._first_half._members()
        return self._join(halves.repeat(2, axis=0), np.tile(np.array([1, 0], np.uint8), len(halves)))

    def _join(self, first_half: Bits, third: Bits) -> Bits:
        return np.hstack([first_half, np.column_stack([third, 1 - third]).repeat(self.d // 4, axis=1)])


@kernel
def _mark_smallest(weights: Floats, k: int, chosen: Bits) -> None:
    """Quickselect. Both sides of a partition are written for every value, so no branch is mispredicted."""
    d = weights.shape[1]
    lower, higher = np.empty(d), np.empty(d)
    for row in range(len(weights)):
        weight = values = weights[row]
        count, wanted = d, k
        while True:
            a, b, c = values[count // 4], values[count // 2], values[count - 1 - count // 8]
            pivot = max(min(a, b), min(max(a, b), c))
            below = above = 0
            for i in range(count):
                value = values[i]
                lower[np.uint64(below)] = higher[np.uint64(above)] = value
                below += value < pivot
                above += value > pivot
            if wanted <= below:
                values, count = lower, below
            elif wanted > count - above:
                values, count, wanted = higher, above, wanted - (count - above)
            else:
                break
        for i in range(d):
            chosen[row, i] = weight[i] <= pivot
        extra, i = count - above - wanted, d - 1
        while extra > 0:  # a tie goes to the first coordinates
            if weight[i] == pivot:
                chosen[row, i], extra = 0, extra - 1
            i -= 1
