"""Lemma 1.3: every point of K is near the shrunken set."""

from verify import Statement
from verify.math import Comparison, Real, norm
from verify.strategies import reals, sequences, simplex, vectors

lemma = Statement(
    "Lemma 1.3",
    r"\|x^* - x^*_\delta\| = \delta \|x^*\| \text{ for } x^*_\delta = (1-\delta)\, x^* \in K_\delta",
    assuming=[r"x^* \in K", r"0 < \delta < 1", r"K_\delta = \{x : x / (1-\delta) \in K\}"],
)
lemma.note(
    "remark",
    r"The notes say $O(\delta)$ and give no proof. The point and the constant are our reading; one constant "
    "serves all of $K$ if $K$ is bounded.",
)
# The squared distance, its root, and each coordinate of the point that puts x*_delta in K_delta.
lemma.termwise("(x - (1 - delta)*x)**2 == delta**2 * x**2")
lemma.prove("sqrt(delta**2 * square) == delta*sqrt(square)", ["0 < delta < 1", "square >= 0"])
lemma.prove("((1 - delta)*x) / (1 - delta) == x", "0 < delta < 1")

diameter = lemma.step(
    "The form that Theorem 1.1 uses",
    r"\|x^* - x^*_\delta\| \le \delta D",
    assuming=[r"0 \in K", r"D \text{ the diameter of } K"],
)


@diameter.check(
    corners=sequences(vectors(reals(-10, 10), 3), 4),
    origin=simplex(4),
    best=simplex(4),
    delta=reals(0.001, 0.999),
    examples=60,
    polish=100,
)
def in_a_tetrahedron(corners: Real, origin: Real, best: Real, delta: Real) -> Comparison:
    x, D = (best - origin) @ corners, norm(corners[:, None] - corners[None], axis=2).max()
    return norm(x - (1 - delta) * x) <= delta * D


@lemma.control(low=10.0, high=11.0, delta=0.5)
def with_the_origin_outside(low: Real, high: Real, delta: Real) -> Comparison:
    r"""The distance is at most $\delta D$ wherever the origin is"""
    return high - (1 - delta) * high <= delta * (high - low)
