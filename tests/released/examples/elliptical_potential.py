from verify import Statement
from verify.math import logdet, minimum, outer, solve
from verify.strategies import positive_definite, sequences, sizes, vectors

latex = r"\sum_{t=1}^T \min(1, x_t^\top V_{t-1}^{-1} x_t) \le 2 \log \frac{\det V_T}{\det V_0}"
lemma = Statement("Elliptical potential", latex, assuming=r"V_t = V_{t-1} + x_t x_t^\top \succ 0")
lemma.step("One round").prove("min(1, u) <= 2*log(1 + u)", where="u >= 0")
inputs = {"T": sizes(1, 32), "V0": positive_definite(), "xs": sequences(vectors(norm=10))}


@lemma.false_variant("1.4 for 2").check(c=1.4, **inputs)
@lemma.check(c=2, **inputs)
def potential_is_bounded(V0, xs, c):
    V, total = V0, 0
    for x in xs:
        total += minimum(1, x @ solve(V, x))
        V = V + outer(x, x)
    return total <= c * (logdet(V) - logdet(V0))
