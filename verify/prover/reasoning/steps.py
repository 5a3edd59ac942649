"""Steps that several families take: into a quantified formula, into cases, and to a chosen element."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from flint import fmpq

from verify.formula.operations import is_random
from verify.formula.tree import Node, conjuncts
from verify.prover.kernel.statements import extrema, logic
from verify.prover.kernel.statements.normal import Monomial, normal, parted, rank, tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import body_at, equal, every, inside, is_binder
from verify.prover.reasoning.instances import bindings
from verify.prover.reasoning.scope import Known, Scope
from verify.prover.reasoning.terms import Pool
from verify.prover.reasoning.unfolding import carried

Consequences = Callable[[Scope, Proof], Iterable[Proof | None]]


@contextmanager
def tentatively(scope: Scope) -> Iterator[None]:
    """A guess that fails is not a step to show to the user."""
    count = len(scope.inquiry.stuck)
    try:
        yield
    finally:
        del scope.inquiry.stuck[count:]


def part(proof: Proof | None, position: int) -> Proof | None:
    """One conjunct."""
    if proof is None:
        return None
    piece = conjuncts(proof.claim)[position]
    return proof if piece == proof.claim else Proof(piece, logic.extracted, (proof.claim, piece), (proof,))


def kept(scope: Scope, proof: Proof | None) -> Proof | None:
    """The proof, which later steps will find if they ask for just its claim."""
    if proof:
        scope.proved[proof.claim] = proof
    return proof


def under(scope: Scope, proof: Proof | None, draw: Consequences) -> Iterator[Proof | None]:
    """What follows from each part of a formula, under the same quantifiers."""
    if proof is None:
        return
    formula = proof.claim
    if is_binder(formula, "forall"):
        inner, x, _ = scope.within(formula)
        for found in under(inner, inner.derive(logic.instance, formula, x, using=[proof]), draw):
            yield scope.generalise(x, formula.args[1], found)
    elif formula.kind == "implies":
        yield from under(scope, scope.derive(logic.detached, formula, using=[proof]), draw)
    elif (pieces := logic.pieces(formula)) is not None:
        for piece in pieces:
            yield from under(scope, Proof(piece, logic.extracted, (formula, piece), (proof,)), draw)
    else:
        yield from draw(scope, proof)


def drawn(scope: Scope, wanted: Callable[[Node], bool], draw: Consequences) -> Iterator[Proof | None]:
    """What follows from the known formulas that are wanted."""
    for source in dict.fromkeys(known.source for known in list(scope.known) if wanted(known.leaf)):
        yield from under(
            scope, source, lambda inner, proof: draw(inner, proof) if wanted(proof.claim) else ()
        )


def instances(scope: Scope, wanted: Callable[[Known], bool], pool: Pool) -> list[Proof]:
    """Of the known formulas that are wanted, at the terms of the pool."""
    found = (
        scope.instance(known, binding)
        for known in scope.known
        if wanted(known)
        for binding in (bindings(scope, known, pool) if known.variables else [{}])
    )
    return list({proof.claim: proof for proof in found if proof}.values())


def either_way(
    scope: Scope, claim: Node, test: Node, finish: Callable[[Scope, bool], Proof | None]
) -> Proof | None:
    """The claim where the test holds, and where it fails."""
    if not (both := scope.derive(logic.excluded_middle, test)):
        return None
    parts = [both]
    for case, holds in zip(both.claim.args, (True, False), strict=True):
        if not (found := finish(scope.assuming(case), holds)):
            return None
        parts.append(found)
    return Proof(claim, logic.cases, (claim, both.claim), tuple(parts))


def choosing(
    scope: Scope, claim: Node, source: Proof | None, finish: Callable[[Scope, Node], Proof | None]
) -> Proof | None:
    """The claim, by way of an element that the source says to exist."""
    if source is None:
        return None
    x = scope.variable(source.claim.args[0], claim, source.claim)
    x = replace(x, declared=replace(x.declared, random=is_random(source.claim)))
    inner = scope.assuming(every(inside(x, source.claim.args[1]), body_at(source.claim, x)), x)
    found = finish(inner, x)
    return found and scope.derive(extrema.obtained, claim, source.claim, x, using=[source, found])


def after(formula: Node, equations: Sequence[Proof]) -> Node:
    for equation in equations:
        formula = logic.replaced(formula, *equation.claim.args)
    return formula


def restated(scope: Scope, proof: Proof | None, equations: Sequence[Proof | None]) -> Proof | None:
    """The formula with the left sides of the equations replaced by their right sides."""
    given = [equation for equation in equations if equation]
    if proof is None or len(given) < len(equations):
        return None
    return carried(scope, after(proof.claim, given), proof, given)


def solved(scope: Scope, term: Node, equation: Proof | None) -> Proof | None:
    """`term == ...`, from an equation whose left side has the same normal form."""
    return equation and scope.restate(equation, equal(term, equation.claim.args[1]))


def monomial(m: Monomial) -> Node:
    return tree({m: fmpq(1)})


def separated(term: Node, varies: Callable[[Node], bool] = is_random) -> tuple[dict[Node, Node], Node]:
    """A term as a combination of monomials that vary, each with its coefficient, and what is left."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for m, c in normal(term).items():
        fixed, varying = parted(m, varies)
        groups.setdefault(varying, {})[fixed] = c
    rest = tree(groups.pop(frozenset(), {}))
    return {monomial(m): tree(groups[m]) for m in sorted(groups, key=rank)}, rest
