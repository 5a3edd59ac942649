"""Markdown as GitHub renders it. All text of a user's passes through here, and stays text."""

import re
from collections.abc import Iterable, Sequence

_MATH = re.compile(r"(?<![\\\w])\$(?!\s)([^$]+?)(?<!\s)\$(?!\d)")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|#$~&!]|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )")
# Tables split at |, and GitHub mangles < and > in mathematics and forbids \operatorname.
_SAFE_LATEX = {r"\|": r"\Vert ", "|": r"\vert ", "<": r"\lt ", ">": r"\gt ", "`": "'"}
_OPERATOR = re.compile(r"\\operatorname\*?\s*\{([^{}]*)\}")


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def escape(text: object) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _one_line(text))


def _latex(latex: str) -> str:
    for unsafe, safe in _SAFE_LATEX.items():
        latex = latex.replace(unsafe, safe)
    return _one_line(_OPERATOR.sub(r"\\mathop{\\mathrm{\1}}\\nolimits", latex))


def inline_math(latex: str) -> str:
    return f"$`{_latex(latex)}`$"


def display_math(latex: str) -> str:
    return f"```math\n{_latex(latex)}\n```"


def prose(text: object) -> str:
    """Escaped text, in which $...$ is mathematics."""
    pieces = _MATH.split(_one_line(text))
    return "".join(inline_math(p) if odd % 2 else _SPECIAL.sub(r"\\\g<0>", p) for odd, p in enumerate(pieces))


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    fence = _fence(text, 1)
    return f"{fence}{' ' * (len(fence) > 1)}{_one_line(text)}{' ' * (len(fence) > 1)}{fence}"


def code_block(text: str, language: str = "") -> str:
    return f"{_fence(text, 3)}{language}\n{text.rstrip()}\n{_fence(text, 3)}"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(
        "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", c) for c in line) + " |" for line in lines
    )


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def folded(summary: str, blocks: Iterable[str]) -> str:
    """`summary` is ours, never a user's."""
    return "\n\n".join([f"<details><summary>{summary}</summary>", *filter(None, blocks), "</details>"])


def mermaid_label(text: str) -> str:
    return re.sub(r"[^\w .,:()-]|_", lambda match: f"#{ord(match[0])};", _one_line(text))


def anchor(id: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", id.lower().encode("unicode_escape").decode())
