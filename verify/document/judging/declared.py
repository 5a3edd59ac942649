"""What the premises say of a symbol by their looks, so that it counts even where they could not be read."""

import re
from collections.abc import Iterable

from verify.document.context.premises import ANY_NORM
from verify.document.context.symbols import subject, subjects, symbols
from verify.formula.tree import Assertion, Node

_MATRIX = (
    r"\\in[^:]*\^\{[^:]*\\times|\\in\W*\\math\w+\W*S\W*[_^]|"
    r"\\text\{ is (?:a matrix|symmetric|no real)|\\succ|\\prec"
)
_RANDOM = r"\\sim\b|\\text\{ is a random"
_COMPLEX = r"\\in\W*\\mathbb\W*[CFH]\b"
_SIGNED = (
    r"\\in\W*\\mathbb\W*[RZ]\}*\s*$|\\in\s*(?:\\left)?\s*(?:[\[(]|\\\{)\s*(?:-|\\pm)|\\ne\b|(?:<|\\le)\s*(?:0\s*$|-)|"
    r"(?:>|\\ge)\s*-"
)
_DIFFERENCE = r"=[^/{(]*(?:\([^()]*\)[^/{(]*)*-"
_BOUNDED_BELOW_ZERO = re.compile(
    r"^\s*-[^<>=]*?(?:<|\\le\b)(.*)|^\s*(?:\\left)?(?:\||\\lvert)(.*?)(?:\\right)?(?:\||\\rvert)"
)


def _said(wording: str, premises: Iterable[str]) -> set[str]:
    found = (re.match(rf"(.*?)(?:{wording})", premise) for premise in premises)
    return {subject(name) for match in found if match for name in subjects(match[1])}


def signed(premises: list[str]) -> set[str]:
    """The symbols that the paper allows to be negative."""
    below = (_BOUNDED_BELOW_ZERO.match(premise) for premise in premises)
    return (
        _said(_SIGNED, premises)
        | _said(_DIFFERENCE, premises)
        | {subject(match[1] or match[2] or "") for match in below if match}
    )


def nonnegative(premises: list[str]) -> set[str]:
    """The symbols that the paper allows to be zero."""
    return _said(r"\\ge\s*0\s*$|\\in\s*(?:\\left)?\[\s*0", premises) | {
        subject(match[1]) for premise in premises if (match := re.match(r"\s*0\s*\\le\b(.*)", premise))
    }


def _multiplies_arrays(claim: Node, source: str) -> bool:
    """Whether a product of numbers has two factors that look like vectors or matrices."""
    looks = r"\\mathbf\W*[a-zA-Z\\]|\\boldsymbol"
    looks += r"|^[A-Z]$" * bool(re.search(r"\(\s*I\s*[-+]", source))

    def is_array(node: Node) -> bool:
        if node.kind in ("sum", "product", "power"):
            return any(map(is_array, node.args))
        is_symbol = node.kind in ("variable", "indexed")
        return is_symbol and node.declared.kind == "number" and bool(re.search(looks, node.text))

    return any(part.kind == "product" and sum(map(is_array, part.args)) > 1 for part in claim.walk())


def is_mistyped(claim: Node, source: str, premises: list[str]) -> bool:
    """Whether the reading has a real constant where the paper has a matrix, or a complex or random one."""
    has_norm = any(part.kind == "call" and part.text == "norm" for part in claim.walk())
    if (
        ANY_NORM in premises
        and has_norm
        and len(re.findall(r"\\\||Vert", source))
        > 2 * len(re.findall(r"(?:\\\||Vert)\s*(?:\^\{?2\}?)?_", source))
    ):
        return True
    if _multiplies_arrays(claim, source):
        return True
    unreal, random = _said(f"{_MATRIX}|{_COMPLEX}", premises), _said(_RANDOM, premises)
    has_mean = any(part.text in ("expectation", "variance", "probability") for part in claim.walk())
    if re.search(r"\\sum_.*\^\{?\\tau\b", source):  # by custom a stopping time
        random.add(r"\tau")
    return any(
        (name in unreal and node.declared.kind == "number")
        or (name in random and has_mean and not node.declared.random)
        for node in Assertion(claim).symbols.values()
        if len(names := symbols(node.text)) == 1
        for name in names
    )
