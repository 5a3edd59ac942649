"""Decision sets listed straight from their definitions, and strategies that generate them."""

from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
from hypothesis import HealthCheck, assume, settings
from hypothesis import strategies as st

from verify.online import Explicit, Graph, KSets, LowerBoundSet, Oracle, Paths, Permutations, SpanningTrees

seeded = settings(
    max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def indicator(d, ones):
    return tuple(int(i in ones) for i in range(d))


def listed_paths(graph, source, target):
    multigraph = nx.MultiDiGraph() if graph.directed else nx.MultiGraph()
    multigraph.add_nodes_from(graph.nodes)
    multigraph.add_edges_from((*edge, i, {}) for i, edge in enumerate(graph.edges))
    routes = nx.all_simple_edge_paths(multigraph, source, target)
    return [indicator(len(graph.edges), {i for *_, i in route}) for route in routes]


def grid(side, directed=False):
    return Graph(nx.grid_2d_graph(side, side).edges, directed=directed)


@st.composite
def graphs(draw, directed, most_edges=14):
    """With loops and parallel edges, and connected if directions are ignored."""
    n = draw(st.integers(2, 7))
    node = st.integers(0, n - 1)
    edges = [(draw(st.integers(0, head - 1)), head) for head in range(1, n)]
    edges += draw(st.lists(st.tuples(node, node), min_size=min(n, 3), max_size=most_edges - len(edges)))
    return Graph(draw(st.permutations(edges)), directed=directed)


@st.composite
def paths(draw, directed=True, acyclic=False):
    graph = draw(graphs(directed))
    if acyclic:
        graph = Graph(map(sorted, graph.edges))
    source, target = draw(st.permutations(graph.nodes))[:2]
    assume(members := listed_paths(graph, source, target))
    return Paths(graph, source, target), members


@st.composite
def trees(draw):
    graph = draw(graphs(draw(st.booleans()), most_edges=10))
    d, members = len(graph.edges), []
    for edges in combinations(range(d), len(graph.nodes) - 1):
        parts = nx.utils.UnionFind(graph.nodes)
        for edge in edges:
            parts.union(*graph.edges[edge])
        members += [indicator(d, edges)] * (len(list(parts.to_sets())) == 1)
    return SpanningTrees(graph), members


@st.composite
def k_sets(draw):
    d = draw(st.integers(1, 10))
    k = draw(st.integers(1, d))
    return KSets(d, k), [indicator(d, ones) for ones in combinations(range(d), k)]


@st.composite
def rankings(draw):
    n = draw(st.integers(1, 5))
    k = draw(st.integers(1, n))
    orders = permutations(range(n), k)
    return Permutations(n, k), [
        indicator(k * n, {i * n + j for i, j in enumerate(order)}) for order in orders
    ]


@st.composite
def lower_bound_sets(draw):
    q = draw(st.integers(1, 3))
    blocks = [(1,) * q + (0,) * q, (0,) * q + (1,) * q]
    return LowerBoundSet(4 * q), [x + y for x in product((0, 1), repeat=2 * q) if sum(x) == q for y in blocks]


@st.composite
def explicit(draw):
    row = st.tuples(*[st.integers(0, 1)] * draw(st.integers(1, 6)))
    members = draw(st.lists(row, min_size=1, max_size=12, unique=True))
    return Explicit(members), members


@st.composite
def own_oracles(draw):
    listed, members = draw(explicit())
    rows = np.array(members)
    return Oracle(lambda weights: rows[(rows @ weights).argmin()], listed.d, size=len(rows)), members


KINDS = {
    "explicit": explicit(),
    "k-sets": k_sets(),
    "permutations": rankings(),
    "trees": trees(),
    "dag": paths(acyclic=True),
    "directed cycles": paths(),
    "undirected": paths(directed=False),
    "lower bound": lower_bound_sets(),
    "own oracle": own_oracles(),
}
