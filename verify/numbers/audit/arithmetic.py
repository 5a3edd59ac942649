"""One operation under the audit: as the check wrote it if that is exact, and otherwise with its error."""

import operator
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from verify.numbers.audit.kinds import Kind, is_numeric, kinds
from verify.numbers.audit.reach import Abandoned
from verify.numbers.comparison import Comparison
from verify.numbers.real import Real, plain, real
from verify.numbers.relation import decided
from verify.numbers.trial import Unsettled, running, trial

LARGEST = 200_000
"""An array with more entries than this stays in plain floats."""
OPERATORS = {
    name: (getattr(operator, f"__{word}__"), getattr(operator, f"__i{word}__"))
    for name, word in zip(
        "Add Sub Mult Div FloorDiv Mod Pow MatMult LShift RShift BitAnd BitOr BitXor".split(),  # noqa: SIM905
        "add sub mul truediv floordiv mod pow matmul lshift rshift and or xor".split(),  # noqa: SIM905
        strict=True,
    )
}
_CANNOT_OVERFLOW = (
    operator.floordiv,
    operator.mod,
    operator.rshift,
    operator.and_,
    operator.or_,
    operator.xor,
)


def deciding(value: Any) -> Any:
    """A value that is about to steer the check."""
    if trial().audit and Kind.PLAIN in kinds(value):
        trial().doubt("a plain float decided a branch or an integer")
    return value


def computed(native: Callable[[], Any], tracked: Callable[[], Any], operands: Any) -> Any:
    """`tracked` is the same operation on `Real`, and may give NotImplemented, which is handed on."""
    state, given = trial(), kinds(operands)
    state.operands += 1
    if state.operands > state.audit.budget:
        raise Abandoned
    if Kind.TRACKED in given:
        return tracked()
    result = native()
    found = kinds(result)
    if Kind.PLAIN in given:
        if found & (Kind.EXACT | Kind.FIXED):
            deciding(operands)
        return result
    if Kind.PLAIN in found:
        return result if np.size(result) > LARGEST else tracked()
    if Kind.FIXED in found and not isinstance(result, tuple):
        with suppress(Unsettled), running():
            if np.array_equal(result, plain(tracked())):
                return result
        exactly = tracked()
        return result if np.array_equal(result, plain(exactly)) else exactly
    return result


def _stays_plain(operand: Any) -> bool:
    """A very large array does, and so does a number of another library, such as mpmath."""
    if isinstance(operand, np.ndarray):
        return operand.size > LARGEST
    return kinds(operand) is Kind.PLAIN and not isinstance(
        operand, float | np.floating | Decimal | list | tuple
    )


def holds_fixed(operand: Any) -> bool:
    """Whether it is a sparse matrix, a column of a data frame or the like, of NumPy's integers."""
    if kinds(operand) or isinstance(operand, Comparison):
        return False
    types = getattr(operand, "dtypes", getattr(operand, "dtype", ()))
    return any(getattr(kind, "kind", "") in ("i", "u") for kind in (types if np.iterable(types) else [types]))


def binary(name: str, left: Any, right: Any) -> Any:
    operation = OPERATORS[name][0]
    numeric = is_numeric(left) or is_numeric(right)
    sequence = isinstance(left, str | list | tuple) or isinstance(right, list | tuple)
    arrays = isinstance(left, np.ndarray) or isinstance(right, np.ndarray)
    if not (trial().audit and numeric and (arrays or not sequence)) or not (kinds(left) and kinds(right)):
        if trial().audit and any(map(holds_fixed, (left, right))):
            trial().doubt("a library's array of integers may have overflowed")
        return operation(left, right)
    if operation in _CANNOT_OVERFLOW and not kinds((left, right)) & (Kind.PLAIN | Kind.TRACKED):
        return operation(left, right)
    if any(map(_stays_plain, (left, right))):
        left, right = plain(left), plain(right)

    def tracked() -> Any:
        return real(left) * 2 ** real(right) if name == "LShift" else operation(real(left), right)

    return computed(lambda: operation(left, right), tracked, (left, right))


def negative(value: Any) -> Any:
    return binary("Sub", 0, value) if kinds(value) is Kind.FIXED else -value


def updated(name: str, left: Any, right: Any) -> Any:
    """The value that `left += right` and its like assign."""
    if not trial().audit or isinstance(left, Real) or not is_numeric(left):
        return OPERATORS[name][1](left, right)
    result = binary(name, left, right)
    if not isinstance(left, np.ndarray):
        return result
    left[...] = result if left.dtype == object else plain(result)
    if left.dtype.kind in "iu" and (isinstance(result, Real) or not np.array_equal(left, result)):
        trial().doubt("an array of integers overflowed")
    return left


def compared(operation: Callable[[Any, Any], Any], left: Any, right: Any, testing: bool = False) -> Any:
    if _stays_plain(left) or _stays_plain(right):
        left, right = plain(left), plain(right)
    audit, given = trial().audit, kinds((left, right))
    numeric = is_numeric(left) and is_numeric(right)
    if not (audit and audit.claims and numeric) or testing or Kind.TRACKED in given:
        if not (isinstance(left, Real) or isinstance(right, Real)):
            deciding((left, right))
        return operation(left, right)
    comparison: Comparison = operation(real(left), real(right))
    if Kind.PLAIN not in given:
        truth = np.asarray(operation(left, right))[()]
        decided(comparison.relations[0], truth, ~truth)
    return comparison


def _side(operation: Callable[[Any, Any], Any]) -> Callable[["Side", Any], Any]:
    return lambda self, other: compared(operation, self.value, other.value, self.testing)


class Side:
    """One side of a comparison."""

    def __init__(self, value: Any, testing: bool) -> None:
        self.value, self.testing = value, testing

    __lt__, __le__, __gt__, __ge__ = map(_side, [operator.lt, operator.le, operator.gt, operator.ge])
    __eq__, __ne__ = map(_side, [operator.eq, operator.ne])


def fraction(top: Any = 0, bottom: Any = None) -> Any:
    return top if isinstance(top, Real) and bottom is None else Fraction(deciding(top), bottom)
