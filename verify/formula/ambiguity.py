"""Places where plain text has a second reading. Each is refused, since a guess could give a wrong verdict."""

import re
import unicodedata
from collections.abc import Sequence

from verify.formula.characters import Token, plain
from verify.formula.tree import Node

Doubt = tuple[str, int]  # what to do about it, and where it is

_FLATTENED = "this may be a power that lost its place in pasting: write e^(-2*x), or 2e-2 with a plain minus"
_MARKED = "this sign may be a mark on a name: write max(x, 0) for a positive part, or a name such as x_star"
_PATTERNS = {
    r"(?<=\d),0\d": "a number cannot hold a comma",
    r"\^[-+−][-+−\s]|(?<=[\w)])[*∗+]\s+[-+−]\s": _MARKED,
    r"(?<![^\W\d])e[−–](?=[^\s\d])|(?<![^\W\d])(?<!\b1)e[−–]\d|(?<![\w.])10[−–]\d": _FLATTENED,
}
_LABEL = re.compile(r"\(\s*([\w.*'′]+|\d+[-–]\d+)\s*\)")


def in_characters(text: str) -> Doubt | None:
    for place, c in enumerate(text if not text.isascii() else ""):
        if c not in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻" and "<super>" in unicodedata.decomposition(c):
            return "write this power with ^", place
    for pattern, problem in _PATTERNS.items():
        if found := re.search(pattern, plain(text)):
            return problem, found.start()
    if re.search("!(?!=)", text) and (found := re.search(r"(?<=[\w)])!=", text)):
        return "put a space before or after this !", found.start()
    return None


def may_lead(left: Sequence[Token], node: Node, following: Token) -> bool:
    """Whether a factor may follow without a sign. 2x and (a)(b) have one reading; e^2x and x y do not."""
    if len(left) == 1:
        return left[0].kind in ("number", "fraction")
    return left[-1].text in (")", "⌋", "⌉") and (node.kind != "power" or following.text == "(")


def in_product(text: str, left: Sequence[Token], right: Sequence[Token]) -> Doubt | None:
    """For two factors without a sign between them."""
    if left[0].kind == "number" and re.search(r"[eE]|\.$", left[0].text):
        return f"write {left[0].text}*... if this is a number, or a power as e^(...)", left[0].start
    for factor in (left, right):
        source = text[factor[0].start : factor[-1].end]
        label, apart = _LABEL.fullmatch(source), left[-1].end < right[0].start
        if label and (
            apart or (factor is right and re.match(r"\d", label[1]) and not label[1][-1].isalpha())
        ):
            return "this may be the number of an equation: remove it, or write * for a product", factor[
                0
            ].start
        if factor[0].text in "([" and any(t.text in ("<", "<=", ">", ">=", "==", "!=", "in") for t in factor):
            return "give a condition apart, with where, or write * to multiply by it", factor[0].start
    return None


def in_brackets(tokens: Sequence[Token], first: int, after: int, inner: Node) -> str | None:
    """For the brackets from the token `first` up to the token `after`."""
    opening, before, following = tokens[first].text, tokens[first - 1].text, tokens[after]
    if opening == "|" and tokens[first + 1].text == "|" and (inner.kind, inner.text) == ("call", "abs"):
        return r"double bars are a norm: write |u| for a number, or \|u\| in LaTeX for a vector"
    if opening != "[":
        return None
    raised = following.text == "^" or following.kind == "raised"
    if inner.kind == "sum" and len(inner.args) > 1:
        groups = raised or before in ("*", "/", "^", "√") or following.text in ("*", "/", "(")
    else:
        groups = (raised or before == "/") and any(token.text == "(" for token in tokens[first:after])
    return None if groups else "square brackets may mean the floor here: write floor(...) or round brackets"


def outer_comma(tokens: Sequence[Token]) -> Token | None:
    depth = 0
    for token in tokens:
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        if token.text == "," and not depth:
            return token
    return None


def may_be_list(before: Node, rest: Sequence[Node]) -> bool:
    """Whether a comma may stand inside one chain, as in 0 < a, b < c < 1, and not between two."""
    if not _is_chain(before) or not (last := before.args[-1]).free:
        return False
    after = next((part for part in rest if part.kind != "variable"), None)
    longer = not before.args[-2].free or len(before.args) > 2
    if rest[0].kind == "variable" and (longer or after is None):
        return True
    if after is None or not _is_chain(after):
        return False
    first = rest[0] if rest[0].kind == "variable" else after.args[0]
    ways, longer = {before.signs[-1][0], after.signs[0][0]}, longer or len(after.args) > 2
    if ways == {"<", ">"} or first == last or not first.free:
        return False
    if _shape(first) == _shape(last):
        return len(ways) == 1 or (longer and "!" not in ways)
    return longer and len(ways) == 1 and first.free.isdisjoint(last.free)


def subject_of(statement: Node) -> int:
    """The position of the argument that was typed first: 1 for x in [a, b], and otherwise 0."""
    spans = [arg.span or (0, 0) for arg in statement.args]
    return spans.index(min(spans))


def _is_chain(node: Node) -> bool:
    return node.kind == "relation" and not subject_of(node)


def _shape(node: Node) -> object:
    return node.kind == "variable" or (node.kind, node.text, node.signs, tuple(map(_shape, node.args)))
