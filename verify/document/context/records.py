"""The links of a paper, and the facts that they may rest on."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from verify.document.context.symbols import squeezed, subject, symbols
from verify.document.context.wording import Part
from verify.document.source.chains import DEFINED_BY, DEFINES
from verify.document.source.paper import Block, Clause, Excerpt, Sentence
from verify.formula.tex.tokens import Place

LOOK_BACK = 25  # sentences of the same proof or section
IN_WORDS = "described in words"
TYPE = re.compile(r"\\(in|to) \W*\\mathbb\W*R\}*(\^|$)|is a (vector|matrix)")
_SUPPOSED = re.compile("suppos|assum")
_CHOSEN = re.compile("suppos|assum|if|when|case|in |tak|consider")


@dataclass(eq=False)
class Link:
    """Two neighbouring sides of a chain, and the sign between them."""

    clause: Clause
    position: int
    left: Excerpt
    sentence: Sentence = field(repr=False)
    assumed: str = ""  # what it is, if it is no claim
    is_denied: bool = False  # the paper may mean it to be false, as on the way to a contradiction
    before: Link | None = field(default=None, repr=False)
    after: Link | None = field(default=None, repr=False)

    @property
    def sign(self) -> str:
        return self.clause.signs[self.position][0]

    @property
    def right(self) -> Excerpt:
        return self.clause.sides[self.position + 1]

    @cached_property
    def latex(self) -> str:
        return (
            f"{self.left.latex} {'=' if self.sign in (DEFINES, DEFINED_BY) else self.sign} {self.right.latex}"
        )

    @cached_property
    def place(self) -> Place:
        """A link begins at its sign, and the first link of a chain at its left side."""
        sign = self.clause.signs[self.position][1]
        own = self.clause.sides[0].tokens if self.position == 0 else []
        return min([sign, *[place for _, place in own if place.file == sign.file]])

    @cached_property
    def end_line(self) -> int:
        places = [self.clause.signs[self.position][1], *[place for _, place in self.right.tokens]]
        return max(place.line for place in places if place.file == self.place.file)


@dataclass(eq=False)
class Fact:
    """Something that a link may rest on."""

    latex: str
    place: Place
    sentence: Sentence | None = field(default=None, repr=False)  # None if it is from a comment or an option
    role: str = "hypothesis"
    defines: str = ""  # the name that it defines, and then
    defined: str = ""  # that name with its indices or arguments
    about: frozenset[str] = frozenset()  # the symbols that it declares, describes or bounds
    links: tuple[Link, ...] = ()  # the claims that it restates
    clause: Clause | None = field(default=None, repr=False)
    plain: str = ""  # of a claim: itself, without the conditions of its sentence
    provisos: tuple[Part, ...] = field(default=(), repr=False)  # those conditions
    ranged: str = ""  # of a hypothesis: itself, with a range such as "for all t in [T]"
    cue: str = ""  # the words that gave it its role
    is_bare: bool = False  # it only introduces its symbols, and is no premise
    is_cited: bool = False  # by the link for which it was gathered
    is_conclusion: bool = False  # a lemma says that something with this property exists

    @cached_property
    def symbols(self) -> frozenset[str]:
        return symbols(self.latex)

    @property
    def number(self) -> int:
        """That of its sentence."""
        return self.sentence.number if self.sentence else 0

    @property
    def is_naming(self) -> bool:
        """Whether it gives a name to something, and does not single out a case."""
        return bool(self.defines) and not self.pins and not _CHOSEN.match(self.cue)

    @property
    def subjects(self) -> frozenset[str]:
        return frozenset([self.defines]) if self.defines else self.about

    @cached_property
    def pins(self) -> bool:
        """Whether it gives a plain letter a value, as examples and special cases do."""
        return bool(
            re.fullmatch(r"\\?[a-zA-Z]+(\^(\*|\\star|\\ast))?=[-\d.]+", squeezed(self.plain or self.latex))
        )

    @property
    def is_conditional(self) -> bool:
        return r"\implies" in self.latex

    @property
    def is_general(self) -> bool:
        """Whether it holds for all values of a free subscript. One of an induction does not."""
        if self.sentence is None or self.defines:
            return True
        kind = self.sentence.block.kind
        if self.links:
            name = subject(self.links[0].left.latex)
            is_recursion = self.links[0].sign == "=" and name in symbols(self.links[-1].right.latex)
            return kind == "claim" or (is_recursion and kind != "proof" and self.latex == self.plain)
        is_passing = kind == "proof" or (kind in ("section", "paper") and bool(_SUPPOSED.match(self.cue)))
        return self.is_type or not is_passing

    @cached_property
    def is_type(self) -> bool:
        return bool(self.about and TYPE.search(self.latex))


@dataclass
class Account:
    """What a paper says, in its order."""

    links: list[Link] = field(default_factory=list)
    links_of: dict[Clause, list[Link]] = field(default_factory=dict)
    facts: dict[Sentence, list[Fact]] = field(default_factory=dict)
    parts: dict[Sentence, list[Part]] = field(default_factory=dict)
    conditions: dict[Clause, list[Part]] = field(default_factory=dict)  # those of its sentence that govern it

    def said_in(self, sentences: Iterable[Sentence]) -> Iterator[Fact]:
        return (fact for sentence in sentences for fact in self.facts.get(sentence, []))


def enclosing(block: Block, level: int) -> Block:
    """The chapter, at level 0, or the section, at level 1."""
    return next(b for b in block.lineage() if b.kind == "paper" or (b.kind == "section" and b.level <= level))


def before(block: Block, sentence: Sentence) -> list[Sentence]:
    end = bisect_left(block.sentences, sentence.number, key=lambda other: other.number)
    return block.sentences[max(end - LOOK_BACK, 0) : end][::-1]
