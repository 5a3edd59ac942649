"""Names with a customary meaning, in a statement that does not say whether it means that."""

from collections.abc import Collection

from verify.errors import VerifyError
from verify.formula.latex.printing import latex
from verify.formula.latex.spellings import CUSTOMARY
from verify.formula.latex.symbols import letter_of
from verify.formula.operations import is_random
from verify.formula.tree import Assertion, Node


def refuse_customary_names(assertion: Assertion, declared: Collection[str]) -> None:
    """Read as any number or function, such a name would refute a true claim."""
    described = set(declared).union(*[condition.free for condition in assertion.conditions])
    for name, symbol in assertion.symbols.items():
        unknown = name in CUSTOMARY and name not in declared and symbol.declared.kind == "function"
        if unknown or (name not in described and _is_customary(symbol, assertion)):
            raise VerifyError(
                f"say what {latex(symbol)} is, in a condition: its usual meaning is not assumed"
            )


def _is_customary(symbol: Node, assertion: Assertion) -> bool:
    name, kind, parts = symbol.text, symbol.declared.kind, set(assertion.claim.walk())
    others = [other for other in assertion.symbols.values() if other is not symbol]
    kin = [other for other in others if letter_of(other.text) == letter_of(name)]
    if name.startswith((r"\bar{", r"\overline{")):  # the mean of a family
        return any(len(other.args) > len(symbol.args) for other in kin)
    if name.endswith(r"_{\max}"):
        return any(other.text.endswith(r"_{\min}") for other in kin)
    if kind == "function":  # the normal density
        return name in (r"\phi", r"\varphi") and any(part.text in ("pi", "Phi") for part in parts)
    if not symbol.args or is_random(symbol):
        return False
    if name == r"\lambda":  # an eigenvalue
        return any(other.declared.kind == "matrix" for other in others)
    if name == "H":  # a harmonic number
        return (
            kind == "number"
            and not any(other.args for other in others)
            and any(p.text == "log" for p in parts)
        )
    # An entry of a vector, or a row of a matrix.
    rank = len(symbol.declared.shape)
    return any(len(o.declared.shape) == rank + 1 and len(o.args) == len(symbol.args) - 1 for o in kin)
