"""Tables of numbers, from CSV or .npy, with the names of their columns and the place of each cell."""

import re
from array import array
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.arguments import LARGEST
from verify.errors import VerifyError
from verify.online.files.cells import spelled
from verify.online.files.layout import read_layout
from verify.online.files.text import is_comment, lines, rows, shown

SUMMARY_NAMES = re.compile(r"\s*(grand )?(totals?|sum|mean|average):?\s*", re.I)


@dataclass(frozen=True, repr=False)
class Table:
    path: Path
    values: NDArray[Any]
    columns: Sequence[int]  # where each column of `values` is in the file
    line_numbers: Sequence[int] = ()
    names: list[str] | None = None
    names_in_comment: bool = False
    left_out: Sequence[str] = ()  # the columns of round numbers, dates or remarks

    def column(self, column: int) -> str:
        return _column(self.columns[column], self.names[column] if self.names else "")

    def place(self, row: int, column: int) -> str:
        where = f"line {self.line_numbers[row]}" if self.line_numbers else f"row {row + 1}"
        return f"{self.path}, {where}, {self.column(column)}"

    def require(self, good: Callable[[NDArray[Any]], NDArray[np.bool_]], complaint: str) -> None:
        """Refuse the first value that is not good; `complaint` has {} for it."""
        step = 1 + (1 << 20) // self.values.shape[1]
        for start in range(0, len(self.values), step):
            block = np.asarray(self.values[start : start + step], float)
            if not (passed := good(block)).all():
                row, column = np.argwhere(~passed)[0]
                raise VerifyError(
                    f"{self.place(start + row, column)}: {complaint.format(block[row, column])}"
                )


def read_table(path: Path, known_names: Collection[str] = ()) -> Table:
    """A table of finite numbers. `known_names` are column names even if they look like something else."""
    if path.suffix.lower() in {".xlsx", ".xls", ".ods", ".npz", ".json", ".parquet", ".gz", ".zip"}:
        raise VerifyError(f"{path}: {path.suffix} files are not read; save the table as CSV or .npy")
    table = _read_npy(path) if path.suffix.lower() == ".npy" else _read_csv(path, known_names)
    table.require(lambda block: ~np.isnan(block), "the value is missing")
    table.require(lambda block: np.abs(block) < LARGEST, "{} is too large to compute with")
    return table


def _read_npy(path: Path) -> Table:
    try:
        values = np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise VerifyError(f"{path} is not a .npy array of numbers ({error})") from None
    if values.dtype.kind not in "biuf" or values.ndim != 2 or not values.size:
        raise VerifyError(
            f"{path} must hold real numbers with a row for each round and a column for each coordinate, "
            f"not {values.dtype} of shape {values.shape}"
        )
    return Table(path, values, range(values.shape[1]))


def _read_csv(path: Path, known_names: Collection[str]) -> Table:
    source = rows(path, lines(path))
    layout = read_layout(path, source, known_names)
    header, columns, labels, number = layout.header, layout.columns, layout.labels, layout.number
    start, end, last = min(columns + labels), max(columns + labels) + 1, columns[-1]
    values, line_numbers = array("d"), array("q")
    names = [header[i] for i in columns] if header else None
    left_out = [_column(i, header[i] if header else "") for i in labels]
    table = Table(path, np.empty(0), columns, line_numbers, names, layout.header_in_comment, left_out)
    for line, row in chain(layout.sample, source):
        if is_comment(row[0]):
            continue
        if len(row) <= last or "".join(row[:start] + row[end:]).strip():
            model = "the header" if header else f"line {layout.sample[0][0]}"
            raise VerifyError(f"{path}, line {line}: {len(row)} cells, but {model} has {end} columns")
        if labels and SUMMARY_NAMES.fullmatch(row[start]):
            raise VerifyError(f"{path}, line {line}: {shown(row[start])} is not a round; remove the row")
        line_numbers.append(line)
        try:
            values.fromlist([number(row[i]) for i in columns])
        except ValueError:
            for column, i in enumerate(columns):
                if (value := spelled(row[i], number)) is None:
                    like = "0.25" if number is float else "0,25, as others in this file are"
                    place = table.place(-1, column)
                    raise VerifyError(f"{place}: {shown(row[i])} is not a number like {like}") from None
                values.append(value)
    return replace(table, values=np.frombuffer(values).reshape(-1, len(columns)))


def _column(index: int, name: str) -> str:
    return f"column {index + 1}" + (f" ({shown(name)})" if name else "")
