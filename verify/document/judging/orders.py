"""For a link with hidden constants, an exact claim from which it follows.

On the left a hidden constant may be anything, so it becomes a symbol. On the right it is ours to choose.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.document.judging.questions import Question
from verify.document.source.chains import INEXACT, TENDS

LARGE, UNKNOWN = "1000", r"\varkappa"
_OPENING = r"\s*(?:\\left|\\[bB]igg?l?)?\s*\("
_ORDER = re.compile(rf"(?<![a-zA-Z_^])(?:[Oo]|\\Omega|\\Theta)\}}*(?:_\w|\^\{{?\*\}}?)?{_OPENING}")
_DRESS = r"(?:\\(?:wide)?tilde|\\math[a-z]+|[{\s]){0,9}"
_UPPER = re.compile(rf"(?P<name>{_DRESS}(?<![a-zA-Z_^\\])[Oo]\}}*(?:\^\*|\^\{{\*\}})?){_OPENING}")
_CLOSING = re.compile(r"(?:\\right|\\[bB]igg?r?)?\s*\Z")
_BINDS = re.compile(r"\\(?:sum|prod|int|sup|inf|max|min|lim|Pr|mathbb)|(?<![a-zA-Z])[EP](?![a-zA-Z])")


class Hidden(NamedTuple):
    name: str  # O, o, or another for one that hides logarithms too
    size: str
    start: int
    end: int


def is_asymptotic(question: Question) -> bool:
    return question.sign in (*INEXACT, TENDS) or bool(_ORDER.search(question.claim))


def exact(question: Question) -> str | None:
    left, sign, right = question.left, question.sign, question.right
    if sign in (r"\lesssim", r"\gtrsim") and not _ORDER.search(question.claim):
        small, large = (left, right) if sign == r"\lesssim" else (right, left)
        return rf"{small} \le {LARGE} \left({large}\right)"
    given, wanted = list(_hidden(left)), list(_hidden(right))
    if sign not in ("=", r"\le", r"\ge") or not wanted or UNKNOWN in question.claim:
        return None
    if any(one.name not in ("O", "o", other.name) for one in given for other in wanted):
        return None
    if given and _BINDS.search(left[: given[-1].start]):  # the constant may differ from term to term
        return None
    symbols = {one: f"{UNKNOWN}_{{{at}}}" for at, one in enumerate(given, 1)}
    same = {one[:2]: symbol for one, symbol in symbols.items()}
    large = " ".join([LARGE, *[rf"\cdot (1 + \lvert {symbol} \rvert)" for symbol in symbols.values()]])

    def chosen(constant: str) -> str:
        return _put(right, {one: same.get(one[:2], "0" if one.name == "o" else constant) for one in wanted})

    left, low, high = _put(left, symbols), chosen(f"-{large}"), chosen(large)
    if sign != "=" or low == high:
        claim = f"{left} {sign} {high}"
    elif all(_is_a_factor(right, one) for one in wanted):  # then a constant between the two fits exactly
        claim = rf"{low} \le {left} \le {high}"
    else:
        return None
    return None if _ORDER.search(claim) else claim


def _hidden(side: str) -> Iterator[Hidden]:
    at = 0
    while match := _UPPER.search(side, at):
        depth, at = 1, match.end()
        while depth and at < len(side):
            depth, at = depth + (side[at] == "(") - (side[at] == ")"), at + 1
        name = match["name"].lstrip()
        while name.startswith("{") and name.count("{") > name.count("}"):  # a brace around more than the name
            name = name[1:].lstrip()
        if not depth:
            size, start = _CLOSING.sub("", side[match.end() : at - 1]).strip(), match.end("name") - len(name)
            yield Hidden(re.sub(r"\\math[a-z]+|wide|[{}\s]", "", name), size, start, at)


def _is_a_factor(side: str, one: Hidden) -> bool:
    """Of a term of the side, and not part of a divisor, a power or an argument."""
    before, after = side[: one.start].rstrip(), side[one.end :].lstrip()
    is_outside = sum(map(before.count, "({[")) == sum(map(before.count, ")}]"))
    return is_outside and not re.search(r"(?:/|\\(?!cdot|times)[a-z]+)\Z", before) and after[:1] != "^"


def _put(side: str, constants: dict[Hidden, str]) -> str:
    for one, constant in reversed(constants.items()):
        written = rf"\left({constant} \cdot \left({one.size}\right)\right)"
        side = f"{side[: one.start]} {written} {side[one.end :]}"
    return side
