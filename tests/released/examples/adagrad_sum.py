from verify import Statement
from verify.math import cumsum, sqrt
from verify.strategies import reals, sequences

latex = r"\sum_{t=1}^T \frac{a_t}{\sqrt{a_1 + \dots + a_t}} \le 2 \sqrt{\sum_{t=1}^T a_t}"
lemma = Statement("AdaGrad sum", latex, assuming="a_t > 0")
lemma.summation("a/sqrt(S)", "<=", "2*sqrt(S)", sums={"S": "a"}, where="a > 0")


@lemma.control(a=sequences(reals(above=0)))
def smaller_constant(a):
    return (a / sqrt(cumsum(a))).sum() <= 1.9 * sqrt(a.sum())
