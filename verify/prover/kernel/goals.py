"""Goals, and the conditions under which their terms are defined."""

from __future__ import annotations

from typing import NamedTuple

from verify.prover.kernel.algebra import EMPTY, domain_of
from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.functions import SPECIAL, replace, special_domain
from verify.prover.kernel.terms import ZERO, Rejected, Term, Undefined, subterms


class Goal(NamedTuple):
    """At every point of the domain where the term is defined, it is >= 0, or > 0 if strict."""

    term: Term
    strict: bool
    domain: Domain

    def given(self, *facts: Fact) -> Goal:
        return self._replace(domain=domain_of([*self.domain.facts, *facts], self.domain.integers))

    def replaced(self, replacements: dict[Term, Term], *facts: Fact) -> Goal:
        """The goal with subterms replaced, in its domain too. Replaced variables need not be integers."""
        try:
            moved = [Fact(replace(f.term, replacements), f.strict) for f in self.domain.facts]
            domain = domain_of([*moved, *facts], self.domain.integers - {t.name for t in replacements})
            return Goal(replace(self.term, replacements), self.strict, domain)
        except Undefined:
            return Goal(ZERO, False, EMPTY)


def require(condition: object) -> None:
    if not condition:
        raise Rejected


def conditions(term: Term, smooth_in: str | None = None) -> list[Fact]:
    """Facts that make a term defined; or, if it is defined for one x, smooth in x."""
    facts = []
    for node in subterms(term):
        if smooth_in is not None and smooth_in not in node.variables:
            continue
        require(smooth_in is None or node.op not in ("max", "pow"))
        if node.op in ("log", "psi", "pow"):
            facts.append(Fact(node.args[0], True))
        elif node.integrand:
            facts += [Fact(gap, True) for gap in node.integrand.margins(node.args[0])]
        elif node.op in SPECIAL:
            smooth = smooth_in is not None or node.weights[0] > 0
            facts += [Fact(*gap) for gap in special_domain(node.op, node.args[0], smooth)]
        for base, power in zip(node.args, node.weights, strict=True) if node.op == "product" else ():
            if smooth_in is not None and smooth_in not in base.variables:
                continue
            if power.q != 1:
                facts.append(Fact(base, power < 0 or smooth_in is not None))
            elif power < 0:
                facts.append(Fact(base**2, True))
    return list(dict.fromkeys(facts))


def defined(goal: Goal, *terms: Term) -> list[Goal]:
    """Premises that make new terms defined wherever the goal says anything."""
    sources = [goal.term, *[fact.term for fact in goal.domain.facts]]
    if all(any(term in subterms(source) for source in sources) for term in terms):
        return []
    # The condition on a power is stronger than its being defined, so it cannot be taken as known.
    known = {f for s in sources if all(node.op != "pow" for node in subterms(s)) for f in conditions(s)}
    return [Goal(*fact, goal.domain) for term in terms for fact in conditions(term) if fact not in known]
