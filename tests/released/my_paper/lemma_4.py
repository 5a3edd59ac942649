from verify import Statement
from verify.math import cumsum, log
from verify.strategies import reals, sequences

lemma = Statement("Lemma 4", r"\sum_t a_t / S_t \le \log(S_T / a_1)", assuming="a_t > 0")


@lemma.check(a=sequences(reals(above=0)))
def logarithmic(a):
    return (a / cumsum(a)).sum() <= log(a.sum() / a[0])


repair = lemma.erratum("error", "The first term is left out.", repair=r"\sum_t a_t / S_t \le 1 + \log(S_T / a_1)")
repair.induction(
    "L <= 1 + log(S/first)",
    initial=["L == 1", "S == first"],
    step=["S_next == S + a", "L_next == L + a/S_next", "a > 0"],
    where=["first > 0", "S > 0"],
)
