import json
from math import factorial, log
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from tests.online.brute import KINDS, grid, listed_paths, seeded
from verify.errors import VerifyError
from verify.online import (
    Explicit,
    Graph,
    KSets,
    LowerBoundSet,
    Oracle,
    Paths,
    Permutations,
    SpanningTrees,
)
from verify.online.sets import frontier
from verify.papers.cohen_hazan._figure_1 import EDGES, simple_paths


@pytest.mark.parametrize("kind", KINDS)
@seeded
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_sets_agree_with_brute_force(kind, data, seed):
    X, members = data.draw(KINDS[kind])
    rows, rng = np.array(members), np.random.default_rng(seed)
    assert (X.size, len(X), X.k) == (len(rows), len(rows), rows.sum(axis=1).max())
    assert X.log_size == pytest.approx(log(len(rows)), abs=1e-12)
    assert sorted(map(tuple, np.asarray(X).tolist())) == sorted(members)
    assert X.diagram.count == len(rows)
    # Zero, tied, negative and tiny weights, all of which add up without rounding.
    ties, spread = rng.integers(-1, 2, (8, X.d)), rng.integers(-1000, 1000, (8, X.d))
    weights = np.vstack([np.zeros(X.d), -np.ones(X.d), ties, spread, spread * 2.0**-100])
    chosen = X.oracle(weights)
    assert set(map(tuple, chosen.tolist())) <= set(members)
    assert ((chosen * weights).sum(axis=1) == (weights @ rows.T).min(axis=1)).all()
    assert (X.oracle(weights[-1]) == chosen[-1]).all()


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_paths_of_denser_graphs(seed, directed):
    graph = Graph(nx.gnm_random_graph(10, 36 if directed else 20, seed, directed).edges, directed=directed)
    assert sorted(map(tuple, Paths(graph, 0, 9).vectors.tolist())) == sorted(listed_paths(graph, 0, 9))


def test_large_oracles_agree_with_libraries():
    rng, graph = np.random.default_rng(0), grid(12)
    for levels in (3, 10**6):
        weights = rng.integers(-levels, levels, 1200).astype(float)
        assert KSets(1200, 333).oracle(weights) @ weights == np.sort(weights)[:333].sum()
        for k, n in [(30, 40), (34, 34)]:
            costs = weights[: k * n].reshape(k, n)
            assert (
                Permutations(n, k).oracle(costs.ravel()) @ costs.ravel()
                == costs[linear_sum_assignment(costs)].sum()
            )
        lengths = weights[: len(graph.edges)]
        weighted = nx.Graph((*edge, {"weight": w}) for edge, w in zip(graph.edges, lengths, strict=True))
        assert SpanningTrees(graph).oracle(lengths) @ lengths == nx.minimum_spanning_tree(weighted).size(
            "weight"
        )


def test_known_counts():
    assert Paths(grid(8), (0, 0), (7, 7)).size == 789_360_053_252
    assert Paths(grid(41, directed=True), (0, 0), (40, 40)).size == factorial(80) // factorial(40) ** 2
    assert SpanningTrees(Graph(nx.complete_graph(30).edges)).size == 30**28
    assert (simple_paths().size, simple_paths().k) == (379_374_020_814, 52)


def test_the_order_of_edges_is_found_whatever_order_they_come_in():
    shuffled = [EDGES[i] for i in np.random.default_rng(0).permutation(len(EDGES))]
    assert len(Paths(Graph(shuffled), "s", "t").diagram) < 16_000


def test_figure_1_agrees_with_dijkstra_on_positive_weights():
    weights = np.random.default_rng(0).integers(1, 100, len(EDGES))
    graph = nx.DiGraph((*edge, {"weight": w}) for edge, w in zip(EDGES, weights, strict=True))
    assert simple_paths().oracle(weights) @ weights == nx.dijkstra_path_length(graph, "s", "t")


def test_figure_1_with_negative_cycles():
    for case in map(json.loads, Path(__file__).with_name("figure_1_oracle.jsonl").read_text().splitlines()):
        weights = [case["weights"]["-".join(edge)] for edge in EDGES]
        assert simple_paths().oracle(weights) @ weights == pytest.approx(case["least_weight"])


def test_a_wide_graph_is_refused(monkeypatch):
    with pytest.raises(VerifyError, match="too wide"):
        Paths(Graph(nx.complete_graph(70).edges, directed=False), 0, 1).oracle(np.zeros(70 * 69 // 2))
    monkeypatch.setattr(frontier, "MAX_LEVEL_BYTES", 10_000)
    with pytest.raises(VerifyError, match="too wide"):
        len(Paths(grid(9), (0, 0), (8, 8)))


def test_a_wide_part_that_no_path_enters_does_not_matter():
    edges = [*nx.complete_graph(70).edges, ("s", 0), (0, "t"), ("s", "t")]
    assert Paths(Graph(edges, directed=False), "s", "t").size == 2


def test_explicit_sets_are_equal_by_their_rows():
    rows = np.eye(2)
    X = Explicit(rows)
    rows[0, 1] = 1
    assert len({X, Explicit([[True, False], [False, True]])}) == 1
    assert X != Explicit([[0, 1], [1, 0]])
    assert repr(X) == "Explicit([[1, 0], [0, 1]])"


def test_an_oracle_without_a_size_counts_all_sparse_vectors():
    assert Oracle(KSets(5, 2).oracle, 5).size == 1 + 5 + 10


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Explicit([[0, 1], [1]]), "equal lengths"),
        (lambda: Explicit([]), "a list of rows"),
        (lambda: Explicit([[0, 0.5]]), r"\[0\]\[1\] is 0.5"),
        (lambda: Explicit([[1], [0], [1]]), "rows 0 and 2"),
        (lambda: KSets(3, 4), "cannot choose"),
        (lambda: KSets(3.5, 1), "whole number"),
        (lambda: LowerBoundSet(6), "multiple of 4"),
        (lambda: Permutations(2, 3), "cannot rank"),
        (lambda: KSets(100, 50).vectors, "too many to list"),
        (lambda: len(KSets(100, 50)), "use .size"),
        (lambda: KSets(2, 1).oracle([0, np.nan]), r"entry \[1\] is nan"),
        (lambda: KSets(2, 1).oracle([0, 1, 2]), "shape"),
        (lambda: Oracle(lambda w: [1], 2).k, "length 2"),
        (lambda: Oracle(lambda w: [2, 0], 2).k, "0s and 1s"),
        (lambda: Graph([(1, 2, 0.5)]), "pair of nodes"),
        (lambda: Paths(Graph(["ab", "cb"]), "a", "c"), "'c' is unreachable"),
        (lambda: Paths(Graph(["ab"]), "a", "a"), "same node"),
        (lambda: SpanningTrees(Graph(["aa"])), "two nodes"),
        (lambda: SpanningTrees(Graph(["ab", "cd"])), "nothing joins 'a' to 'c'"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(VerifyError, match=message):
        make()


def test_networkx_graphs_bring_their_edges_direction_and_nodes():
    network = nx.grid_2d_graph(3, 3)  # its nodes are pairs, as edges are
    assert Paths(network, (2, 2), (0, 0)).size == len(list(nx.all_simple_paths(network, (2, 2), (0, 0))))
    assert SpanningTrees(network).size == round(nx.number_of_spanning_trees(network))
    assert Graph(nx.MultiDiGraph(["ab", "ab"])).edge_names() == ["a->b#1", "a->b#2"]
    network.add_node("apart")
    with pytest.raises(VerifyError, match="no spanning tree"):
        SpanningTrees(network)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Graph([([0], [1])]), "a pair of nodes"),
        (lambda: Graph(["ab", "bc"], edge_ids=["x"]), "2 edges, but 1 edge_ids"),
        (lambda: Paths("net.txt", "a", "b"), "read_graph"),
        (lambda: Paths(["ab"], ["a"], "b"), "no node"),
    ],
)
def test_bad_graphs(call, message):
    with pytest.raises(VerifyError, match=message):
        call()
