"""`prove` and `sharpen`: read a statement in any notation, and hand it to the methods that suit it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from verify.errors import VerifyError
from verify.formula.latex.printing import latex, reading
from verify.formula.reading import is_latex, read
from verify.formula.tree import Assertion, variable
from verify.formula.writing import written
from verify.prover.deciding import decide
from verify.prover.explaining import Notation
from verify.prover.kernel.definitions import without_definitions
from verify.prover.kernel.meaning import is_scalar
from verify.prover.posing import asserted, listed, names_in
from verify.prover.results import Result
from verify.prover.sharpened import Sharpened
from verify.prover.sharpening import sharpest
from verify.prover.work import DEFAULT_STEPS, budget


def prove(
    claim: Any, where: Any = (), *, integer: Any = (), timeout: float | None = 10, steps: int | None = None
) -> Result:
    """Decide whether `claim` holds wherever all of `where` do.

    Formulas are LaTeX, text or SymPy; `integer` names the variables that are whole numbers. The work ends
    after `timeout` seconds or `steps` steps. With `timeout=None` the answer does not depend on the machine.
    Raises VerifyError for bad input and for an empty domain.
    """
    where = listed(where)
    with budget(timeout, steps):
        assertion = assertion_of(claim, where, integer)
        result = answer(assertion, latex if is_latex(claim, *where) else written)
    return replace(result, reading=reading(assertion)) if is_latex(claim, *where) else result


def sharpen(
    claim: Any,
    constant: Any,
    where: Any = (),
    *,
    integer: Any = (),
    timeout: float | None = 30,
    steps: int | None = None,
) -> Sharpened:
    """Enclose the value of `constant` at which the claim turns from true to false.

    The constant may occur in the claim or in `where`. The other arguments are those of `prove`.
    """
    where = listed(where)
    with budget(timeout, 3 * DEFAULT_STEPS if timeout is None and steps is None else steps):
        if not is_latex(claim, *where):
            return sharpest(assertion_of(claim, where, integer), " ".join(names_in(constant)))
        name = latex(variable(str(constant).strip()))
        assertion = assertion_of(claim, [*where, rf"{name} \in \mathbb{{R}}"], integer)
        if name not in assertion.symbols or not is_scalar(assertion.symbols[name]):
            raise VerifyError(f"the constant must be a number that the statement names, and {name} is not")
        if is_about_numbers(assertion):
            return replace(sharpest(without_definitions(assertion), name), reading=reading(assertion))
        from verify.prover.bracketing import bracketed

        return replace(bracketed(assertion, name), reading=reading(assertion))


def assertion_of(claim: Any, where: Any, integer: Any, definitions: Sequence[str] = ()) -> Assertion:
    """A problem is LaTeX if any of its formulas is."""
    where = listed(where)
    if not is_latex(claim, *where):
        return asserted(claim, where, integer)
    if not all(isinstance(formula, str) for formula in (claim, *where)):
        raise VerifyError("LaTeX cannot be mixed with SymPy: give every formula as LaTeX")
    names = [name for item in listed(integer) for name in str(item).replace(",", " ").split()]
    return read(claim, [*where, *(rf"{name} \in \mathbb{{Z}}" for name in names)], definitions)


def is_about_numbers(assertion: Assertion) -> bool:
    plain = without_definitions(assertion)
    return all(map(is_scalar, (plain.claim, *plain.conditions)))


def answer(assertion: Assertion, notation: Notation = latex) -> Result:
    """Within the caller's budget."""
    if is_about_numbers(assertion):
        return decide(without_definitions(assertion), notation)
    from verify.prover.weighing import weigh

    return weigh(assertion)
