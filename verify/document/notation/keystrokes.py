"""A key that was missed, doubled or mistaken, as it shows in the print."""

import re
from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Side, Slip
from verify.formula.latex.forms import Form
from verify.formula.latex.spellings import LETTERS

_END = "(?![a-zA-Z])"  # of a command
_UNRAISED = r"(?<![_^])(?<![_^][{ ])"
_COMMANDS = "|".join(name[1:] for name in sorted(LETTERS) if len(name) > 3)
_COMMANDS += "|leq|geq|neq|cdots?|ldots|infty|frac|sqrt|langle|rangle|nabla"
_RANGE = (
    rf"\{{\s*\\?[a-zA-Z]+\s*(?:=|\\(?:in|sim|to|rightarrow|leq?|geq?){_END})(?:[^{{}}]|\{{[^{{}}]*\}})*\}}"
)
_WORDS = re.compile(
    r"\\(?:text[a-z]*|math(?:rm|sf|tt|it)|operatorname\*?|[mh]box|[a-zA-Z]*ref|cite[a-z]*|begin|end)\s*"
    r"(?:\[[^]]*\])?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
)
_PATTERNS = {
    "`{}` prints its range on the line. Is an underscore missing?": (
        rf"\\(?:sum|prod|(?:arg)?(?:max|min)|sup|inf|lim|bigcup|bigcap)\s*{_RANGE}"
    ),
    "only one character of `{}` is raised or lowered. Are braces missing?": (
        r"[_^]\s*\d\d+|(?<![a-zA-Z\\_])(?:e|10)\^-\w|\\(?:sum|prod)_[a-z]\s*=\s*\w"
    ),
    "`{}` prints as separate letters. Is a backslash missing?": (
        rf"(?<![\\a-zA-Z]){_UNRAISED}(?:{_COMMANDS})(?![a-zA-Z\d])"
    ),
    "`{}` has a minus where a sum has an equals sign.": r"\\(?:sum|prod)_\{\s*[a-z]\s*-\s*[01]\s*\}(?=\^)",
    "`{}` repeats an operator.": (
        rf"{_UNRAISED}(?:\+\s*\+(?!\s*\}})|(?<!\\cdot)(?<!\\cdot )\\cdot\s*\\cdot{_END}(?!\s*\\cdot))"
    ),
    "`{}` has two signs with nothing between them.": (
        rf"(?<=[^_^(\[{{,])[-+]\s*/(?=\s*[a-zA-Z\\\d])|(?<![(\[\\]),\s*,|\\(in|times|to)\s*\\\1{_END}"
    ),
    "`{}` has a number for its index.": r"(?:\\sum|\\prod|(?<=\\\})|(?<=\)))_\{\s*\d+\s*=[^{}]*\}",
    "nothing follows the `{}` before this bracket.": r"(?<=[^_^(\[,\s]) +[-+]\s*(?=(?:\\right\s*)?[)\]])",
}
_MISTYPED = [(re.compile(pattern), message) for message, pattern in _PATTERNS.items()]
_DIRECTIONS = {"<": "<", r"\le": "<", r"\lesssim": "<", ">": ">", r"\ge": ">", r"\gtrsim": ">"}


def _blanked(words: re.Match[str]) -> str:
    """An argmin is spelled in many ways."""
    name = re.sub(r"\\(?:operatorname\*?|math[a-z]{2}|text[a-z]*)|[^a-z]", "", words[0])
    return rf"\{name}".ljust(len(words[0])) if name in ("argmin", "argmax") else "#" * len(words[0])


def mistyped(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    for side in chain.sides:
        latex = _WORDS.sub(_blanked, side.excerpt.latex)
        for pattern, message in _MISTYPED:
            for found in pattern.finditer(latex):
                yield Slip(side, found.span(), "typing", message.format(" ".join(found[0].split())), 0.8)


def _letters_with_digits(chain: Chain) -> Iterator[tuple[Side, Form, Form, Form]]:
    """Each with the product in which they stand."""
    for side, row in chain.parts():
        for name, digit in pairwise(row.args) if row.kind == "row" else ():
            is_small = name.is_letter and len(name.text) == 1 and name.text.islower()
            if is_small and digit.kind == "number" and digit.span[0] == name.span[1]:
                yield side, row, name, digit


def _identifiers(chain: Chain) -> list[tuple[Form, Form]]:
    return [(name, digit) for _, _, name, digit in _letters_with_digits(chain)]


def stray_digits(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """Numbers are written before letters, so a digit right after one has lost its sign or its script.

    A name from a program, such as x0, is spelled so each time.
    """
    for side, row, name, digit in _letters_with_digits(chain):
        if any(row in part.walk() for part in side.parts if part.kind in ("name", "norm", "entry")):
            continue  # two indices, as in a_{n1}
        scripted = Form("name", name.text, (digit,)), Form("power", args=(name, digit))
        near = around.chains(chain.formula, name.text)
        is_between = len(row.args) == 3 and row.args[1] is digit and row.args[2].is_letter
        is_meant = is_between or any(other.has(form) for other in near for form in scripted)
        if is_meant and around.count(_identifiers, (name, digit), around.formulas(chain.formula)) == 1:
            message = f"a digit follows a letter in ${side.quoted(row)}$. Is a sign or a script missing?"
            yield Slip(side, name.span, "typing", message, 0.7)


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
    if {"<", ">"} <= {sign for clause in chain.formula.clauses for sign, _ in clause.signs}:
        return  # these may be the brackets of an inner product
    turns = [link for link in chain.links() if link[1] in _DIRECTIONS]
    for (_, first, _), (middle, second, side) in pairwise(turns):
        in_new_row = middle.excerpt.tokens[-1][1] != side.excerpt.tokens[0][1]
        is_single = in_new_row or all(part.kind != "row" for part in middle.parts)  # and not two formulas
        if _DIRECTIONS[first] != _DIRECTIONS[second] and is_single:
            message = f"the chain has both ${first}$ and ${second}$, so it does not compare its ends."
            yield Slip(side, (0, 1), "chain", message, 0.7)
            break
    for left, sign, _ in chain.links():
        is_assignment = sign == "=" and len(re.findall("[-+]", left.excerpt.latex)) == 1  # as in k += 1
        found = re.search(r"(?<=[^_^\s])\s+[-+]$", left.excerpt.latex)
        if found and not is_assignment and ".." not in chain.formula.whole.latex:
            message = f"nothing follows the ${found[0].strip()}$ before this ${sign}$."
            yield Slip(left, found.span(), "typing", message, 0.7)


def doubled_signs(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """Programs compare with ==, and a sign may be repeated at the start of the next row."""
    clause = chain.clause
    for (first, second), middle in zip(pairwise(clause.signs), clause.sides[1:], strict=False):
        is_spaced = re.search(r"=\s+=|\\(in|leq?|geq?)\s*\\\1" + _END, chain.formula.whole.latex)
        if first == second and not middle.tokens and is_spaced:
            side = next((side for side in chain.sides if side.excerpt.tokens[-1][1] == first[1]), None)
            if side:
                end = len(side.excerpt.latex)
                yield Slip(side, (end - 1, end), "typing", f"the ${first[0]}$ is typed twice.", 0.7)
