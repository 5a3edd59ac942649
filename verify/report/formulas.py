"""LaTeX in a form that GitHub renders, with the same meaning.

A table splits at `|`, GitHub mangles `<` and `>`, and it refuses or lacks some commands.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|%[^\n]*\n?|.", re.DOTALL)
_SIGNS = {"|": r"\vert ", r"\|": r"\Vert ", "<": r"\lt ", ">": r"\gt "}
_RESPELT = {r"\>": r"\:", "`": "'", r"\`": "", r"\coloneqq": ":=", r"\eqqcolon": "=:"}
_DROPPED = {r"\nonumber", r"\notag", r"\[", r"\]", r"\(", r"\)", r"\qedhere", r"\allowbreak"}
_DROPPED_WITH_ARGUMENT = {r"\label", r"\tag", r"\phantom", r"\hphantom", r"\vphantom"}
_TEXT = {r"\text", r"\textrm", r"\textit", r"\textbf", r"\texttt", r"\textsf", r"\textnormal", r"\mbox"}
_DISPLAYS = re.compile(r"\\(begin|end)\s*\{(?:equation|align|eqnarray|gather|multline|split)\*?\}")

Group = list["str | Group"]
"""The tokens between two braces."""


def _grouped(latex: str) -> Group | None:
    """None if the braces do not match, or are nested beyond reason."""
    stack: list[Group] = [[]]
    for token in _TOKEN.findall(latex):
        if token == "{":
            stack.append([])
        elif token == "}" and len(stack) > 1:
            stack[-2].append(stack.pop())
        elif token == "}" or len(stack) > 100:
            return None
        elif not token.startswith("%"):
            stack[-1].append(token)
    return stack[0] if len(stack) == 1 else None


def _verbatim(group: Group) -> str:
    return "".join(item if isinstance(item, str) else "{" + _verbatim(item) + "}" for item in group)


def _argument(rest: Iterator[str | Group]) -> tuple[bool, Group]:
    """Whether a star comes first, and the next argument."""
    starred = False
    for item in rest:
        if item == "*":
            starred = True
        elif isinstance(item, list) or not item.isspace():
            return starred, item if isinstance(item, list) else [item]
    return starred, []


def _text(command: str, group: Group) -> str:
    """Text is closed around each sign and each formula in it, as a command would print there as typed."""
    parts, words, rest = [], "", iter(group)
    for item in rest:
        if isinstance(item, list):
            inner = _text(command, item)
        elif item in ("$", r"\("):
            inner = "{" + _math(list(takewhile(lambda token: token not in ("$", r"\)"), rest))) + "}"
        elif item in _SIGNS:
            inner = "{" + _SIGNS[item] + "}"
        else:
            words += _RESPELT.get(item, item)
            continue
        parts += [f"{command}{{{words}}}" * bool(words), inner]
        words = ""
    parts = [part for part in [*parts, f"{command}{{{words}}}" * bool(words)] if part]
    return parts[0] if len(parts) == 1 else "{" + "".join(parts) + "}"


def _math(group: Group) -> str:
    parts, rest = [], iter(group)
    for item in rest:
        if isinstance(item, list):
            parts.append("{" + _math(item) + "}")
        elif item in _TEXT:
            parts.append(_text(item, _argument(rest)[1]))
        elif item == r"\operatorname":
            starred, name = _argument(rest)
            parts.append(rf"\mathop{{\mathrm{{{_math(name)}}}}}" + r"\nolimits " * (not starred))
        elif item in _DROPPED_WITH_ARGUMENT:
            _argument(rest)
            parts.append(" ")
        elif item == r"\begin{array}":
            parts.append(item + "{" + _verbatim(_argument(rest)[1]).replace("`", "") + "}")
        else:
            parts.append(" " if item in _DROPPED else _SIGNS.get(item) or _RESPELT.get(item, item))
    return "".join(parts)


def _has_rows(group: Group) -> bool:
    depth = 0
    for item in (item for item in group if isinstance(item, str)):
        depth += item.startswith(r"\begin") - item.startswith(r"\end")
        if item in ("&", "\\\\") and not depth:
            return True
    return False


def renderable(latex: str) -> str | None:
    """On one line. None if its braces do not match."""
    if (group := _grouped(_DISPLAYS.sub(" ", latex))) is None:
        return None
    text = " ".join(_math(group).split())
    text += " " * text.endswith("\\")
    return rf"\begin{{aligned}}{text}\end{{aligned}}" if _has_rows(group) else text


def cost(latex: str) -> int:
    """What GitHub charges for a formula."""
    return 1 + latex.count("{")
