"""What the premises say of a symbol by their looks, so that it counts even where they could not be read."""

import re
from collections.abc import Iterable

from verify.document.context.symbols import subject, subjects, symbols
from verify.formula.tree import Assertion, Node

_MATRIX = (
    r"\\in[^:]*\^\{[^:]*\\times|\\in\W*\\math\w+\W*S\W*[_^]|\\text\{ is (?:a matrix|symmetric)|\\succ|\\prec"
)
_RANDOM = r"\\sim\b|\\text\{ is a random"
_COMPLEX = r"\\in\W*\\mathbb\W*[CFH]\b"
_SIGNED = (
    r"\\in\W*\\mathbb\W*[RZ]\}*\s*$|\\in\s*(?:\\left)?\s*(?:[\[(]|\\\{)\s*(?:-|\\pm)|\\ne\b|(?:<|\\le)\s*(?:0\s*$|-)|"
    r"(?:>|\\ge)\s*-"
)
_BOUNDED_BELOW_ZERO = re.compile(
    r"^\s*-[^<>=]*?(?:<|\\le\b)(.*)|^\s*(?:\\left)?(?:\||\\lvert)(.*?)(?:\\right)?(?:\||\\rvert)"
)


def _said(wording: str, premises: Iterable[str]) -> set[str]:
    found = (re.match(rf"(.*?)(?:{wording})", premise) for premise in premises)
    return {subject(name) for match in found if match for name in subjects(match[1])}


def signed(premises: list[str]) -> set[str]:
    """The symbols that the paper allows to be negative."""
    below = (_BOUNDED_BELOW_ZERO.match(premise) for premise in premises)
    return _said(_SIGNED, premises) | {subject(match[1] or match[2] or "") for match in below if match}


def is_mistyped(claim: Node, premises: list[str]) -> bool:
    """Whether the reading has a real constant where the paper has a matrix, or a complex or random one."""
    unreal, random = _said(f"{_MATRIX}|{_COMPLEX}", premises), _said(_RANDOM, premises)
    has_mean = any(part.text in ("expectation", "variance", "probability") for part in claim.walk())
    return any(
        (name in unreal and node.declared.kind == "number")
        or (name in random and has_mean and not node.declared.random)
        for node in Assertion(claim).symbols.values()
        if len(names := symbols(node.text)) == 1
        for name in names
    )
