"""Graphs whose edges are the coordinates of a decision."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from verify.errors import VerifyError


class Graph:
    """Edge i, in the order given, is coordinate i. Parallel edges and loops are allowed.

    An edge of an undirected graph is one coordinate, whichever way it is crossed. `labels` gives nodes a
    second name, and `edge_ids` gives edges one (None where an edge has none). Pairs are directed by default;
    a NetworkX graph, given in their place, brings its own direction and nodes. A path may start or end at
    one of the `terminals`, but not pass through it.
    """

    def __init__(
        self,
        edges: Iterable[Any],
        *,
        directed: bool | None = None,
        nodes: Iterable[Hashable] = (),
        labels: Mapping[Hashable, str] | None = None,
        edge_ids: Sequence[str | None] | None = None,
        terminals: Iterable[Hashable] = (),
    ) -> None:
        if hasattr(edges, "is_directed"):  # iterating over it would give nodes, which may be pairs too
            network: Any = edges
            edges, nodes = network.edges(), [*nodes, *network]
            directed = network.is_directed() if directed is None else directed
        if not isinstance(edges, Iterable) or isinstance(edges, str):
            raise VerifyError(f"a graph needs pairs of nodes, not {edges!r}; read_graph reads a file")
        self.edges = [_ends(edge) for edge in edges]
        if not self.edges:
            raise VerifyError("the graph has no edges")
        self.directed = directed is None or bool(directed)
        self.nodes = list(dict.fromkeys([*nodes, *(end for edge in self.edges for end in edge)]))
        self.labels = dict(labels or {})
        self.edge_ids = list(edge_ids or [None] * len(self.edges))
        if len(self.edge_ids) != len(self.edges):
            raise VerifyError(f"there are {len(self.edges)} edges, but {len(self.edge_ids)} edge_ids")
        self._index = {node: index for index, node in enumerate(self.nodes)}
        self.tails, self.heads = np.array(
            [[self._index[end] for end in edge] for edge in self.edges]
        ).T.copy()
        self.terminals = [
            self._index[node] if node in self._index else self.index(node) for node in terminals
        ]

    def index(self, name: Hashable) -> int:
        """The position in `nodes` of the node with this id or label; `id:X` and `label:X` say which."""
        found = self._called(name, name) if isinstance(name, Hashable) else []
        if not found and isinstance(name, str):
            kind, _, rest = name.partition(":")
            found = self._called(rest if kind == "id" else None, rest if kind == "label" else None)
        if len(found) > 1:
            choices = ", ".join(f"'id:{node}' (label {self.labels.get(node)!r})" for node in found[:5])
            raise VerifyError(f"{name!r} names {len(found)} nodes: write one of {choices}")
        if found:
            return self._index[found[0]]
        names = {str(known).casefold(): known for known in [*self.nodes, *self.labels.values()]}
        if close := get_close_matches(str(name).casefold(), names, n=1):
            raise VerifyError(f"the graph has no node {name!r}; did you mean {names[close[0]]!r}?")
        some = ", ".join(map(self.name, range(min(5, len(self.nodes)))))
        raise VerifyError(f"the graph has no node {name!r}; its first nodes are {some}")

    def _called(self, node_id: Hashable, label: Hashable) -> list[Hashable]:
        labelled = [node for node, text in self.labels.items() if text == label]
        return list(dict.fromkeys([node_id] * (node_id in self._index) + labelled))

    def name(self, index: int) -> str:
        """What to call the node at this position: its label, or else its id."""
        return self.labels.get(self.nodes[index], str(self.nodes[index]))

    def edge_name(self, edge: int) -> str:
        """What to call an edge: by its ends, as in `A->B`, or `A--B` if the graph is undirected."""
        return f"{self.name(self.tails[edge])}{'->' if self.directed else '--'}{self.name(self.heads[edge])}"

    def edge_names(self) -> list[str]:
        """A different name for each edge: parallel edges end in `#1`, `#2` and so on."""
        ends = [edge if self.directed else frozenset(edge) for edge in self.edges]
        counts, seen, names = Counter(ends), Counter[Hashable](), []
        for edge, pair in enumerate(ends):
            seen[pair] += 1
            names.append(self.edge_name(edge) + (f"#{seen[pair]}" if counts[pair] > 1 else ""))
        return names

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"Graph(<{len(self.nodes)} nodes, {len(self.edges)} {kind} edges>)"


def _ends(edge: Sequence[Hashable]) -> tuple[Hashable, Hashable]:
    try:
        tail, head = edge
        hash((tail, head))
    except (TypeError, ValueError):
        raise VerifyError(f"an edge is a pair of nodes, not {edge!r}") from None
    return tail, head
