"""Lemma 9: the Gaussian width of a decision set."""

from verify import Statement, assume
from verify.engines import Smoothed, on_each, width
from verify.math import Comparison, Real, exp, log
from verify.online import DecisionSet, KSets
from verify.strategies import decision_sets, reals, sizes

from ._notation import BOUND, SPARSE, WIDTH
from ._sets import EVERY_SET, GENERATED, STACKS, Sets, width_bound

lemma = Statement("Lemma 9", rf"{WIDTH} \le {BOUND}", assuming=SPARSE).decide()
soft = lemma.step(
    "For every $s > 0$", rf"{WIDTH} \le \frac{{\log |X|}}{{s}} + \frac{{ks}}{{2}}", assuming="s > 0"
).decide()
LEFT, RIGHT = rf"e^{{s {WIDTH}}}", r"|X| \, e^{k s^2 / 2}"
soft.step("Before taking logarithms", rf"{LEFT} \le {RIGHT}").decide().proof(
    LEFT + r" \le \mathbb{E}[e^{s \max_{x \in X} \langle x, \gamma \rangle}]"
    r" \le \sum_{x \in X} \mathbb{E}[e^{s \langle x, \gamma \rangle}]"
    r" = \sum_{x \in X} e^{s^2 \|x\|^2 / 2} \le " + RIGHT
)
lemma.step(
    r"The best $s$, with $L = \log |X|$",
    r"\frac{L}{s} + \frac{ks}{2} = \sqrt{2kL}",
    assuming=["k, L > 0", r"s = \sqrt{2L/k}"],
).decide(inherit=False)


@on_each(lemma.step("By integration"), {"X": EVERY_SET}, {"X": GENERATED["X"], "examples": 100})
def width_is_bounded(X: Sets) -> Comparison:
    return width(X) <= width_bound(X)


@soft.step("Its first two links, by integration").check(
    X=decision_sets(max_dim=5, max_size=8), s=reals(0.01, 6), examples=60, polish=60
)
def exponential_moment(X: DecisionSet, s: Real) -> Comparison:
    assume(X.size > 1)  # One point makes all three sides equal, and would draw the search to itself.
    # Weighting by exp(s <x, gamma>) shifts the noise by s x, so each x needs its chance to lead at -s x.
    terms = exp(s * s * X.vectors.sum(axis=1) / 2)
    moment: Real = terms @ Smoothed(X, -s * X.vectors).probabilities.diagonal()
    return (exp(s * width(X)) <= moment) & (moment <= terms.sum())


@soft.step("All but its last link, on every small set").check(X=STACKS, s=[0.5, 1, 2])
def soft_maximum(X: Sets, s: Real) -> Comparison:
    return width(X) <= log(exp(s * s * X.vectors.sum(axis=-1) / 2).sum(-1)) / s


@lemma.false_variant("Nine tenths of the bound").check(n=sizes(2, 10**6), share=0.9)
@lemma.step("For up to a million experts").check(n=sizes(2, 10**6), share=1)
def experts(n: int, share: Real) -> Comparison:
    return width(KSets(n, 1)) <= share * width_bound(KSets(n, 1))
