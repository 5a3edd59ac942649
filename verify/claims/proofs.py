"""The prover's answers as evidence. Its work is counted in steps, so a busy machine changes no verdict."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from verify import prover
from verify.claims.settings import by_effort, current
from verify.errors import VerifyError
from verify.formula.latex.printing import latex
from verify.formula.reading import is_latex, read
from verify.formula.tree import Assertion, substituted
from verify.prover.answering import answer, assertion_of
from verify.prover.kernel.meaning import is_scalar
from verify.prover.work import budget
from verify.verdicts import Case, Evidence, Verdict


def steps() -> int:
    return prover.DEFAULT_STEPS * by_effort(1, 1, 10)


def evidence(result: prover.Result) -> Evidence:
    verdict = Verdict(result.verdict)
    if verdict is Verdict.REFUTED:
        left, right = result.sides or ("", "")
        point = result.as_json()["witness"] or {}
        summary = "The witness meets every condition, and was confirmed exactly or with error bounds."
        # Of a finite model, the lines say more than the values do, such as the chances of its outcomes.
        lines = () if result.point else result.outline
        return Evidence(verdict, summary, witness=Case(point, left, "", right), details=lines)
    if verdict is Verdict.PROVED:
        return Evidence(verdict, "The checker replayed a proof for the whole domain.", details=result.outline)
    return Evidence(verdict, f"The prover stopped: {result.reason}")


def decided(assertion: Assertion, share: float = 1) -> Evidence:
    with budget(None, int(steps() * share)):
        return evidence(answer(assertion))


def _expanded(formulas: Sequence[Any]) -> list[Any]:
    return [current().expand(formula) if is_latex(formula) else formula for formula in formulas]


def proof(claim: Any, where: Sequence[Any], integer: Sequence[str], printed: str) -> Evidence:
    """`printed` is the LaTeX beside the claim. A verdict that it contradicts is a fault of the check."""
    claim, *where = _expanded([claim, *where])
    assertion = assertion_of(claim, where, integer, _expanded(current().definitions))
    found = decided(assertion)
    other = _in_the_same_variables(printed, assertion) if found.verdict is not Verdict.UNDECIDED else None
    with suppress(VerifyError):
        beside = decided(other, share=0.1) if other and other != assertion else found
        if {found.verdict, beside.verdict} == {Verdict.PROVED, Verdict.REFUTED}:
            summary = (
                f"The formula given to prove() is {found.verdict}, but under the same conditions the printed "
                f"statement is {beside.verdict}. They say different things: correct one, or use decide()."
            )
            return Evidence(Verdict.UNDECIDED, summary, witness=beside.witness, broken=True)
    return found


def _in_the_same_variables(printed: str, assertion: Assertion) -> Assertion | None:
    """The printed claim under the assertion's conditions, if it is readable and has no other symbol."""
    own = {latex(node).replace("\\var", "\\"): node for node in assertion.symbols.values()}
    try:
        statement = read(current().expand(printed), (), _expanded(current().definitions))
    except VerifyError:
        return None
    names = {name: latex(node).replace("\\var", "\\") for name, node in statement.symbols.items()}
    formulas = (statement.claim, *statement.conditions, *own.values())
    if not set(names.values()) <= own.keys() or not all(map(is_scalar, formulas)):
        return None
    claim, *conditions = (
        substituted(node, {x: own[name] for x, name in names.items()})
        for node in formulas[: 1 + len(statement.conditions)]
    )
    return Assertion(claim, (*assertion.conditions, *conditions))


def best_constant(claim: str, constant: str, where: Sequence[str], integer: Sequence[str]) -> Evidence:
    claim, *where = _expanded([claim, *where])
    best = prover.sharpen(claim, constant, where, integer=integer, timeout=None, steps=steps())
    return Evidence(Verdict.PROVED if len(best.certified) == 2 else Verdict.UNDECIDED, str(best))
