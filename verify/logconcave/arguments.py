"""Checks on what a caller passes in."""

import math
from numbers import Integral, Real

from verify.errors import VerifyError
from verify.logconcave.laws import Law


def require_law(law: object) -> None:
    if not isinstance(law, Law):
        raise VerifyError(f"expected a law, such as LAWS['laplace'] or piecewise(...), not {law!r}")


def finite(name: str, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise VerifyError(f"{name} must be a finite number, not {value!r}")
    return float(value)


def count(name: str, value: object, most: int) -> int:
    if not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise VerifyError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}")
    return int(value)
