"""What rewritten code calls. Outside an audit, each hook does what the code did as it was written."""

import math
import sys
from typing import Any

import numpy as np

from verify.numbers import functions
from verify.numbers.audit.arithmetic import Side, binary, deciding, negative, updated
from verify.numbers.audit.calls import answering, called, typed
from verify.numbers.real import exact
from verify.numbers.trial import trial

__all__ = [
    "Side",
    "Target",
    "answering",
    "binary",
    "called",
    "caught",
    "constant",
    "deciding",
    "keyed",
    "negative",
    "typed",
    "updated",
]


class _Joined:
    """`np.r_` or `np.c_`."""

    def __init__(self, original: Any) -> None:
        self.original = original

    def __getitem__(self, parts: Any) -> Any:
        simple = isinstance(parts, tuple) and not any(isinstance(part, slice | str) for part in parts)
        join = np.hstack if self.original is np.r_ else np.column_stack
        return called(join)(parts) if simple else self.original[parts]


class Target:
    """What an entry is assigned to. An array of integers or truths rounds what it is given."""

    def __init__(self, container: Any) -> None:
        self.container = container

    def __setitem__(self, index: Any, value: Any) -> None:
        rounds = isinstance(self.container, np.ndarray) and self.container.dtype.kind in "biu"
        self.container[index] = deciding(value) if rounds else value


def keyed(key: Any) -> Any:
    """An array is no key: it stands in brackets as an index, or as a part of `np.r_`."""
    deciding([part for part in (key if type(key) is tuple else [key]) if not isinstance(part, np.ndarray)])
    return key


def caught() -> None:
    if trial().audit and isinstance(error := sys.exception(), ArithmeticError | ValueError | Warning):
        trial().doubt(f"the check caught {type(error).__name__}, which floats may have caused")


def constant(value: Any) -> Any:
    """The constants of `math` and NumPy are known as those very objects, and not by their digits."""
    if not trial().audit:
        return value
    for library in (math, np):
        if value is library.pi or value is library.e:
            return functions.pi if value is library.pi else functions.e
        if value is library.inf:
            return exact(value)
    return (
        2 * functions.pi
        if value is math.tau
        else _Joined(value)
        if value is np.r_ or value is np.c_
        else value
    )
