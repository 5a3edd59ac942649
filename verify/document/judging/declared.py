"""What the premises say of a symbol by their looks, so that it counts even where they could not be read."""

import re
from collections.abc import Iterable
from itertools import combinations

from verify.document.context.conventions import ANY_NORM, IS_A_NAME, OWN_SENSE
from verify.document.context.matrices import CUSTOMARY, MAY_BE_MATRIX
from verify.document.context.symbols import subject, subjects, symbols
from verify.formula.tree import Assertion, Node

_MATRIX = (
    r"\\in[^:]*\^\{[^:]*\\times|\\in\W*\\math\w+\W*S\W*[_^]|"
    r"\\text\{ is (?:a matrix|symmetric|no real)|\\succ|\\prec"
)
_VECTOR = r"\\in\W*\\mathbb\W*R\}*\^\{?[a-zA-Z2-9]\}?\s*$"
_RANDOM = r"\\sim\b|\\text\{ is a random"
_EVENT = r"\\text\{ may be an event|=\s*(?:\\left)?\\\{"
_DEVIATION = re.compile(r"N\W*\([^,()]*,\s*\\sigma(_\w)?\s*(\\right)?\)")  # or is it the variance?
_ROOT = re.compile(r"^\{\\sqrt \{(.*)\}\}$")  # one that was not understood
_COMPLEX = r"\\in\W*\\mathbb\W*[CFH]\b"
_SIGNED = (
    r"\\in\W*\\mathbb\W*[RZ]\}*\s*$|\\in\s*(?:\\left)?\s*(?:[\[(]|\\\{)\s*(?:-|\\pm)|\\ne\b|(?:<|\\le)\s*(?:0\s*$|-)|"
    r"(?:>|\\ge)\s*-|\\text\{ may be negative"
)
_DIFFERENCE = r"=[^/{(]*(?:\([^()]*\)[^/{(]*)*-|=\s*(?:\\left\s*)?\\(?:langle|min_|inf_|lambda_\W*min|nabla)"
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


def events(premises: list[str]) -> set[str]:
    """The symbols that the paper calls events, or defines as sets."""
    return _said(_EVENT, premises)


def random(premises: list[str]) -> set[str]:
    return _said(_RANDOM, premises)


def nonnegative(premises: list[str]) -> set[str]:
    """The symbols that the paper allows to be zero."""
    return _said(r"\\ge\s*0\s*$|\\in\s*(?:\\left)?\[\s*0", premises) | {
        subject(match[1]) for premise in premises if (match := re.match(r"\s*0\s*\\le\b(.*)", premise))
    }


def _multiplies_arrays(claim: Node, source: str, premises: list[str]) -> bool:
    """Whether it multiplies, as numbers, two symbols that look like vectors or matrices."""
    looks = r"\\mathbf\W*[a-zA-Z\\]|\\boldsymbol"
    looks += r"|^[A-Z]$" * bool(re.search(r"\(\s*I\s*[-+]|\([A-Z] ?[A-Z]\)\^\{-1", source))
    doubted = _said(re.escape(MAY_BE_MATRIX), premises) | _in_both_orders(claim)

    def arrays(node: Node) -> set[str]:
        if node.kind in ("sum", "product", "power") or node.text == "exp":
            return set[str]().union(*map(arrays, node.args))
        is_number = node.kind in ("variable", "indexed") and node.declared.kind == "number"
        is_array = re.search(looks, node.text) or symbols(node.text) & doubted
        return {node.text} if is_number and is_array else set()

    return any(
        sum(bool(arrays(arg)) for arg in part.args) > 1
        if part.kind == "product"
        else part.kind == "power" and len(arrays(part)) > 1
        for part in claim.walk()
    )


def _in_both_orders(claim: Node) -> set[str]:
    """The capitals that it multiplies in two orders, which would be pointless if they were numbers."""
    pairs = set[tuple[Node, Node]]()
    for product in (part for part in claim.walk() if part.kind == "product"):
        factors = [arg.args[0] if arg.kind == "power" else arg for arg in product.args]
        factors = [f for f, sign in zip(factors, product.signs, strict=True) if sign != "/"]
        pairs.update(combinations([f for f in factors if f.text.partition("_")[0] in CUSTOMARY], 2))
    return {one.text.partition("_")[0] for one, other in pairs if one != other and (other, one) in pairs}


def _has_an_operator(claim: Node, source: str) -> bool:
    """Whether it has as a number the D of D(fg), where a factor would need no brackets."""
    applied = set(re.findall(r"(?<![\w\\^])(\\[dD]elta|D) ?\([a-z]+ ?[a-z]\)(?!\^)", source))
    return any(n.text in applied and n.declared.kind == "number" for n in claim.walk())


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
    if _has_an_operator(claim, source):
        return True
    names = {name.lstrip("\\") for name in _said(re.escape(IS_A_NAME), premises)}
    if any(part.kind == "constant" and part.text.lstrip("\\") in names for part in claim.walk()):
        return True
    if any(OWN_SENSE in premise for premise in premises) or _multiplies_arrays(claim, source, premises):
        return True
    if _said(_COMPLEX, premises) & symbols(source):
        return True
    unreal, by_chance = (
        _said(_MATRIX, premises),
        random(premises) | _said(r"\\text\{ may be random", premises),
    )
    vectors = _said(_VECTOR, [premise for premise in premises if "_" not in premise.partition(r"\in")[0]])
    if any(
        n.kind == "variable" and n.declared.kind == "number" and _ROOT.sub(r"\1", n.text) in vectors
        for n in Assertion(claim).symbols.values()
    ):
        return True
    nonlinear = _said(r"\\text\{ may be nonlinear", premises)
    has_mean = any(part.text in ("expectation", "variance", "probability") for part in claim.walk())
    if has_mean and any(map(_DEVIATION.search, [source, *premises])):
        return True
    if re.search(r"\\sum_.*\^\{?\\tau\b", source):  # by custom a stopping time
        by_chance.add(r"\tau")
    return any(
        (name in unreal and node.declared.kind == "number")
        or (name in nonlinear and node.declared.kind != "function")
        or (name in by_chance and has_mean and not node.declared.random)
        for node in Assertion(claim).symbols.values()
        if len(own := symbols(re.sub(r"_[A-Z]$", "", node.text))) == 1
        for name in own
    )
