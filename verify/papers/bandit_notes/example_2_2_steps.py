"""Example 2.2: the derivatives of the barrier, and its sign."""

from collections.abc import Iterator

import sympy

from verify import assume
from verify.math import Comparison, Real, exact
from verify.online.bandit import Polytope
from verify.papers.bandit_notes._bodies import POLYTOPES, SEARCH, points
from verify.papers.bandit_notes.example_2_2 import INTERVAL, along, example, repair
from verify.strategies import vectors

example.step(
    r"On $[-1, 1]$ the printed ellipsoid leaves $K$ from every point but the centre",
    r"|x| + \left(\frac{1}{2 (1 - x)^2} + \frac{1}{2 (1 + x)^2}\right)^{-1/2} > 1",
    assuming=r"-1 < x < 0 \text{ or } 0 < x < 1",
).decide(inherit=False)

derived = repair.step(r"The derivatives of one term, with $s = b_i - A_i x$ and $a = A_i h$")
s, a, t = sympy.symbols("s a t")
for order, factor in [(1, 1), (2, 1), (3, 2)]:
    term = sympy.diff(-sympy.log(s - a * t), t, order).subs(t, 0)
    derived.prove(f"{term} == {factor}*(a/s)**{order}", "s > 0")
repair.step(
    "The barrier grows without bound as a slack $s$ vanishes, since the other terms are bounded below",
    r"Q - \log s > M",
    assuming=[r"0 < s < e^{-M - C}", r"Q \ge -C"],
).decide(inherit=False)


@repair.step("A second opinion, in coordinates").check(points(POLYTOPES), h=vectors(norm=1), **SEARCH)
def on_polytopes(K: Polytope, x: Real, h: Real) -> Iterator[Comparison]:
    assume(h.value.any())
    first, second, third = along(K, x, h)
    yield abs(third) <= 2 * second**1.5
    yield first**2 <= len(K.b) * second


sign = example.step(
    "The logarithms are defined inside the polytope", r"a^\top x - b > 0", assuming=r"a^\top x < b"
)


@sign.decide(inherit=False).check(K=INTERVAL, x=(0.0,))
def at_the_centre(K: Polytope, x: Real) -> Comparison:
    return exact(K.A) @ x - exact(K.b) > 0


sign.erratum(
    "typo",
    r"In our copy the logarithm is of $A_i x - b_i$, which is negative inside the polytope.",
    repair=r"b - a^\top x > 0",
    assuming=r"a^\top x < b",
).decide(inherit=False)
