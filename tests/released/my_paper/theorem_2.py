"""An inequality on sequences, which the search attacks."""

from verify import Statement
from verify.math import log1p, minimum, sqrt
from verify.strategies import reals, sequences

theorem = Statement(
    "Theorem 2",
    r"\log\left(1 + \sum_{t=1}^T a_t\right) \le \sum_{t=1}^T \min(a_t, \sqrt{a_t})",
    assuming=r"a_t \ge 0",
    uses=["Lemma 1"],
)


@theorem.check(a=sequences(reals(0)))
def sum_is_bounded(a):
    return log1p(a.sum()) <= minimum(a, sqrt(a)).sum()


@theorem.control(a=sequences(reals(0)))
def with_half_the_bound(a):
    return log1p(a.sum()) <= minimum(a, sqrt(a)).sum() / 2
