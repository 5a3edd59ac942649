"""Vector operations that allocate nothing, and the compiler setting of this folder."""

from pathlib import Path

from verify.compiled import compiler
from verify.online.arrays import Floats

# Unlike the full-information kernels, these may reorder sums, which lets dot products use SIMD.
kernel = compiler(Path(__file__).parent, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


@kernel
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@kernel
def add(total: Floats, weight: float, term: Floats) -> None:
    for i in range(total.size):
        total[i] += weight * term[i]


@kernel
def scale(vector: Floats, by: float) -> None:
    for i in range(vector.size):
        vector[i] *= by


@kernel
def combine(weights: Floats, rows: Floats, out: Floats) -> None:
    """out = weights @ rows, four rows to a pass: starting a short loop costs as much as running it."""
    for i in range(out.size):
        out[i] = 0.0
    rest = weights.size - weights.size % 4
    for j in range(0, rest, 4):
        a, b, c, d = weights[j], weights[j + 1], weights[j + 2], weights[j + 3]
        p, q, r, s = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
        for i in range(out.size):
            out[i] += a * p[i] + b * q[i] + c * r[i] + d * s[i]
    for j in range(rest, weights.size):
        add(out, weights[j], rows[j])


@kernel
def products(rows: Floats, vector: Floats, out: Floats) -> None:
    """out = rows @ vector, four rows to a pass."""
    rest = out.size - out.size % 4
    for j in range(0, rest, 4):
        a = b = c = d = 0.0
        p, q, r, s = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
        for i in range(vector.size):
            a, b, c, d = (
                a + p[i] * vector[i],
                b + q[i] * vector[i],
                c + r[i] * vector[i],
                d + s[i] * vector[i],
            )
        out[j], out[j + 1], out[j + 2], out[j + 3] = a, b, c, d
    for j in range(rest, out.size):
        out[j] = dot(rows[j], vector)


@kernel
def back_substitute(triangle: Floats, vector: Floats, size: int) -> None:
    for j in range(size - 1, -1, -1):
        vector[j] = (vector[j] - dot(triangle[j, j + 1 : size], vector[j + 1 : size])) / triangle[j, j]
