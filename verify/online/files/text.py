"""Rows of cells from a text file, separated by tabs, semicolons, bars, commas or spaces."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from verify.errors import VerifyError

SAMPLE = 100  # the layout of a file is read from this many lines
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
Row = tuple[int, list[str]]  # a line's number, and its cells


def lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError:
        raise VerifyError(f"{path} is not UTF-8 text: save it as CSV UTF-8 or as plain UTF-8 text") from None


def rows(path: Path, text: Iterable[str]) -> Iterator[Row]:
    """The rows that are not empty. Cells keep the spaces that follow them."""
    text = iter(text)
    sample = list(islice(text, SAMPLE))
    body = [line.strip() for line in sample if line.strip() and not is_comment(line)]
    body = body[len(body) // 2 :]  # titles and column names may hold any sign
    counts = {sign: sum(sign in line for line in body) for sign in "\t;|,"}
    delimiter = max(counts, key=counts.__getitem__)
    text = chain(sample, text)
    if 2 * counts[delimiter] < len(body):
        delimiter, text = " ", (line.strip().replace("\t", " ") for line in text)
    # A quote in a comment must not swallow the lines after it.
    text = (line.replace('"', "") if '"' in line and is_comment(line) else line for line in text)
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield reader.line_num, cells
    except csv.Error as error:
        raise VerifyError(f"{path}, line {reader.line_num}: {error}; is a quote left open?") from None


def is_comment(text: str) -> bool:
    """Whether a line or a first cell starts a comment. A spreadsheet's `#N/A` or `#DIV/0!` does not."""
    start = text.lstrip()
    return start.startswith(("#", "%")) and not start.startswith(SPREADSHEET_ERRORS)


def shown(cell: str) -> str:
    """A cell as a message quotes it."""
    cell = cell.strip()
    return repr(cell if len(cell) <= 40 else cell[:40] + "...")
