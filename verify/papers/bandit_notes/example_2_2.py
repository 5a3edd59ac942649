"""Example 2.2: the logarithmic barrier of a polytope."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import sympy

from verify import Figure, Series, Statement, assume
from verify.math import Comparison, Real, exact, sqrt
from verify.online.bandit import Polytope
from verify.papers.bandit_notes._bodies import PENTAGON, POLYTOPES, SEARCH, derivatives, points, slacks
from verify.strategies import vectors

INTERVAL = Polytope([[1], [-1]], [1, 1])
example = Statement(
    "Example 2.2",
    r"R(x) = -\frac{1}{m} \sum_{i=1}^m \log(b_i - A_i x)"
    r"\text{ is a self-concordant barrier for } \{Ax \le b\}",
    assuming=r"\text{the sign inside the logarithm corrected}",
    uses="definition-2.1",
)


def along(K: Polytope, x: Real, h: Real) -> tuple[Real, Real, Real]:
    """The first three derivatives of t -> -sum log(b - A(x + th)) at 0."""
    shares = exact(K.A) @ h / slacks(K, exact(x.value))
    return shares.sum(), (shares**2).sum(), 2 * (shares**3).sum()


@example.check(K=INTERVAL, x=(0.5,), h=(1.0,))
def third_derivative(K: Polytope, x: Real, h: Real) -> Comparison:
    _, second, third = (value / len(K.b) for value in along(K, x, h))
    return abs(third) / second**1.5 <= 2


@example.check(K=INTERVAL, x=(0.5,))
def dikin_ellipsoid(K: Polytope, x: Real) -> Comparison:
    return x[0] + 1 / sqrt(derivatives(K, x)[1][0, 0] / len(K.b)) <= 1


leaves = example.step(
    r"On $[-1, 1]$ the printed ellipsoid leaves $K$ from every point but the centre",
    r"|x| + R''(x)^{-1/2} > 1 \text{ for } 0 < |x| < 1",
)
for half in ["-1 < x < 0", "0 < x < 1"]:
    leaves.prove("abs(x) + 1/sqrt((1/(1 - x)**2 + 1/(1 + x)**2)/2) > 1", half)

repair = example.erratum(
    "error",
    r"The factor $1/m$ breaks self-concordance, and the Dikin ellipsoid then leaves the polytope.",
    repair=r"R(x) = -\sum_i \log(b_i - A_i x)",
)
repair.note(
    "remark",
    r"What is proved: on every line $|R'''| \le 2 (R'')^{3/2}$ and $(R')^2 \le m R''$, so $\nu = m$, and $R$ "
    r"grows without bound at the boundary. With $s = b_i - A_i x$, $a = A_i h$ and $r = a/s$, inequality $i$ "
    r"adds $r$, $r^2$ and $2r^3$ to the first three derivatives along $h$; the proofs then sum over any "
    r"number of inequalities. In the last, the other terms are at least $-C$, as the polytope is bounded.",
)
s, a, t = sympy.symbols("s a t")
for order, factor in [(1, 1), (2, 1), (3, 2)]:
    term = sympy.diff(-sympy.log(s - a * t), t, order).subs(t, 0)
    repair.prove(f"{term} == {factor}*(a/s)**{order}", "s > 0")
for third in ["2*r**3", "-2*r**3"]:
    repair.summation(third, "<=", "2*S*sqrt(S)", sums={"S": "r**2"})
repair.induction(
    "P**2 <= m*S", initial=["P == r", "S == r**2"], step=["P_next == P + r", "S_next == S + r**2"], index="m"
)
repair.prove("-log(s) + others > M", ["0 < s < exp(-M - C)", "others >= -C"])


@repair.step("A second opinion, in coordinates").check(points(POLYTOPES), h=vectors(norm=1), **SEARCH)
def on_polytopes(K: Polytope, x: Real, h: Real) -> Iterator[Comparison]:
    assume(h.value.any())
    first, second, third = along(K, x, h)
    yield abs(third) <= 2 * second**1.5
    yield first**2 <= len(K.b) * second


@example.control(K=PENTAGON, x=(-1.25, -0.75), h=(1.0, 1.0))
def parameter_one(K: Polytope, x: Real, h: Real) -> Comparison:
    r"""The repaired barrier has $\nu = 1$, as the ball's does"""
    first, second, _ = along(K, x, h)
    return first**2 <= second


sign = example.step("The logarithms are defined inside the polytope", r"A_i x - b_i > 0", assuming=r"Ax < b")


@sign.check(K=INTERVAL, x=(0.0,))
def at_the_centre(K: Polytope, x: Real) -> Comparison:
    return exact(K.A) @ x - exact(K.b) > 0


sign.erratum(
    "typo",
    r"In our copy the logarithm is of $A_i x - b_i$, which is negative inside the polytope.",
    repair=r"b_i - A_i x > 0",
).prove("b - Ax > 0", "Ax < b")


def ellipses(centres: Any, weight: float) -> Any:
    """The Dikin ellipses of `weight` times the repaired barrier, as one line with gaps."""
    angles = np.append(np.linspace(0, 2 * np.pi, 120), np.nan)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    roots = [np.linalg.cholesky(weight * PENTAGON.barrier(x).hessian) for x in centres]
    return np.vstack([x + circle @ np.linalg.inv(root) for x, root in zip(centres, roots, strict=True)]).T


@example.exhibit
def dikin_ellipses() -> Figure:
    angles = np.linspace(0, 2 * np.pi, 37)
    outline = PENTAGON.oracle(np.column_stack([np.cos(angles), np.sin(angles)])).T
    centres = np.array([[-1.2, -0.7], [0.1, -0.8], [1.3, 0.25], [-0.4, 0.55], [0.6, 1.1]])
    right = np.array([[4.4], [0]])
    drawn: list[tuple[str, Any, Literal["faint", "line", "points"]]] = [
        ("the polygon", outline, "faint"),
        ("", outline + right, "faint"),
        ("printed barrier, with 1/m (left)", ellipses(centres, 1 / len(PENTAGON.b)), "line"),
        ("repaired barrier (right)", ellipses(centres, 1) + right, "line"),
        ("centres", np.hstack([centres.T, centres.T + right]), "points"),
    ]
    series = [Series(label, x, y, style) for label, (x, y), style in drawn]
    caption = r"The factor $1/m$ makes every ellipse $\sqrt{m}$ times as wide. SCRiBLe plays on these curves."
    return Figure("Dikin ellipses in a pentagon", series, diagram=True, caption=caption)
