"""Example 2.2: the logarithmic barrier of a polytope."""

from verify import Statement
from verify.math import Comparison, Real, exact, sqrt
from verify.online.bandit import Polytope
from verify.papers.bandit_notes._bodies import PENTAGON, derivatives, slacks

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


SHARES = r"\left(\sum_{i=1}^m r_i^2\right)"
repair = example.erratum(
    "wrong constant",
    r"The factor $1/m$ breaks self-concordance, and the Dikin ellipsoid then leaves the polytope. Drop it. "
    "Along a line, let $r_i$ be the relative rate at which slack $i$ shrinks.",
    repair=rf"\left|\sum_{{i=1}}^m 2 r_i^3\right| \le 2 {SHARES}^{{3/2}}"
    rf" \text{{ and }} \left(\sum_{{i=1}}^m r_i\right)^2 \le m \sum_{{i=1}}^m r_i^2",
).decide(inherit=False)
repair.note(
    "remark",
    r"Along a line $x + th$, inequality $i$ adds $r_i$, $r_i^2$ and $2r_i^3$ to the first three derivatives "
    r"of $R = -\sum_i \log(b_i - A_i x)$, where $r_i = A_i h / (b_i - A_i x)$. So the formula says that "
    r"$|R'''| \le 2 (R'')^{3/2}$ and $(R')^2 \le m R''$: a self-concordant barrier with $\nu = m$.",
)


@example.control(K=PENTAGON, x=(-1.25, -0.75), h=(1.0, 1.0))
def parameter_one(K: Polytope, x: Real, h: Real) -> Comparison:
    r"""The repaired barrier has $\nu = 1$, as the ball's does"""
    first, second, _ = along(K, x, h)
    return first**2 <= second
