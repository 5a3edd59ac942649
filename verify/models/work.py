"""The work that a search has done. A step is about a microsecond."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from verify.models.meaning.identities import tally
from verify.models.meaning.reals import Unsettled


class Meter:
    def __init__(self, frugal: bool = False) -> None:
        """One that is `frugal` charges for large arrays in full, and leaves a model less room."""
        self.room = 1e7 if frugal else math.inf  # entries, in all the values that one model keeps
        self.spent, self.limit, self.deadline = 0.0, math.inf, math.inf
        self._price = 0.02 * frugal
        tally.steps = tally.floats = 0

    def spend(self, steps: float) -> None:
        self.spent += steps + tally.steps + self._price * tally.floats
        tally.steps = tally.floats = 0
        if self.spent > self.limit or (self.deadline < math.inf and self.late()):
            raise Unsettled("the work ran out")

    def late(self) -> bool:
        return self.deadline < math.inf and time.monotonic() > self.deadline

    @contextmanager
    def allowing(self, steps: float, deadline: float | None = None) -> Iterator[None]:
        """Within the block, whatever would take more is unsettled."""
        before = self.limit, self.deadline
        self.limit, self.deadline = self.spent + steps, deadline or self.deadline
        try:
            yield
        finally:
            self.limit, self.deadline = before
