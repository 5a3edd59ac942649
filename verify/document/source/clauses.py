"""Join the pieces of a formula into clauses, and split each clause at its relation signs."""

import re

from verify.document.source.chains import OPERATORS, TENDS, is_sign, joins
from verify.document.source.frames import CELL, GAP, LABEL, ROW
from verify.document.source.paper import Clause, Excerpt, Formula
from verify.document.source.pieces import LOGIC, Piece, pieces_of
from verify.formula.tex.tokens import Token

_GOVERNS = re.compile(  # what follows, despite a gap
    r"\b(if|when(ever)?|for( all| any| every| each)?|provided( that)?|as long as|unless|"
    r"s\. ?t\.?|subject to)\s*$"
)


def split(tokens: list[Token], formula: Formula) -> list[Clause | str]:
    """The clauses and words of a tidied formula. In words, `#{name}` is a reference."""
    parts: list[Piece | str] = []
    main: Piece | None = None  # the chain that the next row may continue
    last: Piece | None = None  # the piece just before, unless words came between
    before, remarked = "", False
    leading = False  # whether `main` is only what a quantifier before the chain says
    for piece in pieces_of(_without_repeats(tokens)):
        before += piece.before
        if ROW in piece.before:
            remarked = leading = False
        if piece.words:
            parts.append(piece.words)
            leading &= piece.words in LOGIC.values()
            last, remarked = None, piece.words not in ("implies", "iff")
            main = main if remarked else None
        elif piece.items:
            target = main if ROW in before else last
            if target and _continues(target, piece, before):
                marks = [mark for mark in ",:" if mark in before and ROW not in before]
                is_numeral = marks == [","] and (target.items[-1][-1][0] + piece.items[0][0][0]).isdigit()
                marks += [" "] * (not is_numeral)  # the reader may then doubt a comma between digits
                target.items += [[(mark, piece.items[0][0][1])] for mark in marks] + piece.items
                target.labels = (
                    target.labels if target.labels is piece.labels else target.labels + piece.labels
                )
                last, leading = target, leading and CELL not in before
            else:
                is_parted = any(mark in before for mark in (",", ";", ":", ROW, GAP))
                words = "".join(part for part in parts[-3:] if isinstance(part, str)) if last is None else ""
                parts += [","] * (is_parted and not _GOVERNS.search(words)) + [piece]
                if main is None or not main.has_sign or leading or (ROW in before and not remarked):
                    main, leading = piece, remarked and (leading or main is None)
                last = piece
            before = ""
    parts += ["."] * ("." in before)
    return [part if isinstance(part, str) else _clause(part, formula) for part in parts]


def _without_repeats(tokens: list[Token]) -> list[Token]:
    """Some authors end a row with the sign that begins the next."""
    layout = (" ", CELL, GAP, "{", "}")
    solid = [at for at, (text, _) in enumerate(tokens) if text not in layout and not text.startswith(LABEL)]
    repeats = {
        last
        for last, row, first in zip(solid, solid[1:], solid[2:], strict=False)
        if tokens[row][0] == ROW and tokens[last][0] == tokens[first][0] and joins([tokens[last]])
        if tokens[last - 1][0] not in ("^", "_", "{")
    }
    return [token for at, token in enumerate(tokens) if at not in repeats]


def _continues(chain: Piece, piece: Piece, between: str) -> bool:
    """Whether a piece belongs to the chain before it."""
    end = next(item for item in reversed(chain.items) if item[0][0] != " " or item is chain.items[0])
    if is_sign(piece.items[0]) or joins(end):
        return True
    if "," in between and ROW not in between:  # a list, as in `a, b > 0` or `i = 1, \dots, n`
        if GAP in between or CELL in between:
            return False
        if end[0][0].isdigit() and re.match(r"\d{3}(?!\d)", "".join(item[0][0] for item in piece.items[:4])):
            return True  # it may separate thousands
        return not piece.has_sign or (not chain.has_sign and len(chain.items) < 60)
    if ":" in between or r"\colon" in between:
        return not chain.has_sign and any(item[0][0] == TENDS for item in piece.items)
    if any(mark in between for mark in ",;."):
        return set(between) == {"."} and len(between) > 1
    if ROW in between:
        if piece.heads_row and chain.has_sign:
            return False
        return joins(piece.items[0]) or not (piece.has_sign or between.count(CELL) > 1)
    if piece.items[0][0][0] in OPERATORS:
        return not (piece.has_sign and chain.has_sign and GAP in between)
    return between == CELL and not (chain.has_sign and piece.has_sign)


def _clause(piece: Piece, formula: Formula) -> Clause:
    sides: list[list[Token]] = [[]]
    signs: list[Token] = []
    for item in piece.items:
        if is_sign(item):
            signs.append(item[0])
            sides.append([])
        else:
            sides[-1] += [(" ", place) if text == GAP else (text, place) for text, place in _unbroken(item)]
    return Clause(
        [Excerpt(_stripped(side)) for side in sides], signs, formula, list(dict.fromkeys(piece.labels))
    )


def _unbroken(item: list[Token]) -> list[Token]:
    """Without the row breaks inside a long bracket."""
    if any(text.startswith((r"\begin{", r"\substack")) for text, _ in item) or item[0][0] in "_^":
        return item
    return [token for token in item if token[0] not in (ROW, CELL)]


def _stripped(tokens: list[Token]) -> list[Token]:
    solid = [position for position, (text, _) in enumerate(tokens) if text != " "]
    return tokens[solid[0] : solid[-1] + 1] if solid else []
