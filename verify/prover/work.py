"""The work budget and the caches of one call. The checker starts from empty caches."""

import functools
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar, cast

from flint import ctx

from verify.errors import VerifyError

PRECISION = 192
DEFAULT_STEPS = 15_000_000  # about ten seconds

P = ParamSpec("P")
R = TypeVar("R")


class Exhausted(Exception):
    """The steps or the time have run out."""


class _Meter(threading.local):
    spent = 0
    limit = math.inf
    deadline = math.inf
    next_look = math.inf


_meter = _Meter()
_caches: list[Any] = []
_lock = threading.Lock()  # Arb's precision is global


def spend(steps: int) -> None:
    _meter.spent = spent = _meter.spent + steps
    if spent > _meter.next_look:
        if exhausted():
            raise Exhausted
        _meter.next_look = min(_meter.spent + 1000, _meter.limit)


def spent() -> int:
    """The steps of this call so far."""
    return _meter.spent


def exhausted() -> bool:
    return _meter.spent > _meter.limit or out_of_time()


def deadline() -> float | None:
    return _meter.deadline if _meter.deadline < math.inf else None


def out_of_time() -> bool:
    return _meter.deadline < math.inf and time.monotonic() > _meter.deadline


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Remember results until the call ends, so that its cost never depends on earlier calls."""
    _caches.append(functools.lru_cache(maxsize=200_000)(function))
    return cast(Callable[P, R], _caches[-1])


def forget() -> None:
    """Empty every cache, so that what follows depends on nothing that was computed before."""
    for cache in _caches:
        cache.cache_clear()


@contextmanager
def precision(bits: int, terms: int = 10) -> Iterator[None]:
    before = ctx.prec, ctx.cap
    ctx.prec, ctx.cap = bits, terms
    try:
        yield
    finally:
        ctx.prec, ctx.cap = before


@contextmanager
def allowance(steps: float) -> Iterator[None]:
    """Abandon the block quietly after `steps`. If an outer budget ends first, that still raises."""
    outer = _meter.limit
    _meter.limit, _meter.next_look = min(outer, _meter.spent + steps), 0
    try:
        yield
    except Exhausted:
        _meter.limit = outer
        if exhausted():
            raise
    finally:
        _meter.limit = outer


@contextmanager
def unmetered() -> Iterator[None]:
    """For writing up an answer that is already found."""
    before = _meter.limit, _meter.deadline
    _meter.limit = _meter.deadline = math.inf
    try:
        yield
    finally:
        _meter.limit, _meter.deadline = before


@contextmanager
def budget(timeout: float | None, steps: int | None) -> Iterator[None]:
    for name, amount in (("timeout", timeout), ("steps", steps)):
        if amount is not None and not (isinstance(amount, int | float) and 0 < amount < math.inf):
            raise VerifyError(f"{name} must be a positive number, not {amount!r}")
    with _lock, precision(PRECISION):
        _meter.spent = _meter.next_look = 0
        _meter.limit = steps or (math.inf if timeout else DEFAULT_STEPS)
        _meter.deadline = time.monotonic() + timeout if timeout else math.inf
        try:
            yield
        finally:
            _meter.limit = _meter.deadline = _meter.next_look = math.inf
            forget()
