"""Tables of numbers, from CSV or .npy: below titles and a header, and beside dates and remarks."""

import re
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.arguments import LARGEST
from verify.errors import VerifyError
from verify.online.files import cells as text
from verify.online.files.cells import SAMPLE, Row, counts, is_comment, shown, value

CLOCK = "t|date|time|date.?time|time.?stamp"
COUNTER = rf"{CLOCK}||#|unnamed: 0(\.\d+)?|id|index|row|round|step|epoch|episode|iter(ation)?|trial|day"
WORD_OR_DATE = re.compile(r"[^\W\d_]|\d+[-/.]\w+[-/.]\d|\d+:\d\d|\d{4}-\w|\d+ [^\W\d]+ \d")
COMMA = str.maketrans(",.", ".?")  # beside decimal commas a point would mark thousands, and is refused


@dataclass(frozen=True, repr=False)
class NumberTable:
    path: Path
    values: NDArray[Any]
    columns: Sequence[str]  # what a message calls each column of `values`
    line_numbers: Sequence[int] = ()
    names: Sequence[str] = ()
    names_in_comment: bool = False
    left_out: Sequence[str] = ()  # the columns of round numbers, dates or remarks

    def require(self, good: Callable[[NDArray[Any]], NDArray[np.bool_]], complaint: str) -> None:
        """Refuse the first value that is not good; `complaint` has {} for it."""
        step = 1 + (1 << 20) // self.values.shape[1]
        for start in range(0, len(self.values), step):
            if not (passed := good(np.asarray(self.values[start : start + step], float))).all():
                t, i = np.argwhere(~passed)[0] + (start, 0)
                row = f"line {self.line_numbers[t]}" if self.line_numbers else f"row {t + 1}"
                fault = complaint.format(float(self.values[t, i]))
                raise VerifyError(f"{self.path}, {row}, {self.columns[i]}: {fault}")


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
        found = f"{values.dtype} of shape {values.shape}"
        raise VerifyError(f"{path} must be a matrix of real numbers with a row for each round, not {found}")
    return NumberTable(path, values, [f"column {i + 1}" for i in range(values.shape[1])])


def _read_csv(path: Path, known: Collection[str], width: int | None) -> NumberTable:
    source = text.rows(path, text.lines(path))
    header, in_comment, sample = _split_header(path, source, known)
    first = header or sample[0][1]
    grid = [[row[i] if row[i:] else "" for _, row in sample] for i in range(len(first))]
    filled = [i for i, cells in enumerate(grid) if first[i] or any(cells)]
    start, end = filled[0], filled[-1] + 1
    names = {i: header[i] if header else None for i in range(start, end)}
    called = {i: f"column {i + 1}" + (f" ({shown(name)})" if name else "") for i, name in names.items()}
    labels = {i: name not in known and _is_label(name, grid[i], i == start) for i, name in names.items()}
    if not (columns := [i for i, label in labels.items() if label is False]):
        raise VerifyError(f"{path} has no column of losses")
    if labels[start] is None and len(columns) != width:
        advice = "remove it if it tells the time, or put 'loss' in its name"
        raise VerifyError(f"{path}, {called[start]} could be a clock or losses: {advice}")
    left_out = [i for i in labels if labels[i] is not False]
    for i in left_out:
        if first[i].lower() == "round" and (rounds := whole_numbers(grid[i])) and not counts(rounds):
            raise VerifyError(f"{path}, {called[i]} repeats or goes back: write one row a round, in order")
    decimal = _decimal_sign(path, [(row[0], grid[i][t]) for t, row in enumerate(sample) for i in columns])
    values, line_numbers = array("d"), array("q")
    for line, row in chain(sample, (row for row in source if not is_comment(row[1][0]))):
        if len(row) <= columns[-1] or any(row[:start] + row[end:]):
            model = "the header" if header else f"line {sample[0][0]}"
            raise VerifyError(f"{path}, line {line}: {len(row)} cells, but {model} has {end} columns")
        if left_out and text.SUMMARY.fullmatch(row[start]):
            raise VerifyError(f"{path}, line {line}: {shown(row[start])} is not a round; remove the row")
        line_numbers.append(line)
        try:  # `value` reads more spellings, but is ten times slower
            values.fromlist([float(row[i] if decimal == "." else row[i].translate(COMMA)) for i in columns])
        except ValueError:
            for i in columns:
                if (number := value(row[i], decimal)) is None:
                    fault = f"{shown(row[i])} is not a number like 0{decimal}25"
                    raise VerifyError(f"{path}, line {line}, {called[i]}: {fault}") from None
                values.append(number)
    kept, unused = ([called[i] for i in part] for part in (columns, left_out))
    matrix, titles = np.frombuffer(values).reshape(-1, len(kept)), [header[i] for i in columns if header]
    return NumberTable(path, matrix, kept, line_numbers, titles, in_comment, unused)


def _decimal_sign(path: Path, cells: list[tuple[int, str]]) -> str:
    commas = [(line, cell) for line, cell in cells if "," in cell and value(cell, ",") is not None]
    if commas and all(re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell) for _, cell in commas):
        raise VerifyError(
            f"{path}, line {commas[0][0]}: the comma in {shown(commas[0][1])} could mark decimals or "
            "thousands; write numbers with a decimal point and no separator of thousands"
        )
    return "," if commas else "."


def _split_header(
    path: Path, source: Iterator[Row], known: Collection[str]
) -> tuple[list[str], bool, list[Row]]:
    """The names of the columns, whether they are in a comment, and the first rounds."""
    above: list[Row] = []
    for first in source:
        numbers = [value(cell) is not None for cell in first[1] if cell]
        if not is_comment(first[1][0]) and 2 * sum(numbers) >= len(numbers):
            break
        above.append(first)
    else:
        found = f"; line {above[-1][0]} has {shown(' '.join(above[-1][1]))}" if above else ""
        raise VerifyError(f"{path} has no row of numbers{found}")
    below, width = list(islice((row for row in source if not is_comment(row[1][0])), SAMPLE)), len(first[1])
    labels = [value(row[0]) for _, row in [first, *below]]
    plain = [row for row in above if not is_comment(row[1][0])]
    if counts(labels):  # then `#` may be the name of a column
        plain = sorted(plain + [row for row in above if row[1][0] == "#" and len(row[1]) == width])
    # A title fills fewer cells than a round. What follows the first full row is a round, even if malformed.
    filled = [sum(map(bool, cells)) for _, cells in plain]
    full = [i for i, count in enumerate(filled) if count >= max(len(numbers), 2) and width > 1]
    wide = [i for i, count in enumerate(filled) if count > 1 or len(numbers) == 1]
    commented = text.commented_names(above, width)
    is_round = full or (commented and set(first[1]) <= {"0", "1"})
    if below and not is_round and _holds_names(path, [first, *below], known):
        names, sample = first[1], below
    elif wide:
        at = full[0] if full else wide[-1]
        names, sample = plain[at][1], [*(plain[i] for i in wide if i > at), first, *below]
    else:
        return commented, True, [first, *below]
    if len(names) == len(sample[0][1]) - 1 and len(sample) > 2 and counts(labels[-len(sample) :]):
        names.insert(0, "")  # R leaves out the name of its column of row numbers
    return names, False, sample


def _holds_names(path: Path, sample: list[Row], known: Collection[str]) -> bool:
    """Whether the first row of numbers holds the ids or the places of the columns."""
    first, *below = text.trimmed(sample)
    corner, labels, enough = first[1][0], [row[0] for _, row in below], len(below) > 4
    if corner and re.fullmatch(COUNTER, corner, re.I):
        return True
    names = first[1][not corner or value(corner) is None :]
    cells, ids = [cell for _, row in below for cell in row[-len(names) :]], whole_numbers(names)
    are_edges, large = sorted(names) == sorted(known), [(value(name) or 0) > 1 for name in names]
    distinct, numbered = are_edges or 0 < len(ids) == len(set(ids)), are_edges or are_positions(ids)
    beyond = any(large) and not any((value(cell) or 0) > 1 for cell in cells)  # the rounds are in [0, 1]
    far_beyond = beyond and enough and sum(large) == len(names) > 1
    indexed = counts(whole_numbers(labels)) or _is_text(labels) or (enough and whole_numbers(labels))
    no_round = distinct and ((indexed and not corner and names[1:]) or (beyond and numbered) or far_beyond)
    in_a_run = all(b == a + 1 for a, b in pairwise(ids)) and (len(ids) > 3 or ids[:1] == [0])
    stands_out = (beyond or 10 * sum(map(str.isdigit, cells)) < len(cells)) and (enough or numbered)
    suspect = distinct and (stands_out or (any(large) and (are_edges or in_a_run)))
    doubt = "column numbers or a round: put names with letters in its place, or above it"
    as_names = bool(no_round or far_beyond or suspect)
    return text.is_header(path, first[0], as_names=as_names, as_data=not no_round, doubt=doubt)


def _is_label(name: str | None, cells: list[str], leading: bool) -> bool | None:
    """Whether a column holds dates, remarks or round numbers, as opposed to losses; None if either may be."""
    if _is_text(cells):
        return name is not None or (leading and len(cells) > 1)
    if name is None or not re.fullmatch(COUNTER, name, re.I):
        return False
    if (rising := counts(whole_numbers(cells))) or not leading:
        return rising and (leading or len(cells) > 2)
    # An item may be called `t` or `id`. Its losses are in [0, 1] and do not keep rising.
    values = [number for number in map(value, cells) if number is not None]
    if values and not any(number > 1 for number in values):
        return None if len(values) > 2 and all(a < b for a, b in pairwise(values)) else False
    in_order = sorted(values) in (values, values[::-1]) or min(values) > 1e7  # so large, it is a date
    return True if in_order or not re.fullmatch(CLOCK, name, re.I) else None


def _is_text(cells: list[str]) -> bool:
    """Whether a column holds words or dates, as opposed to numbers that are written badly."""
    return any(cells) and all(value(cell) is None and WORD_OR_DATE.match(cell) for cell in cells if cell)


def whole_numbers(cells: Sequence[str]) -> list[int]:
    """The cells as numbers if each is plain digits, and else an empty list."""
    return list(map(int, cells)) if all(re.fullmatch("[0-9]{1,20}", cell) for cell in cells) else []


def are_positions(numbers: list[int]) -> bool:
    """Whether these are 0, 1, 2, ... or 1, 2, 3, ..., in any order."""
    return bool(numbers) and sorted(numbers) in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
