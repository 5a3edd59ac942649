import numpy as np

from verify import Statement, expectation

theorem = Statement("Exp3", r"\mathbb{E}\, R_T \le \sqrt{2 T K \log K}", assuming=r"\eta^2 = 2 \log K / TK")

@theorem.false_variant("No importance weights").sample(T=2000, K=[2, 5], weighted=False)
@theorem.sample(T=2000, K=[2, 5], weighted=True)
def regret_is_bounded(T, K, weighted):
    def regrets(rng, n):
        eta, loss = np.sqrt(2 * np.log(K) / (T * K)), np.r_[0.5, np.ones(K - 1)]
        estimates, regret, runs = np.zeros((n, K)), np.zeros(n), np.arange(n)
        for _ in range(T):
            p = np.exp(-eta * (estimates - estimates.min(1, keepdims=True)))
            arm = np.argmax(rng.gumbel(size=(n, K)) - eta * estimates, axis=1)
            estimates[runs, arm] += loss[arm] * (p.sum(1) / p[runs, arm] if weighted else 1)
            regret += loss[arm] - 0.5
        return regret

    return expectation(regrets, within=(0, T / 2), samples=1000) <= np.sqrt(2 * T * K * np.log(K))
