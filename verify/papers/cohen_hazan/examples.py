"""Section 2.2: the examples of decision sets."""

from collections.abc import Callable, Iterator
from itertools import product
from math import comb, factorial
from typing import Any

import networkx as nx
import numpy as np

from verify import Statement
from verify.math import Comparison, exact
from verify.online import DecisionSet, Graph, KSets, Paths, Permutations, SpanningTrees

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
claim.note("remark", "That the oracle is efficient is an assumption; it fails for simple paths in general.")


def agrees(X: DecisionSet, d: int, is_member: Callable[[Any], Any]) -> tuple[Comparison, int, int]:
    """Whether the engine lists what a search of the whole cube finds; and that search's |X| and k."""
    members = [x for x in product((1, 0), repeat=d) if is_member(np.array(x))]
    size, k = len(members), max(map(sum, members))
    common = len(set(members) & set(map(tuple, X.vectors.tolist())))
    return exact([X.d, X.k, X.size, common]) == [d, k, size, size], size, k


@claim.check([{"d": d, "k": k} for d in range(1, 7) for k in range(1, d + 1)])
def k_sets(d: int, k: int) -> Comparison:
    """$k$-sets"""
    same, size, _ = agrees(KSets(d, k), d, lambda x: x.sum() == k)
    return same & (exact(size) == comb(d, k))


@claim.false_variant("The order of the $k$ items does not count").check(n=3, k=2, ordered=False)
@claim.check([{"n": n, "k": k} for n in range(1, 5) for k in range(1, n + 1) if n * k < 10], ordered=True)
def truncated_permutations(n: int, k: int, ordered: bool) -> Comparison:
    """Truncated permutations"""

    def is_matching(x: Any) -> Any:
        return (x.reshape(k, n).sum(axis=1) == 1).all() and x.reshape(k, n).sum(axis=0).max() == 1

    same, size, _ = agrees(Permutations(n, k), k * n, is_matching)
    return same & (exact(size) == (factorial(n) // factorial(n - k) if ordered else comb(n, k)))


@claim.check(edges=["01 12 20", "01 01 12 02 23 13", "01 02 03 12 13 23", "01 10 12 21 02 13 23"])
def paths_and_trees(edges: str) -> Iterator[Comparison]:
    """Paths and spanning trees"""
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
