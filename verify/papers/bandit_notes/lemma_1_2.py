"""Lemma 1.2: exploring from the shrunken set stays in K."""

from verify import Statement
from verify.math import Comparison, Real, exact, norm
from verify.online.bandit import Polytope
from verify.papers.bandit_notes._bodies import POLYTOPES, SEARCH, points, slacks
from verify.strategies import reals

CLAIM = r"x + \delta u \in K"
BODY = [r"K \subseteq \mathbb{R}^n", r"K \text{ is convex}", r"\|u\| \le 1"]
lemma = Statement("Lemma 1.2", CLAIM, assuming=[*BODY, r"\frac{x}{1 - \delta} \in K", r"0 < \delta < 1"])
lemma.decide()


@lemma.check(a=0.5, delta=0.5)
def on_the_interval_from_minus_a_to_a(a: Real, delta: Real) -> Comparison:
    return (1 - delta) * a + delta <= a


repair = lemma.erratum(
    "missing hypothesis",
    r"$K$ must contain the unit ball. With a ball of radius $r$, shrink it by $1 - \delta/r$.",
    repair=CLAIM,
    assuming=[
        *BODY,
        r"\frac{x}{1 - \delta/r} \in K",
        r"\forall v: \|v\| \le r \implies v \in K",
        r"0 < \delta < r",
    ],
).decide(inherit=False)
repair.step("The ball holds the far end of the segment", r"r u \in K").decide()


def room_to_explore(K: Polytope, x: Real, share: Real, shrink: Real) -> Comparison:
    """With the centre of K as the origin and delta = share * r, each facet is at least delta away."""
    origin, lengths = exact(K.centre), norm(exact(K.A), axis=1)
    r = (slacks(K, origin) / lengths).min()
    return share * r <= slacks(K, origin + (1 - shrink) * (x - origin)) / lengths


@repair.step("On polytopes").check(points(POLYTOPES), share=reals(0.001, 1), **SEARCH)
def on_polytopes(K: Polytope, x: Real, share: Real) -> Comparison:
    return room_to_explore(K, x, share, share)


@lemma.control(K=Polytope([[1], [-1]], [1, 1]), x=(1.0,), share=0.5)
def shrinking_less(K: Polytope, x: Real, share: Real) -> Comparison:
    r"""Shrinking by $1 - 0.9\,\delta/r$ is enough"""
    return room_to_explore(K, x, share, 0.9 * share)


lemma.variant(
    "The printed lemma holds only if every supporting half-space is at least 1 from the origin",
    r"b \ge 1",
    assuming=[r"(1-\delta)\, b + \delta \le b", r"0 < \delta < 1"],
).decide()
