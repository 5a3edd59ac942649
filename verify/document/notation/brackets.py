"""Brackets that are never closed, never opened, or closed outside the argument in which they began."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Slip
from verify.formula.latex.forms import Misreading
from verify.formula.latex.spellings import BRACKETS
from verify.formula.latex.tokens import Token, tokens

_PARTNERS = {closing: opening for opening, closing in BRACKETS.items()}
_BEFORE_A_SET = (r"\in", r"\notin", r"\subseteq", "==", r"\times", r"\cup", r"\cap", r"\to", ":", "")


def unmatched_brackets(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    for side in chain.sides:
        for token in faults(side.excerpt.latex)[:1]:
            if faults(chain.formula.whole.latex):
                yield Slip(side, token.span, "bracket" + token.text[-1], token.text, 0.9)


@dataclass
class _Open:
    token: Token
    commas: int = 0
    bars: tuple[Token, ...] = ()


def faults(latex: str) -> list[Token]:
    try:
        found = tokens(latex)
    except Misreading:
        return []
    opened, stray = [_Open(Token("end", "", (0, 0)))], []
    def close():
        level = opened.pop()
        if len(level.bars) % 2 and (level.token.text not in ("(", "[") or len(level.bars) > 1): stray.append(level.bars[-1])
    for token in found:
        text, top = token.text, opened[-1]
        if text in BRACKETS:
            opened.append(_Open(token))
        elif text in (",", ";"):
            top.commas += 1
        elif text == r"\|" and token.side != "m":
            top.bars += (token,)
        elif text in _PARTNERS:
            pair = top.token.text + text
            if (pair in ("(]", "[)") and top.commas == 1) or pair in (r"\lfloor\rceil", r"\lceil\rfloor"):
                close()
                continue
            kinds = [level.token.text for level in opened]
            floor = len(kinds) - 1 - kinds[::-1].index("{") if "{" in kinds else 0
            if _PARTNERS[text] not in kinds[floor:]:
                stray.append(token)
                continue
            while opened[-1].token.text != _PARTNERS[text]:
                stray.append(opened.pop().token)
            close()
    while len(opened) > 1:
        stray.append(opened.pop().token)
    close()
    return stray
