"""A key that was missed, doubled or mistaken, as it shows in the print."""

import re
from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Slip, is_plain
from verify.formula.latex.forms import Form
from verify.formula.latex.spellings import LETTERS

_END = "(?![a-zA-Z])"  # of a command
_UNRAISED = r"(?<![_^])(?<![_^][{ ])"
_COMMANDS = "|".join(name[1:] for name in sorted(LETTERS) if len(name) > 3)
_COMMANDS += "|leq|geq|neq|cdots?|ldots|infty|frac|sqrt|langle|rangle|nabla"
_RANGE = rf"\{{\s*\\?[a-zA-Z]+\s*(?:=|\\(?:in|sim|to|rightarrow|leq?|geq?){_END})[^{{}}]*\}}"
_WORDS = re.compile(
    r"\\(?:text[a-z]*|math(?:rm|sf|tt|it)|operatorname\*?|[mh]box|[a-zA-Z]*ref|cite[a-z]*|begin|end)\s*"
    r"(?:\[[^]]*\])?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
)
_PATTERNS = {
    "`{}` prints its range on the line. Is an underscore missing?": (
        rf"\\(?:sum|prod|max|min|sup|inf|lim|bigcup|bigcap)\s*{_RANGE}"
    ),
    "only one character of `{}` is raised or lowered. Are braces missing?": (
        r"[_^]\s*\d\d+|(?<![a-zA-Z\\_])(?:e|10)\^-\w|\\(?:sum|prod)_[a-z]\s*=\s*\w"
    ),
    "`{}` prints as separate letters. Is a backslash missing?": (
        rf"(?<![\\a-zA-Z]){_UNRAISED}(?:{_COMMANDS}){_END}"
    ),
    "`{}` has a minus where a sum has an equals sign.": r"\\(?:sum|prod)_\{\s*[a-z]\s*-\s*[01]\s*\}(?=\^)",
    "`{}` repeats an operator.": (
        rf"{_UNRAISED}(?:\+\s*\+(?!\s*\}})|(?<!\\cdot)(?<!\\cdot )\\cdot\s*\\cdot{_END}(?!\s*\\cdot))"
    ),
    "nothing follows the `{}` before this bracket.": r"(?<=[^_^(\[,\s]) +[-+]\s*(?=(?:\\right\s*)?[)\]])",
}
_MISTYPED = [(re.compile(pattern), message) for message, pattern in _PATTERNS.items()]
_DIRECTIONS = {"<": "<", r"\le": "<", r"\lesssim": "<", ">": ">", r"\ge": ">", r"\gtrsim": ">"}


def mistyped(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    for side in chain.sides:
        latex = _WORDS.sub(lambda words: "#" * len(words[0]), side.excerpt.latex)
        for pattern, message in _MISTYPED:
            for found in pattern.finditer(latex):
                yield Slip(side, found.span(), "typing", message.format(found[0].strip()), 0.8)


def stray_digits(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """Numbers are written before letters, so a digit right after one has lost its sign or its script."""
    for side, form in chain.parts():
        pairs = zip(pairwise(form.args), form.signs[1:], strict=True) if form.kind == "row" else ()
        for (first, second), sign in pairs:
            touch = not sign and first.span[1] == second.span[0]
            if touch and first.is_letter and is_plain(first.text) and second.kind == "number":
                span = first.span[0], second.span[1]
                message = f"a digit follows a letter in ${side.quoted(form)}$. Is a sign or a script missing?"
                yield Slip(side, span, "typing", message, 0.7)


def equations_as_indices(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """The keys for =, + and - lie together."""
    for side, use in chain.uses():
        if found := re.fullmatch(r"(\\?[a-zA-Z]+)_\{([a-z])=(\d)\}", use.name.text):
            letter, index, step = found.groups()
            for sign in "-+":
                shifted = Form("sum", "", (Form("name", index), Form("number", step)), ("+", sign))
                meant = Form("name", letter, (shifted,))
                if any(near.has(meant) for near in around.chains(chain.formula, letter)):
                    message = (
                        f"${side.quoted(use.name)}$ has an equation for its index. "
                        f"Is ${letter}_{{{index}{sign}{step}}}$ meant?"
                    )
                    yield Slip(side, use.name.span, "typing", message, 0.9)
                    break


def broken_chains(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A chain that turns round, or a side that breaks off."""
    turns = [(sign, right) for _, sign, right in chain.links() if sign in _DIRECTIONS]
    for (first, _), (second, side) in pairwise(turns):
        if _DIRECTIONS[first] != _DIRECTIONS[second]:
            message = f"the chain has both ${first}$ and ${second}$, so it does not compare its ends."
            yield Slip(side, (0, 1), "chain", message, 0.7)
            break
    for left, sign, _ in chain.links():
        if found := re.search(r"(?<=[^_^\s])\s+[-+]$", left.excerpt.latex):
            message = f"nothing follows the ${found[0].strip()}$ before this ${sign}$."
            yield Slip(left, found.span(), "typing", message, 0.7)
