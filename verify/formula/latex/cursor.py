"""A place in a list of tokens, and what the brackets around it are."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

from verify.formula.latex.forms import UNPARSED, Fault, Form, Misreading, Span, Token
from verify.formula.latex.spellings import BRACKETS
from verify.formula.tree import MAX_DEPTH

CLOSERS = frozenset(BRACKETS.values())


def letters_in(found: list[Token]) -> tuple[Form, ...]:
    """The names in what was not parsed. Their part is not known, nor are their accents and scripts."""
    return tuple(Form("name", t.text, (), UNPARSED, t.span) for t in found if t.kind == "letter")


def level(found: list[Token], way: int = 1) -> Iterator[Token]:
    """The tokens outside brackets, up to the end of the bracket around them. Backwards, `way` is -1."""
    depth = 0
    for token in found:
        depth += way * ((token.text in BRACKETS) - (token.text in CLOSERS))
        if depth < 0:
            return
        if depth == 0:
            yield token


@dataclass(frozen=True)
class Parsed:
    """`doubts` are the places at which the notation has a second reading. `form` has the likelier one."""

    form: Form
    doubts: tuple[Misreading, ...]


class Cursor(ABC):
    def __init__(self, source: str, found: list[Token], factors: frozenset[str]) -> None:
        """`factors` are the names that multiply a bracket after them, where others are applied to it."""
        self.source, self.factors = source, factors
        self.tokens = [*found, *[Token("end", "", (len(source), len(source)))] * 4]
        self.index = 0
        self.steps = 100 * len(self.tokens)  # what is read again and again, at each depth, uses them up
        self.around: list[str] = []  # the open brackets, and \int until its differential
        self.doubts: list[Misreading] = []

    @abstractmethod
    def items(self) -> list[Form]:
        """What brackets may hold: expressions or conditions, with commas between."""

    @abstractmethod
    def sum(self) -> Form: ...

    @abstractmethod
    def primary(self) -> Form: ...

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[self.index + ahead]

    def take(self) -> Token:
        if self.token.kind == "end":
            self.unexpected("more")
        self.index += 1
        self.steps -= 1
        if self.steps < 0:
            self.fail("the formula is nested too deeply")
        return self.tokens[self.index - 1]

    def accept(self, *texts: str) -> str:
        return self.take().text if self.token.text in texts else ""

    def since(self, start: int) -> Span:
        return start, self.tokens[self.index - 1].span[1]

    def quoted(self, span: Span) -> str:
        return " ".join(self.source[span[0] : span[1]].split())

    def fail(self, problem: str, span: Span | None = None, kind: Fault = "other") -> NoReturn:
        raise Misreading(problem, span or self.token.span, kind)

    def doubt(self, span: Span, one: str, other: str) -> None:
        self.doubts.append(
            Misreading(f"this may be {one} or {other}: write the one meant", span, "ambiguity")
        )

    def unexpected(self, wanted: str) -> NoReturn:
        if self.token.text in CLOSERS and not self.around:
            self.fail(f"this {self.token.text} closes nothing", kind="bracket")
        found = "the end" if self.token.kind == "end" else self.quoted(self.token.span)
        self.fail(f"expected {wanted} but found {found}")

    @contextmanager
    def inside(self, bracket: str) -> Iterator[None]:
        if len(self.around) >= MAX_DEPTH:
            self.fail(f"the formula is nested more than {MAX_DEPTH} deep")
        self.around.append(bracket)
        try:
            yield
        finally:
            self.around.pop()

    def bracketed(self) -> Form:
        """From an opening bracket to its partner. The ends of an interval need not match."""
        opening = self.take()
        with self.inside(opening.text):
            items = [] if self.token.text in CLOSERS else self.contents()
            closing = self.token.text
            interval = len(items) == 2 and opening.text + closing in ("(]", "[)")
            if closing != BRACKETS[opening.text] and not interval:
                self.fail(f"this {opening.text} is not closed", opening.span, "bracket")
        self.take()
        return Form("group", opening.text + closing, tuple(items), span=self.since(opening.span[0]))

    def after_brackets(self) -> str:
        """What follows the bracket that opens here, once it is closed."""
        depth = 0
        for at in range(self.index, len(self.tokens) - 1):
            depth += (self.tokens[at].text in BRACKETS) - (self.tokens[at].text in CLOSERS)
            if not depth:
                return self.tokens[at + 1].text
        return ""

    def contents(self) -> list[Form]:
        """What is not understood spoils no more than the brackets around it."""
        start, around = self.index, list(self.around)
        try:
            items = self.items()
            if self.token.kind != "end" and self.token.text not in CLOSERS:
                self.unexpected(BRACKETS[around[-1]])
        except Misreading as error:
            if error.kind != "other" or len(around) >= MAX_DEPTH - 4:
                raise
            self.index, depth = start, 0
            while self.token.kind != "end" and (depth or self.token.text not in CLOSERS):
                depth += (self.token.text in BRACKETS) - (self.take().text in CLOSERS)
            self.doubts.append(error)
            letters = letters_in(self.tokens[start : self.index])
            return [Form("unknown", error.problem, letters, span=self.since(self.tokens[start].span[0]))]
        return items

    def raw_argument(self) -> list[Token]:
        """The tokens of an argument, unread."""
        start = self.index
        self.split_digits()
        depth = int(self.take().text == "{")
        while depth:
            depth += {"{": 1, "}": -1}.get(self.take().text, 0)
        found = self.tokens[start : self.index]
        return found[1:-1] if found[0].text == "{" else found

    def split_digits(self) -> None:
        """TeX takes one digit as an argument, as in \\frac12."""
        token = self.token
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():
            cut = token.span[0] + 1
            self.tokens[self.index : self.index + 1] = [
                token._replace(text=token.text[0], span=(token.span[0], cut)),
                token._replace(text=token.text[1:], span=(cut, token.span[1])),
            ]

    def argument(self) -> Form:
        """The argument of a command or of a script."""
        self.split_digits()
        token = self.token
        if token.kind in ("letter", "number"):
            return Form("name" if token.kind == "letter" else "number", self.take().text, span=token.span)
        if token.text != "{":
            with self.inside("^"):
                return self.primary()
        group = self.bracketed()
        return group.args[0] if len(group.args) == 1 else group

    def bar_opens(self) -> bool:
        """Whether the bar after an operand starts another operand, and does not close or separate."""
        bar = self.token
        if bar.side or self.peek().text == "_":
            return bar.side == "l"
        if [b for b in self.around if b not in ("^", r"\int")][-1:] == [bar.text]:
            return False
        return sum(t.text == bar.text and t.side != "m" for t in level(self.tokens[self.index :])) % 2 == 0
