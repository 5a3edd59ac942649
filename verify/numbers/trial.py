"""One evaluation of a check: which arithmetic it runs in, and what happened on the way."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import ctx


class Unsettled(Exception):
    """A check branched on a comparison that its errors leave open."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        # The check may catch this and go on, down a branch that nothing justifies.
        trial().unsettled = True


@dataclass
class Trial:
    bits: int = 0
    """Arb's precision, or 0 for floats."""
    fractions: bool = False
    """Rational numbers stay exact while they are short. It is slower, but decides their ties."""
    estimated: bool = False
    """Some number came with an error of its own, which more bits would not shrink."""
    audit: Any = None
    """The `Audit`, if the check runs under one. Only then can it refute."""
    untracked: str = ""
    """How a number of unknown error had a say in the outcome. Such a trial cannot refute."""
    undefined: str = ""
    """The operation, if any, that was applied outside its domain."""
    unsettled: bool = False
    unwrapped: list[Any] = field(default_factory=list)
    """The numbers that left it as plain floats."""
    mixed: list[Any] = field(default_factory=list)
    """Relations that `if`, `and` or `or` took for false, although only some of their entries are."""
    ambiguous: bool = False
    """A listed list met `+` or `*`, which mean one thing for lists and another for arrays."""
    joining: bool = False
    """Those join and repeat it, as in Python."""
    operands: int = 0
    """A measure of the work done that, unlike the clock, is the same on every machine."""

    def doubt(self, reason: str) -> None:
        self.untracked = self.untracked or reason


_current: ContextVar[Trial] = ContextVar("trial")


def trial() -> Trial:
    return _current.get(None) or Trial()


@contextmanager
def running(bits: int = 0, *, joining: bool = False) -> Iterator[Trial]:
    token = _current.set(Trial(bits, joining=joining))
    try:
        with np.errstate(all="ignore"), ctx.workprec(bits or ctx.prec):
            yield trial()
    finally:
        _current.reset(token)


def confirming() -> bool:
    """Whether the check is being repeated in Arb: the moment to ask an engine for its finer grid."""
    return trial().bits > 0
