"""Linear algebra that keeps track of error, in either arithmetic."""

import math
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np
from scipy.linalg import eigh

from verify.errors import VerifyError
from verify.numbers.comparison import Comparison
from verify.numbers.functions import concatenate, give_or_take, maximum, sqrt, stack, where
from verify.numbers.real import Axis, Real, arithmetic, exact, real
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


def _each_matrix(function: Callable[[Real], Real]) -> Callable[[Any], Real]:
    """As in NumPy, the last two axes hold the matrices."""

    @wraps(function)
    def stacked(matrices: Any) -> Real:
        x = real(matrices)
        return stack([stacked(matrix) for matrix in x]) if x.ndim > 2 else function(x)

    return stacked


def multilinear(form: Callable[..., Any], *parts: Any) -> Real:
    """Apply a function that adds up products of entries, one from each part."""
    return Real(arithmetic().multilinear(form, [real(part).data for part in parts]))


def eye(size: int) -> Real:
    return exact(np.eye(size))


def dot(x: Any, y: Any) -> Real:
    x, y = real(x), real(y)
    return real(x @ y) if x.ndim and y.ndim in (1, 2) else multilinear(np.dot, x, y)


def einsum(subscripts: str, *operands: Any) -> Real:
    if not isinstance(subscripts, str):
        raise VerifyError('write the subscripts of einsum as text, such as "ij,j->i"')
    layout = partial(np.einsum, subscripts)
    if len(operands) == 1 and np.may_share_memory(layout(probe := np.zeros(real(*operands).shape)), probe):
        return real(*operands).laid_out(layout)
    return multilinear(layout, *operands)


def outer(x: Any, y: Any) -> Real:
    return real(x).reshape(-1, 1) * real(y).reshape(-1)


def diag(x: Any) -> Real:
    """The diagonal of a matrix, or the matrix with a given diagonal."""
    return real(x).laid_out(np.diag)


def trace(matrix: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Real:
    return real(matrix).laid_out(lambda array: np.diagonal(array, offset, axis1, axis2)).sum(-1)


def solve(matrix: Any, right: Any) -> Real:
    matrix, right = real(matrix), real(right)
    if matrix.ndim > 2 or right.ndim > 2:
        return real(inv(matrix) @ right)
    if _square(matrix).shape[:1] != right.shape[:1]:
        raise VerifyError(f"a matrix of shape {matrix.shape} cannot be solved against shape {right.shape}")
    return Real(matrix.data.solve(right.data))


@_each_matrix
def det(matrix: Real) -> Real:
    return Real(_square(matrix).data.det())


@_each_matrix
def cholesky(matrix: Real) -> Real:
    """The lower triangular L with L @ L.T equal to a positive definite matrix."""
    square = _symmetric(matrix)
    factor = exact(np.zeros(square.shape))
    for j in range(len(square)):
        column = square[j:, j] - factor[j:, :j] @ factor[j, :j]
        factor[j:, j] = column / sqrt(column[0])
    return factor


@_each_matrix
def svdvals(matrix: Real) -> Real:
    """The singular values, descending. They are the largest eigenvalues of [[0, A], [A', 0]]."""
    top, bottom = (np.zeros((length, length), int) for length in matrix.shape)
    joined = concatenate([concatenate([top, matrix], 1), concatenate([matrix.T, bottom], 1)])
    return maximum(eigvalsh(joined)[::-1][: min(matrix.shape)], 0)


@_each_matrix
def inv(matrix: Real) -> Real:
    return solve(matrix, eye(len(matrix)))


@_each_matrix
def logdet(matrix: Real) -> Real:
    """The logarithm of a positive determinant."""
    result = Real(_square(matrix).data.logdet())
    if trial().bits and np.isnan(result.data.value):
        trial().undefined = "logdet of a matrix whose determinant is not clearly positive"
    return result


@_each_matrix
def eigvalsh(matrix: Real) -> Real:
    """The eigenvalues of a symmetric matrix, ascending, to about 1e-15 of its norm in both arithmetics.

    By Kahan's theorem each is within sqrt(2) |AV - VD| / sigma_min(V) of its entry of D, for any V.
    """
    square = _symmetric(matrix)
    values, axes = map(exact, np.linalg.eigh(square.data.value))
    skew = norm(axes.T @ axes - eye(len(square)))
    return give_or_take(values, norm(square @ axes - axes * values) * sqrt(2 / (1 - skew)))


def norm(x: Any, ord: Any = None, axis: Axis = None, *, keepdims: bool = False) -> Real:
    """As in NumPy: l_p along one axis, and a matrix norm along two. By default, the root of all squares."""
    x = real(x)
    if ord is None or (isinstance(ord, str) and ord == "fro"):
        return sqrt((x * x).sum(axis, keepdims=keepdims))
    axes = tuple(range(x.ndim)) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    if len(axes) not in (1, 2):
        raise VerifyError("a norm with an order runs along one axis or two: say which with axis=")
    if len(axes) == 2:
        result = _matrix_norm(x.laid_out(lambda array: np.moveaxis(array, axes, (-2, -1))), _order(ord))
    else:
        result = _vector_norm(abs(x), _order(ord), axes[0])
    return result.laid_out(lambda array: np.expand_dims(array, axes)) if keepdims else result


def _order(ord: Any) -> Any:
    """The orders with a meaning of their own become plain numbers."""
    if isinstance(ord, str | int):
        return ord
    order = real(ord)
    near = float(order.data.value)
    if math.isinf(near) or (near in (0, 1, 2, -1, -2) and order.data.error < 1e-300):
        trial().doubt(order.data.doubt if trial().audit else "")
        return near
    return order


def _vector_norm(sizes: Real, order: Any, axis: int) -> Real:
    if isinstance(order, str):
        raise VerifyError(f"{order!r} is a norm of matrices")
    if not isinstance(order, Real):
        if math.isinf(order):
            return sizes.max(axis) if order > 0 else sizes.min(axis)
        if order in (0, 1):
            return (sizes if order else real(sizes > 0)).sum(axis)
        order = int(order)
    total = (sizes**order).sum(axis)
    return sqrt(total) if type(order) is int and order == 2 else total ** (1 / real(order))


def _matrix_norm(x: Real, order: Any) -> Real:
    if isinstance(order, Real) or order not in ("nuc", 1, -1, 2, -2, math.inf, -math.inf):
        raise VerifyError('the norms of a matrix are ord=None, "fro", "nuc", ±1, ±2 and ±inf')
    if order == "nuc":
        return svdvals(x).sum(-1)
    sizes = svdvals(x) if abs(order) == 2 else abs(x).sum(-2 if abs(order) == 1 else -1)
    return sizes.max(-1) if order > 0 else sizes.min(-1)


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
