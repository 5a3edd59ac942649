"""Linear algebra that keeps track of error, in either arithmetic."""

from typing import Any

import numpy as np
from scipy.linalg import eigh

from verify.claims.numbers.comparison import Comparison
from verify.claims.numbers.functions import where
from verify.claims.numbers.real import Real, arithmetic, arrange, exact, real
from verify.claims.numbers.trial import Unsettled, trial
from verify.errors import VerifyError


def _square(matrix: Any) -> Real:
    square = real(matrix)
    if square.ndim != 2 or square.shape[0] != square.shape[1]:
        raise VerifyError(f"expected a square matrix, not shape {square.shape}")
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
    if trial().bits and np.isnan(result.value):
        trial().undefined = "logdet of a matrix whose determinant is not clearly positive"
    return result


def loewner(small: Any, large: Any) -> Comparison:
    """The claim that `large - small` is positive semidefinite.

    In a basis that nearly diagonalises the difference, a negative diagonal entry refutes the claim and
    diagonal dominance establishes it, so each row's off-diagonal mass is the error of its comparison.
    """
    small, large = _square(small), _square(large)
    for matrix in (small, large):
        if (matrix == matrix.T).violated:
            raise VerifyError("the Loewner order compares symmetric matrices")
    gap = (large - small).value
    if not np.isfinite(gap).all():
        raise Unsettled("a matrix is beyond the range or precision of floats")
    try:
        basis = exact(eigh(gap, large.value)[1])
    except np.linalg.LinAlgError:
        basis = exact(eigh(gap)[1])
    left, right = basis.T @ small @ basis, basis.T @ large @ basis
    rest = abs(where(np.eye(len(gap), dtype=bool), 0, right - left)).sum(1)
    anywhere_from_0_to_1 = Real(arithmetic().around(0.5, 0.5))
    return diag(left) + rest * anywhere_from_0_to_1 <= diag(right)
