"""What a branch of mathematics offers to the search. It only proposes: the kernel checks every step."""

from collections.abc import Iterable

from verify.formula.tree import Node
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.reasoning.scope import Fact, Scope
from verify.prover.reasoning.terms import Pool

Proofs = Iterable[Proof | None]  # None stands for a step that did not apply


class Family:
    def evident(self, scope: Scope) -> Proofs:
        """What the conditions say in other words. It is learnt before the search starts."""
        return ()

    def invariants(self, scope: Scope, claim: Node) -> Proofs:
        """Lemmas that are worth having before a thorough search starts."""
        return ()

    def equation(self, scope: Scope, term: Node) -> Proof | None:
        """`term == something`, if the term should always be replaced. Its parts have been already."""
        return None

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        """A claim that compares no numbers, such as membership, or that a term is defined."""
        return None

    def finite(self, scope: Scope, x: Node) -> Proof | None:
        """That a random monomial is integrable, for a reason other than its size."""
        return None

    def signs(self, scope: Scope, term: Node) -> Proofs:
        """Cheap facts about one term. Side conditions rest on them."""
        return ()

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        """The usual facts about the terms present. Their terms join the pool."""
        return ()

    def consequences(self, scope: Scope, fact: Fact) -> Proofs:
        """Other forms of a fact, such as its square."""
        return ()

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        """Facts that are many or dear, for when the usual ones fail."""
        return ()

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        """Attempts at a comparison, made lazily. What they reduce it to is tried with the given effort."""
        return ()
