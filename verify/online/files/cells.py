"""The cells of a text file, what one of them says, and the rule that tells a header from data."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from math import nan
from pathlib import Path

from verify.errors import VerifyError

SAMPLE = 100  # the layout of a file is read from this many lines
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
MISSING = ["", "na", "n/a", "null", "none", "-", "?", *map(str.lower, SPREADSHEET_ERRORS)]
WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(MISSING, nan)
SUMMARY_NAMES = re.compile(r"\s*(grand )?(totals?|sum|mean|average):?\s*", re.I)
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
    body = body[len(body) // 2 :]  # titles and column names may hold any sign
    # csv.Sniffer gives up on rows of unequal length, and takes a decimal comma for the separator.
    sign = max("\t;|,", key=lambda sign: sum(sign in line for line in body))
    text = chain(sample, text)
    if 2 * sum(sign in line for line in body) < len(body):
        sign, text = " ", (line.strip().replace("\t", " ") for line in text)
    reader = csv.reader(text, delimiter=sign, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
    except csv.Error as error:
        raise VerifyError(f"{path}, line {reader.line_num}: {error}; is a quote left open?") from None


def is_comment(text: str) -> bool:
    """Whether a line or a first cell starts a comment. A spreadsheet's `#N/A` or `#DIV/0!` does not."""
    start = text.lstrip()
    return start.startswith(("#", "%")) and not start.startswith(SPREADSHEET_ERRORS)


def value(cell: str, decimal: str = ".,") -> float | None:
    """A cell's number, also as a percentage or a word; NaN if it is missing, None if it is no number."""
    cell = cell.strip().lower().replace("−", "-")
    if cell in WORDS or any(sign in cell and sign not in decimal for sign in ".,_"):  # `1_2` names an edge
        return WORDS.get(cell)
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if cell[-1] == "%" else 1)
    except ValueError:
        return None


def is_header(path: Path, row: Row, *, plainly: bool, maybe: bool, doubt: str) -> bool:
    """A first row is a header if it is plainly unlike the rows below. If it only may be, nobody guesses."""
    if maybe and not plainly:
        raise VerifyError(f"{path}, line {row[0]} could be {doubt}")
    return plainly


def commented_names(above: list[Row], width: int) -> list[str] | None:
    """The last comment with a word for each column, which is how NumPy writes a header."""
    for _, (first, *others) in reversed(above):
        names = [*filter(None, [first.strip().lstrip("#% ")]), *map(str.strip, others)]
        if is_comment(first) and len(names) == width:
            return names
    return None


def shown(cell: str) -> str:
    """A cell as a message quotes it."""
    cell = cell.strip()
    return repr(cell if len(cell) <= 40 else cell[:40] + "...")
