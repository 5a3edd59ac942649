"""The one way in which the engines call Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiler(**options: Any) -> Callable[[Function], Function]:
    """A decorator that compiles on first use, and keeps the machine code if there is a folder to keep it in.

    Numba's cache watches one file, so a compiled function must call no compiled function of another file.
    """

    def compiled(function: Function) -> Function:
        try:
            return cast(Function, njit(cache=True, **options)(function))
        except RuntimeError:  # neither the package nor the user's cache folder can be written to
            return cast(Function, njit(**options)(function))

    return compiled
