"""Lemma 1.2: exploring from the shrunken set stays in K."""

from verify import Statement
from verify.math import Comparison, Real, exact, norm
from verify.online.bandit import Polytope
from verify.papers.bandit_notes._bodies import POLYTOPES, SEARCH, points, slacks
from verify.strategies import reals

lemma = Statement(
    "Lemma 1.2",
    r"x + \delta u \in K",
    assuming=[r"x \in K_\delta = (1-\delta) K", r"\|u\| \le 1", r"0 < \delta < 1"],
)


@lemma.check(a=0.5, delta=0.5)
def on_the_interval_from_minus_a_to_a(a: Real, delta: Real) -> Comparison:
    return (1 - delta) * a + delta <= a


repair = lemma.erratum(
    "missing hypothesis",
    r"$K$ must contain the unit ball, or else be shrunk further.",
    repair=r"K_\delta = (1 - \delta/r) K",
    assuming=[r"K \supseteq rB \text{ convex}", r"0 < \delta \le r"],
)


def room_to_explore(K: Polytope, x: Real, share: Real, shrink: Real) -> Comparison:
    """With the centre of K as the origin and delta = share * r, each facet is at least delta away."""
    origin, lengths = exact(K.centre), norm(exact(K.A), axis=1)
    r = (slacks(K, origin) / lengths).min()
    return share * r <= slacks(K, origin + (1 - shrink) * (x - origin)) / lengths


@repair.check(points(POLYTOPES), share=reals(0.001, 1), **SEARCH)
def on_polytopes(K: Polytope, x: Real, share: Real) -> Comparison:
    return room_to_explore(K, x, share, share)


@lemma.control(K=Polytope([[1], [-1]], [1, 1]), x=(1.0,), share=0.5)
def shrinking_less(K: Polytope, x: Real, share: Real) -> Comparison:
    r"""Shrinking by $1 - 0.9\,\delta/r$ is enough"""
    return room_to_explore(K, x, share, 0.9 * share)


repair.step(
    r"Each half-space $\langle a, y\rangle \le b$ that holds $K$, with $\|a\| = 1$, holds the play",
    r"(1 - \delta/r)\, p + \delta s \le b",
    assuming=[
        r"p = \langle a, x\rangle / (1 - \delta/r) \le b",
        r"s = \langle a, u\rangle \le 1",
        r"r \le b",
    ],
).prove("(1 - delta/r)*p + delta*s <= b", ["p <= b", "s <= 1", "r <= b", "delta > 0", "delta <= r"])

lemma.variant(
    "The printed lemma holds only if every supporting half-space is at least 1 from the origin",
    r"(1-\delta)\, b + \delta \le b \implies b \ge 1",
).prove("b >= 1", ["(1 - delta)*b + delta <= b", "delta > 0", "delta < 1"])
