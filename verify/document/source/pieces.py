"""Cut a formula at its rows, gaps and punctuation, and tell its words from its mathematics."""

import itertools
import re
from dataclasses import dataclass, field

from verify.document.source.chains import OPENERS, TEXTS, is_sign, items_of, joins
from verify.document.source.frames import CELL, GAP, LABEL, ROW
from verify.document.source.tidying import commands
from verify.formula.tex.tokens import Stream, Token, written

LOGIC = {r"\forall": "for all", r"\exists": "there exists", r"\because": "since", r"\therefore": "so"}
LOGIC |= dict.fromkeys(commands("implies Rightarrow Longrightarrow"), "implies")
LOGIC |= dict.fromkeys(commands("iff Leftrightarrow Longleftrightarrow impliedby Leftarrow"), "iff")
LOGIC |= (
    {r"\vdots": "and so on"} | dict.fromkeys(commands("land"), "and") | dict.fromkeys(commands("lor"), "or")
)
_CONNECTIVE = re.compile(
    r"\W*(and|or|where|if|iff|for|so|with|since|by|as|when|then|thus|hence|because|otherwise|such|subject|"
    r"using|from|i\.e|s\.\s?t|a\.\s?s|w\.\s?p)\b",
    re.I,
)
LONGEST_ASIDE = 200  # tokens
_PUNCTUATION = (",", ";", ".", ":", r"\colon")


@dataclass
class Piece:
    """Mathematics between two separators. Each item is a sign, or something that is not split further."""

    items: list[list[Token]] = field(default_factory=list)
    before: str = ""  # the separators since the last piece: any of ROW, CELL, GAP and punctuation
    words: str = ""  # or this, instead of items
    heads_row: bool = False  # it is the left side in the first column of an alignment
    labels: list[str] = field(default_factory=list)  # of its row

    @property
    def has_sign(self) -> bool:
        return any(map(is_sign, self.items))


def _is_prose(item: list[Token], before: list[Token] | None, after: list[Token] | None) -> bool:
    """Whether text is a remark, and not the name of something."""
    if item[0][0] in ("(", "["):
        inner = [token for token in item[1:-1] if token[0] != " "]
        return before is None and bool(inner) and inner[0][0] in TEXTS and not (after and joins(after))
    if item[0][0] == r"\mathrm" and len(item) > 3:
        return item[2][0] == " " and bool(_CONNECTIVE.match(written(item[2:-1])))
    if item[0][0] not in TEXTS and not (item[0][0] == "{" and len(item) > 2 and item[1][0] in TEXTS):
        return False
    text = written(item[2:-1])
    if (before and joins(before)) or (after and after[0][0] in ("_", "^")):
        return False
    if _CONNECTIVE.match(text):
        return True
    operand = after is not None and (joins(after) or (after[0][0] in OPENERS and text[-1:] != " "))
    return not operand and (" " in text or text[:1] == "(" or (before is None and after is None))


def _is_aside(item: list[Token], separators: str) -> bool:
    """Whether it is a reason in brackets at the end of a row, such as `(x > 0)`."""
    if item[0][0] != "(" or not (GAP in separators or CELL in separators) or len(item) > LONGEST_ASIDE:
        return False
    return any(is_sign(inner) or inner[0][0] in (*TEXTS, *LOGIC) for inner in items_of(item[1:-1]))


def _is_wordless(item: list[Token]) -> bool:
    return not any(text in (*TEXTS, *LOGIC, ",") or text.startswith(LABEL) for text, _ in item)


def pieces_of(tokens: list[Token]) -> list[Piece]:
    items = items_of(tokens)
    solid = [item for item in items if item[0][0] != " "]
    following = {id(item): after for item, after in itertools.pairwise(solid)}
    pieces, labels, first_cell = [Piece()], list[str](), True
    pieces[0].labels = labels
    has_labels = any(text.startswith(LABEL) for text, _ in tokens)
    for item in items:
        text, piece = item[0][0], pieces[-1]
        if has_labels:
            labels += [text.removeprefix(LABEL) for text, _ in item if text.startswith(LABEL)]
        after = following.get(id(item))
        after = None if after and after[0][0] in (ROW, CELL, GAP, *_PUNCTUATION) else after
        before = next((other for other in reversed(piece.items) if other[0][0] != " "), None)
        decimal = text == "." and after and after[0][0].isdigit()
        if text.startswith(LABEL) or text == "$" or (text == " " and not piece.items):
            continue
        if text in (ROW, CELL, GAP, *_PUNCTUATION) and not decimal:
            if text == CELL and first_cell:
                beside = [other for other in (before, after) if other]
                piece.heads_row, first_cell = ROW in piece.before and any(map(is_sign, beside)), False
            if text == ROW:
                labels, first_cell = [], True
            if piece.items:
                pieces.append(Piece())
            pieces[-1].before += text
            pieces[-1].labels = labels
        elif text in LOGIC:
            pieces += [Piece(words=LOGIC[text]), Piece(labels=labels)]
        elif before is after is None and _is_aside(item, piece.before) and _is_wordless(item):
            pieces += [
                Piece(words="if"),
                Piece(items_of(item[1:-1])),
                Piece(words=" "),
                Piece(labels=labels),
            ]
        elif _is_prose(item, before, after) or (before is after is None and _is_aside(item, piece.before)):
            pieces += [*_remark(item), Piece(labels=labels)]
        else:
            piece.items.append([t for t in item if not t[0].startswith(LABEL)] if has_labels else item)
    return pieces


def _remark(item: list[Token]) -> list[Piece]:
    """The words of a remark, and the formulas between its dollar signs."""
    stream, pieces = Stream(item), [Piece(words=" ")]
    while stream.stack:
        text = stream.stack.pop()[0]
        if text == "$":
            inner = list[Token]()
            while stream.stack and (token := stream.stack.pop())[0] != "$":
                inner.append(token)
            pieces += [*pieces_of(inner), Piece(words=" ")]
        elif text in (r"\ref", r"\eqref", r"\cref", r"\Cref"):
            pieces[-1].words += f"#{{{stream.name()}}}"
        elif text[0] not in "\\{}#":
            pieces[-1].words += text
    return pieces
