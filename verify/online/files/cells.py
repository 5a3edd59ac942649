"""What one cell of a table says."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import nan

from verify.online.files.text import SPREADSHEET_ERRORS

MISSING = ["", "na", "n/a", "null", "none", "-", "?", *map(str.lower, SPREADSHEET_ERRORS)]
WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(MISSING, nan)
WORD_OR_DATE = re.compile(r"[^\W\d_]|\d+[-/.]\w+[-/.]\d|\d+:\d\d|\d{4}-\w|\d+ [^\W\d]+ \d")


def with_comma(cell: str) -> float:
    """A number with a decimal comma. A point would mark thousands, and is refused."""
    return float(cell.replace(".", "?").replace(",", "."))


def spelled(cell: str, number: Callable[[str], float]) -> float | None:
    """A cell's value, also as a percentage or a word; NaN if it is missing, None if it is no number."""
    cell = cell.strip().lower().replace("−", "-")
    try:
        return WORDS[cell] if cell in WORDS else number(cell[:-1]) / 100 if cell[-1] == "%" else number(cell)
    except ValueError:
        return None


def value(cell: str) -> float | None:
    """The same with either decimal sign, for telling numbers from names. `1_2` names an edge."""
    return None if "_" in cell else spelled(cell.replace(",", "."), float)


def is_text(cells: Sequence[str]) -> bool:
    """Whether a column holds words or dates, as opposed to numbers that are written badly."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return bool(filled) and all(value(cell) is None and WORD_OR_DATE.match(cell) for cell in filled)


def whole_numbers(cells: Sequence[str]) -> list[int]:
    """The cells as numbers if each is plain digits, and else an empty list."""
    plain = all(re.fullmatch(r"\s*[0-9]{1,20}\s*", cell) for cell in cells)
    return list(map(int, cells)) if plain else []


def counts(numbers: Sequence[int]) -> bool:
    """Whether there are numbers, and they count up from 0 or 1."""
    return bool(numbers) and numbers[0] <= 1 and all(b == a + 1 for a, b in pairwise(numbers))


def rises(cells: Sequence[str]) -> bool:
    """Whether these are whole numbers that keep rising, as round numbers and time stamps do."""
    numbers = whole_numbers(cells)
    return bool(numbers) and all(a < b for a, b in pairwise(numbers))
