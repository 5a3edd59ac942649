"""An order of a graph's nodes that keeps the frontier narrow.

The frontier is the set of placed nodes that still have an unplaced neighbour. A decision diagram grows
exponentially with it, so orders are compared by the sum of GROWTH ** (size of the frontier).
"""

from heapq import nsmallest
from typing import Any

import networkx as nx
import numpy as np

GROWTH = 3
BEAM_STEPS = 300_000  # a budget of steps, not of time, so that the order is the same on every machine
HOPELESS_WIDTH = 40
MAX_SPECTRAL_NODES = 1500
# Its cost, its nodes, its frontier, the nodes that may come next, and its order as nested pairs.
Prefix = tuple[int, int, int, int, tuple[Any, ...]]


def narrow_order(graph: nx.Graph, source: int, target: int) -> list[int]:
    """The best of a beam search, sweeps from either end, and a sweep along the Fiedler vector."""
    orders = [_beam_search(graph, [source, target])]
    for start in (source, target):
        orders.append([start, *(node for _, node in nx.bfs_edges(graph, start))])
        orders.append(list(nx.dfs_preorder_nodes(graph, start)))
    if len(graph) <= MAX_SPECTRAL_NODES:
        adjacency = nx.to_numpy_array(graph)
        fiedler = np.linalg.eigh(np.diag(adjacency.sum(axis=1)) - adjacency)[1][:, 1]
        sweep = np.array(graph)[np.argsort(fiedler.round(9), kind="stable")].tolist()
        orders += sorted([sweep, sweep[::-1]])
    return min(filter(None, orders), key=lambda order: sum(GROWTH**size for size in _sizes(graph, order)))


def _sizes(graph: nx.Graph, order: list[int]) -> list[int]:
    """The frontier's size after each node, capped where any order is hopeless."""
    place = {node: index for index, node in enumerate(order)}
    last = [max(place[other] for other in [node, *graph[node]]) for node in order]
    return [min(size, 1000) for size in np.cumsum(1 - np.bincount(last)).tolist()]


def _beam_search(graph: nx.Graph, ends: list[int]) -> list[int]:
    """Grow many connected prefixes at once, as bit masks; empty if the budget runs out."""
    nodes = list(graph)
    if len(nodes) > BEAM_STEPS // 30:
        return []
    bit = {node: 1 << index for index, node in enumerate(nodes)}
    around = {bit[node]: sum(bit[other] for other in graph[node]) for node in nodes}
    breadth = max(1, min(100, BEAM_STEPS // (30 * len(nodes))))
    far = [list(nx.single_source_shortest_path_length(graph, end))[-1] for end in ends]
    beam: list[Prefix] = [(0, 0, 0, sum({bit[node] for node in ends + far}), ())]
    steps = 0
    for _ in nodes:
        grown: dict[int, Prefix] = {}
        for cost, placed, frontier, choices, order in beam:
            for node in _bits(choices):
                now, wider = placed | node, frontier | node
                for old in _bits(wider & (around[node] | node)):
                    if around[old] & now == around[old]:
                        wider ^= old
                total = cost + GROWTH ** wider.bit_count()
                if now not in grown or total < grown[now][0]:
                    onward = ((choices if placed else 0) | around[node]) & ~now
                    grown[now] = total, now, wider, onward, (order, node)
            steps += choices.bit_count()
        if steps > BEAM_STEPS or beam[0][2].bit_count() > HOPELESS_WIDTH:
            return []
        # The nodes that may come next foretell the frontier, so they count too.
        beam = nsmallest(breadth, grown.values(), key=lambda p: p[0] + GROWTH ** p[3].bit_count())
    backwards, pairs = [], beam[0][4]
    while pairs:
        pairs, node = pairs
        backwards.append(nodes[node.bit_length() - 1])
    return backwards[::-1]


def _bits(mask: int) -> list[int]:
    bits = []
    while mask:
        bits.append(mask & -mask)
        mask ^= bits[-1]
    return bits
