"""The signs of a chain, and the items that stand between them."""

import re

from verify.document.source.tidying import commands
from verify.formula.tex.tokens import Stream, Token, written

DEFINES, DEFINED_BY, BECOMES, TENDS = ":=", "=:", r"\gets", r"\to"
_SPELLINGS = {
    "=": "=",
    "<": r"< \lt",
    ">": r"> \gt",
    r"\le": r"\le \leq \leqslant \leqq ≤ ⩽",
    r"\ge": r"\ge \geq \geqslant \geqq ≥ ⩾",
    r"\ne": r"\ne \neq ≠",
    r"\preceq": r"\preceq \preccurlyeq",
    r"\succeq": r"\succeq \succcurlyeq",
    r"\in": r"\in ∈",
    r"\subseteq": r"\subseteq \subset",
    r"\supseteq": r"\supseteq \supset",
    DEFINES: r"\coloneqq \coloneq \triangleq \doteq \colonequals \vcentcolon= ≔",
    DEFINED_BY: r"\eqqcolon \eqcolon",
    BECOMES: r"\gets \leftarrow \longleftarrow",
    TENDS: r"\to \rightarrow \longrightarrow \xrightarrow \mapsto",
}
INEXACT = commands("approx simeq lesssim gtrsim asymp propto ll gg equiv cong lessapprox gtrapprox")
SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()}
SIGNS |= {sign: sign for sign in INEXACT | commands("prec succ notin sim subsetneq")}

TEXTS = commands("text textrm textup textnormal textit textbf mbox hbox emph textsf")
OPERATORS = commands("times cdot pm mp circ cup cap otimes setminus wedge vee") | {"+", "-", "/", "*"}
OPENERS = commands("{ langle lfloor lceil llbracket") | {"(", "["}
CLOSERS = commands("} rangle rfloor rceil rrbracket") | {")", "]"}


def is_sign(item: list[Token]) -> bool:
    return len(item) == 1 and (item[0][0] in _SPELLINGS or item[0][0] in SIGNS)


def joins(item: list[Token]) -> bool:
    return is_sign(item) or item[0][0] in OPERATORS


def _is_reason(script: list[Token]) -> bool:
    r"""The (a) beside a sign. A (d) may say that two laws are equal."""
    return bool(re.fullmatch(r"\{(\\\w+\{)?\s*(\((?!d\)).*\)|\\eqref.*)\s*\}+", written(script)))


def items_of(tokens: list[Token]) -> list[list[Token]]:
    """Groups, environments and matched brackets are single items. An unmatched bracket hides nothing."""
    ends: dict[int, int] = {}
    opened: list[list[int]] = [[-1]]  # for each open group: where it began, and then its open brackets
    for position, (text, _) in enumerate(tokens):
        if text == "{" or text.startswith(r"\begin{"):
            opened.append([position])
        elif (text == "}" or text.startswith(r"\end{")) and len(opened) > 1:
            ends[opened.pop()[0]] = position
        elif text in OPENERS:
            opened[-1].append(position)
        elif text in CLOSERS and len(opened[-1]) > 1:
            ends[opened[-1].pop()] = position
    items, position = [], 0
    while position < len(tokens):
        end = ends.get(position, position) + 1
        items.append(tokens[position:end])
        position = end
    return _with_plain_signs(items)


def _with_plain_signs(items: list[list[Token]]) -> list[list[Token]]:
    r"""One token for each of `:=`, `\not=`, `{=}` and `\overset{(a)}{\le}`, and no spaces."""
    result: list[list[Token]] = []
    pending = items[::-1]
    while pending:
        item = pending.pop()
        (text, place), last = item[0], result[-1][0][0] if result else ""
        inside = written(item[1:-1]).strip() if text == "{" and len(item) < 8 else None
        if text in (r"\overset", r"\stackrel", r"\underset"):
            stream = Stream([token for following in pending[:-6:-1] for token in following])
            size = len(stream.stack)
            above, sign = stream.name(), stream.name().strip("{} ")
            if sign in SIGNS:
                taken = size - len(stream.stack)
                while taken > 0:
                    taken -= len(pending.pop())
                defines = sign == "=" and re.search(r"def|Delta|triangle", above)
                in_law = sign == "=" and re.fullmatch(r"(\\\w+)?\W*([dD]|law|\?)\W*", above)
                is_hedged = re.search(
                    r"\?|\\to\b|rightarrow|w\. ?h\. ?p|^\+ ?[cC]$|^\\mathcal\W*L\W*$", above
                )
                plain = r"\approx" if is_hedged else SIGNS[sign]
                item = [(DEFINES if defines else r"\sim" if in_law else plain, place)]
        elif text in ("^", "_") and result and is_sign(result[-1]) and pending and _is_reason(pending[-1]):
            pending.pop()
            continue
        elif last in ("^", "_", r"\left", r"\right", r"\middle") and len(result[-1]) == 1 and text != " ":
            item = result.pop() + item
        elif text == "=" and last in (":", r"\colon", r"\vcentcolon", r"\not", "<", ">"):
            result.pop()
            item = [({r"\not": r"\ne", "<": r"\le", ">": r"\ge"}.get(last, DEFINES), place)]
        elif text == r"\in" and last == r"\not":
            item = [(r"\notin", result.pop()[0][1])]
        elif text == ":" and last == "=":
            item = [(DEFINED_BY, result.pop()[0][1])]
        elif text in SIGNS or inside in SIGNS:
            item = [(SIGNS[inside or text], place)]
        elif inside == "" and (not pending or pending[-1][0][0] not in ("^", "_")) and last[-1:] not in "^_":
            continue
        elif text == "{" and (last in TEXTS or last == r"\mathrm") and len(result[-1]) == 1:
            item = result.pop() + item
        elif text == " " and (last in TEXTS or last in ("^", "_")) and len(result[-1]) == 1:
            continue
        result.append(item)
    return result
