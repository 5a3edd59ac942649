"""Truncated permutations: rankings of k items out of n."""

from dataclasses import dataclass
from math import inf, perm

import numpy as np

from verify.arguments import whole
from verify.errors import VerifyError
from verify.online.arrays import Bits, Floats, kernel
from verify.online.sets.base import DecisionSet


@dataclass(init=False, unsafe_hash=True)
class Permutations(DecisionSet):
    """Different items in each of k positions. Coordinate i * n + j says that position i holds item j."""

    n: int
    k: int

    def __init__(self, n: int, k: int) -> None:
        self.n, self.k = whole(n, "n"), whole(k, "k")
        if k > n:
            raise VerifyError(f"cannot rank {k} out of {n} items")
        self.d = self.k * self.n

    @property
    def size(self) -> int:
        return perm(self.n, self.k)

    def minimize(self, weights: Floats) -> Bits:
        chosen = np.zeros(weights.shape, np.uint8)
        _assign(weights, self.k, self.n, chosen)
        return chosen


@kernel
def _assign(costs: Floats, k: int, n: int, chosen: Bits) -> None:
    """The Hungarian method: each position enters by a shortest augmenting path in the reduced costs."""
    integers, floats = np.empty((3, n), np.int64), np.empty((3, n))
    holder, previous, settled = integers[0], integers[1], integers[2]
    price, distance, barrier = floats[0], floats[1], floats[2]
    for row in range(len(costs)):
        cost = costs[row].reshape(k, n)
        for item in range(n):
            holder[item], price[item], barrier[item] = -1, 0.0, 0.0
        for entering in range(k):
            for item in range(n):
                distance[item], previous[item] = cost[entering, item] - price[item], -1
            count = 0
            while True:
                nearest, least = 0, inf
                for item in range(n):
                    if distance[item] + barrier[item] < least:
                        nearest, least = item, distance[item] + barrier[item]
                position = holder[nearest]
                if position < 0:
                    break
                settled[count], barrier[nearest], count = nearest, inf, count + 1
                offset = least - cost[position, nearest] + price[nearest]
                for item in range(n):
                    through = offset + cost[position, item] - price[item]
                    if through + barrier[item] < distance[item]:
                        distance[item], previous[item] = through, nearest
            for i in range(count):
                price[settled[i]] += distance[settled[i]] - least
                barrier[settled[i]] = 0.0
            while previous[nearest] >= 0:
                holder[nearest], nearest = holder[previous[nearest]], previous[nearest]
            holder[nearest] = entering
        for item in range(n):
            if holder[item] >= 0:
                chosen[row, holder[item] * n + item] = 1
