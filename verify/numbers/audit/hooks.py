"""What rewritten code calls. Outside an audit, each hook does what the code did as it was written."""

import math
from typing import Any

import numpy as np

from verify.numbers import functions
from verify.numbers.audit.arithmetic import Side, binary, deciding, negative, updated
from verify.numbers.audit.calls import answering, called, typed
from verify.numbers.real import exact
from verify.numbers.trial import trial

__all__ = ["Side", "answering", "binary", "called", "constant", "deciding", "negative", "typed", "updated"]


class _Joined:
    """`np.r_`."""

    def __getitem__(self, parts: Any) -> Any:
        simple = isinstance(parts, tuple) and not any(isinstance(part, slice | str) for part in parts)
        return called(np.hstack)(parts) if simple else np.r_[parts]


def constant(value: Any) -> Any:
    """The constants of `math` and NumPy are known as those very objects, and not by their digits."""
    if not trial().audit:
        return value
    for library in (math, np):
        if value is library.pi or value is library.e:
            return functions.pi if value is library.pi else functions.e
        if value is library.inf:
            return exact(value)
    return 2 * functions.pi if value is math.tau else _Joined() if value is np.r_ else value
