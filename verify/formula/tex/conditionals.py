"""TeX's conditionals, as far as they can be settled without typesetting."""

import operator
import re
from collections.abc import Mapping

from verify.formula.tex.definitions import Macro
from verify.formula.tex.tokens import END_OF_FILE, Stream, Token, written

_TRUE = (r"\iftrue", r"\ifmmode", r"\ifpdf")
_OTHERS = (
    "if ifx ifnum ifdim ifodd ifcase ifcat ifdefined ifcsname iffalse ifvmode ifhmode ifinner ifvoid ifeof"
)
PRIMITIVES = frozenset([*_TRUE, *[f"\\{name}" for name in f"{_OTHERS} ifxetex ifluatex".split()]])
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
Macros = Mapping[str, Macro]


def is_conditional(name: str, macros: Macros) -> bool:
    if name in macros:
        return macros[name].final and macros[name].body[0] in PRIMITIVES
    return name in PRIMITIVES or name.startswith(r"\if@")


def holds(name: str, stream: Stream, macros: Macros) -> bool | None:
    """Read the test of a conditional. None says that it cannot be settled."""
    if name in (*_TRUE, r"\iffalse"):
        return name in _TRUE
    if name == r"\ifx":
        first, second = (_meaning(written(stream.single()), macros) for _ in range(2))
        return first == second
    if name == r"\ifdefined":
        return written(stream.single()) in macros
    if name == r"\ifcsname":
        return "\\" + value(stream.enclosed(r"\endcsname"), macros) in macros
    if name == r"\if":
        first, second = (_character(stream, macros) for _ in range(2))
        return first == second
    if name == r"\ifnum":
        left, sign, right = _integer(stream, macros), written(stream.single()), _integer(stream, macros)
        return _COMPARISONS[sign](int(left), int(right)) if left and right and sign in _COMPARISONS else None
    return None


def ifthen_holds(test: list[Token], macros: Macros) -> bool:
    r"""The first argument of \ifthenelse. One that cannot be settled fails."""
    stream = Stream(test)
    negated = stream.take(r"\not") or stream.take(r"\NOT")
    if stream.take(r"\equal"):
        return (value(stream.argument(), macros) == value(stream.argument(), macros)) != negated
    if stream.take(r"\isempty"):
        return (not stream.name()) != negated
    if stream.take(r"\isundefined"):
        return (stream.name() not in macros) != negated
    if stream.take(r"\boolean"):
        return (_meaning(rf"\if{stream.name()}", macros) == r"\iftrue") != negated
    return bool(holds(r"\ifnum", stream, macros)) != negated


def skip_branch(stream: Stream, macros: Macros, ends: tuple[str, ...]) -> None:
    """Nothing is skipped if the branch seems to have no end, as then some conditional was misread."""
    depth, stack, skipped = 0, stream.stack, list[Token]()
    while stack and stack[-1][0] != END_OF_FILE:
        skipped.append(stack.pop())
        text = skipped[-1][0]
        if depth == 0 and text in ends:
            return
        if text == r"\newif":
            skipped += stream.single()
        elif text.startswith(r"\if") and is_conditional(text, macros):
            depth += 1
        elif text == r"\fi":
            depth -= 1
    stream.give_back(skipped)


def value(tokens: list[Token], macros: Macros, depth: int = 3, spaced: bool = False) -> str:
    """The text, without spaces unless `spaced`, after short macros without parameters are expanded."""
    return "".join(
        value([(inner, place) for inner in macro.body], macros, depth - 1, spaced)
        if depth and (macro := macros.get(text)) and not macro.parameters and len(macro.body) < 20
        else text * (spaced or text != " ")
        for text, place in tokens
    )


def _meaning(name: str, macros: Macros) -> object:
    if macro := macros.get(name):
        return macro.body[0] if macro.final else name if name == r"\relax" else macro
    return None if name[1:].lstrip("@").isalpha() else name


def _character(stream: Stream, macros: Macros) -> str:
    if stream.take(r"\detokenize"):
        stream.push(stream.argument())
    token = stream.single()
    return value(token, macros)[:1]


def _integer(stream: Stream, macros: Macros) -> str:
    digits = value(stream.single(), macros)
    while stream.stack and stream.stack[-1][0].isdigit():
        digits += stream.stack.pop()[0]
    return digits if re.fullmatch("-?[0-9]{1,10}", digits) else ""
