"""The one way in which the engines call Numba."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

from numba import njit

Compilable = TypeVar("Compilable", bound=Callable[..., Any])


def compiler(folder: Path | None = None, **options: Any) -> Callable[[Compilable], Compilable]:
    """A decorator that compiles on first use, and keeps the machine code if there is a place to keep it in.

    Numba's cache watches a function's own file only, and would run stale code after a change to a helper
    in another. So functions that call across files give the `folder` of them all, and are cached under
    a name that changes with any file in it.
    """
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))) if folder else b""

    def compiled(function: Compilable) -> Compilable:
        function.__qualname__ += f"_{crc32(sources):08x}" if sources else ""
        try:
            return cast(Compilable, njit(cache=True, **options)(function))
        except RuntimeError:  # neither the package nor the user's cache folder can be written to
            return cast(Compilable, njit(**options)(function))

    return compiled
