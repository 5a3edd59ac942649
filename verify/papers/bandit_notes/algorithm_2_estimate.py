"""The estimate of Algorithm 2: its dual norm and its mean."""

from collections.abc import Iterator
from typing import Any

from verify import assume
from verify.math import Comparison, Real, inv, norm, solve
from verify.papers.bandit_notes._means import ISOTROPIC, scrible_means
from verify.papers.bandit_notes.algorithm_2 import algorithm
from verify.strategies import positive_definite, reals, sizes, vectors

surface = algorithm.step(
    r"The play lies on the Dikin ellipsoid, and the estimate after the loss $\ell$ has a small dual norm",
    r"(A u)^\top A^{-1} A^{-1} (A u) = 1 \text{ and } g^\top A A g = n^2 \ell^2",
    assuming=[r"A \in \mathbb{R}^{n \times n}", r"A \succ 0", r"\|u\| = 1", r"g = n \ell A^{-1} u"],
).decide(inherit=False)
surface.note("remark", r"The Hessian is $A^{-1} A^{-1}$, and its inverse $A A$.")

# Any positive definite A is the inverse root of some Hessian.
ROOTS: dict[str, Any] = {"d": sizes(1, 4), "A": positive_definite(condition=100), "examples": 40, "polish": 0}


@surface.step("In coordinates").check(u=vectors(norm=1), f=reals(0.1, 10), **ROOTS)
def local_norms(A: Real, u: Real, f: Real) -> Iterator[Comparison]:
    assume(u.value.any())
    u, H = u / norm(u), inv(A @ A)
    g = len(u) * f * solve(A, u)
    yield (A @ u) @ H @ (A @ u) == 1
    yield g @ solve(H, g) == (len(u) * f) ** 2


unbiased = algorithm.step(
    r"The estimate is unbiased in each direction $h$, for the loss $\langle w, y \rangle + c$",
    r"\mathbb{E}\left[n \cdot (\langle w, x + A u \rangle + c)\, \langle A^{-1} u, h \rangle\right]"
    r" = \langle w, h \rangle",
    assuming=[r"A \in \mathbb{R}^{n \times n}", r"A \succ 0", *ISOTROPIC],
).decide(inherit=False)
AFFINE: dict[str, Any] = {"x": vectors(norm=1), "w": vectors(reals(0.1, 10)), **ROOTS}


@unbiased.step("In coordinates").check(**AFFINE)
def exact_mean(A: Real, x: Real, w: Real) -> Comparison:
    return scrible_means(A, x, w, 1)[1] == w


@algorithm.control(**AFFINE)
def without_n(A: Real, x: Real, w: Real) -> Comparison:
    """The estimate is unbiased without its factor $n$"""
    return scrible_means(A, x, w, 1)[1] / len(x) == w
