"""Take from the tokens the braces that group nothing, and the gaps that separate nothing."""

from itertools import pairwise

from verify.formula.functions import COMMANDS
from verify.formula.latex import spellings as sp
from verify.formula.latex.forms import Token

_LEANING = {*sp.RELATIONS, *sp.INFORMAL, "+", "-", "/", r"\cdot", r"\times", ",", ":", r"\implies", r"\iff"}
_OPERATORS = {r"\mathbb{E}", *sp.commands("Var det trace diag")}
UNKNOWN = 99  # arguments of an unknown command: all the braces that follow it
_ARGUMENTS = {"^": 1, "_": 1, r"\frac": 2, r"\binom": 2, r"\sqrt": 1}


def without_idle_braces(found: list[Token]) -> list[Token]:
    """Braces that hold no argument do not print, so they group nothing."""
    idle: set[int] = set()
    opened: list[tuple[int, int]] = []
    wanted = 0  # arguments that the last command still takes
    for index, token in enumerate(found):
        if token.text == "{":
            opened.append((index, wanted))
            wanted = 0
        elif token.text == "}" and opened:
            start, wanted = opened.pop()
            inside, after = found[start + 1 : index], found[index + 1 : index + 2]
            before = found[start - 1].text if start else ""
            if not wanted and not _needs_braces(before, inside, after[0].text if after else ""):
                idle |= {start, index}
            wanted = max(wanted - 1, 0)
        elif token.text in _ARGUMENTS or token.kind == "unknown":
            wanted = _ARGUMENTS.get(token.text, 1)
        elif (token.text == "]" and any(t.text == r"\sqrt" for t in found[max(index - 6, 0) : index])) or (
            token.kind == "sign" and (token.text in sp.ACCENTS or _is_function(token.text))
        ):
            wanted = 1
        elif token.kind == "sign" and token.text[:1] == "\\" and token.text not in sp.ARGUMENTLESS:
            wanted = UNKNOWN
        elif wanted > 2:
            wanted = 0
        else:
            wanted = max(wanted - (len(token.text) if token.kind == "number" else 1), 0)
    return [token for index, token in enumerate(found) if index not in idle]


def _needs_braces(before: str, inside: list[Token], after: str) -> bool:
    """Whether they hold a fraction or an operator's sum, or make a script apply to more than one name."""
    depth, outer = 0, set()
    for token in inside:
        outer.add(token.text if depth == 0 else "")
        depth += (token.text == "{") - (token.text == "}")
    scripted = after in ("^", "_", "'", "!") and bool(outer & {after, "+", "-"}) and len(inside) > 1
    return (
        scripted
        or (before in _OPERATORS and bool(outer & {"+", "-"}))
        or bool(outer & {r"\over", r"\choose"})
    )


def _is_function(text: str) -> bool:
    return text in COMMANDS or text.startswith(r"\call ")


def without_idle_gaps(found: list[Token]) -> list[Token]:
    """A gap or a new row separates two formulas, unless an operator beside it joins them."""
    if all(token.kind != "gap" for token in found):
        return found
    kept: list[Token] = []
    for token, after in pairwise([*found, Token("gap", "", (0, 0))]):
        beside = (kept[-1] if kept else token._replace(kind="gap"), after)
        if token.kind != "gap" or not any((t.kind == "gap" and t is after) or _leans(t) for t in beside):
            kept.append(token)
    return kept[1:] if kept and kept[0].kind == "gap" else kept


def _leans(token: Token) -> bool:
    return token.text in _LEANING or token.kind == "prose"


def with_round_ends(found: list[Token]) -> list[Token]:
    """The open end of an interval as the French write it, in `x \\in ]0, 1[`."""
    for at, token in enumerate(found[:-4]):
        if token.text == r"\in" and found[at + 1].text in ("[", "]"):
            end = next((k for k in range(at + 2, len(found)) if found[k].text in ("[", "]")), 0)
            is_last = end + 1 == len(found) or found[end + 1].text in (",", ":", ".", "}", ")")
            if is_last and [inner.text for inner in found[at:end]].count(",") == 1:
                for k, turned in ((at + 1, {"]": "("}), (end, {"[": ")"})):
                    found[k] = found[k]._replace(text=turned.get(found[k].text, found[k].text))
    return found
