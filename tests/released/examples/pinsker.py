from verify import Statement
from verify.math import norm, xlogy
from verify.strategies import simplex

lemma = Statement("Pinsker", r"\mathrm{KL}(p \| q) \ge \tfrac12 \|p - q\|_1^2", assuming=r"p, q \in \Delta_d")
two_points = lemma.step("Two points, inside the simplex")
two_points.prove("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2", where=["0 < p < 1", "0 < q < 1"])


@lemma.false_variant("A constant 1% better").check(p=simplex(), q=simplex(), c=0.505)
@lemma.check(p=simplex(), q=simplex(), c=0.5)
def divergence_dominates(p, q, c):
    return (xlogy(p, p) - xlogy(p, q)).sum() >= c * norm(p - q, 1) ** 2
