"""How hard a run searches, and from which seed."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, TypeVar

import numpy as np

from verify.errors import VerifyError
from verify.verdicts import Standing

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    effort: str = "default"
    seed: int = 0
    check: str = ""
    progress: Callable[[int], None] = lambda cases: None
    expand: Callable[[str], str] = str
    """Replaces the paper's macros in LaTeX."""
    definitions: Sequence[str] = ()
    """Those of the whole paper, as they were written."""
    claims: Mapping[str, Standing] = field(default_factory=dict)
    """The paper's statements and their parts by id, without evidence."""
    declare: Callable[[Any], None] = lambda statement: None
    """Hears of each statement as it is made."""

    def __post_init__(self) -> None:
        if self.effort not in ("quick", "default", "deep"):
            raise VerifyError(f"effort must be quick, default or deep, not {self.effort!r}")


_current: ContextVar[Settings] = ContextVar("settings")


def current() -> Settings:
    return _current.get(Settings())


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    token = _current.set(settings)
    try:
        yield
    finally:
        _current.reset(token)


def by_effort(quick: T, default: T, deep: T) -> T:
    """The argument that goes with the run's `--verify-effort`."""
    return {"quick": quick, "default": default, "deep": deep}[current().effort]


def scaled(budget: int) -> int:
    return int(np.ceil(budget * by_effort(0.25, 1, 20)))


def derived_seed(label: str = "") -> int:
    """Depends on the run's seed and the check's name, never on which other checks ran."""
    return int.from_bytes(sha256(f"{current().seed}/{current().check}/{label}".encode()).digest()[:8])


def random_stream(label: str = "") -> np.random.Generator:
    """A new generator that the run's seed, the running check and `label` determine."""
    return np.random.default_rng(derived_seed(label))


_luck: ContextVar[int | None] = ContextVar("luck", default=None)


@contextmanager
def same_luck(seed: int) -> Iterator[None]:
    """Within this, every evaluation of a check gets the same numbers from `random` and `np.random`."""
    token = _luck.set(seed)
    try:
        yield
    finally:
        _luck.reset(token)


def rewind() -> None:
    """Keep the promise of `same_luck`, before an evaluation."""
    if (seed := _luck.get()) is not None:
        _seed_globals(seed)


def _seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


@contextmanager
def seeded_globals() -> Iterator[None]:
    """So that a check which calls `random.random` or `np.random.rand` can be repeated too."""
    pythons, numpys = random.getstate(), np.random.get_state()
    _seed_globals(derived_seed())
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
