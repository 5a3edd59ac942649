"""Brackets that are never closed, never opened, or closed outside the argument in which they began."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Slip
from verify.formula.latex.forms import Form, Misreading, Token
from verify.formula.latex.spellings import BRACKETS, ORDERS, SIZES, SYNONYMS
from verify.formula.latex.tokens import tokens

_OPENINGS = {closing: opening for opening, closing in BRACKETS.items()}
_BEFORE_AN_ARGUMENT = ("^", "_", r"\frac", r"\sqrt", r"\binom", "}")
_INTERVALS, _ROUNDINGS = ("(]", "[)"), (r"\lfloor\rceil", r"\lceil\rfloor")
_END = r"(?:[^][(),;]|\([^()]*\))+"
_FRENCH = re.compile(rf"\]({_END}[,;]{_END})[][]|\[({_END}[,;]{_END})\[")  # such as ]0, 1[
_NUMBERS, _OF_NUMBERS = ("abs", "sum", "max", "sup"), ("expectation", "log", "exp", "sqrt")
_FUNCTIONS, _INEQUALITIES = ("f", "g", "h", r"\ell"), [("<",), ("<=",), (">",), (">=",)]
_KET = re.compile(r"(?<!\\)\|[^|,]*\\rangle|\\langle[^|,]*(?<!\\)\|")
_JOINED = re.compile(r"[^-+|(]*[\w}]\s*\\\|\s*\\?[a-zA-Z][^-+|()^]*")  # two strings, or two parallel lines
_MARKS = re.compile(r"\\[a-zA-Z]+|\\.|[][(){}|]")
_PIECE = re.compile(r"(?:\\[a-zA-Z]+|\\?\S)\s*")
QUOTED = 10  # pieces
_BARS = ("|", r"\|")


def unmatched_brackets(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A bracket may have its partner in another side, in the words around it, or in the next formula."""
    whole = chain.formula.whole.latex
    is_item = not chain.formula.display and len(chain.formula.whole.tokens) < 3  # such as $ii)$
    for side in chain.sides if _faults(whole) and not is_item else ():
        latex = side.excerpt.latex
        for token in _faults(latex):
            sized = re.search(r"\\(left|right)\s*$", latex[: token.span[0]])
            if sized and re.search(r"\\(left|right)\s*\.", whole):
                continue
            if token.text in (r"\langle", r"\rangle", "|") and _KET.search(whole):
                continue
            if _JOINED.fullmatch(latex):
                continue
            if token.text not in _BARS and _is_matched_outside(token.text, chain, around):
                continue
            fault = "is not closed" if token.text in BRACKETS else "closes nothing"
            fault = "has no partner" if token.text in _BARS else fault
            start, stop = token.span  # one that is not closed may want its partner anywhere after it
            span = start, len(latex) if token.text in BRACKETS else stop
            yield Slip(side, span, "bracket", f"the `{token.text}` {_place(token, latex)} {fault}.", 0.9)
            break


def misplaced_brackets(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """Brackets that match, but hold too much or too little."""
    for side, form in chain.parts():
        if form.kind in ("mean", "call", "applied") and (problem := _misplaced(form)):
            message = f"${side.quoted(form)}$ {problem}. Is a bracket misplaced?"
            yield Slip(side, form.span, "bracket", message, 0.7)


def _misplaced(form: Form) -> str:
    inner = form.args[form.kind == "applied"] if len(form.args) > (form.kind == "applied") else form
    inner = inner.args[0] if form.kind == "mean" and inner.kind == "group" and len(inner.args) == 1 else inner
    if form.text == "probability":
        is_number = inner.kind == "norm" or (inner.kind in ("call", "binder") and inner.text in _NUMBERS)
        return "is the probability of a number, and not of an event" * is_number
    if form.text in _OF_NUMBERS and inner.kind == "relation" and inner.signs[0] in ORDERS:
        return "has a comparison where a number is needed"
    if form.kind == "applied" and form.args[0].text in _FUNCTIONS and inner.signs[:1] in _INEQUALITIES:
        return "has a comparison where a number is needed" * (
            inner.kind == "relation" and len(form.args) == 2
        )
    if form.kind == "applied" and len(form.args) == 2 and inner.signs == ("+", "-"):
        nested = inner.args[0].kind == "name" and inner.args[1].args[:1] == form.args[:1]
        return "takes a value of the function from its own argument" * (
            nested and inner.args[1].kind == "applied"
        )
    return ""


def _place(bracket: Token, latex: str) -> str:
    """A few pieces of the source on the inner side of the bracket."""
    parts = latex[: bracket.span[0]], latex[bracket.span[1] :]
    before, after = (
        [piece for piece in _PIECE.findall(part) if piece.strip() not in SIZES] for part in parts
    )
    if bracket.text in _OPENINGS or not after:
        return f"after `{''.join(before[-QUOTED:]).strip()}`" if before else "at the start"
    return f"before `{''.join(after[:QUOTED]).strip()}`"


def _is_matched_outside(bracket: str, chain: Chain, around: Surroundings) -> bool:
    pair = _OPENINGS.get(bracket, bracket), BRACKETS.get(bracket, bracket)

    def excess(text: str) -> int:
        return text.count(pair[0]) - text.count(pair[1])

    own, sentence = excess(chain.formula.whole.latex), chain.clause.sentence
    others = [excess(formula.whole.latex) for formula in around.formulas(chain.formula, 3, 3)]
    others += [excess(sentence.text)] if sentence and not chain.formula.display else []
    return any(own * other < 0 for other in others)


@dataclass
class _Level:
    opening: Token
    commas: int = 0
    bars: list[Token] = field(default_factory=list)

    def odd_bars(self) -> list[Token]:
        """Right inside brackets, one bar or one pair may separate, as in a conditional or a divergence."""
        if self.opening.text not in ("", "{") and len(self.bars) <= 2:
            return []
        singles = [bar for bar in self.bars if bar.text == "|"]
        if len(singles) % 2:
            return singles[-1:] * (self.opening.text == "" and len(self.bars) > 1)
        doubles = [bar for bar in self.bars if bar.text != "|"]
        return doubles[-1:] * (len(doubles) % 2 == 1 and (not singles or self.opening.text == ""))


def _is_plainly_nested(latex: str) -> bool:
    """A quick test that most formulas pass."""
    opened = [""]
    for piece in _MARKS.findall(latex):
        piece = SYNONYMS.get(piece, piece)
        if opened[-1] == _OPENINGS.get(piece, piece if piece in _BARS else None):
            opened.pop()
        elif piece in BRACKETS or piece in _BARS or piece in _OPENINGS:
            opened.append(piece)
    return opened == [""]


@lru_cache(maxsize=1024)
def _faults(latex: str) -> list[Token]:
    """Words may hold brackets of their own, or the partner of one in the formula."""
    if _is_plainly_nested(latex):
        return []
    for text in dict.fromkeys([latex, _FRENCH.sub(lambda found: f"[{found[1] or found[2]}]", latex)]):
        try:
            found = tokens(text)
        except Misreading:
            return []
        faults = _unmatched([token for token in found if token.kind != "prose"])
        if not faults or not _unmatched(found):
            return []
    return faults


def _unmatched(found: list[Token]) -> list[Token]:
    levels, faults = [_Level(Token("end", "", (0, 0)))], list[Token]()
    braces: list[bool] = []  # whether each open brace holds an argument
    for before, token, after in zip(
        [levels[0].opening, *found], found, [*found[1:], levels[0].opening], strict=False
    ):
        text, top = token.text, levels[-1]
        if text == "{":
            braces.append(before.text in _BEFORE_AN_ARGUMENT or before.kind == "unknown")
        if (text == "{" and not braces[-1]) or (text == "}" and not (braces and braces.pop())):
            continue
        if text in BRACKETS:
            levels.append(_Level(token))
        elif text in (",", ";", ":"):
            top.commas += 1
        elif (
            text in _BARS
            and token.side != "m"
            and not (text == "|" and after.text == "_" and len(top.bars) % 2 == 0)
        ):
            top.bars.append(token)
        elif text in _OPENINGS:
            pair = top.opening.text + text
            wanted = (
                top.opening.text
                if (pair in _INTERVALS and top.commas > 0) or pair in _ROUNDINGS
                else _OPENINGS[text]
            )
            partner = next(level for level in reversed(levels) if level.opening.text in (wanted, "{", ""))
            if partner.opening.text != wanted:
                faults.append(token)
                continue
            while levels[-1] is not partner:
                faults.append(levels.pop().opening)
            faults += levels.pop().odd_bars()
    return [*faults, *[level.opening for level in levels[1:]]] or levels[0].odd_bars()
