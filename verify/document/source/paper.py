"""A paper as blocks of sentences, in which words alternate with clauses of mathematics."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

from verify.formula.tex.tokens import Place, Token, pieces

ITEM = "•"  # begins the text of the first sentence of an item in a list
TITLED = "¶"  # and that of a paragraph with a title
BlockKind = Literal["paper", "section", "claim", "definition", "assumption", "proof", "algorithm", "aside"]


@dataclass(eq=False)
class Excerpt:
    """A piece of a formula, without the author's macros."""

    tokens: list[Token]

    @cached_property
    def latex(self) -> str:
        return "".join(pieces(self.tokens))

    def place(self, offset: int) -> Place:
        """Where the character at this offset of `latex` stands in the user's files."""
        ends = list(accumulate(map(len, pieces(self.tokens))))
        return self.tokens[min(bisect_right(ends, offset), len(ends) - 1)][1]


@dataclass(eq=False)
class Notes:
    """What the author's `% verify:` comments say about a formula, a block or a file."""

    assumptions: list[Excerpt] = field(default_factory=list)
    complete: bool = False
    skip: bool = False


@dataclass(eq=False)
class Block:
    kind: BlockKind
    parent: Block | None = None
    title: str = ""
    heading: str = ""  # of a section, or the words in brackets after its beginning, in lower case
    level: int = 0  # of a section: 0 for a chapter, 1 for a section, and so on
    proves: Block | None = None
    sentences: list[Sentence] = field(default_factory=list, repr=False)  # its own, not its inner blocks'
    notes: Notes = field(default_factory=Notes)

    def lineage(self) -> Iterator[Block]:
        block: Block | None = self
        while block:
            yield block
            block = block.parent


@dataclass(eq=False)
class Formula:
    """One display or inline formula. Its `parts` are its clauses and the words between them."""

    whole: Excerpt
    display: bool
    first: Place
    last: Place
    block: Block = field(repr=False)
    parts: list[Clause | str] = field(default_factory=list, repr=False)
    references: list[tuple[str, Place]] = field(default_factory=list)  # in its remarks, tags and signs
    notes: Notes = field(default_factory=Notes)

    @property
    def clauses(self) -> list[Clause]:
        return [part for part in self.parts if isinstance(part, Clause)]


@dataclass(eq=False)
class Clause:
    """A chain such as `a = b \\le c`, or a single term. There is one sign fewer than there are sides.

    A side is empty where the source has none, as before a display that begins with `=`.
    """

    sides: list[Excerpt]
    signs: list[Token]  # in one spelling each: see `chains.SIGNS`
    formula: Formula = field(repr=False)
    labels: list[str] = field(default_factory=list)
    sentence: Sentence | None = field(default=None, repr=False)

    @cached_property
    def whole(self) -> Excerpt:
        tokens = list(self.sides[0].tokens)
        for sign, side in zip(self.signs, self.sides[1:], strict=True):
            tokens += [(" ", sign[1]), sign, (" ", sign[1]), *side.tokens]
        return Excerpt(tokens)


@dataclass(eq=False)
class Sentence:
    """In `text`, `$3$` stands for the fourth of `clauses`, and `#` for a reference."""

    block: Block = field(repr=False)
    number: int = 0  # in the paper
    text: str = ""
    clauses: list[Clause] = field(default_factory=list)
    references: list[str] = field(default_factory=list)  # in its words, outside formulas


@dataclass(eq=False)
class Paper:
    sentences: list[Sentence] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    labels: dict[str, Block | Formula] = field(default_factory=dict)
    file_notes: dict[str, Notes] = field(default_factory=dict)
    assumptions: list[Excerpt] = field(default_factory=list)  # of all comments
    top: Block = field(default_factory=lambda: Block("paper"))
    warnings: list[str] = field(default_factory=list)
