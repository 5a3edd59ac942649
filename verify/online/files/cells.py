"""The cells of a text file, and the rules that tell a header and a counter from data."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from math import nan
from pathlib import Path

from verify.errors import VerifyError

SAMPLE = 100  # the layout of a file is read from this many lines
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
MISSING = ["", "na", "n/a", "null", "none", "-", "?", *map(str.lower, SPREADSHEET_ERRORS)]
WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(MISSING, nan)
SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.I)
Row = tuple[int, list[str]]  # a line's number, and its cells


def lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError:
        raise VerifyError(f"{path} is not UTF-8 text: save it as CSV UTF-8 or as plain UTF-8 text") from None


def rows(path: Path, text: Iterable[str]) -> Iterator[Row]:
    """The rows that are not empty, cut at the sign that most lines have, or else at spaces."""
    # A quote in a comment must not swallow the lines after it.
    text = (line.replace('"', "") if '"' in line and is_comment(line) else line for line in text)
    sample = list(islice(text, SAMPLE))
    body = [line.strip() for line in sample if line.strip() and not is_comment(line)]
    body, text = body[len(body) // 2 :], chain(sample, text)  # titles and column names may hold any sign
    # csv.Sniffer gives up on rows of unequal length, and takes a decimal comma for the separator.
    sign = max("\t;|,", key=lambda sign: sum(sign in line for line in body))
    if 2 * sum(sign in line for line in body) < len(body):
        sign, text = " ", (line.strip().replace("\t", " ") for line in text)
    reader = csv.reader(text, delimiter=sign, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for row in reader if any(cells := list(map(str.strip, row))))
    except csv.Error as error:
        raise VerifyError(f"{path}, line {reader.line_num}: {error}; is a quote left open?") from None


def is_comment(text: str) -> bool:
    return text.lstrip().startswith(("#", "%")) and not text.lstrip().startswith(SPREADSHEET_ERRORS)


def value(cell: str, decimal: str = ".,") -> float | None:
    """A cell's number, also as a percentage or a word; NaN if it is missing, None if it is no number."""
    cell = cell.lower().replace("−", "-")
    if cell in WORDS or any(sign in cell and sign not in decimal for sign in ".,_"):  # `1_2` names an edge
        return WORDS.get(cell)
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if cell[-1] == "%" else 1)
    except ValueError:
        return None


def is_header(path: Path, line: int, *, as_names: bool, as_data: bool, doubt: str) -> bool:
    """Whether a first row makes sense as names and not as data. If it does as both, nobody guesses."""
    if as_names and as_data:
        raise VerifyError(f"{path}, line {line} could be {doubt}")
    return as_names


def trimmed(table: list[Row]) -> list[Row]:
    """The rows without the empty columns that a separator at the end of each line leaves."""
    width = max(i + 1 for _, row in table[:SAMPLE] for i, cell in enumerate(row) if cell)
    return [(line, row[:width]) for line, row in table]


def counts(values: Sequence[float | None]) -> bool:
    """Whether a column counts rounds or rows: it has numbers, and each is at least 1 more than the last."""
    numbers = [number for number in values if number is not None]
    return 0 < len(numbers) == len(values) and all(b - a >= 1 for a, b in pairwise(numbers))


def commented_names(above: list[Row], width: int) -> list[str]:
    """The last comment with a word for each column, which is how NumPy writes a header."""
    comments = ([*filter(None, [row[0].lstrip("#% ")]), *row[1:]] for _, row in above if is_comment(row[0]))
    return next((names for names in reversed(list(comments)) if len(names) == width), [])


def shown(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:40] + "...")
