"""Tables of numbers, from CSV or .npy, with the names of their columns and the place of each cell."""

import re
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from math import nan
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.errors import VerifyError
from verify.online.arrays import LARGEST
from verify.online.files.text import SAMPLE, SPREADSHEET_ERRORS, Row, is_comment, lines, rows, shown

WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(
    ["", "na", "n/a", "null", "none", "-", "?", *map(str.lower, SPREADSHEET_ERRORS)], nan
)
ROUND_NAMES = re.compile(
    r"|#|unnamed: 0|t|id|index|row|round|step|day|date|time|date.?time|time.?stamp", re.I
)
SUMMARY_NAMES = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.I)
DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?\s*%?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Table:
    path: Path
    values: NDArray[Any]
    names: list[str] | None = None
    names_in_comment: bool = False  # as NumPy writes a header, but it may be a mere comment
    round_column: str | None = None  # the name of a first column that labelled the rounds and was left out
    line_numbers: Sequence[int] = field(default=(), repr=False)
    first_column: int = 0

    def place(self, row: int, column: int) -> str:
        where = f"line {self.line_numbers[row]}" if self.line_numbers else f"row {row + 1}"
        name = f" ({shown(self.names[column])})" if self.names else ""
        return f"{self.path}, {where}, column {self.first_column + column + 1}{name}"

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
    return Table(path, values)


def _read_csv(path: Path, known_names: Collection[str]) -> Table:
    source = rows(path, lines(path))
    above, sample = _split_header(path, source, known_names)
    header, in_comment = _column_names(above, sample)
    cells = [row for _, row in sample]
    filled = [i for row in [header or [], *cells] for i, cell in enumerate(row) if cell.strip()]
    first, end = min(filled), max(i for i in filled if i < len(header or cells[0])) + 1
    round_column = None
    if end - first > 1 and _labels_rounds(header[first] if header else None, cells, first, known_names):
        round_column, first = header[first] if header else "", first + 1
    number = _number_format(path, sample, first)

    values, line_numbers = array("d"), array("q")
    names = header[first:end] if header else None
    table = Table(path, np.empty(0), names, in_comment, round_column, line_numbers, first)
    for line, row in chain(sample, source):
        if is_comment(row[0]):
            continue
        if len(row) < end or any(map(str.strip, row[end:])):
            model = "the header" if header else f"line {sample[0][0]}"
            raise VerifyError(f"{path}, line {line}: {len(row)} cells, but {model} has {end} columns")
        if round_column is not None and SUMMARY_NAMES.fullmatch(row[first - 1].strip()):
            raise VerifyError(f"{path}, line {line}: {shown(row[first - 1])} is not a round; remove the row")
        if first and any(map(str.strip, row[: first - (round_column is not None)])):
            raise VerifyError(f"{path}, line {line}: a value lies to the left of the table")
        line_numbers.append(line)
        try:
            values.fromlist(list(map(number, row[first:end])))
        except ValueError:
            for column, cell in enumerate(row[first:end]):
                if (value := _spelled(cell, number)) is None:
                    place = table.place(-1, column)
                    raise VerifyError(
                        f"{place}: {shown(cell)} is not a number like {_like(number)}"
                    ) from None
                values.append(value)
    table = replace(table, values=np.frombuffer(values).reshape(-1, end - first))
    _refuse_counter(table)
    return table


def _split_header(path: Path, source: Iterator[Row], known: Collection[str]) -> tuple[list[Row], list[Row]]:
    """The rows above the first round, and a sample of the rounds."""
    above: list[Row] = []
    for row in source:
        filled = [cell for cell in row[1] if cell.strip()]
        if not is_comment(row[1][0]) and 2 * sum(map(_is_number, filled)) >= len(filled):
            sample = [row, *islice((later for later in source if not is_comment(later[1][0])), SAMPLE)]
            if len(sample) > 1 and _is_numeric_header(path, sample, known):
                return [*above, row], sample[1:]
            return above, sample
        above.append(row)
    found = f"; line {above[-1][0]} has {shown(' '.join(above[-1][1]))}" if above else ""
    raise VerifyError(f"{path} has no row of numbers{found}")


def _is_numeric_header(path: Path, sample: list[Row], known: Collection[str]) -> bool:
    """Whether the first row holds numbers as names: edge ids, or the 0, 1, 2, ... that pandas writes."""
    line, (corner, *names) = sample[0][0], [cell.strip() for cell in sample[0][1]]
    if any(_is_number(cell) for cell in sample[1][1][:1]) and not _is_number(corner):
        return bool(ROUND_NAMES.fullmatch(corner))
    if ROUND_NAMES.fullmatch(corner):
        if corner or (names[:2] == ["0", "1"] and sample[1][1][0].strip() not in ("", "1")):
            return True
    else:
        names = [corner, *names]
    counting = names in ([str(i + start) for i in range(len(names))] for start in (0, 1))
    if not (counting or sorted(names) == sorted(known)) or set(names) <= {"0", "1"}:
        return False
    later = [_spelled(cell.replace(",", "."), float) for _, row in sample[1:] for cell in row[-len(names) :]]
    if not corner or all(value is None or not value > 1 for value in later):
        return True
    if names in (["1", "2"], ["1", "2", "3"]):  # too short a run to suggest a header
        return False
    raise VerifyError(
        f"{path}, line {line} could be column numbers or a round: "
        "remove it, use names with letters, or write a round's numbers with a decimal point"
    )


def _column_names(above: list[Row], sample: list[Row]) -> tuple[list[str] | None, bool]:
    """The last row above the rounds that is not a title, and whether it is written as a comment."""
    width = sum(bool(cell.strip()) for cell in sample[0][1])
    commented = None
    for _, row in reversed(above):
        names = [cell.strip() for cell in row]
        if is_comment(names[0]) and not (names[0] == "#" and len(names) == len(sample[0][1])):
            names[0] = names[0].lstrip("#% ")
            names = names if names[0] else names[1:]
            commented = commented or (names if len(names) == len(sample[0][1]) else None)
        elif sum(map(bool, names)) > 1 or width == 1:
            # R leaves out the name of the column of row names.
            if len(names) == len(sample[0][1]) - 1 and _counts([row[0] for _, row in sample], 3):
                return ["", *names], False
            return names, False
    return commented, commented is not None


def _labels_rounds(name: str | None, cells: list[list[str]], column: int, known: Collection[str]) -> bool:
    """Whether a column holds dates or round numbers, by its name or because it holds no number at all."""
    if name is not None and name not in known and ROUND_NAMES.fullmatch(name):
        return bool(name) or all(row[column].strip() for row in cells)
    return len(cells) > 1 and not any(_is_number(cell) for row in cells for cell in row[column : column + 1])


def _counts(cells: Sequence[object], least: int) -> bool:
    """Whether these are at least `least` numbers that count up from 0 or 1."""
    values = [_spelled(str(cell), float) for cell in cells]
    return len(values) >= least and any(values == list(range(i, i + len(values))) for i in (0, 1))


def _refuse_counter(table: Table) -> None:
    if table.round_column is None and _counts(table.values[:SAMPLE, 0].tolist(), 5):
        raise VerifyError(
            f"{table.place(0, 0)}: this column seems to count the rounds; remove it, or name it 'round'"
        )


def _number_format(path: Path, sample: list[Row], first: int) -> Callable[[str], float]:
    """`float`, or its counterpart for a decimal comma."""
    cells = [(line, cell.strip()) for line, row in sample for cell in row[first:]]
    commas = [(line, cell) for line, cell in cells if DECIMAL_COMMA.fullmatch(cell)]
    if commas and all(THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        raise VerifyError(
            f"{path}, line {line}: the comma in {shown(cell)} could mark decimals or thousands; "
            "write numbers with a decimal point and no separator of thousands"
        )
    return _with_comma if commas else float


def _with_comma(cell: str) -> float:
    return float(cell.replace(".", "?").replace(",", "."))  # a point would mark thousands here


def _like(number: Callable[[str], float]) -> str:
    return "0.25" if number is float else "0,25, as others in this file are"


def _spelled(cell: str, number: Callable[[str], float]) -> float | None:
    """A cell's value, also as a percentage or a word; NaN if it is missing, None if it is no number."""
    cell = cell.strip().lower().replace("−", "-")
    try:
        return WORDS[cell] if cell in WORDS else number(cell[:-1]) / 100 if cell[-1] == "%" else number(cell)
    except ValueError:
        return None


def _is_number(cell: str) -> bool:
    return _spelled(cell.replace(",", "."), float) is not None
