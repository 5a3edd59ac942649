"""The two rules that compute: a combination of facts, and a lemma about numbers."""

from verify.formula.operations import type_of
from verify.formula.tree import Assertion, Node, minus, substituted, times
from verify.prover.kernel.checker import Proofs
from verify.prover.kernel.goals import require
from verify.prover.kernel.meaning import is_scalar
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.statements.definedness import provisos, requirements
from verify.prover.kernel.statements.normal import is_zero, normal, rational
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.trees import ZERO, at_most, sides, squared
from verify.prover.kernel.statements.types import fits, symbols, well_typed

Summand = tuple[Node, tuple[Node, ...]]  # a weight, times the gaps of some facts


def gap(fact: Node) -> Node:
    """The side that is larger less the other, or for an equation the left less the right."""
    left, sign, right = sides(fact)
    require(sign in ("<", "<=", ">", ">=", "=="))
    return minus(right, left) if sign in ("<", "<=") else minus(left, right)


@rule("a combination")
def combined(claim: Node, summands: tuple[Summand, ...]) -> Inference:
    """The claim's gap is a sum, in which each product is 0 by an equation, or else is at least 0."""
    terms, premises, positive = [gap(claim)], [], False
    for weight, facts in summands:
        signs = {fact.signs[0] for fact in facts}
        if "==" not in signs:
            value = rational(normal(weight))
            require(claim.signs != ("==",) and value is not None and value > 0)
            positive |= signs <= {"<", ">"}
        terms.append(times(weight, *map(gap, facts)))
        premises += [*facts, *requirements(weight)]
    rest = Node("sum", args=tuple(terms), signs=("+",) + ("-",) * len(summands))
    require(well_typed(rest) and is_zero(normal(rest)) and (positive or claim.signs[0] not in ("<", ">")))
    return Inference(claim, list(dict.fromkeys([*premises, *provisos(rest)])))


@rule("a square is at least 0")
def square(v: Node) -> Inference:
    return Inference(at_most(ZERO, squared(v)))


@rule("an inequality between numbers")
def scalar(lemma: Assertion, values: tuple[tuple[Node, Node], ...], proofs: Proofs) -> Inference:
    """A lemma of the scalar prover, with a term for each of its variables."""
    formulas = (lemma.claim, *lemma.conditions)
    require(all(is_scalar(f) and well_typed(f) for f in formulas))
    terms = {x.text: term for x, term in values}
    require(len(terms) == len(values) and all(symbols(f) <= {x for x, _ in values} for f in formulas))
    require(all(fits(type_of(term), x.declared) for x, term in values))
    # The scalar prover takes its hypotheses to be defined as they are written there.
    needed = [f for condition in lemma.conditions for f in (condition, *requirements(condition))]
    premises = [
        *[substituted(f, terms) for f in needed],
        *[f for t in terms.values() for f in requirements(t)],
    ]
    return Inference(
        substituted(lemma.claim, terms), list(dict.fromkeys(premises)), True, (Problem.of(lemma), proofs)
    )
