"""What is written, before it is known which symbols are vectors, functions or indices."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from verify.errors import VerifyError

Span = tuple[int, int]
Fault = Literal["bracket", "binding", "type", "ambiguity", "other"]
TRUTHS = ("relation", "all", "any", "not", "implies", "property", "signature")
UNPARSED = ("unparsed",)  # the `signs` of a letter inside notation that is not understood
OPERATOR = ("operator",)  # the `signs` of unknown notation that may act on the factors beside it


class Misreading(VerifyError):
    """A formula that cannot be read. Once it has its `source`, the message points at the place."""

    def __init__(self, problem: str, span: Span, kind: Fault = "other", source: str = "") -> None:
        super().__init__(problem, span, kind, source)
        self.problem, self.span, self.kind, self.source = problem, span, kind, source

    def within(self, source: str) -> Misreading:
        return Misreading(self.problem, self.span, self.kind, source)

    def __str__(self) -> str:
        problem = "".join(c if c.isprintable() else " " for c in self.problem)
        if not self.source:
            return problem
        place = self.span[0]
        start = max(0, place - 40)
        excerpt = "".join(c if c.isprintable() else " " for c in self.source[start : place + 30])
        return f"{problem}, at column {place + 1}:\n  {excerpt}\n  {' ' * (place - start)}^"


class Token(NamedTuple):
    kind: str  # number, letter, word (a name of several letters), prose, sign, gap, unknown or end
    text: str
    span: Span
    side: str = ""  # of a bar: l if it opens, r if it closes, m if it separates


@dataclass(frozen=True)
class Form:
    """A piece of notation.

    number, dots   A literal; an ellipsis.
    name           `text` is its LaTeX without indices, and `args` are the indices.
    applied        A name, or `nabla` of one, and then its arguments.
    group          Items between the brackets of `text`, such as "()" or "(]".
    row            Factors, each with its sign: "" where they are adjacent, or *, / or an unknown operator.
    sum, power, relation, call, all, any, not, implies    As in the tree.
    given          Two things with a bar between them.
    norm           Its argument, and its subscript if it has one.
    binder         `text` is the operator. The arguments are a `limits` form and the body.
    limits         Conditions under an operator. `signs` are the names that they bind.
    mean           E, P or Var: the argument, and the subscript if there is one.
    property       A `group` of subjects, and then what is `said` of them.
    label          A subscript that is no formula, with the letters in it.
    unknown        Notation that is not understood. `text` is the reason, and `args` what it may depend on.
    """

    kind: str
    text: str = ""
    args: tuple[Form, ...] = ()
    signs: tuple[str, ...] = ()
    span: Span = field(default=(0, 0), compare=False, repr=False)

    @cached_property
    def free(self) -> frozenset[str]:
        """The names without indices that are not bound here."""
        if self.kind == "name" and not self.args:
            return frozenset([self.text])
        names = frozenset[str]().union(*[arg.free for arg in self.args])
        return names - set(self.args[0].signs) if self.kind == "binder" else names

    @property
    def is_letter(self) -> bool:
        return self.kind == "name" and not self.args

    def walk(self) -> Iterator[Form]:
        yield self
        for arg in self.args:
            yield from arg.walk()


def excerpt(source: str, span: Span) -> str:
    """A piece of the source, with a space for each brace whose partner lies outside it."""
    characters, opened = list(source[span[0] : span[1]]), list[int]()
    for found in re.finditer(r"\\.|[{}]", source[span[0] : span[1]]):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            opened.pop()
        elif found[0] == "}":
            characters[found.start()] = " "
    for at in opened:
        characters[at] = " "
    return "".join(characters)


def spanning(kind: str, args: list[Form], signs: list[str] | None = None, text: str = "") -> Form:
    return Form(kind, text, tuple(args), tuple(signs or ()), (args[0].span[0], args[-1].span[1]))


def is_truth(form: Form) -> bool:
    return form.kind in TRUTHS or (form.kind == "binder" and form.text in ("forall", "exists"))


def leading_name(form: Form) -> Form | None:
    while form.kind in ("power", "applied"):
        form = form.args[0]
    return form if form.kind == "name" else None
