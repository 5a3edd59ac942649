"""A chain as it is written: its sides parsed, and each name with the operators that bind it."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.document.context.symbols import squeezed
from verify.document.source.paper import Clause, Excerpt
from verify.formula.latex.forms import UNPARSED, Form, Misreading, Span, excerpt
from verify.formula.latex.sentences import parse
from verify.formula.latex.spellings import LETTERS
from verify.formula.latex.tokens import tokens

OPERATOR_NAMES = {"sum": "sum", "prod": "product", "integral": "integral", "max": "maximum", "min": "minimum"}
OPERATOR_NAMES |= {"sup": "supremum", "inf": "infimum", "argmin": "argmin", "argmax": "argmax"}
OPERATOR_NAMES |= {r"\lim": "limit", r"\bigcup": "union", r"\bigcap": "intersection"}
OPERATOR_NAMES |= {r"\cup": "union", r"\cap": "intersection", "expectation": "expectation"}
SUMS = ("sum", "prod", r"\bigcup", r"\bigcap", r"\cup", r"\cap")
ORDERS = ("<", ">", r"\le", r"\ge")
_COUNTERS = frozenset([*"hijklmnrst", r"\ell", r"\tau"])
_SIZES = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])\.?")
_FONT = re.compile(r"(?:\\(?:math[a-z]+|boldsymbol|bm|operatorname|text[a-z]*)[\s{]+)+$")
ANY = "?"  # stands for the index of a sum that names none


class Use(NamedTuple):
    """One occurrence of a name."""

    name: Form
    parents: tuple[Form, ...]  # outermost first
    binders: tuple[Form, ...]  # those in whose scope it lies
    letter: str  # its `stem`
    is_free: bool

    @property
    def is_parsed(self) -> bool:
        return self.name.signs != UNPARSED

    @property
    def is_index(self) -> bool:
        return any(parent.kind == "name" for parent in self.parents)

    @property
    def is_function(self) -> bool:
        return any(parent.kind == "applied" and parent.args[0] is self.name for parent in self.parents[-1:])

    @property
    def family(self) -> Form:
        """Of an index: the name that carries it."""
        return next(parent for parent in self.parents if parent.kind == "name")


@dataclass(eq=False)
class Side:
    excerpt: Excerpt

    @cached_property
    def form(self) -> Form:
        """Of a side that cannot be parsed, only the letters are known."""
        try:
            return parse(self.excerpt.latex).form
        except Misreading:
            names = (Form("name", letter, (), UNPARSED) for letter in sorted(letters(self.excerpt.latex)))
            return Form("unknown", args=tuple(names))

    @cached_property
    def parts(self) -> list[Form]:
        return list(self.form.walk())

    @cached_property
    def uses(self) -> list[Use]:
        return list(uses(self.form))

    @cached_property
    def free(self) -> set[str]:
        return {use.letter for use in self.uses if use.is_free}

    @cached_property
    def is_parsed(self) -> bool:
        return all(use.is_parsed for use in self.uses)

    def inside(self, form: Form) -> list[Use]:
        return [use for use in self.uses if any(part is form for part in (use.name, *use.parents))]

    def quoted(self, form: Form) -> str:
        """The span of a name leaves out the command of its font."""
        latex, (start, stop) = self.excerpt.latex, form.span
        if font := _FONT.search(latex, max(start - 40, 0), start):
            start = font.start()
        stop = len(latex) - len(latex[stop:].lstrip("} "))
        return " ".join(_SIZES.sub("", excerpt(latex, (start, stop))).split())


class Slip(NamedTuple):
    """Formulas in the message stand between dollar signs."""

    side: Side
    span: Span
    kind: str
    message: str
    certainty: float


class Chain:
    def __init__(self, clause: Clause) -> None:
        self.clause, self.formula = clause, clause.formula
        self.sides = [Side(side) for side in clause.sides if side.tokens]
        self.signs = [
            sign for (sign, _), left in zip(clause.signs, clause.sides, strict=False) if left.tokens
        ]

    def links(self) -> Iterator[tuple[Side, str, Side]]:
        return zip(self.sides, self.signs, self.sides[1:], strict=False)

    def turns_on(self, side: Side, use: Use, letter: str) -> bool:
        """Whether with this letter in its place, an inequality would have the same term on both sides."""
        start, latex = use.name.span[0], side.excerpt.latex
        edited = squeezed(latex[:start] + latex[start:].replace(use.name.text, letter, 1))
        pairs = [(a, b) for a, sign, b in self.links() if sign in ORDERS]
        others = [b if a is side else a for a, b in pairs if side is a or side is b]
        return any(squeezed(other.excerpt.latex) == edited for other in others)

    def parts(self) -> Iterator[tuple[Side, Form]]:
        return ((side, part) for side in self.sides for part in side.parts)

    def has(self, form: Form) -> bool:
        return any(form in side.parts for side in self.sides)

    def uses(self) -> Iterator[tuple[Side, Use]]:
        return ((side, use) for side in self.sides for use in side.uses)


def stem(name: str) -> str:
    """A name without the labels and counters in its scripts. Accents, stars and primes stay."""
    return name.replace("^{()}", "").partition("_")[0]


def is_plain(name: str) -> bool:
    return len(name) == 1 or name in LETTERS


@lru_cache(maxsize=100_000)
def letters(latex: str) -> frozenset[str]:
    try:
        return frozenset(token.text for token in tokens(latex) if token.kind == "letter")
    except Misreading:
        return frozenset()


def _introduced(below: Form) -> set[str]:
    """The letters that a subscript such as x ~ D, or the head of a set, may give a meaning."""
    if below.kind in ("all", "group"):
        return set().union(*map(_introduced, below.args))
    if below.kind in ("such", "given"):
        return _introduced(below.args[0])
    heads = (below.args[:-1] or below.args) if below.kind == "relation" else (below,)
    is_pair = below.signs == (r"\sim",) or (below.signs == ("<",) and below.free <= set("ijk"))
    if is_pair and all(side.is_letter and side.text.islower() for side in below.args):
        heads = below.args  # as neighbours in a graph, of which either may run
    return {stem(part.text) for head in heads for part in head.walk() if part.kind == "name"}


def variables(form: Form) -> set[str]:
    """All that this may bind. Where the notation leaves that open, more rather than less."""
    if form.kind == "binder":
        limits = form.args[0]
        if form.text == "integral" or not limits.args:
            return set(limits.signs) or ({ANY} if form.text in ("sum", "prod") else set())
        return set(limits.signs).union(*[_introduced(item) for item in limits.args if item.kind != "above"])
    if form.kind == "mean":
        return set().union(*map(_introduced, form.args[1:]))
    if form.kind == "such":
        return _introduced(form.args[0])
    if form.kind in ("entry", "unknown"):
        return set().union(*[_introduced(part) for part in form.args if part.kind == "relation"])
    return set()


def uses(
    form: Form, parents: tuple[Form, ...] = (), binders: tuple[Form, ...] = (), bound: Set[str] = frozenset()
) -> Iterator[Use]:
    if form.kind == "name":
        letter = stem(form.text)
        yield Use(form, parents, binders, letter, letter not in bound and ANY not in bound)
    elif names := variables(form):
        binders, bound = (*binders, form), bound | names
    for arg in form.args:
        yield from uses(arg, (*parents, form), binders, bound)


def size(form: Form) -> int:
    return sum(1 for _ in form.walk())


def outline(form: Form) -> tuple[object, ...]:
    """All of a form but what its arguments are."""
    return form.kind, form.text, form.signs, len(form.args)


def bare(form: Form) -> Form:
    """Without the brackets around it."""
    while form.kind == "group" and len(form.args) == 1 and form.text in ("()", "[]", "{}"):
        form = form.args[0]
    return form


def operators(chain: Chain) -> Iterator[tuple[Side, Form, str]]:
    """Those with one variable, which is a plain letter."""
    for side, form in chain.parts():
        if form.kind == "binder" and form.text in OPERATOR_NAMES:
            names = variables(form)
            if len(names) == 1 and is_plain(name := min(names)) and name in form.args[0].signs:
                yield side, form, name


def is_counter(use: Use) -> bool:
    """Whether it is a plain letter in a subscript, of those that authors count with."""
    is_letter = use.is_parsed and use.name.is_letter and use.name.text in _COUNTERS
    return use.is_index and is_letter and not is_in_label(use)


def is_in_label(use: Use) -> bool:
    """Whether it is part of a word, as in x_{num} or d_{TV}, and not one of several indices."""
    letters = use.parents[-1].args if use.parents[-1].kind == "row" else ()
    is_word = len(letters) > 1 and all(form.is_letter for form in letters)
    return is_word and not (use.letter in "ijk" and {form.text for form in letters} <= _COUNTERS)
