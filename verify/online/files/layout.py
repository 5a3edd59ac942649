"""Where the numbers are in a CSV file: below titles and a header, beside dates and remarks."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

from verify.errors import VerifyError
from verify.online.files.cells import SAMPLE, Row, commented_names, is_comment, is_header, shown, value

COUNTER_NAMES = re.compile(
    r"|#|unnamed: 0(\.\d+)?|id|index|row|round|step|epoch|episode|iter(ation)?|trial|day"
)
CLOCK_NAMES = re.compile(r"t|date|time|date.?time|time.?stamp")
WORD_OR_DATE = re.compile(r"[^\W\d_]|\d+[-/.]\w+[-/.]\d|\d+:\d\d|\d{4}-\w|\d+ [^\W\d]+ \d")


def split_header(
    path: Path, source: Iterator[Row], known: Collection[str]
) -> tuple[list[str] | None, bool, list[Row]]:
    """The column names, whether they are in a comment, and the first rounds. Any of `known` is a name."""
    above: list[Row] = []
    for first in source:
        numbers = [value(cell) is not None for cell in first[1] if cell.strip()]
        if not is_comment(first[1][0]) and 2 * sum(numbers) >= len(numbers):
            break
        above.append(first)
    else:
        found = f"; line {above[-1][0]} has {shown(' '.join(above[-1][1]))}" if above else ""
        raise VerifyError(f"{path} has no row of numbers{found}")
    sample = [first, *islice((row for row in source if not is_comment(row[1][0])), SAMPLE)]
    if len(sample) > 1 and _numbers_are_names(path, first, [cells for _, cells in sample[1:]], known):
        above.append(sample.pop(0))
    width, filled = len(sample[0][1]), _filled(sample[0])
    plain = [row for row in above if not is_comment(row[1][0]) or (row[1][0] == "#" and len(row[1]) == width)]
    if not (wide := [row for row in plain if _filled(row) > 1 or filled == 1]):  # a title fills one cell
        return commented_names(above, width), True, sample
    # Only titles may be passed over: what follows the first full row is a round, however badly written.
    start = next((i for i, row in enumerate(wide) if _filled(row) >= filled > 1), len(wide) - 1)
    names = [cell.strip() for cell in wide[start][1]]
    if len(names) == width - 1 and len(sample) > 2 and counts_rounds([value(row[0]) for _, row in sample]):
        names.insert(0, "")  # R leaves out the name of its column of row numbers
    return names, False, wide[start + 1 :] + sample


def _numbers_are_names(path: Path, first: Row, below: list[list[str]], known: Collection[str]) -> bool:
    """Whether the first row of numbers holds ids, years, or the 0, 1, 2, ... that pandas writes."""
    corner, labels = first[1][0].strip(), [row[0] for row in below]
    names = [cell.strip() for cell in first[1][not corner or value(corner) is None :]]
    cells = [cell.strip() for row in below for cell in row[-len(names) :]]
    ids, enough = whole_numbers(names), len(below) > 4
    are_edges = bool(names) and sorted(names) == sorted(known)
    distinct, numbered = are_edges or 0 < len(ids) == len(set(ids)), are_edges or are_positions(ids)
    binary, small = set(names) <= {"0", "1"}, not any((value(cell) or 0) > 1 for cell in cells)
    larger = enough and small and len(names) > 1 and all((value(name) or 0) > 1 for name in names)
    indexed = counts_rounds(whole_numbers(labels)) or _is_text(labels) or (enough and whole_numbers(labels))
    plainly = (not corner and indexed) or (small and not binary and (numbered or larger))
    unlike = not any(map(str.isdigit, cells))  # no round below is written like the first row
    if binary or small:
        maybe = unlike and "0" in names if binary else enough and len(ids) > 1
    else:
        in_a_run = all(b == a + 1 for a, b in pairwise(ids)) and (len(ids) > 3 or ids[:1] == [0])
        maybe = are_edges or in_a_run or (unlike and (enough or numbered))
    return is_header(
        path,
        first,
        plainly=bool(corner and _names_rounds(corner)) or bool(distinct and plainly),
        maybe=maybe if distinct else larger,
        doubt="column numbers or a round: remove it, use names with letters, "
        "or write a round's numbers with a decimal point",
    )


def is_label(name: str | None, cells: list[str], leading: bool) -> bool | None:
    """Whether a column holds dates, remarks or round numbers, as opposed to losses; None if either may be."""
    if _is_text(cells):
        return name is not None or (leading and len(cells) > 1)
    if name is None or not _names_rounds(name):
        return False
    if counts_rounds(whole_numbers(cells)) and (leading or len(cells) > 2):
        return True
    if not leading:
        return False
    # An item may be called `t` or `id`. Its losses are in [0, 1] and do not keep rising.
    values = [number for number in map(value, cells) if number is not None]
    if values and not any(number > 1 for number in values):
        return None if len(values) > 2 and all(a < b for a, b in pairwise(values)) else False
    in_order = sorted(values) in (values, values[::-1]) or min(values) > 1e7  # so large, it is a date
    return True if in_order or not CLOCK_NAMES.fullmatch(name.lower()) else None


def counts_rounds(values: Sequence[float | None]) -> bool:
    """Whether there are numbers, and each is at least 1 more than the last."""
    numbers = [number for number in values if number is not None]
    return 0 < len(numbers) == len(values) and all(b - a >= 1 for a, b in pairwise(numbers))


def whole_numbers(cells: Sequence[str]) -> list[int]:
    """The cells as numbers if each is plain digits, and else an empty list."""
    return list(map(int, cells)) if all(re.fullmatch(r"\s*[0-9]{1,20}\s*", cell) for cell in cells) else []


def are_positions(numbers: list[int]) -> bool:
    """Whether these are 0, 1, 2, ... or 1, 2, 3, ..., in any order."""
    return bool(numbers) and any(sorted(numbers) == list(range(i, len(numbers) + i)) for i in (0, 1))


def _names_rounds(name: str) -> bool:
    return bool(COUNTER_NAMES.fullmatch(name.lower()) or CLOCK_NAMES.fullmatch(name.lower()))


def _is_text(cells: Sequence[str]) -> bool:
    """Whether a column holds words or dates, as opposed to numbers that are written badly."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return bool(filled) and all(value(cell) is None and WORD_OR_DATE.match(cell) for cell in filled)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])
