"""A loss sequence from a file, with its columns in the order of the decision set's coordinates."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.errors import VerifyError
from verify.online.files.cells import SAMPLE, counts
from verify.online.files.tables import NumberTable, are_positions, read_table, whole_numbers
from verify.online.sets.base import DecisionSet, Explicit
from verify.online.sets.graphs import Graph

# What tells parallel edges apart: `A-B#2`, pandas' `A-B.1`, NetworkX's `(A, B, 0)`.
SUFFIX = re.compile(r"(.*?)[\W_]+(\d{1,9})\W*")


@dataclass(frozen=True)
class Losses:
    """`values[t, i]` is the loss of coordinate i, which is called `names[i]`, in round t."""

    values: NDArray[Any]
    names: list[str]
    table: NumberTable

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def require_unit_range(self) -> None:
        complaint = "the loss {} is outside [0, 1]; --rescale maps the losses into that range"
        self.table.require(lambda block: (block >= 0) & (block <= 1), complaint)

    def unit_map(self, decisions: DecisionSet) -> tuple[float, float]:
        """An offset and a scale that bring (loss - offset) / scale into [0, 1] and change no comparison."""
        offset = float(self.values.min())
        if decisions.oracle(np.ones(decisions.d)).sum() < decisions.k:
            offset = 0.0  # subtracting from every loss would favour the longer decisions
            why = "the decisions differ in length, so a shift would change which is best"
            self.table.require(lambda block: block >= 0, f"the loss {{}} is negative; for --rescale, {why}")
        return offset, float(self.values.max()) - offset or 1.0


def read_losses(path: str | Path, graph: Graph | None = None) -> Losses:
    """Losses from CSV or .npy, a row for each round. A header is matched to the edges of `graph`."""
    ids = [name for name in graph.edge_ids if name] if graph else []
    table = read_table(Path(path), ids, len(graph.edges) if graph else None)
    rounds, width = table.values.shape
    if graph is None:
        _refuse_counters(table)
        return Losses(table.values, list(table.names) or [f"column {i + 1}" for i in range(width)], table)
    if table.names and (columns := _columns_of_edges(table, graph)):
        names = graph.edge_names() if whole_numbers(table.names) else [table.names[i] for i in columns]
        return Losses(table.values.take(columns, axis=1), names, table)
    if width != len(graph.edges):
        where = f", line {table.line_numbers[0]}" if table.line_numbers else ""
        hint = "; a row must be a round, so transpose the table" if rounds == len(graph.edges) else ""
        if width == len(graph.edges) + 1:
            _refuse_counters(table)
        raise VerifyError(f"{path}{where}: {width} columns, but the graph has {len(graph.edges)} edges{hint}")
    return Losses(table.values, graph.edge_names(), table)


def _refuse_counters(table: NumberTable) -> None:
    """Round numbers or time stamps, taken for losses and rescaled, would flatten every true loss."""
    sample = np.asarray(table.values[:SAMPLE], float)
    for column, first in enumerate(sample.T):
        # The fewer the rounds, the more it takes: equal steps, or else 0, 1, 2 before columns of fractions.
        numbered = not column and len(first) > 2 and are_positions(first.tolist()) and (sample % 1).any()
        regular = len(first) >= 10 or (len(first) >= 5 and np.ptp(np.diff(first)) == 0) or numbered
        if regular and counts(first.tolist()) and not (table.names and "loss" in table.names[column].lower()):
            raise VerifyError(
                f"{table.path}, {table.columns[column]} seems to count the rounds: remove it, or name it "
                "'round' in a header. If it does hold losses, put 'loss' in its name"
            )


def _columns_of_edges(table: NumberTable, graph: Graph) -> list[int]:
    """For each edge, the column that names it. Nothing, if the names are only the words of a comment."""
    positions, d = whole_numbers(table.names), len(graph.edges)
    are_ids = None not in graph.edge_ids and not set(table.names).isdisjoint(graph.edge_ids)
    if len(positions) == d and are_positions(positions) and not are_ids:
        return sorted(range(d), key=positions.__getitem__)
    readings = [_meanings(table, graph, name) for name in (lambda node: str(graph.nodes[node]), graph.name)]
    reading, other = sorted(readings, key=lambda reading: sum(not edges for edges, _ in reading))
    if table.names_in_comment and not any(edges for edges, _ in reading):
        return []
    if reading != other and all(edges for edges, _ in other):
        advice = "name the columns by edge ids, or remove the header and use the graph's order of edges"
        raise VerifyError(f"{table.path}: the header fits both the ids and the labels of the nodes; {advice}")
    columns: dict[int, int] = {}
    # Ids come first; parallel edges that are left take their columns in the order of the suffixes.
    for i in sorted(range(len(reading)), key=lambda i: (len(reading[i][0]), reading[i][1])):
        edges, place = reading[i][0], f"{table.path}, {table.columns[i]}"
        if not edges:
            advice = "or remove the header to use the graph's order of edges"
            raise VerifyError(f"{place} names no edge; write names like {graph.edge_name(0)!r}, {advice}")
        if len({graph.edges[e] if graph.directed else frozenset(graph.edges[e]) for e in edges}) > 1:
            raise VerifyError(f"{place} could be several edges; name it by its nodes' ids, as in 'A->B'")
        if not (free := [edge for edge in edges if edge not in columns]):
            why = "" if graph.directed else "; in an undirected graph an edge has one loss for both ways"
            raise VerifyError(f"{place} names the same edge as {table.columns[columns[edges[-1]]]}{why}")
        columns[free[0]] = i
    if missing := [edge for edge in range(d) if edge not in columns]:
        fault = f"the graph has {d} edges: no column names {graph.edge_name(missing[0])!r}"
        raise VerifyError(f"{table.path} has {len(reading)} columns of losses, but {fault}")
    return [columns[edge] for edge in range(d)]


def _meanings(table: NumberTable, graph: Graph, naming: Callable[[int], str]) -> list[tuple[list[int], int]]:
    """For each column, the edges that it could mean and its numeric suffix (-1 if it has none)."""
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

    return [read(name) for name in table.names]


def _loosely(name: str) -> str:
    """A name without case or punctuation. `A<-B` keeps its sign, so that it is not taken for `A->B`."""
    return " ".join(re.findall(r"[^\W_]+|<(?!-+>)|←", name.casefold()))


def read_vectors(path: Path, losses: Losses) -> Explicit:
    """A decision set with a member in each row. Columns go by name if both files have a header."""
    table, d = read_table(path), len(losses.names)
    table.require(lambda block: (block == 0) | (block == 1), "{} is neither 0 nor 1")
    if table.values.shape[1] != d:
        raise VerifyError(f"{path} has {table.values.shape[1]} columns, but {losses.table.path} has {d}")
    if not table.names or not losses.table.names or table.names == losses.names:
        return Explicit(table.values)
    columns = {name: column for column, name in enumerate(table.names)}
    if len(columns) < d or columns.keys() != set(losses.names):
        raise VerifyError(f"{path} and {losses.table.path} must have the same column names, each once")
    return Explicit(table.values[:, [columns[name] for name in losses.names]])
