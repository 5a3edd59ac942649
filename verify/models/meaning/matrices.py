"""Inverses, determinants, eigenvalues and the Loewner order."""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify.models.meaning import reals
from verify.models.meaning.arithmetic import EXACT, ROUNDING, TIE, Arithmetic, Array, transposed
from verify.models.meaning.reals import ONE, ZERO, Undefined, Unsettled

EFFORT = {
    "inverse": 3,
    "det": 2,
    "eigmax": 5,
    "eigmin": 5,
    "spectral": 6,
    "matmul": 1,
    "weighted": 1,
    "order": 5,
}


def cost(numbers: Arithmetic, operation: str, *arrays: Array) -> float:
    """In steps."""
    size: int = max(x.size for x in arrays)
    side: int = min(x.shape[-2] for x in arrays)
    return EFFORT[operation] * (
        size * side * (2 + side / 4) if numbers.exact else 12 + size * (0.02 + side / 400)
    )


def _each_matrix(function: Callable[[Any], Any], a: Array) -> Array:
    """The function gives a matrix. In floats it takes a whole stack, and never sees a NaN."""
    stack = np.moveaxis(a, -1, -3)
    if a.dtype == object:
        results = np.array([function(one) for one in stack.reshape(-1, *stack.shape[-2:])], dtype=object)
        return np.moveaxis(results.reshape(stack.shape[:-2] + results.shape[-2:]), -3, -1)
    usable = (np.abs(stack) < 1e100).all((-2, -1), keepdims=True)
    return np.moveaxis(np.where(usable, function(np.where(usable, stack, 0)), np.nan), -3, -1)


def _sign(x: Any) -> int:
    found = reals.order(x)
    if found is None:
        raise Unsettled("a matrix is too nearly singular, or is unknown")
    return found


def _eliminated(a: Any) -> tuple[Any, Any]:
    """The determinant, and the inverse if there is one, by Gauss and Jordan."""
    size, determinant = len(a), ONE
    rows = np.hstack([a, EXACT.identity(size)[..., 0]])
    for k in range(size):
        pivot = next((row for row in range(k, size) if _sign(rows[row, k])), None)
        if pivot is None:
            return ZERO, None
        rows[[k, pivot]] = rows[[pivot, k]]
        determinant = determinant * rows[k, k] * (1 if pivot == k else -1)
        unit = EXACT.divide(rows[k], rows[k, k : k + 1])
        rows = rows - rows[:, k : k + 1] * unit
        rows[k] = unit
    return determinant, rows[:, size:]


def _exact_inverse(a: Any) -> Any:
    result = _eliminated(a)[1]
    if result is None:
        raise Undefined
    return result


def _float_inverse(stack: Any) -> Any:
    scale = np.prod(np.linalg.norm(stack, axis=-1), axis=-1)
    regular = (np.abs(np.linalg.det(stack)) > 1e-7 * scale)[..., None, None]
    return np.where(regular, np.linalg.inv(np.where(regular, stack, np.eye(stack.shape[-1]))), np.nan)


def inverse(numbers: Arithmetic, a: Array) -> Array:
    if a.shape[-2] == 1:
        return numbers.divide(numbers.constant(1), a)
    return _each_matrix(_exact_inverse if numbers.exact else _float_inverse, a)


def _float_determinant(stack: Any) -> Any:
    result, scale = np.linalg.det(stack), np.prod(np.linalg.norm(stack, axis=-1), axis=-1)
    return np.where(np.abs(result) < 1e-14 * scale, 0, result)[..., None, None]


def determinant(numbers: Arithmetic, a: Array) -> Array:
    if a.shape[-2] == 1:
        return a
    return _each_matrix((lambda one: [[_eliminated(one)[0]]]) if numbers.exact else _float_determinant, a)


def is_definite(a: Any, strictly: bool) -> bool:
    while len(a):
        found = _sign(a[0, 0])
        if found < 0 or (not found and (strictly or any(map(_sign, a[0])))):
            return False
        a = a[1:, 1:] - a[1:, :1] * EXACT.divide(a[:1, 1:], a[:1, :1]) if found else a[1:, 1:]
    return True


def is_symmetric(numbers: Arithmetic, a: Array) -> Array:
    scale = 0 if numbers.exact else numbers.largest(np.abs(a))
    return numbers.every(numbers.compare(a + scale, "==", transposed(a) + scale))


def dominates(numbers: Arithmetic, a: Array, b: Array, strictly: bool) -> Array:
    """Whether both are symmetric, and a - b is positive definite or semidefinite."""
    symmetric = numbers.both(is_symmetric(numbers, a), is_symmetric(numbers, b))
    if a.shape[-2] == 1:
        return numbers.compare(a, ">" if strictly else ">=", b)
    if numbers.exact:
        return numbers.both(symmetric, _each_matrix(lambda one: [[is_definite(one, strictly)]], a - b))
    margin = -_each_matrix(_float_top, b - a) / (numbers.norm(a) + numbers.norm(b) + TIE)
    margin = np.where(np.abs(margin) < ROUNDING, 0, margin) + (-TIE if strictly else TIE)
    return np.where(symmetric > 0, margin, np.minimum(symmetric, margin))


def _float_top(stack: Any) -> Any:
    values = np.linalg.eigvalsh(stack)
    top = values[..., -1]
    return np.where(np.abs(top) < 1e-13 * np.abs(values[..., 0]), 0, top)[..., None, None]


def _exact_top(a: Any) -> Any:
    if len(a) == 2:
        mean, spread = (a[0, 0] + a[1, 1]) * reals.HALF, (a[0, 0] - a[1, 1]) * reals.HALF
        return [[mean + reals.root(spread * spread + a[0, 1] * a[0, 1])]]
    values = np.linalg.eigvalsh(np.nan_to_num(EXACT.approximate(a)))
    error, unit = 1e-12 * np.abs(values).max(), EXACT.identity(len(a))[..., 0]
    near, low, high = EXACT.lift([round(values[-1], 6), values[-1] - error, values[-1] + error])
    if is_definite(unit * near - a, False) and not is_definite(unit * near - a, True):
        return [[near]]
    if is_definite(unit * low - a, False) or not is_definite(unit * high - a, False):
        raise Unsettled("an eigenvalue could not be enclosed")
    return [[reals.enclosed("eigenvalue", tuple(a.flat), low, high)]]


def largest_eigenvalue(numbers: Arithmetic, a: Array) -> Array:
    a = numbers.require(is_symmetric(numbers, a), a)
    return a if a.shape[-2] == 1 else _each_matrix(_exact_top if numbers.exact else _float_top, a)


def spectral_norm(numbers: Arithmetic, a: Array) -> Array:
    if 1 in a.shape[-3:-1]:
        return numbers.norm(a)
    return numbers.root(largest_eigenvalue(numbers, numbers.matmul(transposed(a), a)))
