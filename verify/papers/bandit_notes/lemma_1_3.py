"""Lemma 1.3: every point of K is near the shrunken set."""

from verify import Statement
from verify.math import Comparison, Real, norm
from verify.strategies import reals, sequences, simplex, vectors

SHRUNK = [r"K \subseteq \mathbb{R}^n", r"x^* \in K", r"0 < \delta < 1", r"z = (1 - \delta)\, x^*"]
lemma = Statement(
    "Lemma 1.3",
    r"\frac{z}{1 - \delta} \in K \text{ and } \|x^* - z\| = \delta \|x^*\|",
    assuming=SHRUNK,
).decide()
lemma.note(
    "remark",
    r"The first half says that $z$, the notes' $x^*_\delta$, lies in $K_\delta$. The notes say "
    r"$O(\delta)$ and give no proof: the point and the constant are our reading.",
)

NEAR, DIAMETER = r"\|x^* - z\| \le \delta D", r"\forall x, y \in K: \|x - y\| \le D"
diameter = lemma.step("The form that Theorem 1.1 uses", NEAR, assuming=[r"0 \in K", DIAMETER]).decide()


@diameter.step("In tetrahedra").check(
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


anywhere = lemma.false_variant("The same wherever the origin is", NEAR, assuming=[*SHRUNK, DIAMETER])


@anywhere.decide().check(low=10.0, high=11.0, delta=0.5)
def with_the_origin_outside(low: Real, high: Real, delta: Real) -> Comparison:
    return high - (1 - delta) * high <= delta * (high - low)
