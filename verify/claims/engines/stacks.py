"""Decision sets in stacks, which a check compares as one array."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, islice
from typing import Any

import numpy as np

from verify.gaussian import Potentials, potentials
from verify.online import DecisionSet

HEIGHT = 48
REMEMBERED = 4  # evaluations of each stack, as the steps of a proof look at the same points


class Stack:
    """Sets that agree in `d`, `size` and `k`. Their `vectors` have one more axis in front."""

    def __init__(self, members: Iterable[DecisionSet]) -> None:
        self.members = tuple(members)
        self.d, self.size, self.k = _measures(self.members[0])
        self._known: dict[tuple[bytes, float, bool], Potentials] = {}

    @cached_property
    def vectors(self) -> Any:
        return np.array([X.vectors for X in self.members])

    def potentials(self, thetas: Any, eta: float, finer: bool) -> Potentials:
        """With an axis for the points, and then one for the sets."""
        key = thetas.tobytes(), eta, finer
        if key not in self._known:
            if len(self._known) == REMEMBERED:
                del self._known[next(iter(self._known))]
            each = (vars(potentials(X, thetas, eta, finer=finer)).values() for X in self.members)
            self._known[key] = Potentials(*(np.stack(field, axis=1) for field in zip(*each, strict=True)))
        return self._known[key]

    def __str__(self) -> str:
        first, *others = self.members
        return f"{first} or one of the {len(others)} sets listed next" if others else str(first)


def _measures(X: DecisionSet) -> tuple[int, int, int]:
    return X.d, X.size, X.k


def stacks(sets: Iterable[DecisionSet]) -> list[Stack]:
    """All the sets, in few stacks. Those with d <= 2, where bounds tend to be tight, stay single."""

    def piles() -> Iterator[Stack]:
        for (d, _, _), group in groupby(sorted(sets, key=_measures), key=_measures):
            while members := tuple(islice(group, HEIGHT if d > 2 else 1)):
                yield Stack(members)

    return list(piles())
