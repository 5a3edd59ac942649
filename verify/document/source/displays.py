"""Where a formula begins and ends in the text."""

import re
from typing import NamedTuple

from verify.document.source.tidying import commands
from verify.formula.tex.packages import DISPLAYS
from verify.formula.tex.tokens import END_OF_NOTE, NOTE, PARAGRAPH, Place, Stream, Token

END_OF_FOOTNOTE = r"\end footnote"
_ENDS = {rf"\begin{{{name}{star}}}": rf"\end{{{name}{star}}}" for name in DISPLAYS for star in ("", "*")}
_ENDS[r"\["] = r"\]"
_INLINE_ENDS = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
DISPLAY_OPENINGS, OPENINGS = frozenset(_ENDS), frozenset(_ENDS | _INLINE_ENDS)
_CLOSINGS = frozenset(_ENDS.values())
_OUTSIDE = commands("part chapter section subsection subsubsection end{document} end{proof}")
_OUTSIDE |= {END_OF_FOOTNOTE, *DISPLAY_OPENINGS}


class Taken(NamedTuple):
    tokens: list[Token]
    display: bool
    last: Place
    notes: list[list[Token]]


def take_formula(stream: Stream, opening: str, first: Place) -> Taken:
    """A formula that is never closed ends before what cannot be in one."""
    stack = stream.stack
    doubled = opening == "$" and bool(stack) and stack[-1][0] == "$"
    if doubled:
        stack.pop()
    if re.search("alignat|IEEEeqnarray|empheq", opening):
        stream.optional()
        stream.argument()
    elif "dmath" in opening:
        stream.optional()
    closings = _CLOSINGS if opening in _ENDS else {_INLINE_ENDS[opening]}
    tokens, depth, last, notes = list[Token](), 0, first, []
    while stack:
        text, last = token = stack.pop()
        if text in closings and (depth <= 0 or text != "$"):
            break
        if text in _OUTSIDE or (text == PARAGRAPH and opening in _INLINE_ENDS):
            stack.append(token)
            break
        if text == NOTE:
            notes.append([token, *stream.through(END_OF_NOTE)])
        else:
            depth += (text == "{") - (text == "}")
            tokens.append(token)
    if doubled and stack and stack[-1][0] == "$":
        stack.pop()
    return Taken(tokens, doubled or opening in _ENDS, last if last.file == first.file else first, notes)
