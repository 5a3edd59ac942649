"""The spanning trees of a graph."""

from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from verify.errors import VerifyError
from verify.online.arrays import Bits, Floats, Ints, kernel
from verify.online.sets.base import DecisionSet
from verify.online.sets.graphs import Graph
from verify.online.sets.paths import reachable


class SpanningTrees(DecisionSet):
    """The spanning trees of a connected graph, as sets of edges. The directions of edges are ignored."""

    def __init__(self, graph: Graph | Iterable[Any]) -> None:
        self.graph = graph = graph if isinstance(graph, Graph) else Graph(graph)
        self.d, self.k = len(graph.edges), len(graph.nodes) - 1
        if not self.k:
            raise VerifyError("spanning trees need a graph with at least two nodes")
        self._tails, self._heads = np.append(graph.tails, graph.heads), np.append(graph.heads, graph.tails)
        if apart := set(range(len(graph.nodes))).difference(reachable(0, self._tails, self._heads)):
            first, other = graph.name(0), graph.name(min(apart))
            raise VerifyError(f"the graph has no spanning tree: nothing joins {first!r} to {other!r}")

    @cached_property
    def size(self) -> int:
        """Kirchhoff's determinant, in integers."""
        from flint import fmpz_mat

        return int(fmpz_mat(self._laplacian().toarray().tolist()).det())

    @cached_property
    def log_size(self) -> float:
        """The same determinant by sparse factorisation, which reaches far larger graphs."""
        from scipy.sparse.linalg import splu

        return float(np.log(np.abs(splu(self._laplacian().astype(float)).U.diagonal())).sum())

    def _laplacian(self) -> Any:
        """The Laplacian matrix without node 0."""
        from scipy.sparse import csc_array

        places = np.tile(self._tails, 2), np.append(self._tails, self._heads)
        return csc_array((np.repeat([1, -1], len(self._tails)), places))[1:, 1:]

    @cached_property
    def _ends(self) -> Ints:
        """A row (tail, head, edge) for each edge but the loops."""
        ends = np.column_stack([self.graph.tails, self.graph.heads, np.arange(self.d)]).astype(np.uint32)
        return ends.compress(ends[:, 0] != ends[:, 1], axis=0)

    def minimize(self, weights: Floats) -> Bits:
        chosen = np.zeros(weights.shape, np.uint8)
        ends = self._ends
        per_node = np.empty((3, self.k + 1), np.uint32)
        _boruvka(ends, weights, np.empty_like(ends), per_node, np.empty(self.k + 1), chosen)
        return chosen

    def __repr__(self) -> str:
        return f"SpanningTrees({self.graph!r})"


@kernel
def _boruvka(ends: Ints, weights: Floats, left: Ints, per_node: Ints, least: Floats, chosen: Bits) -> None:
    """Each part takes its lightest edge out, until one part is left. Nothing is sorted.

    Rows of `ends` are (part, part, edge). Ties go to the first edge, so that no cycle can form.
    """
    lightest, parent, renamed = per_node[0], per_node[1], per_node[2]
    for row in range(len(weights)):
        edges, count, parts = ends, len(ends), len(least)
        while count:
            for part in range(parts):
                least[part] = inf
            for i in range(count):
                weight = weights[row, edges[i, 2]]
                for side in range(2):
                    part = edges[i, side]
                    lightest[part] += (i - lightest[part]) * (weight < least[part])
                    least[part] = min(least[part], weight)
            roots = 0
            for part in range(parts):
                i = lightest[part]
                chosen[row, edges[i, 2]] = 1
                other = edges[i, 0] + edges[i, 1] - part
                # Two parts that took the same edge start a new part, under the first of them.
                is_root = (lightest[other] == i) & (part < other)
                parent[part], renamed[part] = other + (part - other) * is_root, roots
                roots += is_root
            for part in range(parts):
                while parent[parent[part]] != parent[part]:
                    step = parent[part]
                    parent[part] = parent[step] = parent[parent[step]]
            kept = 0
            for i in range(count):
                a, b = renamed[parent[edges[i, 0]]], renamed[parent[edges[i, 1]]]
                left[kept, 0], left[kept, 1], left[kept, 2] = a, b, edges[i, 2]
                kept += a != b
            edges, count, parts = left, kept, roots
