"""Linear algebra that keeps track of error, in either arithmetic."""

from typing import Any

import numpy as np
from scipy.linalg import eigh

from verify.errors import VerifyError
from verify.numbers.comparison import Comparison
from verify.numbers.functions import give_or_take, sqrt, where
from verify.numbers.real import Real, arrange, exact, real
from verify.numbers.trial import Unsettled, trial


def _square(matrix: Any) -> Real:
    square = real(matrix)
    if square.ndim != 2 or square.shape[0] != square.shape[1]:
        raise VerifyError(f"expected a square matrix, not shape {square.shape}")
    return square


def _symmetric(matrix: Any) -> Real:
    square = _square(matrix)
    if (square == square.T).violated:
        raise VerifyError("expected a symmetric matrix")
    if not np.isfinite(square.data.value).all():
        raise Unsettled("a matrix is beyond the range or precision of floats")
    return square


def eye(size: int) -> Real:
    return exact(np.eye(size))


def dot(x: Any, y: Any) -> Real:
    return real(x) @ real(y)


def outer(x: Any, y: Any) -> Real:
    return real(x)[:, None] * real(y)


def diag(x: Any) -> Real:
    """The diagonal of a matrix, or the matrix with a given diagonal."""
    return arrange(np.diag, x)


def trace(matrix: Any) -> Real:
    return diag(_square(matrix)).sum()


def solve(matrix: Any, right: Any) -> Real:
    return Real(_square(matrix).data.solve(real(right).data))


def inv(matrix: Any) -> Real:
    return solve(matrix, eye(len(matrix)))


def logdet(matrix: Any) -> Real:
    """The logarithm of a positive determinant."""
    result = Real(_square(matrix).data.logdet())
    if trial().bits and np.isnan(result.data.value):
        trial().undefined = "logdet of a matrix whose determinant is not clearly positive"
    return result


def eigvalsh(matrix: Any) -> Real:
    """The eigenvalues of a symmetric matrix, ascending, to about 1e-15 of its norm in both arithmetics.

    By Kahan's theorem each is within sqrt(2) |AV - VD| / sigma_min(V) of its entry of D, for any V.
    """
    square = _symmetric(matrix)
    values, axes = map(exact, np.linalg.eigh(square.data.value))
    skew = norm(axes.T @ axes - eye(len(square)))
    return give_or_take(values, norm(square @ axes - axes * values) * sqrt(2 / (1 - skew)))


def norm(x: Any, ord: Any = None, axis: int | None = None, *, keepdims: bool = False) -> Real:
    """As in NumPy: l_p along an axis, Frobenius by default, and an operator norm for a matrix with `ord`."""
    x = real(x)
    if isinstance(ord, str) and ord == "fro":
        ord = None
    elif isinstance(ord, Real) and ord.data.value == np.inf:
        ord = np.inf
    if x.ndim > 1 and axis is None and ord is not None:
        if x.ndim > 2 or ord not in (1, 2, np.inf):
            raise VerifyError("the operator norms of a matrix are ord=1, 2 and inf")
        return sqrt(eigvalsh(x.T @ x)[-1]) if ord == 2 else abs(x).sum(0 if ord == 1 else 1).max()
    if isinstance(ord, int | float | None):
        if ord in (None, 2):
            return sqrt((x * x).sum(axis, keepdims=keepdims))
        if ord in (1, np.inf):
            return (Real.sum if ord == 1 else Real.max)(abs(x), axis, keepdims=keepdims)
    order = real(ord)
    return real((abs(x) ** order).sum(axis, keepdims=keepdims) ** (1 / order))


def loewner(small: Any, large: Any) -> Comparison:
    """The claim that `large - small` is positive semidefinite.

    In a basis that nearly diagonalises the difference, a negative diagonal entry refutes the claim and
    diagonal dominance establishes it, so each row's off-diagonal mass is the error of its comparison.
    """
    small, large = _symmetric(small), _symmetric(large)
    gap = (large - small).data.value
    try:
        basis = exact(eigh(gap, large.data.value)[1])
    except np.linalg.LinAlgError:
        basis = exact(eigh(gap)[1])
    left, right = basis.T @ small @ basis, basis.T @ large @ basis
    rest = abs(where(np.eye(len(gap), dtype=bool), 0, right - left)).sum(1)
    return (give_or_take(diag(left) + rest / 2, rest / 2) <= diag(right)).all()
