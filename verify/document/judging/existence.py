"""That a link has a value: its series converge, its minima are attained, its inverses exist."""

from collections.abc import Sequence
from contextlib import suppress

from verify.formula.tree import Node
from verify.prover.kernel.statements.definedness import has_value, provisos, requirements
from verify.prover.kernel.statements.normal import normal
from verify.prover.kernel.statements.trees import is_binder, is_call, is_infinite, pieces_of
from verify.prover.kernel.terms import Rejected
from verify.prover.reasoning.terms import is_sure


def existing(claim: Node, conditions: Sequence[Node]) -> list[Node]:
    """What may be supposed of it. Whether a formula that is written out has a value is a fact, and is not."""
    equations = [body for body in map(_innermost, conditions) if body.signs == ("==",)]
    known = {
        _head(equation.args[0]) for equation in equations if equation.args[0].kind in ("indexed", "apply")
    }
    with suppress(Rejected):
        needs = (*requirements(claim), *provisos(claim))
        return [need for need in needs if _is_open(_innermost(need), known)]
    return []


def valued(condition: Node) -> Node | None:
    """The term of which it says only that it has a value."""
    body = _innermost(condition)
    return body.args[0] if body.signs == ("==",) and body == has_value(body.args[0]) else None


def is_abstract(condition: Node) -> bool:
    """Whether it says that a binder has a value, which no finite instance could show."""
    return (term := valued(condition)) is not None and term.kind == "binder"


def _innermost(need: Node) -> Node:
    if is_sure(need):
        return _innermost(need.args[0].args[0])
    return _innermost(need.args[-1]) if is_binder(need, "forall") or need.kind == "implies" else need


def _head(term: Node) -> str:
    """The name of the family or the function of which the term is a value."""
    return _head(term.args[0]) if term.kind == "apply" else term.text


def _is_open(need: Node, known: set[str]) -> bool:
    term = need.args[0] if need.args else need
    if need.kind == "relation" and need == has_value(term):
        if is_binder(term, "sum", "prod", "integral"):
            return _may_converge(term, known)
        return bool(term.free) and term.kind != "power"
    if is_call(need, "finite"):
        return _may_be_finite(term)
    return need.kind == "relation" and is_call(term, "probability", "inner")


def _may_converge(node: Node, known: set[str]) -> bool:
    """It does over a finite set or a closed interval, and elsewhere if its terms are unknown or fall fast."""
    x, over, body = node.args
    if over.kind == "interval" and over.signs == ("<=", "<=") and not any(map(is_infinite, over.args)):
        return node.text == "integral"
    if node.text != "integral" and _may_be_finite(over):
        return True

    def is_unknown(term: Node) -> bool:
        parts = (part for part in term.walk() if part.kind in ("indexed", "apply") and x.text in part.free)
        return any(_head(part) not in known for part in parts)

    def falls(term: Node) -> bool:
        powers = [[(a, e) for a, e in m if x.text in a.free] for m in normal(term)]
        return node.text == "sum" and all(len(p) == 1 and p[0][0] == x and p[0][1] < -1 for p in powers)

    return all(is_unknown(term) or falls(term) for _, term in pieces_of(body, "sum"))


def _may_be_finite(over: Node) -> bool:
    if is_binder(over, "such"):  # a filter such as n > m leaves infinitely many
        return _may_be_finite(over.args[1]) or any(part.kind in ("indexed", "apply") for part in over.walk())
    if is_call(over, "range", "cube"):
        return _may_be_finite(over.args[0]) if over.text == "cube" else not any(map(is_infinite, over.args))
    return over.kind != "interval" and not is_call(over, "integers", "reals", "simplex")
