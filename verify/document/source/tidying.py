"""Take from a formula all that only changes its looks."""

import re

from verify.document.source.frames import GAP, LABEL, ROW, unframed
from verify.formula.latex.spellings import LETTERS
from verify.formula.tex.tokens import PARAGRAPH, Place, Stream, Token, written

DEEPEST = 200  # decorations inside one another


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


SIZES = commands("tiny scriptsize footnotesize small normalsize large Large LARGE")
_STYLES = SIZES | commands("displaystyle textstyle scriptstyle scriptscriptstyle boldmath")
_DROPPED = _STYLES | commands(
    "nonumber notag qedhere qed limits nolimits allowbreak displaybreak nobreak strut mathstrut hfill "
    "noindent numberthis centering hline thinspace negthinspace medspace thickspace ! / - IEEEnonumber "
    "nonscript omit normalfont hfil vfill IEEEyesnumber allowdisplaybreaks footnotemark smallskip medskip "
    "bigskip adjustlimits selectfont "
    "IEEEyessubnumber IEEEnosubnumber IEEEQEDhere Halmos pagebreak nopagebreak linebreak hdashline"
)
_SPACES = commands(", ; : > enspace") | {"\\ ", "\\", "~", PARAGRAPH, " ", "\\\t"}
_DROPPED_WITH_ARGUMENT = commands(
    "tag vspace phantom hphantom vphantom color footnote intertext shortintertext noalign mspace "
    "stepcounter refstepcounter marginpar leftroot uproot"
)
_UNWRAPPED = commands(
    "boxed smash mathclap mathllap mathrlap lefteqn shoveleft shoveright cancel bcancel mathrel mathbin "
    "mathord mathopen mathclose mathinner mathop underbrace overbrace underbracket overbracket "
    "smashoperator medmath Aboxed rlap llap clap hl cramped"
)
_UNWRAPPED_SECOND = commands("textcolor mathcolor colorbox raisebox scalebox")
_FONTS = {r"\cal": r"\mathcal", r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\sf": r"\mathsf"}
_FONTS |= {r"\it": r"\mathit", r"\tt": r"\mathtt"}
_SYNONYMS = {r"\lparen": "(", r"\rparen": ")", r"\lbrack": "[", r"\rbrack": "]", r"\lbrace": r"\{"}
_SYNONYMS |= {r"\rbrace": r"\}"}
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
_LAYOUT = re.compile(
    r"\\(begin|end)\{"
    r"(split|aligned|alignedat|[lr]?gathered|multlined|subequations|autobreak|IEEEeqnarraybox)\}"
)
_MATRIX = re.compile(r"matrix|cases|array")
_LENGTH = re.compile(r"\s*-?[\d.]+\s*(pt|mm|cm|em|ex|in|mu|\\[a-z]+)\s*|\\[a-z]+")
_BEFORE_A_TERM = commands("le leq ge geq cdot") | {"", "+", "-", "=", "(", "["}
_SKIPS = commands("kern mkern hskip mskip vskip")
_DIMENSION = re.compile(r" ?(-?) ?[\d.]+ ?(pt|mm|cm|em|ex|in|mu)")
_SCRIPTS = ("^", "_")
_SPECIAL = _SPACES | set("^_{}<.")
_ENDS_OF_PROOFS = commands("square blacksquare Box qedsymbol")
_SETTING = re.compile(r"\\(\w+(muskip|displayskip|displayshortskip)|arraycolsep|jot)")
_DELIMITER = re.compile(r"\\(left|right|[bB]igg?[lr]?)")
_BOXES = commands("mbox hbox text textrm textnormal fbox makebox framebox")
_RELATIONS = commands("le leq ge geq in ne neq") | set("=<>$")


def tidied(tokens: list[Token]) -> list[Token]:
    """Wide spaces become GAP, and narrow ones a space. Labels become single tokens."""
    stream, result = Stream(tokens), list[Token]()
    groups: list[tuple[int, bool]] = []  # where each open brace is in the result, and whether it is kept
    budget = DEEPEST * len(tokens)
    while stream.stack and budget > 0:
        text, place = token = stream.stack.pop()
        if text not in _SPECIAL and text[0] != "\\":
            result.append(token)
        elif text in _SPACES:
            if result and result[-1][0] != " ":
                result.append((" ", place))
        elif text in _SCRIPTS and [text for text, _ in stream.stack[-2:]] == ["}", "{"]:
            del stream.stack[-2:]
        elif text == "{":
            kept = not (
                ((after := stream.upcoming()) in _STYLES or after == r"\color") and not _is_argument(result)
            )
            groups.append((len(result), kept))
            result += [token] * kept
        elif text == "}":
            result += [token] * (not groups or groups.pop()[1])
        elif text == "<" and _opens_inner_product(result, stream):
            result.append((r"\langle", place))
        elif text == "." and result and result[-1][0] == "." and _is_ellipsis(result, stream):
            result[-1] = r"\dots", place
            while stream.stack and stream.stack[-1][0] == ".":
                stream.stack.pop()
        elif text[0] != "\\":
            result.append(token)
        elif text in _INFIXES and groups and groups[-1][1]:
            start = groups[-1][0] + 1
            result[start:] = [(_INFIXES[text], place), ("{", place), *result[start:], ("}", place)]
            stream.push([*_braced(stream.until("}"), place), ("}", place)])
        elif (inner := _replacement(text, place, stream, result)) is not None:
            budget -= len(inner)
            stream.push(inner)
        else:
            result.append(token)
    return unframed(result + stream.stack[::-1])


def _opens_inner_product(before: list[Token], stream: Stream) -> bool:
    """A < without a left side, as in `a + <x, y>`. Its > becomes an angle bracket too."""
    last = next((text for text, _ in reversed(before) if text != " "), "")
    ahead = [text for text, _ in stream.stack[:-60:-1]]
    inside = ahead[: ahead.index(">")] if ">" in ahead else []
    if last not in _BEFORE_A_TERM or "," not in inside or {"<", "=", ROW} & set(inside):
        return False
    stream.stack[-len(inside) - 1] = r"\rangle", stream.stack[-len(inside) - 1][1]
    return True


def _is_ellipsis(before: list[Token], stream: Stream) -> bool:
    r"""Typed dots, but not a full stop after `\right.`, nor two at the end."""
    return [text for text, _ in before[-2:-1]] not in ([r"\right"], [r"\left"]) and bool(stream.upcoming())


def _is_argument(before: list[Token]) -> bool:
    last = next((text for text, _ in reversed(before) if text != " "), "")
    return last in (*_SCRIPTS, "}") or (last[:1] == "\\" and last != ROW)


def _has_words(tokens: list[Token]) -> bool:
    return any(text.startswith((r"\text", r"\mbox")) for text, _ in tokens)


def _is_layout(text: str) -> bool:
    return text.startswith(r"\begin") and bool(_LAYOUT.fullmatch(text))


def _braced(tokens: list[Token], place: Place) -> list[Token]:
    return [("{", place), *tokens, ("}", place)]


def _replacement(text: str, place: Place, stream: Stream, result: list[Token]) -> list[Token] | None:
    """What is still to be read in the place of a command, or None if the command stays."""
    if _DELIMITER.fullmatch(text) and stream.peek() in _ANGLES:
        return [(text, place), (_ANGLES[stream.stack.pop()[0]], place)]
    if text in _SYNONYMS:
        return [(_SYNONYMS[text], place)]
    if text in _DROPPED or (text in _ENDS_OF_PROOFS and not stream.upcoming()):
        return []
    if text in _DROPPED_WITH_ARGUMENT:
        stream.take("*")
        stream.optional()
        stream.argument()
        return []
    if text in (r"\eqno", r"\leqno"):
        stream.stack.clear()
        return []
    if text in _BOXES and (boxed := _unboxed(text, place, stream)):
        return _braced(boxed, place) if result and result[-1][0] in _SCRIPTS else boxed
    if text in _SKIPS or (_SETTING.fullmatch(text) and stream.take("=")):
        found = _DIMENSION.match("".join(text for text, _ in stream.stack[:-12:-1]))
        for _ in range(found.end() if found else 0):  # a unit may run into the letters after it
            first, at = stream.stack.pop()
            stream.push([(first[1:], at)] if first[1:] else [])
        return [(GAP, place)] if found and text == r"\hskip" and not found[1] else []
    if text == r"\label":
        stream.optional()
        result.append((LABEL + stream.name(), place))
        return []
    if text in (r"\qquad", r"\hspace"):
        if text == r"\hspace":
            stream.take("*")
            if stream.name().startswith("-"):
                return []
        return [(GAP, place)]
    if text in (ROW, r"\cr", r"\newline"):
        stream.take("*")
        if stream.stack and stream.stack[-1][0] == "[":
            inside = stream.optional() or []
            if not _LENGTH.fullmatch(written(inside)):
                stream.push([("[", place), *inside, ("]", place)])
        result.append((ROW, place))
        return []
    if text == r"\MoveEqLeft" or _LAYOUT.fullmatch(text):
        if re.fullmatch(r"\[[tbc\d.]\]", written(stream.stack[:-4:-1])):
            stream.optional()
        if text in (r"\begin{alignedat}", r"\begin{IEEEeqnarraybox}"):
            stream.argument()
        return []
    if text.startswith(r"\begin{") and _is_layout(stream.upcoming()) and not _MATRIX.search(text):
        return stream.through(text.replace("begin", "end", 1))  # the author's own name for a layout
    if text in _FONTS:
        stream.peek()
        if len(stream.stack) == len(inside := stream.until("}")):  # no brace ends it
            stream.push(inside)
            return [(_FONTS[text], place), *_braced(stream.argument(), place)]
        return [(_FONTS[text], place), *_braced(inside, place), ("}", place)]
    if text in _UNWRAPPED or text in _UNWRAPPED_SECOND:
        if not re.fullmatch(r"\\math(open|close|ord|bin|rel)", text):
            stream.optional()
        if text in _UNWRAPPED_SECOND:
            stream.argument()
        inner = stream.argument()
        if text in _UNWRAPPED_SECOND and not _has_words(inner):
            inner = [token for token in inner if token[0] != "$"]
        if text.endswith(("brace", "bracket")) and stream.take("_" if "under" in text else "^"):
            bare = stream.peek().startswith((r"\text", r"\math", r"\substack"))
            for _ in range(1 + bare):
                stream.argument()
        is_group = any(word in _FONTS or word in _INFIXES for word, _ in inner)
        return _braced(inner, place) if is_group or (result and result[-1][0] in _SCRIPTS) else inner
    return None


def _unboxed(command: str, place: Place, stream: Stream) -> list[Token]:
    r"""The term in a box that holds nothing else, as in \mbox{\boldmath$x$}. Any other box stays."""
    while command in (r"\makebox", r"\framebox") and stream.optional() is not None:
        pass
    if stream.upcoming() != "{":
        return []
    held = stream.argument()
    inner = [token for token in held if token[0] not in _STYLES]
    is_bold = any(text == r"\boldmath" for text, _ in held)
    words = [text for text, _ in inner if text != " " or not is_bold]
    if words[:1] == words[-1:] == ["$"] and len(words) > 2 and _RELATIONS.isdisjoint(words[1:-1]):
        term = [token for token in inner if token[0] != "$"]
        return [(r"\boldsymbol", place), *_braced(term, place)] if is_bold else term
    if len(words) == 1 and words[0] in LETTERS:
        return inner
    stream.push(_braced(held, place))
    return []
