"""Split a formula into clauses and words, and each clause at its relation signs."""

import itertools
import re
from dataclasses import dataclass, field

from verify.document.source.paper import Clause, Excerpt, Formula
from verify.document.source.tidying import CELL, GAP, LABEL, ROW, commands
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

_LOGIC = {r"\forall": "for all", r"\exists": "there exists", r"\because": "since", r"\therefore": "so"}
_LOGIC |= dict.fromkeys(commands("implies Rightarrow Longrightarrow"), "implies")
_LOGIC |= dict.fromkeys(commands("iff Leftrightarrow Longleftrightarrow impliedby Leftarrow"), "iff")
_LOGIC |= (
    {r"\vdots": "and so on"} | dict.fromkeys(commands("land"), "and") | dict.fromkeys(commands("lor"), "or")
)
TEXTS = commands("text textrm textup textnormal textit textbf mbox hbox emph textsf")
_CONNECTIVE = re.compile(
    r"\W*(and|or|where|if|iff|for|so|with|since|by|as|when|then|thus|hence|because|otherwise|such|subject|"
    r"using|from|i\.e|s\.\s?t|a\.\s?s|w\.\s?p)\b",
    re.I,
)
_GOVERNS = re.compile(  # what follows, despite a gap
    r"\b(if|when(ever)?|for( all| any| every| each)?|provided( that)?|as long as|unless|"
    r"s\. ?t\.?|subject to)\s*$"
)
_OPERATORS = commands("times cdot pm mp circ cup cap otimes setminus wedge vee") | {"+", "-", "/", "*"}
OPENERS = commands("{ langle lfloor lceil llbracket") | {"(", "["}
CLOSERS = commands("} rangle rfloor rceil rrbracket") | {")", "]"}
LONGEST_ASIDE = 200  # tokens
_PUNCTUATION = (",", ";", ".", ":", r"\colon")


@dataclass
class _Piece:
    """Mathematics between two separators. Each item is a sign, or something that is not split further."""

    items: list[list[Token]] = field(default_factory=list)
    before: str = ""  # the separators since the last piece: any of ROW, CELL, GAP and punctuation
    words: str = ""  # or this, instead of items
    heads_row: bool = False  # it is the left side in the first column of an alignment
    labels: list[str] = field(default_factory=list)  # of its row

    @property
    def has_sign(self) -> bool:
        return any(map(_is_sign, self.items))


def _is_sign(item: list[Token]) -> bool:
    return len(item) == 1 and (item[0][0] in _SPELLINGS or item[0][0] in SIGNS)


def _joins(item: list[Token]) -> bool:
    return _is_sign(item) or item[0][0] in _OPERATORS


def _items(tokens: list[Token]) -> list[list[Token]]:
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
                item = [(DEFINES if defines else r"\sim" if in_law else SIGNS[sign], place)]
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


def _is_prose(item: list[Token], before: list[Token] | None, after: list[Token] | None) -> bool:
    """Whether text is a remark, and not the name of something."""
    if item[0][0] in ("(", "["):
        inner = [token for token in item[1:-1] if token[0] != " "]
        return before is None and bool(inner) and inner[0][0] in TEXTS and not (after and _joins(after))
    if item[0][0] == r"\mathrm" and len(item) > 3:
        return item[2][0] == " " and bool(_CONNECTIVE.match(written(item[2:-1])))
    if item[0][0] not in TEXTS and not (item[0][0] == "{" and len(item) > 2 and item[1][0] in TEXTS):
        return False
    text = written(item[2:-1])
    if (before and _joins(before)) or (after and after[0][0] in ("_", "^")):
        return False
    if _CONNECTIVE.match(text):
        return True
    operand = after is not None and (_joins(after) or (after[0][0] in OPENERS and text[-1:] != " "))
    return not operand and (" " in text or text[:1] == "(" or (before is None and after is None))


def _is_aside(item: list[Token], separators: str) -> bool:
    """Whether it is a reason in brackets at the end of a row, such as `(x > 0)`."""
    if item[0][0] != "(" or not (GAP in separators or CELL in separators) or len(item) > LONGEST_ASIDE:
        return False
    return any(_is_sign(inner) or inner[0][0] in (*TEXTS, *_LOGIC) for inner in _items(item[1:-1]))


def _is_wordless(item: list[Token]) -> bool:
    return not any(text in (*TEXTS, *_LOGIC, ",") or text.startswith(LABEL) for text, _ in item)


def _pieces(tokens: list[Token]) -> list[_Piece]:
    items = _items(tokens)
    solid = [item for item in items if item[0][0] != " "]
    following = {id(item): after for item, after in itertools.pairwise(solid)}
    pieces, labels, first_cell = [_Piece()], list[str](), True
    pieces[0].labels = labels
    for item in items:
        text, piece = item[0][0], pieces[-1]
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
                piece.heads_row, first_cell = ROW in piece.before and any(map(_is_sign, beside)), False
            if text == ROW:
                labels, first_cell = [], True
            if piece.items:
                pieces.append(_Piece())
            pieces[-1].before += text
            pieces[-1].labels = labels
        elif text in _LOGIC:
            pieces += [_Piece(words=_LOGIC[text]), _Piece(labels=labels)]
        elif before is after is None and _is_aside(item, piece.before) and _is_wordless(item):
            pieces += [
                _Piece(words="if"),
                _Piece(_items(item[1:-1])),
                _Piece(words=" "),
                _Piece(labels=labels),
            ]
        elif _is_prose(item, before, after) or (before is after is None and _is_aside(item, piece.before)):
            pieces += [*_remark(item), _Piece(labels=labels)]
        else:
            piece.items.append([t for t in item if not t[0].startswith(LABEL)])
    return pieces


def _remark(item: list[Token]) -> list[_Piece]:
    """The words of a remark, and the formulas between its dollar signs."""
    stream, pieces = Stream(item), [_Piece(words=" ")]
    while stream.stack:
        text = stream.stack.pop()[0]
        if text == "$":
            inner = list[Token]()
            while stream.stack and (token := stream.stack.pop())[0] != "$":
                inner.append(token)
            pieces += [*_pieces(inner), _Piece(words=" ")]
        elif text in (r"\ref", r"\eqref", r"\cref", r"\Cref"):
            pieces[-1].words += f"#{{{stream.name()}}}"
        elif text[0] not in "\\{}#":
            pieces[-1].words += text
    return pieces


def split(tokens: list[Token], formula: Formula) -> list[Clause | str]:
    """The clauses and words of a tidied formula. In words, `#{name}` is a reference."""
    parts: list[_Piece | str] = []
    main: _Piece | None = None  # the chain that the next row may continue
    last: _Piece | None = None  # the piece just before, unless words came between
    before, remarked = "", False
    leading = False  # whether `main` is only what a quantifier before the chain says
    for piece in _pieces(_without_repeats(tokens)):
        before += piece.before
        if ROW in piece.before:
            remarked = leading = False
        if piece.words:
            parts.append(piece.words)
            leading &= piece.words in _LOGIC.values()
            last, remarked = None, piece.words not in ("implies", "iff")
            main = main if remarked else None
        elif piece.items:
            target = main if ROW in before else last
            if target and _continues(target, piece, before):
                marks = [mark for mark in ",:" if mark in before and ROW not in before]
                target.items += [[(mark, piece.items[0][0][1])] for mark in [*marks, " "]] + piece.items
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
        if tokens[row][0] == ROW and tokens[last][0] == tokens[first][0] and _joins([tokens[last]])
        if tokens[last - 1][0] not in ("^", "_", "{")
    }
    return [token for at, token in enumerate(tokens) if at not in repeats]


def _continues(chain: _Piece, piece: _Piece, between: str) -> bool:
    """Whether a piece belongs to the chain before it."""
    end = next(item for item in reversed(chain.items) if item[0][0] != " " or item is chain.items[0])
    if _is_sign(piece.items[0]) or _joins(end):
        return True
    if "," in between and ROW not in between:  # a list, as in `a, b > 0` or `i = 1, \dots, n`
        if GAP in between or CELL in between:
            return False
        return not piece.has_sign or (not chain.has_sign and len(chain.items) < 60)
    if ":" in between or r"\colon" in between:
        return not chain.has_sign and any(item[0][0] == TENDS for item in piece.items)
    if any(mark in between for mark in ",;."):
        return set(between) == {"."} and len(between) > 1
    if ROW in between:
        if piece.heads_row and chain.has_sign:
            return False
        return _joins(piece.items[0]) or not (piece.has_sign or between.count(CELL) > 1)
    if piece.items[0][0][0] in _OPERATORS:
        return not (piece.has_sign and chain.has_sign and GAP in between)
    return between == CELL and not (chain.has_sign and piece.has_sign)


def _clause(piece: _Piece, formula: Formula) -> Clause:
    sides: list[list[Token]] = [[]]
    signs: list[Token] = []
    for item in piece.items:
        if _is_sign(item):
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
