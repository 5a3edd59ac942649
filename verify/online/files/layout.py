"""Where the numbers are in a CSV file: below titles and a header, beside dates and remarks."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from verify.errors import VerifyError
from verify.online.files.cells import counts, is_text, rises, value, whole_numbers, with_comma
from verify.online.files.text import SAMPLE, Row, is_comment, shown

ROUND_NAMES = re.compile(
    r"|#|unnamed: 0(\.\d+)?|t|id|index|row|round|step|epoch|episode|iter(ation)?|trial"
    r"|day|date|time|date.?time|time.?stamp",
    re.I,
)
DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?\s*%?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Layout:
    sample: list[Row]  # the first rounds
    header: list[str] | None
    header_in_comment: bool  # as NumPy writes one, but it may be a mere comment
    columns: list[int]  # those of numbers
    labels: list[int]  # those of round numbers, dates or remarks
    number: Callable[[str], float]


def read_layout(path: Path, source: Iterator[Row], known: Collection[str]) -> Layout:
    """Read `source` as far as the first rounds. `known` are column names, whatever they look like."""
    above, sample = _split(path, source, known)
    header, in_comment, sample = _header(above, sample)
    first = header or sample[0][1]
    grid = [[*row, *[""] * (len(first) - len(row))] for _, row in sample]
    filled = [i for i in range(len(first)) if any(row[i].strip() for row in [first, *grid])]
    columns, labels = [], []
    for i in range(filled[0], filled[-1] + 1):
        name, cells = header[i] if header else None, [row[i] for row in grid]
        if name not in known and _is_label(name, cells, leading=i == filled[0]):
            labels.append(i)
        else:
            columns.append(i)
    if not columns:
        raise VerifyError(f"{path} has no column of losses")
    cells_at = [(line, row[i].strip()) for (line, _), row in zip(sample, grid, strict=True) for i in columns]
    return Layout(sample, header, in_comment, columns, labels, _number_format(path, cells_at))


def _split(path: Path, source: Iterator[Row], known: Collection[str]) -> tuple[list[Row], list[Row]]:
    """The rows above the first one of numbers, and a sample from there on."""
    above: list[Row] = []
    for row in source:
        filled = [cell for cell in row[1] if cell.strip()]
        if not is_comment(row[1][0]) and 2 * sum(value(cell) is not None for cell in filled) >= len(filled):
            sample = [row, *islice((later for later in source if not is_comment(later[1][0])), SAMPLE)]
            if len(sample) > 1 and _is_numeric_header(path, sample, known):
                return [*above, row], sample[1:]
            return above, sample
        above.append(row)
    found = f"; line {above[-1][0]} has {shown(' '.join(above[-1][1]))}" if above else ""
    raise VerifyError(f"{path} has no row of numbers{found}")


def _is_numeric_header(path: Path, sample: list[Row], known: Collection[str]) -> bool:
    """Whether the first row holds numbers as names: ids, years, or the 0, 1, 2, ... that pandas writes."""
    line, names = sample[0][0], [cell.strip() for cell in sample[0][1]]
    corner, below = names[0], [row[0] for _, row in sample[1:]]
    if corner and ROUND_NAMES.fullmatch(corner):
        return True
    if not corner or value(corner) is None:
        names = names[1:]
    ids = whole_numbers(names)
    are_edges = bool(names) and sorted(names) == sorted(known)
    cells = [cell.strip() for _, row in sample[1:] for cell in row[-len(names) :]]
    enough, numbered = len(below) > 4, are_edges or counts(sorted(ids))
    small = not any((value(cell) or 0) > 1 for cell in cells)
    apart = enough and small and len(names) > 1 and all((value(name) or 0) > 1 for name in names)
    unlike = not any(map(str.isdigit, cells))  # no round below is written like the first row
    if not are_edges and not 0 < len(ids) == len(set(ids)):
        doubtful = apart
    elif not corner and (rises(below) or is_text(below) or (enough and whole_numbers(below))):
        return True
    elif set(names) <= {"0", "1"}:
        doubtful = unlike and "0" in names
    elif small:
        if numbered or apart:
            return True
        doubtful = enough and len(ids) > 1
    else:
        in_a_run = all(b == a + 1 for a, b in pairwise(ids)) and (len(ids) > 3 or ids[:1] == [0])
        doubtful = are_edges or in_a_run or (unlike and (enough or numbered))
    if doubtful:
        raise VerifyError(
            f"{path}, line {line} could be column numbers or a round: "
            "remove it, use names with letters, or write a round's numbers with a decimal point"
        )
    return False


def _header(above: list[Row], sample: list[Row]) -> tuple[list[str] | None, bool, list[Row]]:
    """The column names, whether they are written as a comment, and the rounds below them."""
    width, filled = len(sample[0][1]), _filled(sample[0])
    plain = [row for row in above if not is_comment(row[1][0]) or (row[1][0] == "#" and len(row[1]) == width)]
    wide = [row for row in plain if _filled(row) > 1 or filled == 1]  # a title fills one cell
    if wide:
        # Only titles may be passed over: what follows the first full row is a round, however badly written.
        start = next((i for i, row in enumerate(wide) if _filled(row) >= filled > 1), len(wide) - 1)
        names = [cell.strip() for cell in wide[start][1]]
        if len(names) == width - 1 and len(sample) > 2 and rises([row[0] for _, row in sample]):
            names.insert(0, "")  # R leaves out the name of its column of row numbers
        return names, False, wide[start + 1 :] + sample
    for _, (first, *others) in reversed(above):
        names = [*filter(None, [first.strip().lstrip("#% ")]), *map(str.strip, others)]
        if is_comment(first) and len(names) == width:
            return names, True, sample
    return None, False, sample


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def _is_label(name: str | None, cells: list[str], leading: bool) -> bool:
    if is_text(cells):
        return name is not None or (leading and len(cells) > 1)
    if name is None or not ROUND_NAMES.fullmatch(name):
        return False
    if not leading:
        return len(cells) > 2 and rises(cells)
    # An item may be called `t` or `id`, and then it has losses: numbers in [0, 1] that do not keep rising.
    values = [number for number in map(value, cells) if number is not None]
    rising = all(a < b for a, b in pairwise(values)) if len(values) > 2 else rises(cells)
    return rising or not values or max(values) > 1


def _number_format(path: Path, cells: list[tuple[int, str]]) -> Callable[[str], float]:
    commas = [(line, cell) for line, cell in cells if DECIMAL_COMMA.fullmatch(cell)]
    if commas and all(THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        raise VerifyError(
            f"{path}, line {line}: the comma in {shown(cell)} could mark decimals or thousands; "
            "write numbers with a decimal point and no separator of thousands"
        )
    return with_comma if commas else float
