import numpy as np

from verify import Statement, probability

Statement("Hoeffding's lemma", id="hoeffding").cite("Hoeffding, 1963")
theorem = Statement("Theorem 5", r"P(\bar X - \tfrac12 \ge \epsilon) \le e^{-2 n \epsilon^2}", uses="hoeffding")


@theorem.false_variant("8 for 2").sample(n=100, eps=0.1, c=8)
@theorem.sample(n=[10, 100], eps=0.1, c=2)
def coins(n, eps, c):
    heads = probability(lambda rng, runs: rng.binomial(n, 0.5, runs) >= n / 2 + n * eps)
    return heads <= np.exp(-c * n * eps**2)
