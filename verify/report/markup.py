"""Markdown as GitHub renders it. All text of a user's passes through here, and stays text."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from verify.errors import VerifyError
from verify.formula.tex import Macros
from verify.report import formulas

_MATH = re.compile(r"(?<![\\\w])\$(?!\s)([^$]+?)(?<!\s)\$(?!\d)")
_WORDS = re.compile(r"\S(?:.*\S)?")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|#$~&!]|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )")
FORMULA = re.compile(r"\$`([^`\n]+)`\$|^```math\n(.+)$", re.MULTILINE)
FORMULA_COST = 900
"""GitHub allows 1,000."""
_standard = Macros().expand


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def escape(text: object) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _one_line(text))


@dataclass(frozen=True)
class Writer:
    """Writes the texts and formulas of one paper. A formula that GitHub could not render is shown as code."""

    expand: Callable[[str], str]

    def _latex(self, latex: str) -> str | None:
        try:
            safe = formulas.renderable(_standard(self.expand(latex)))
        except VerifyError:
            return None
        return safe if safe and formulas.cost(safe) <= FORMULA_COST else None

    def _formula(self, latex: str) -> str:
        return f"$`{safe}`$" if (safe := self._latex(latex)) else code(latex) * bool(latex.strip())

    def inline(self, latex: str) -> str:
        return self.prose(latex) if _is_prose(latex) else self._formula(latex)

    def display(self, latex: str) -> str:
        if _is_prose(latex):
            return self.prose(latex)
        return f"```math\n{safe}\n```" if (safe := self._latex(latex)) else code_block(latex, "latex")

    def prose(self, text: object, form: str = "{}") -> str:
        """Escaped text, in which $...$ is mathematics. `form` goes round the words alone."""
        pieces = _MATH.split(_one_line(text))
        return "".join(
            self._formula(piece)
            if odd % 2
            else _WORDS.sub(lambda words: form.format(escape(words[0])), piece)
            for odd, piece in enumerate(pieces)
        )

    def strong(self, text: object) -> str:
        return self.prose(text, "**{}**")

    def linked(self, text: str, target: str) -> str:
        """GitHub renders no mathematics in a link, so a title that has no words gets one."""
        words = "".join(_MATH.split(_one_line(text))[::2]).strip()
        return self.prose(text if words else f"{text} →", f"[{{}}]({target})")


def _is_prose(latex: str) -> bool:
    """As in `$f$ is convex`."""
    return bool(_MATH.search(re.sub(r"\\(text\w*|mbox)\s*\{.*", "", latex, flags=re.DOTALL)))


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


def sparse_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without the columns that are empty."""
    kept = [column for column in zip(columns, *rows, strict=True) if any(column[1:])]
    head, *body = zip(*kept, strict=True)
    return table(head, body)


def folded(summary: str, block: str) -> str:
    """`summary` is ours, never a user's."""
    return f"<details><summary>{summary}</summary>\n\n{block}\n\n</details>"


def mermaid_label(text: str) -> str:
    return re.sub(r"[^\w .,:()-]|_", lambda match: f"#{ord(match[0])};", _one_line(text))


def file_name(id: str, taken: Collection[str]) -> str:
    """A stem that any file system and any link can hold, and that is not taken."""
    stem = re.sub(r"[^a-z0-9]+", "-", id.lower().encode("unicode_escape").decode())[:100].strip("-")
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name and name not in taken)
