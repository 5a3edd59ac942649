"""How much room Lemma 9 leaves."""

from verify import Table
from verify.engines import width
from verify.math import Comparison, Real, log, pi, sqrt
from verify.online import KSets
from verify.strategies import every, sizes

from ._notation import BOUND, WIDTH
from ._sets import Sets, listed, width_bound
from .lemma_9 import lemma


def share_of_bound(n: int) -> Real:
    return width(KSets(n, 1)) / sqrt(2 * log(n))


@lemma.variant(
    "Experts approach the bound",
    WIDTH + r" \ge \sqrt{2 \log n} - \frac{\log (4 \pi \log n)}{2 \sqrt{2 \log n}}",
    assuming=r"\text{$X$ is $n \ge 2$ experts}",
).check(n=sizes(2, 10**6), examples=60)
def sharp_in_the_limit(n: int) -> Comparison:
    bound = sqrt(2 * log(n))
    return width(KSets(n, 1)) >= bound - log(4 * pi * log(n)) / (2 * bound)


@lemma.variant(
    "Four experts are the tightest small set",
    WIDTH + r" \le \frac{\mathbb{E}[\max_{i \le 4} \gamma_i]}{\sqrt{2 \log 4}} " + BOUND,
    assuming=r"d \le 4",
).check(X=every(lambda: listed(4, ()), "every set with d ≤ 4, stacked"))
def small_sets(X: Sets) -> Comparison:
    return width(X) <= width_bound(X) * share_of_bound(4)


@lemma.exhibit
def how_tight() -> Table:
    rows = [[n, width(KSets(n, 1)).value, share_of_bound(n).value] for n in (2, 4, 10, 10**3, 10**6)]
    return Table("The width of n experts", ["n", "Width", "Share of the bound"], rows)
