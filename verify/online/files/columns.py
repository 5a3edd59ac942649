"""Which column of a table belongs to which edge of a graph."""

import re
from collections import defaultdict
from collections.abc import Callable

from verify.errors import VerifyError
from verify.online.files.layout import are_positions, whole_numbers
from verify.online.files.tables import NumberTable
from verify.online.sets.graphs import Graph

# What tells parallel edges apart: `A-B#2`, pandas' `A-B.1`, NetworkX's `(A, B, 0)`.
SUFFIX = re.compile(r"(.*?)[\W_]+(\d{1,9})\W*")


def columns_of_edges(table: NumberTable, graph: Graph) -> list[int] | None:
    """For each edge, the column that names it; None if the table has no names, and so the file's order."""
    if not table.names:
        return None
    positions = whole_numbers(table.names)
    are_ids = None not in graph.edge_ids and not set(table.names).isdisjoint(graph.edge_ids)
    if len(positions) == len(graph.edges) and are_positions(positions) and not are_ids:
        return sorted(range(len(positions)), key=positions.__getitem__)
    namings = [lambda node: str(graph.nodes[node]), graph.name][: 1 + bool(graph.labels)]
    readings = [_candidates(table.names, graph, naming) for naming in namings]
    if table.names_in_comment and not any(edges for reading in readings for edges, _ in reading):
        return None
    matches, errors = [], []
    for reading in sorted(readings, key=lambda reading: sum(not edges for edges, _ in reading)):
        try:
            matches.append(_match(table, table.names, graph, reading))
        except VerifyError as error:
            errors.append(error)
    if not matches:
        raise errors[0]
    if matches[0] != matches[-1]:
        raise VerifyError(
            f"{table.path}: the header fits both the ids and the labels of the nodes, with different "
            "meanings; name the columns by edge ids, or remove the header and use the graph's order of edges"
        )
    return matches[0]


def _candidates(names: list[str], graph: Graph, naming: Callable[[int], str]) -> list[tuple[list[int], int]]:
    """For each name, the edges that it could mean and its numeric suffix (-1 if it has none)."""
    exact: dict[str, list[int]] = defaultdict(list)
    loose: dict[str, list[int]] = defaultdict(list)
    for edge, (tail, head) in enumerate(zip(map(naming, graph.tails), map(naming, graph.heads), strict=True)):
        pairs = [(tail, head)] if graph.directed else [(tail, head), (head, tail)]
        for key in {f"{a}{sign}{b}" for a, b in pairs for sign in ("->", "--", "-", "_")}:
            exact[key].append(edge)
        spellings = [f"{a}{sign}{b}" for a, b in pairs for sign in (" ", " to ", "")]
        for key in set(map(_loosely, [*spellings, *filter(None, [graph.edge_ids[edge]])])):
            loose[key].append(edge)
    exact |= {name: [edge] for edge, name in enumerate(graph.edge_ids) if name}

    def find(name: str) -> list[int]:
        return exact.get(name) or loose.get(_loosely(name), [])

    def read(name: str) -> tuple[list[int], int]:
        if not find(name) and (split := SUFFIX.fullmatch(name[-300:])):
            return find(split[1]), int(split[2])
        return find(name), -1

    return [read(name) for name in names]


def _loosely(name: str) -> str:
    """A name without case or punctuation. `A<-B` keeps its sign, so that it is not taken for `A->B`."""
    return " ".join(re.findall(r"[^\W_]+|<(?!-+>)|←", name.casefold()))


def _match(
    table: NumberTable, names: list[str], graph: Graph, reading: list[tuple[list[int], int]]
) -> list[int]:
    columns: dict[int, int] = {}
    # Ids come first; parallel edges that are left take their columns in the order of the suffixes.
    for column in sorted(range(len(names)), key=lambda i: (len(reading[i][0]), reading[i][1])):
        edges = reading[column][0]
        place = f"{table.path}, {table.column(column)}"
        if not edges:
            raise VerifyError(
                f"{place} names no edge; write names like {graph.edge_name(0)!r}, "
                "or remove the header to use the graph's order of edges"
            )
        ends = [(graph.tails[edge], graph.heads[edge]) for edge in edges]
        if len(set(ends) if graph.directed else set(map(frozenset, ends))) > 1:
            raise VerifyError(f"{place} could be several edges; name it by its nodes' ids, as in 'A->B'")
        if (edge := next((edge for edge in edges if edge not in columns), None)) is None:
            raise VerifyError(
                f"{place} names the same edge as {table.column(columns[edges[-1]])}"
                + ("" if graph.directed else "; in an undirected graph an edge has one loss for both ways")
            )
        columns[edge] = column
    if missing := [edge for edge in range(len(graph.edges)) if edge not in columns]:
        raise VerifyError(
            f"{table.path} has {len(names)} columns of losses, but the graph has {len(graph.edges)} edges: "
            f"no column names {graph.edge_name(missing[0])!r}"
        )
    return [columns[edge] for edge in range(len(graph.edges))]
