"""Pages within GitHub's limit on mathematics, past which it prints "Unable to render expression"."""

import re
from collections.abc import Iterable, Iterator
from math import inf
from pathlib import PurePosixPath

from verify.report import formulas
from verify.report.markup import FORMULA, code

PAGE_COST = 1900
"""GitHub allows 2,000."""
_FRAME = 10
"""Lines kept for the links between pages, and for the seal."""


def cost(markdown: str) -> int:
    return sum(formulas.cost(match[1] or match[2]) for match in FORMULA.finditer(markdown))


def _length(block: str) -> int:
    return block.count("\n") + 2


def _affordable(line: str) -> str:
    return line if cost(line) <= PAGE_COST / 2 else FORMULA.sub(lambda match: code(match[1]), line)


def _pieces(block: str, most_lines: float) -> Iterator[str]:
    """A long list or table in parts, each with the table's head."""
    if (cost(block) <= PAGE_COST and _length(block) <= most_lines) or block.startswith(("```", "<details>")):
        yield block
        return
    lines = list(map(_affordable, block.split("\n")))
    head = lines[:2] if block.startswith("| ") else []
    piece: list[str] = []
    for line in lines[len(head) :]:
        if piece and (cost("\n".join([*head, *piece, line])) > PAGE_COST or len(piece) >= most_lines / 2):
            yield "\n".join(head + piece)
            piece = []
        piece.append(line)
    yield "\n".join(head + piece)


def paginate(name: str, blocks: Iterable[str], most_lines: float = inf) -> dict[str, str]:
    """The texts of `name.md`, `name.2.md` and so on, as many as are needed."""
    pages: list[list[str]] = [[]]
    spent, length, room = 0, 0, most_lines - _FRAME
    for piece in (piece for block in blocks if block for piece in _pieces(block, room)):
        if pages[-1] and (spent + cost(piece) > PAGE_COST or length + _length(piece) > room):
            heading = re.match("#+ ", pages[-1][-1]) and not cost(pages[-1][-1]) and len(pages[-1]) > 1
            pages.append([pages[-1].pop()] if heading else [])
            spent, length = 0, 2
        pages[-1].append(piece)
        spent, length = spent + cost(piece), length + _length(piece)
    files = [f"{name}{f'.{number + 1}' * bool(number)}.md" for number in range(len(pages))]
    for number in range(1, len(pages)):
        pages[number - 1].append(f"[Continued on the next page]({PurePosixPath(files[number]).name})")
        pages[number].insert(0, f"[Continued from the page before]({PurePosixPath(files[number - 1]).name})")
    return {file: "\n\n".join(page) + "\n" for file, page in zip(files, pages, strict=True)}
