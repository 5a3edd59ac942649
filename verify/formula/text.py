"""Formulas as people type them, parsed into trees. Nothing is simplified and nothing is evaluated."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple, NoReturn

from verify.errors import VerifyError
from verify.formula.functions import ALIASES, FUNCTIONS
from verify.formula.tree import MAX_DEPTH, MAX_DIGITS, MAX_LENGTH, RELATIONS, Node, number

CONSTANTS = {
    "pi": "pi",
    "π": "pi",
    "e": "e",
    "E": "e",
    "inf": "inf",
    "oo": "inf",
    "infinity": "inf",
    "Inf": "inf",
    "Infinity": "inf",
}
_SIGNS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    "**": "^",
    "=": "==",
    "≠": "!=",
    "÷": "/",
    "∈": "in",
    "∞": "inf",
    "&": "and",
    "&&": "and",
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-−+]?[0-9]+)?)
    |(?P<raised>⁻?[{_RAISED[:-1]}]+)
    |(?P<name>[^\W\d{_RAISED}¼½¾⅐-⅞](?:[^\W{_RAISED}¼½¾⅐-⅞])*|∞)
    |(?P<sign>\*\*|<=|>=|==|!=|&&|[-+*/^()\[\],<>=|!&√−–×·⋅∗≤⩽≦≥⩾≧≠÷∈])
    |(?P<other>[^\s\ufeff\u200b])""",
    re.VERBOSE,
)


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


def parse(text: str) -> Node:
    """An expression, a chain of comparisons, or several chains joined by commas or `and`."""
    if len(text) > MAX_LENGTH:
        raise VerifyError(f"the formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    return _Parser(text).everything()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.index, self.depth = text, 0, 0
        self.tokens = [
            _Token(str(m.lastgroup), _SIGNS.get(m[0]) or unicodedata.normalize("NFKC", m[0]), m.start())
            for m in _TOKEN.finditer(text)
        ]
        self.tokens += [_Token("end", "", len(text))] * 2
        for place, c in enumerate(text):
            if c not in _RAISED and "<super>" in unicodedata.decomposition(c):
                self.fail("write this power with ^", _Token("other", c, place))
        if found := re.search(r"(?<=\d),0\d", text):
            self.fail("a number cannot hold a comma", _Token("other", ",", found.start()))
        if re.search("!(?!=)", text) and (found := re.search(r"(?<=[\w)])!=", text)):
            self.fail("put a space before or after this !", _Token("other", "!", found.start()))

    @property
    def token(self) -> _Token:
        return self.tokens[self.index]

    def fail(self, problem: str, token: _Token | None = None) -> NoReturn:
        place = (token or self.token).place
        start = max(0, place - 40)
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[start : place + 30])
        raise VerifyError(f"{problem}, at column {place + 1}:\n  {excerpt}\n  {' ' * (place - start)}^")

    def accept(self, *texts: str) -> str:
        if self.token.text not in texts:
            return ""
        self.index += 1
        return self.tokens[self.index - 1].text

    def expect(self, *texts: str) -> str:
        return self.accept(*texts) or self.unexpected(" or ".join(map(repr, texts)))

    def unexpected(self, wanted: str) -> NoReturn:
        if self.token.text == "\\":
            self.fail("LaTeX is not read: write log(x) for \\log x, and a/b for \\frac{a}{b}")
        self.fail(
            f"expected {wanted} but found {'the end' if self.token.kind == 'end' else repr(self.token.text)}"
        )

    def everything(self) -> Node:
        parts = [self.relation()]
        while joint := self.accept(",", "and"):
            start, before = self.tokens[self.index - 1], parts[-1]
            parts.append(after := self.relation())
            if joint == "," and _reads_as_list(before, after):
                self.fail(
                    "this comma may join conditions or variables: use and, or give each its own range",
                    start,
                )
        if self.token.kind != "end":
            self.unexpected("an operator")
        for index in reversed(range(len(parts) - 1)):  # a, b > 0
            following = parts[index + 1]
            if parts[index].kind == "variable" and following.kind == "relation" and len(following.args) == 2:
                parts[index] = Node("relation", "", (parts[index], following.args[1]), following.signs)
        if len(parts) > 1 and any(part.kind != "relation" for part in parts):
            self.fail("each part of a list must be a comparison", self.tokens[0])
        return parts[0] if len(parts) == 1 else Node("all", args=tuple(parts))

    def relation(self) -> Node:
        args, signs = [self.sum()], []
        if self.accept("in"):
            opening, low, _, high = self.expect("(", "["), self.sum(), self.expect(","), self.sum()
            ends = tuple("<" if bracket in "()" else "<=" for bracket in (opening, self.expect(")", "]")))
            return Node("relation", args=(low, args[0], high), signs=ends)
        while sign := self.accept(*RELATIONS):
            signs.append(sign)
            if len(signs) > 1 and ("!=" in signs or {"<", ">"} <= {s[0] for s in signs}):
                self.fail("a chain must run in one direction", self.tokens[self.index - 1])
            args.append(self.sum())
        return Node("relation", args=tuple(args), signs=tuple(signs)) if signs else args[0]

    def sum(self) -> Node:
        signs, args = [self.accept("+", "-") or "+"], [self.product()]
        while sign := self.accept("+", "-"):
            signs.append(sign)
            args.append(self.product())
        return args[0] if signs == ["+"] else Node("sum", args=tuple(args), signs=tuple(signs))

    def product(self) -> Node:
        signs, args = ["*"], [self.power()]
        while True:
            adjacent = self.token.kind == "name" or self.token.text in ("(", "√")
            if adjacent and self.token.text not in ("and", "in", "or"):
                # 2x and (a)(b) have one reading; 1/2x, e^2x and x y do not.
                plain = args[-1].kind == "number" or self.tokens[self.index - 1].text == ")"
                if signs[-1] == "/" or not plain or (args[-1].kind == "power" and self.token.text != "("):
                    self.fail("write * or brackets here, as a product without them is ambiguous")
            elif self.token.text not in ("*", "/"):
                return args[0] if len(args) == 1 else Node("product", args=tuple(args), signs=tuple(signs))
            signs.append(self.accept("*", "/") or "*")
            args.append(self.power())

    def power(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"the formula is nested more than {MAX_DEPTH} deep")
        if sign := self.accept("+", "-"):
            node = self.power()
            node = Node("sum", args=(node,), signs=("-",)) if sign == "-" else node
        elif self.accept("√"):
            node = Node("call", "sqrt", (self.power(),))
        else:
            node = self.atom()
            if self.accept("!"):
                node = Node("call", "factorial", (node,))
            if self.token.kind == "raised":
                node = Node("power", args=(node, number(int(self.literal()))))
            elif self.accept("^"):
                node = Node("power", args=(node, self.power()))
        self.depth -= 1
        return node

    def literal(self) -> str:
        digits, _, exponent = (text := self.token.text.replace("−", "-")).lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
            self.fail(f"a number may have at most {MAX_DIGITS:,} digits")
        self.index += 1
        return text

    def atom(self) -> Node:
        token = self.token
        if token.kind == "number":
            return Node("number", self.literal())
        if opening := self.accept("(", "[", "|"):
            inner = self.sum()
            self.expect({"(": ")", "[": "]", "|": "|"}[opening])
            return Node("call", "abs", (inner,)) if opening == "|" else inner
        if token.kind != "name" or not token.text.isidentifier() or token.text in ("and", "in", "or"):
            self.unexpected("a number, a name or a bracket")
        self.index += 1
        name = ALIASES.get(token.text) or ALIASES.get(token.text.lower(), token.text)
        name = name if name in FUNCTIONS else name.lower()
        if self.accept("("):
            return self.call(name, token)
        if token.text in CONSTANTS:
            return Node("constant", CONSTANTS[token.text])
        if name in FUNCTIONS and name not in ("gamma", "Phi"):
            self.fail(f"write {token.text}(...) with brackets", token)
        if token.text.startswith("_"):
            self.fail("a name must begin with a letter", token)
        return Node("variable", token.text)

    def call(self, name: str, token: _Token) -> Node:
        if name not in FUNCTIONS:
            self.fail(f"unknown function {token.text!r} (for a product, write {token.text}*(...))", token)
        args = [self.sum()]
        while self.expect(",", ")") == ",":
            args.append(self.sum())
        least, most = FUNCTIONS[name].arity
        if not least <= len(args) <= most:
            count = least if least == most else f"{least} to {most}"
            self.fail(f"{token.text} takes {count} argument{'s' * (most > 1)}, not {len(args)}", token)
        return Node("call", name, tuple(args))


def _reads_as_list(before: Node, after: Node) -> bool:
    """Whether the two look like the halves of `0 < a, b < 1`."""
    if before.kind != "relation" or len(before.args) != 2 or before.args[1].kind != "variable":
        return False
    if after.kind != "relation" or len(after.args) != 2 or after.args[0].kind != "variable":
        return after.kind == "variable" and not before.args[0].variables()
    same_way = before.signs[0][0] == after.signs[0][0]
    return same_way and before.args[1] != after.args[0]
