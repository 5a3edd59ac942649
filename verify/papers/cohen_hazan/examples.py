"""Sections 1 and 2: the examples of decision sets, and what is said there of Hedge and of the leader."""

from collections.abc import Callable, Iterator
from itertools import accumulate, product
from math import comb, factorial
from typing import Any

import networkx as nx
import numpy as np

from verify import Statement, expectation, potential
from verify.logconcave import LAWS
from verify.logconcave import expectation as mean_under
from verify.math import Comparison, Real, confirming, e, estimate, exact, exp, log, sqrt, stack
from verify.online import (
    FTPL,
    DecisionSet,
    FollowTheLeader,
    Graph,
    KSets,
    Paths,
    Permutations,
    SpanningTrees,
    simulate,
)
from verify.strategies import decision_sets, reals, sizes, vectors

claim = Statement(
    "Examples (Sections 1 and 2)",
    r"k\text{-sets: } |X| = \binom dk; \quad \text{permutations: } d = kn,\ |X| = \frac{n!}{(n-k)!}; \quad "
    r"\text{paths: } d = |E|; \quad \text{trees: } d = |E|,\ k = |V| - 1",
    id="examples",
)
claim.note(
    "not checked",
    "Section 1.1 quotes the rates and costs of Hedge, of earlier FTPL and of Koolen et al.'s algorithm, and "
    "Koolen et al.'s lower bound, on which the word minimax rests. They are other papers' results.",
)
claim.note("not checked", "Section 2.1 quotes that the regularised leader is Hannan-consistent.")
claim.note(
    "remark",
    "The contributions of Section 1.2 are Theorem 1, the bound for k-sets and Theorems 4 and 5, which have "
    "their own rows. That the oracle is efficient is an assumption; it fails for simple paths in general.",
)

GRAPHS = ["01 12 20", "01 01 12 02 23 13", "01 02 03 12 13 23", "01 10 12 21 02 13 23"]


def agrees(X: DecisionSet, d: int, is_member: Callable[[Any], Any]) -> tuple[Comparison, int, int]:
    """Whether the engine lists what a search of the whole cube finds; and that search's |X| and k."""
    members = [x for x in product((1, 0), repeat=d) if is_member(np.array(x))]
    size, k = len(members), max(map(sum, members))
    common = len(set(members) & set(map(tuple, X.vectors.tolist())))
    return exact([X.d, X.k, X.size, common]) == [d, k, size, size], size, k


@claim.check([{"d": d, "k": k} for d in range(1, 7) for k in range(1, d + 1)])
def k_sets(d: int, k: int) -> Comparison:
    same, size, _ = agrees(KSets(d, k), d, lambda x: x.sum() == k)
    return same & (exact(size) == comb(d, k))


@claim.false_variant("The order of the k items does not count").check(n=3, k=2, ordered=False)
@claim.check([{"n": n, "k": k} for n in range(1, 5) for k in range(1, n + 1) if n * k < 10], ordered=True)
def truncated_permutations(n: int, k: int, ordered: bool) -> Comparison:
    def is_matching(x: Any) -> Any:
        return (x.reshape(k, n).sum(axis=1) == 1).all() and x.reshape(k, n).sum(axis=0).max() == 1

    same, size, _ = agrees(Permutations(n, k), k * n, is_matching)
    return same & (exact(size) == (factorial(n) // factorial(n - k) if ordered else comb(n, k)))


@claim.check(edges=GRAPHS)
def paths_and_trees(edges: str) -> Iterator[Comparison]:
    graph = Graph(edges.split())
    d, last = len(graph.edges), max(map(str, graph.nodes))
    whole = nx.MultiDiGraph([(*edge, i, {}) for i, edge in enumerate(graph.edges)])
    routes = [{i for *_, i in route} for route in nx.all_simple_edge_paths(whole, "0", last)]
    yield agrees(Paths(graph, "0", last), d, lambda x: set(np.flatnonzero(x)) in routes)[0]

    def is_tree(x: Any) -> Any:
        part = nx.empty_graph(graph.nodes, nx.MultiGraph)
        part.add_edges_from(graph.edges[i] for i in np.flatnonzero(x))
        return nx.is_tree(part)

    same, _, k = agrees(SpanningTrees(graph), d, is_tree)
    yield same & (exact(k) == len(graph.nodes) - 1)


hedge = claim.step(
    "Hedge is FTPL with Gumbel noise",
    r"\Pr[i = \arg\min_j (\Theta_j - \eta g_j)] = e^{-\Theta_i/\eta} / \sum_j e^{-\Theta_j/\eta}",
    assuming=r"\Pr[g_j \le s] = \exp(-e^{-s}), \text{ independently}",
)
hedge.note("remark", "The noise must be subtracted, since the leader is a minimum.")


def chance_to_lead(leads: Any, subtracted: bool) -> Real:
    """Integrate over the expert's own draw; `leads` are the others' losses less its own, over eta."""

    def ahead_of_all(x: Any) -> Any:
        g = np.euler_gamma - x[..., None] * np.pi / np.sqrt(6)  # the engine's law is that of -g, scaled
        below = np.exp(-np.exp(np.minimum(-g - (leads if subtracted else -leads), 700)))
        return (below if subtracted else 1 - below).prod(axis=-1)

    return estimate(*mean_under(LAWS["gumbel"], ahead_of_all, finer=confirming()))


@claim.false_variant("So it is with added Gumbel noise").check(
    [{"mu": np.array([0.0, 0.0, 1.0])}], subtracted=False
)
@hedge.check(n=sizes(2, 6), mu=vectors(reals(-4, 4), dim="n"), subtracted=True, examples=20, polish=0)
def gumbel_gives_hedge(mu: Real, subtracted: bool) -> Comparison:
    chances = [chance_to_lead(np.delete(mu.value, i) - mu.value[i], subtracted) for i in range(len(mu))]
    return stack(chances) == exp(-mu) / exp(-mu).sum()


@claim.step("Simulated FTPL with Gumbel noise plays as Hedge").sample(eta=[0.5, 1.0])
def simulated_gumbel(eta: float) -> Comparison:
    def third_expert_plays(rng: np.random.Generator, runs: int) -> Any:
        learner = FTPL(KSets(3, 1), eta * np.pi / np.sqrt(6), noise="gumbel")
        played = simulate(learner, [[0, 0, 1], [0, 0, 1]], replicas=runs, seed=int(rng.integers(2**62)))
        return played.history[:, 1] - played.history[:, 0]

    return expectation(third_expert_plays, within=(0, 1), samples=100_000) == 1 / (
        1 + 2 * exp(1 / exact(eta))
    )


@claim.step("Follow the Leader has linear regret on two experts", r"\mathrm{Regret} \ge (T - 1)/2").check(
    T=[1, 2, 3, 10, 1001]
)
def leader_is_fooled(T: int) -> Comparison:
    losses = np.eye(2)[np.arange(T) % 2]
    losses[0] /= 2  # so that there is never a tie to break
    return exact(simulate(FollowTheLeader(KSets(2, 1)), losses, replicas=1).mean_regret) >= exact(T - 1) / 2


claim.step(
    "So has every deterministic learner, if each of its choices is given loss 1",
    r"\mathrm{Regret} = T - \min\{n, T - n\} \ge T/2",
    assuming=r"\text{it chooses the first expert } n \text{ times}",
).prove("T - min(n, T - n) >= T/2", "0 <= n <= T")
claim.false_variant("That adversary forces 0.6 T").prove(
    "T - min(n, T - n) >= 0.6*T", "0 <= n <= T", integer=["n", "T"]
)
claim.step(
    "Theorem 1's bound is sublinear, as Hannan-consistency asks",
    r"2k\sqrt{2T\log|X|} \le \epsilon T",
    assuming=r"T \ge 8k^2 \log|X| / \epsilon^2",
).prove("2*k*sqrt(2*T*L) <= eps*T", ["k > 0", "L > 0", "eps > 0", "T >= 8*k^2*L/eps^2"])

counting = claim.step(
    r"Theorem 1's bound is $O(k^{3/2}\sqrt{T\log(d/k)})$",
    r"\log|X| \le \log\sum_{i \le k}\binom di \le k\log(ed/k)",
)
counting.note("remark", r"As usual, $\log(d/k)$ stands for $\log(ed/k)$: the former vanishes at $k = d$.")


@claim.false_variant("The factor e can be left out").check(d=range(1, 9), factor=False)
@counting.check(d=[*range(1, 33), 100, 200, 300], factor=True)
def few_sparse_vectors(d: int, factor: bool) -> Comparison:
    k = exact(np.arange(1, d + 1))
    counts = list(accumulate(comb(d, i) for i in range(d + 1)))[1:]
    return log(exact(counts)) <= k * log((e if factor else 1) * d / k)


CORNER = [[0, 0], [1, 0], [0, 1]]
small = claim.step(
    r"A small $\eta$ plays close to the leader",
    r"\langle \mathbb E\,x_t, \Theta \rangle - \min_X \langle x, \Theta \rangle \le \eta\sqrt{2k\log|X|}",
)
small.note("remark", "The paper says this informally; the formula is our reading.")


@small.check(
    X=decision_sets(max_dim=3),
    Theta=vectors(reals(0, 4), dim="X.d"),
    eta=reals(0.01, 4),
    examples=60,
    polish=0,
)
def near_the_leader(X: DecisionSet, Theta: Real, eta: Real) -> Comparison:
    p = potential(X, Theta.value, float(eta.value), finer=confirming())
    excess = estimate(p.gradient, p.error) @ Theta - (exact(X.vectors) @ Theta).min()
    return excess <= eta * sqrt(2 * X.k * log(X.size))


large = claim.variant(
    r"A large $\eta$ plays each vertex by its solid angle, which need not be uniform",
    r"X = \{00, 10, 01\}: \quad \Pr[x_t = x] \to \tfrac14, \tfrac38, \tfrac38",
)
large.note(
    "remark", "Section 2.1 offers the uniform distribution as an intuition only, so this is no erratum."
)


@claim.false_variant("The limit is uniform").check(shares=(1, 1, 1))
@large.check(shares=(2, 3, 3))
def limit_of_large_eta(shares: tuple[int, ...]) -> Comparison:
    p = potential(CORNER, [0, 0], 1.0, finer=confirming())  # the law depends on Theta / eta alone
    return estimate(p.probabilities, p.error) == exact(shares) / sum(shares)
