"""A loss sequence from a file, with its columns in the order of the decision set's coordinates."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.errors import VerifyError
from verify.online.files.cells import SAMPLE
from verify.online.files.columns import columns_of_edges
from verify.online.files.layout import counts_rounds, whole_numbers
from verify.online.files.tables import NumberTable, read_table
from verify.online.sets.base import DecisionSet, Explicit
from verify.online.sets.graphs import Graph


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
            complaint = (
                "the loss {} is negative, and --rescale cannot shift it: "
                "the decisions differ in length, so a shift would change which is best"
            )
            self.table.require(lambda block: block >= 0, complaint)
        return offset, float(self.values.max()) - offset or 1.0


def read_losses(path: str | Path, graph: Graph | None = None) -> Losses:
    """Losses from CSV or .npy, a row for each round. A header is matched to the edges of `graph`."""
    ids = [name for name in graph.edge_ids if name] if graph else []
    table = read_table(Path(path), ids, len(graph.edges) if graph else None)
    rounds, width = table.values.shape
    if graph is None:
        _refuse_counters(table)
        return Losses(table.values, table.names or [f"column {i + 1}" for i in range(width)], table)
    if (columns := columns_of_edges(table, graph)) is not None and table.names:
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
    for column, first in enumerate(np.asarray(table.values[:SAMPLE], float).T):
        if len(first) < 5 or not counts_rounds(first.tolist()):
            continue
        regular = len(first) >= 10 or np.ptp(np.diff(first)) == 0
        if regular and not (table.names and "loss" in table.names[column].lower()):
            raise VerifyError(
                f"{table.path}, {table.column(column)} seems to count the rounds: remove it, or name it "
                "'round' in a header. If it does hold losses, put 'loss' in its name"
            )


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
