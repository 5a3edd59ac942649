"""Facts times factors that are not negative, for claims in which unknowns are multiplied together."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from verify.formula.tree import Node, relation, times
from verify.prover.kernel.statements.normal import Monomial, Polynomial, rank, tree
from verify.prover.kernel.statements.trees import ONE, ZERO
from verify.prover.reasoning.laws import positive
from verify.prover.reasoning.scope import Fact, Scope, fact_of
from verify.prover.work import spend

MOST_PRODUCTS, ROUNDS = 50, 3


def times_fact(scope: Scope, weight: Node, fact: Fact) -> Fact | None:
    claim = relation(times(weight, tree(fact.gap)), "==" if fact.sign == "==" else ">=", ZERO)
    if fact.sign == "==":
        return fact_of(scope.combine(claim, (weight, fact.proof)))
    return fact_of(scope.combine(claim, (ONE, positive(scope, weight, False), fact.proof)))


def products(scope: Scope, goal: Polynomial, facts: Sequence[Fact]) -> list[Fact]:
    """Those that can cancel a term of the goal, or a term that an earlier one brings in."""
    signed = {
        a for f in facts if len(f.gap) == 1 for m, c in f.gap.items() if c > 0 and len(m) == 1 for a, _ in m
    }
    found: dict[tuple[int, Monomial], Fact | None] = {}
    wanted, seen = [(m, c > 0) for m, c in goal.items()], set[tuple[Monomial, bool]]()
    for _ in range(ROUNDS):
        brought = []
        for m, up in sorted(set(wanted) - seen, key=lambda pair: (rank(pair[0]), pair[1])):
            seen.add((m, up))
            for j, factor in _cancelling(m, up, facts):
                usable = facts[j].sign == "==" or all(a in signed or e % 2 != 1 for a, e in factor)
                if usable and (j, factor) not in found and len(found) < MOST_PRODUCTS:
                    new = found[j, factor] = (
                        times_fact(scope, tree({factor: fmpq(1)}), facts[j]) if factor else facts[j]
                    )
                    if new and m in new.gap:
                        brought += [(n, (c * new.gap[m] < 0) == up) for n, c in new.gap.items() if n != m]
        wanted = brought
    return [fact for (_, factor), fact in found.items() if fact and factor]


def _cancelling(m: Monomial, up: bool, facts: Sequence[Fact]) -> Iterator[tuple[int, Monomial]]:
    """The facts with a term that divides the monomial and has its sign, each with the quotient."""
    powers = dict(m)
    for j, fact in enumerate(facts):
        spend(len(fact.gap))
        for n, c in fact.gap.items() if len(fact.gap) > 1 else ():
            if n and (fact.sign == "==" or (c > 0) == up) and all(powers.get(a, 0) / e >= 1 for a, e in n):
                left = powers | {a: powers[a] - e for a, e in n}
                yield j, frozenset((a, e) for a, e in left.items() if e)
