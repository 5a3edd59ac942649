"""Formulas as people type them, parsed into trees. Nothing is simplified and nothing is evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from verify.errors import VerifyError
from verify.formula import ambiguity
from verify.formula.characters import ADVICE, Token, tokens
from verify.formula.functions import ALIASES, FUNCTIONS
from verify.formula.tree import MAX_DEPTH, MAX_DIGITS, MAX_LENGTH, RELATIONS, Node, number

CONSTANTS = {"pi": "pi", "π": "pi", "e": "e", "E": "e"}
CONSTANTS |= dict.fromkeys(("inf", "oo", "infinity", "Inf", "Infinity", "∞"), "inf")
SETS = {"R": "reals", "ℝ": "reals", "Z": "integers", "ℤ": "integers"}
_ALSO_LETTERS = ("gamma", "Phi", "zeta")
_FROM_CODE = {
    "maximum": "max",
    "minimum": "min",
    "fabs": "abs",
    "absolute": "abs",
    "ndtr": "Phi",
    "cdf": "Phi",
}
_FROM_CODE |= {"log_2": "log2", "log_10": "log10", "power": "pow"}
_ARITIES = {"pow": (2, 2), "square": (1, 1), "indicator": (1, 1)}
_BRACKETS = {"(": (")", ""), "[": ("]", ""), "|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}


def parse(text: str) -> Node:
    """An expression, or comparisons joined by commas, `and`, `or`, `not` and `implies`."""
    if len(text) > MAX_LENGTH:
        raise VerifyError(f"the formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    return _Parser(text).everything()


def is_statement(node: Node) -> bool:
    return node.kind in ("relation", "all", "any", "not", "implies") or (node.kind, node.text) == (
        "call",
        "member",
    )


def _numeric(node: Node) -> Node:
    """A comparison in brackets counts as 1 if it holds and as 0 if not."""
    return Node("call", "indicator", (node,), span=node.span) if is_statement(node) else node


class _Cursor:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.index, self.depth = text, tokens(text), 0, 0

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    @property
    def previous(self) -> Token:
        return self.tokens[self.index - 1]

    def fail(self, problem: str, place: int | None = None) -> NoReturn:
        place = self.token.start if place is None else place
        start = max(0, place - 40)
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[start : place + 30])
        raise VerifyError(f"{problem}, at column {place + 1}:\n  {excerpt}\n  {' ' * (place - start)}^")

    def accept(self, *texts: str) -> str:
        if self.token.text not in texts:
            return ""
        self.index += 1
        return self.previous.text

    def expect(self, *texts: str) -> str:
        return self.accept(*texts) or self.unexpected(" or ".join(map(repr, texts)))

    def unexpected(self, wanted: str) -> NoReturn:
        found = "the end" if self.token.kind == "end" else repr(self.token.text)
        self.fail(ADVICE.get(self.token.text) or f"expected {wanted} but found {found}")

    def node(self, start: int, kind: str, text: str, args: Sequence[Node], signs: Sequence[str] = ()) -> Node:
        """A node that runs from `start` to the last token taken."""
        parts = args if kind in ("all", "any", "not", "implies") else map(_numeric, args)
        return Node(kind, text, tuple(parts), tuple(signs), span=(start, self.previous.end))

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"the formula is nested more than {MAX_DEPTH} deep")
        yield
        self.depth -= 1


class _Parser(_Cursor):
    def everything(self) -> Node:
        if doubt := ambiguity.in_characters(self.text):
            self.fail(*doubt)
        if len(self.tokens) > 2 and self.tokens[-2].text in (".", ",", ";"):  # the end of a pasted sentence
            del self.tokens[-2]
        node = self.formula(commas=True)
        return node if self.token.kind == "end" else self.unexpected("an operator")

    # Statements

    def formula(self, commas: bool) -> Node:
        start, sides = self.token.start, [self.alternatives(commas)]
        if not self.accept("implies"):
            return sides[0]
        sides.append(self.alternatives(commas=False))
        if self.token.text == "implies" or (commas and self.token.text == ","):
            self.fail("use brackets to show how far the implication reaches")
        return self.joined(start, "implies", sides)

    def alternatives(self, commas: bool) -> Node:
        start, first, parts = self.token.start, self.index, [self.conjunction(commas)]
        while self.accept("or"):
            parts.append(self.conjunction(commas))
        if len(parts) > 1 and commas and (comma := ambiguity.outer_comma(self.tokens[first : self.index])):
            self.fail("use brackets to show whether the comma or the or binds first", comma.start)
        return self.joined(start, "any", parts) if len(parts) > 1 else parts[0]

    def conjunction(self, commas: bool) -> Node:
        start, parts, joints = self.token.start, [self.negation()], list[Token]()
        while self.accept("and", *[","] * commas):
            joints.append(self.previous)
            parts.append(self.negation())
        for index, joint in enumerate(joints):
            if joint.text == "," and ambiguity.may_be_list(parts[index], parts[index + 1 :]):
                problem = "this comma may join conditions or variables: use and, or give each its own range"
                self.fail(problem, joint.start)
        for index in reversed(range(len(joints))):  # a, b > 0
            subject, model = parts[index : index + 2]
            if subject.kind == "variable" and is_statement(model) and model.kind in ("relation", "call"):
                at = ambiguity.subject_of(model)
                args = (*model.args[:at], subject, *model.args[at + 1 :])
                parts[index] = replace(model, args=args, span=subject.span)
        return self.joined(start, "all", parts) if joints else parts[0]

    def joined(self, start: int, kind: str, parts: list[Node]) -> Node:
        for part in parts:
            if not is_statement(part):
                problem = "each part of a list must be a comparison"
                if kind != "all":
                    problem = "this must be a comparison" + " (for at least, write >=)" * (kind == "implies")
                self.fail(problem, part.span[0] if part.span else start)
        return self.node(start, kind, "", parts)

    def negation(self) -> Node:
        start = self.token.start
        if not self.accept("not"):
            return self.relation()
        with self.deeper():
            return self.joined(start, "not", [self.negation()])

    def relation(self) -> Node:
        start, args, signs = self.token.start, [self.sum()], list[str]()
        if self.accept("in"):
            return self.membership(start, args[0])
        while sign := self.accept(*RELATIONS):
            signs.append(sign)
            if len(signs) > 1 and (
                "!=" in signs or (sign[0] in "<>" and {"<", ">"} <= {s[0] for s in set(signs)})
            ):
                self.fail("a chain must run in one direction", self.previous.start)
            args.append(self.sum())
        return self.node(start, "relation", "", args, signs) if signs else args[0]

    def membership(self, start: int, element: Node) -> Node:
        if opening := self.accept("(", "["):
            low, _, high = self.sum(), self.expect(","), self.sum()
            ends = ["<" if bracket in "()" else "<=" for bracket in (opening, self.expect(")", "]"))]
            return self.node(start, "relation", "", (low, element, high), ends)
        place, name = self.token.start, self.accept(*SETS)
        if not name or self.token.text in ("^", "+", "₊", "*", ">", ">=") or self.token.kind == "raised":
            advice = "write an interval, R or Z, and say apart where it starts, as in n in Z and n >= 1"
            self.fail(f"this set is not known, or has two meanings: {advice}", place)
        return self.node(start, "call", "member", (element, self.node(place, "call", SETS[name], ())))

    # Numbers

    def sum(self) -> Node:
        start, signs, args = self.token.start, [self.accept("+", "-") or "+"], [self.product()]
        while sign := self.accept("+", "-"):
            signs.append(sign)
            args.append(self.product())
        return args[0] if signs == ["+"] else self.node(start, "sum", "", args, signs)

    def product(self) -> Node:
        start, first, signs, args = self.token.start, self.index, ["*"], [self.power()]
        while True:
            follows = self.token.kind in ("name", "code") or self.token.text in ("(", "√", "⌊", "⌈")
            if not (follows and self.token.text not in ADVICE) and self.token.text not in ("*", "/"):
                return args[0] if len(args) == 1 else self.node(start, "product", "", args, signs)
            left, divides, first = (
                self.tokens[first : self.index],
                signs[-1] == "/",
                self.index + (not follows),
            )
            if follows and (divides or not ambiguity.may_lead(left, args[-1], self.token)):
                self.fail("write * or brackets here, as a product without them is ambiguous")
            signs.append(self.accept("*", "/") or "*")
            args.append(self.power())
            if follows and (doubt := ambiguity.in_product(self.text, left, self.tokens[first : self.index])):
                self.fail(*doubt)

    def power(self) -> Node:
        start = self.token.start
        with self.deeper():
            if sign := self.accept("+", "-"):
                return self.node(start, "sum", "", [self.power()], "-") if sign == "-" else self.power()
            if self.accept("√"):
                return self.node(start, "call", "sqrt", [self.power()])
            node = self.atom()
            if self.accept("!"):
                node = self.node(start, "call", "factorial", [node])
            if self.token.kind == "raised":
                return self.node(start, "power", "", (node, self.literal()))
            return self.node(start, "power", "", (node, self.power())) if self.accept("^") else node

    def literal(self) -> Node:
        kind, text, start, end = self.token
        digits, _, exponent = (text := text.replace("−", "-")).lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
            self.fail(f"a number may have at most {MAX_DIGITS:,} digits")
        self.index += 1
        node = Node("number", text) if kind == "number" else number(Fraction(text.replace("⁄", "/")))
        return replace(node, args=tuple(replace(a, span=(start, end)) for a in node.args), span=(start, end))

    def atom(self) -> Node:
        token, first = self.token, self.index
        if token.kind in ("number", "fraction"):
            return self.literal()
        if opening := self.accept(*_BRACKETS):
            closing, function = _BRACKETS[opening]
            inner = self.sum() if function else self.formula(commas=True)
            self.expect(closing)
            if not is_statement(inner) and (
                doubt := ambiguity.in_brackets(self.tokens, first, self.index, inner)
            ):
                self.fail(doubt, token.start)
            return self.node(token.start, "call", function, [inner]) if function else inner
        word = token.text.rpartition(".")[2]
        if token.kind not in ("name", "code") or not (word.isidentifier() or word == "∞"):
            self.unexpected("a number, a name or a bracket")
        self.index += 1
        name = _FROM_CODE.get(word) or ALIASES.get(word) or ALIASES.get(word.lower(), word)
        name = name if name in FUNCTIONS else name.lower()
        if self.token.text == "(":
            return self.call(name, token)
        if word in CONSTANTS:
            return self.node(token.start, "constant", CONSTANTS[word], ())
        if token.kind == "code" or (
            name in FUNCTIONS and name not in _ALSO_LETTERS and word not in _FROM_CODE
        ):
            return self.raised_call(name, token)
        if word.startswith("_"):
            self.fail("a name must begin with a letter", token.start)
        return self.node(token.start, "variable", word, ())

    def raised_call(self, name: str, token: Token) -> Node:
        """sin^2(x) is a square, but sin^-1(x) may be an inverse."""
        self.accept("^")
        if self.previous is token and self.token.kind != "raised":
            self.fail(f"write {token.text}(...) with brackets", token.start)
        if (
            not self.token.text.isdecimal()
            or self.tokens[self.index + 1].text != "("
            or self.token.kind == "sign"
        ):
            self.fail(f"write the power last, as {token.text}(x)^2, and an inverse by its name, as asin(x)")
        exponent = self.literal()
        return self.node(token.start, "power", "", (self.call(name, token), exponent))

    def call(self, name: str, token: Token) -> Node:
        if re.fullmatch(r"(np|numpy|jnp|torch)\.(max|min)", token.text):
            self.fail(f"the second argument of {token.text} is an axis: write {name}(a, b)", token.start)
        if name not in FUNCTIONS and name not in _ARITIES:
            advice = (
                "write log(x, base)" if name.startswith(("log", "lg")) else "state it in LaTeX if it is one"
            )
            self.fail(f"unknown function {token.text!r}: {advice}", token.start)
        self.expect("(")
        args = [self.formula(commas=False)]
        while self.expect(",", ")") == ",":
            args.append(self.formula(commas=False))
        least, most = _ARITIES.get(name) or FUNCTIONS[name].arity
        if not least <= len(args) <= most:
            count = least if least == most else f"{least} to {most}"
            self.fail(f"{token.text} takes {count} argument{'s' * (most > 1)}, not {len(args)}", token.start)
        if name == "indicator":
            return replace(self.joined(token.start, "not", args), kind="call", text=name)
        if name in _ARITIES:
            return self.node(token.start, "power", "", [*args, self.node(token.start, "number", "2", ())][:2])
        return self.node(token.start, "call", name, args)
