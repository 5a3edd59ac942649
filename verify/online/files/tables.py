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
from verify.online.files.cells import SUMMARY_NAMES, is_comment, lines, rows, shown, value
from verify.online.files.layout import counts_rounds, is_label, split_header, whole_numbers

THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
COMMA = str.maketrans(",.", ".?")  # beside decimal commas a point would mark thousands, and is refused


@dataclass(frozen=True, repr=False)
class NumberTable:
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


def read_table(path: Path, known: Collection[str] = (), width: int | None = None) -> NumberTable:
    """A table of finite numbers. `known` are names of columns, and `width` their number, if a graph says."""
    if path.suffix.lower() in {".xlsx", ".xls", ".ods", ".npz", ".json", ".parquet", ".gz", ".zip"}:
        raise VerifyError(f"{path}: {path.suffix} files are not read; save the table as CSV or .npy")
    table = _read_npy(path) if path.suffix.lower() == ".npy" else _read_csv(path, known, width)
    table.require(lambda block: ~np.isnan(block), "the value is missing")
    table.require(lambda block: np.abs(block) < LARGEST, "{} is too large to compute with")
    return table


def _read_npy(path: Path) -> NumberTable:
    try:
        values = np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise VerifyError(f"{path} is not a .npy array of numbers ({error})") from None
    if values.dtype.kind not in "biuf" or values.ndim != 2 or not values.size:
        raise VerifyError(
            f"{path} must hold real numbers with a row for each round and a column for each coordinate, "
            f"not {values.dtype} of shape {values.shape}"
        )
    return NumberTable(path, values, range(values.shape[1]))


def _read_csv(path: Path, known: Collection[str], width: int | None) -> NumberTable:
    source = rows(path, lines(path))
    header, in_comment, sample = split_header(path, source, known)
    first = header or sample[0][1]
    grid = [[row[i].strip() if i < len(row) else "" for _, row in sample] for i in range(len(first))]
    filled = [i for i, cells in enumerate(grid) if first[i].strip() or any(cells)]
    start, end = filled[0], filled[-1] + 1
    names = {i: header[i] if header else None for i in range(start, end)}
    labels = {i: name not in known and is_label(name, grid[i], i == start) for i, name in names.items()}
    columns = [i for i, label in labels.items() if label is False]
    if labels[start] is None and len(columns) != width:
        raise VerifyError(
            f"{path}, {_column(start, names[start])} could be a clock or losses: remove it if it tells "
            "the time, or put 'loss' in its name"
        )
    for i, name in names.items():
        rounds = whole_numbers(grid[i]) if labels[i] and name and name.lower() == "round" else []
        if rounds and not counts_rounds(rounds):
            raise VerifyError(
                f"{path}, {_column(i, name)} repeats or goes back: write one row a round, in order"
            )
    if not columns:
        raise VerifyError(f"{path} has no column of losses")
    decimal = _decimal_sign(path, [(row[0], grid[i][t]) for t, row in enumerate(sample) for i in columns])
    values, line_numbers = array("d"), array("q")
    left_out = [_column(i, names[i]) for i, label in labels.items() if label is not False]
    table = NumberTable(
        path,
        np.empty(0),
        columns,
        line_numbers,
        header and [header[i] for i in columns],
        in_comment,
        left_out,
    )
    for line, row in chain(sample, source):
        if is_comment(row[0]):
            continue
        if len(row) <= columns[-1] or "".join(row[:start] + row[end:]).strip():
            model = "the header" if header else f"line {sample[0][0]}"
            raise VerifyError(f"{path}, line {line}: {len(row)} cells, but {model} has {end} columns")
        if left_out and SUMMARY_NAMES.fullmatch(row[start]):
            raise VerifyError(f"{path}, line {line}: {shown(row[start])} is not a round; remove the row")
        line_numbers.append(line)
        try:
            values.fromlist([float(row[i] if decimal == "." else row[i].translate(COMMA)) for i in columns])
        except ValueError:
            for column, i in enumerate(columns):
                if (number := value(row[i], decimal)) is None:
                    like = "0.25" if decimal == "." else "0,25, as others in this file are"
                    place = table.place(-1, column)
                    raise VerifyError(f"{place}: {shown(row[i])} is not a number like {like}") from None
                values.append(number)
    return replace(table, values=np.frombuffer(values).reshape(-1, len(columns)))


def _decimal_sign(path: Path, cells: list[tuple[int, str]]) -> str:
    commas = [(line, cell) for line, cell in cells if "," in cell and value(cell, ",") is not None]
    if commas and all(THOUSANDS.fullmatch(cell) for _, cell in commas):
        raise VerifyError(
            f"{path}, line {commas[0][0]}: the comma in {shown(commas[0][1])} could mark decimals or "
            "thousands; write numbers with a decimal point and no separator of thousands"
        )
    return "," if commas else "."


def _column(index: int, name: str | None) -> str:
    return f"column {index + 1}" + (f" ({shown(name)})" if name else "")
