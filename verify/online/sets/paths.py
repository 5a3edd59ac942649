"""The simple paths between two nodes of a graph, with or without cycles."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from verify.errors import VerifyError
from verify.online.arrays import Ints
from verify.online.sets.base import DecisionSet
from verify.online.sets.diagram import ACCEPT, REJECT, Diagram
from verify.online.sets.graphs import Graph


class Paths(DecisionSet):
    """The paths from `source` to `target` that visit no node twice, as sets of edges.

    `arcs` has a row (edge, tail, head) for each way to cross an edge on a walk from source to target that
    passes neither in between. Nodes are positions in `graph.nodes`, as are `source` and `target`.
    """

    def __init__(self, graph: Graph | Iterable[Any], source: Hashable, target: Hashable) -> None:
        self.graph = graph = graph if isinstance(graph, Graph) else Graph(graph)
        self.d = len(graph.edges)
        self.source, self.target = graph.index(source), graph.index(target)
        if self.source == self.target:
            raise VerifyError(f"the source and the target are the same node, {source!r}")
        self.arcs = _useful_arcs(graph, self.source, self.target)

    @cached_property
    def order(self) -> list[int] | None:
        """The nodes that `arcs` touch, in topological order; None if the arcs have a cycle."""
        heads = _successors(self.arcs[:, 1], self.arcs[:, 2])
        waiting = np.bincount(self.arcs[:, 2]).tolist()
        order = [self.source]
        for node in order:
            for head in heads.get(node, ()):
                waiting[head] -= 1
                if not waiting[head]:
                    order.append(head)
        return None if any(waiting) else order

    @cached_property
    def diagram(self) -> Diagram:
        if self.order is None:
            from verify.online.sets.frontier import simple_paths

            return simple_paths(self.arcs, self.source, self.target, self.graph.directed)
        # A node for each arc: take it and go on from its head, or try the next arc with the same tail.
        rank = np.zeros(len(self.graph.nodes), int)
        rank[self.order] = np.arange(len(self.order))
        edge, tail, head = self.arcs[np.argsort(rank[self.arcs[:, 1]], kind="stable")[::-1]].T
        node = np.arange(len(edge)) + 2
        first_choice = np.full(len(rank), ACCEPT)
        np.maximum.at(first_choice, tail, node)
        skip = np.where(np.diff(tail, prepend=-1) == 0, node - 1, REJECT)
        return Diagram.of_nodes(edge, skip, first_choice[head], first_choice[self.source])

    @property
    def size(self) -> int:
        return self.diagram.count

    def route(self, decision: ArrayLike) -> list[int]:
        """The nodes that a path visits, in order, as positions in `graph.nodes`."""
        used = self.arcs[np.asarray(decision)[self.arcs[:, 0]] == 1]
        heads = _successors(used[:, 1], used[:, 2])
        route = [self.source]
        while route[-1] != self.target:
            onward = [head for head in heads.pop(route[-1], ()) if head not in route[-2:]]
            if len(onward) != 1:
                raise VerifyError("the decision is not a path from the source to the target")
            route += onward
        return route

    def __repr__(self) -> str:
        return f"Paths({self.graph!r}, {self.graph.name(self.source)!r}, {self.graph.name(self.target)!r})"


def _useful_arcs(graph: Graph, source: int, target: int) -> Ints:
    arcs = np.column_stack([np.arange(len(graph.edges)), graph.tails, graph.heads])
    if not graph.directed:
        arcs = np.vstack([arcs, arcs[:, [0, 2, 1]]])
    arcs = arcs[(arcs[:, 1] != arcs[:, 2]) & (arcs[:, 1] != target) & (arcs[:, 2] != source)]
    arcs = arcs[~np.isin(arcs[:, 1:], list(set(graph.terminals) - {source, target})).any(axis=1)]
    _, tails, heads = arcs.T
    reached = reachable(source, tails, heads)
    if target not in reached:
        some = ", ".join(graph.name(node) for node in reached[1:6]) + (", ..." if len(reached) > 6 else "")
        raise VerifyError(
            f"the target {graph.name(target)!r} is unreachable: no path leads there from "
            f"{graph.name(source)!r}, which reaches {some or 'no other node'}"
            + (" (the edges are directed)" if graph.directed else "")
            + (" without passing through a zone" if graph.terminals else "")
        )
    useful: Ints = arcs[np.isin(tails, reached) & np.isin(heads, reachable(target, heads, tails))]
    return useful


def reachable(start: int, tails: Ints, heads: Ints) -> list[int]:
    """The nodes that these arcs lead to from `start`, nearest first."""
    successors = _successors(tails, heads)
    found, seen = [start], {start}
    for node in found:
        for head in successors.get(node, ()):
            if head not in seen:
                seen.add(head)
                found.append(head)
    return found


def _successors(tails: Ints, heads: Ints) -> dict[int, list[int]]:
    successors: dict[int, list[int]] = {}
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        successors.setdefault(tail, []).append(head)
    return successors
