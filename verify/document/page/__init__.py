"""One HTML page for a checked paper. It loads nothing, and a paper's text is only ever text in it."""

import contextlib
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from math_core import LatexError, LatexToMathML

from verify.document.judging.questions import STATUSES
from verify.document.results import Checked, Review, counted
from verify.document.source.paper import Clause, Formula

_SIGNS = {":=": r"\coloneqq", "=:": r"\eqqcolon"}
_MEANINGS = {
    "proved": "It holds as it was read, given the premises that are listed.",
    "suspect": "Probably a slip.",
    "refuted": "False, whatever the context.",
    "undecided": "It does not follow from what was read. This is no finding.",
    "assumed": "A definition, a hypothesis or a goal.",
    "unread": "Its notation was not understood.",
}
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
_RESPELLINGS = {  # for what the converter knows under another name
    r"\\text(?:up|normal|rm)\b|\\[mh]box\b": r"\\text",
    r"\\operatorname\*?(?=\{\s*[\\{])": r"\\mathop",
    r"\\dots[bcimo]\b": r"\\dots",
    r"\$([^$]*)\$": r"}\1\\text{",
}
LONGEST_TYPESET = 2_000  # characters; the converter's stack overflows on deep nesting
_UNSAFE = re.compile(r"\\(?:href|url|eqref|ref|label|def|let|(?:re)?newcommand)\b")


def page(review: Review) -> str:
    style, script = (files(__name__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{_digest(script)}'"
    checked = {(one.link.clause, one.link.position): one for one in review.links}
    flagged = {finding.formula for finding in review.findings}
    flagged |= {one.link.clause.formula for one in review.links if one.answer.status == "proved"}
    numbers = {f: n for n, f in enumerate(f for f in review.formulas if f.display or f in flagged)}
    counts = Counter(one.answer.status for one in review.links if one.link.clause.formula in numbers)
    filters = [
        f'<label class="{status}" title="{_MEANINGS[status]}">'
        f'<input type="checkbox" value="{status}" checked> '
        f"{counts[status]:,} {status}</label>"
        for status in STATUSES
        if counts[status]
    ]
    findings = [
        f'<li class="{finding.status}">'
        f'<a href="#f{numbers.get(finding.formula, "") if finding.formula else ""}">'
        f"{escape(finding.file)}:{finding.line}</a> <b>{finding.status}</b>: {_prose(finding.message)}</li>"
        for finding in review.findings
    ]
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(review.root)}, checked</title><style>{style}</style></head><body>
<h1>{escape(review.root)}</h1>
<p>{_prose(review.summary())}</p>
{"".join(f'<p class="note">{escape(warning)}</p>' for warning in review.warnings)}
<h2>{counted(len(findings), "finding") if findings else "No findings"}</h2>
<ol id="findings">{"".join(findings)}</ol>
<h2>The formulas</h2>
<p class="note">Every display, and each formula in the text that is proved or has a finding.
Click a sign to see how its link was read, and why it has its status.</p>
<nav aria-label="Filter by status">{"".join(filters)}</nav>
{"".join(_formula(formula, number, checked) for formula, number in numbers.items())}
<script>{script}</script></body></html>
"""


def _digest(script: str) -> str:
    return b64encode(sha256(script.encode()).digest()).decode()


def _math(latex: str, display: bool = False) -> str:
    """What cannot be typeset is shown as its source."""
    if len(latex) <= LONGEST_TYPESET and not _UNSAFE.search(latex):
        source = r"\displaystyle " * display + latex
        for spelling, known in _RESPELLINGS.items():
            source = re.sub(spelling, known, source)
        with contextlib.suppress(LatexError):
            return _CONVERTER.convert_with_local_state(source, displaystyle=False)
    return f"<code>{escape(latex)}</code>"


def _prose(text: str) -> str:
    """Formulas stand between dollar signs, and quoted source between backticks."""
    pieces = re.split(r"(\$[^$]*\$|`[^`]*`)", text)
    for at, piece in enumerate(pieces):
        if not at % 2:
            pieces[at] = escape(piece).replace("\n", "<br>")
        else:
            pieces[at] = _math(piece[1:-1]) if piece[0] == "$" else f"<code>{escape(piece[1:-1])}</code>"
    return "".join(pieces)


def _formula(formula: Formula, number: int, checked: dict[tuple[Clause, int], Checked]) -> str:
    parts = [
        "".join(_chain(part, checked)) if isinstance(part, Clause) else _words(part) for part in formula.parts
    ]
    where = escape(str(formula.first)) + ", in the text" * (not formula.display)
    return f'<section id="f{number}"><h3>{where}</h3><div class="parts">{"".join(parts)}</div></section>\n'


def _words(text: str) -> str:
    words = re.sub(r"#\{(.*?)\}", r"[\1]", text).strip(" .,")
    return f'<span class="words">{escape(words)}</span>' if words else ""


def _chain(clause: Clause, checked: dict[tuple[Clause, int], Checked]) -> Iterator[str]:
    """A row for each link: the first side, the sign with its status, and the next side."""
    first, *sides = (f'<span class="side">{_math(side.latex, True)}</span>' for side in clause.sides)
    is_long = len(sides) > 1 and len(clause.sides[0].latex) > 60
    yield f'<div class="chain{" long" * is_long}">{first}'
    for position, ((sign, _), side) in enumerate(zip(clause.signs, sides, strict=True)):
        typeset = _math(_SIGNS.get(sign, sign))
        if one := checked.get((clause, position)):
            status = one.answer.status
            yield f'<button class="sign {status}" data-status="{status}" aria-expanded="false">'
            yield f"{typeset}<small>{status}</small></button>{side}"
            yield f'<dl class="{status}" hidden>{_details(one)}</dl>'
        else:
            yield f'<span class="sign">{typeset}</span>{side}'
    yield "</div>"


def _details(one: Checked) -> str:
    answer = one.answer

    def formulas(*texts: str) -> list[str]:
        return [_math(text) for text in texts if text]

    rows: dict[str, Sequence[str]] = {
        answer.status.capitalize(): [_prose(answer.reason or _MEANINGS[answer.status])],
        "Read as": formulas(answer.reading),
        "Symbols": formulas(*answer.types) + ["Any other is a real number."] * bool(answer.types),
        "Repaired": formulas(answer.repair),
        "Premises": [f'{_math(f.latex)} <span class="note">{escape(f.source)}</span>' for f in one.premises],
        "Supposed": formulas(*answer.supposed),
        "Proof": [_prose(line) for line in answer.proof],
        "Witness": [escape("; ".join(answer.witness))] * bool(answer.witness),
        "Would follow from": formulas(answer.hint),
    }
    return "".join(f"<dt>{name}</dt><dd>{'<br>'.join(lines)}</dd>" for name, lines in rows.items() if lines)
