"""The work that a search may still do. A step is about a microsecond."""

import math
import time


class Exhausted(Exception):
    """The steps or the time have run out."""


class Meter:
    def __init__(self) -> None:
        self.spent, self.limit, self.deadline = 0.0, math.inf, math.inf

    def spend(self, steps: float) -> None:
        self.spent += steps
        if self.spent > self.limit or self.late():
            raise Exhausted

    def late(self) -> bool:
        return self.deadline < math.inf and time.monotonic() > self.deadline
