from verify import Statement, probability
from verify.math import exp
from verify.strategies import reals, sequences, sizes

lemma = Statement("Freedman", r"P(\exists t: S_t \ge x, V_t \le v) \le e^{-x^2 / (2v + 2x/3)}")
small = {"T": sizes(1, 5), "p": sequences(reals(0, 1)), "x": reals(0.01, 5), "v": reals(0.001, 2)}
def tail(p, x, v):  # A step is 1 - p[0] with chance p[0]; else it is -p[0], and the later chances reverse.
    if x <= 0 or not len(p) or (v := v - p[0] * (1 - p[0])) < 0:
        return int(bool(x <= 0))
    return p[0] * tail(p[1:], x - 1 + p[0], v) + (1 - p[0]) * tail(p[:0:-1], x + p[0], v)

@lemma.false_variant("No range term").check(R=0, **small)
@lemma.check(R=1, **small)
def exactly(p, x, v, R):
    return tail(p, x, v) <= exp(-x * x / (2 * v + 2 * R * x / 3))

@lemma.step("Long martingales").sample(T=500, p=[0.002, 0.5], x=[4, 12])
def long_walks(T, p, x):
    crossed = probability(lambda rng, n: ((rng.random((n, T)) < p) - p).cumsum(1).max(1) >= x)
    return crossed <= exp(-x * x / (2 * T * p * (1 - p) + 2 * x / 3))
