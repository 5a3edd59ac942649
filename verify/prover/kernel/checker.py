"""The checker. It knows nothing of how a proof was found, and uses nothing that the search computed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from verify.prover.kernel import rules, squares
from verify.prover.kernel.domains import Domain
from verify.prover.kernel.goals import Goal, require
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.terms import Term
from verify.prover.kernel.validity import require_fields, require_term
from verify.prover.work import forget

RULES = frozenset(
    [
        *(rules.Evident, rules.Subdivide, rules.Expand, rules.Simplify, rules.Factor, rules.Divide),
        *(rules.Between, rules.Compare, rules.Cases, rules.Split, rules.Branch, rules.Contradict),
        *(rules.Forget, rules.Substitute, rules.Generalise, rules.Monotone, rules.Concave, rules.Sweep),
        rules.Exponentiate,
        *(squares.Squares, squares.Order),
    ]
)


@dataclass(frozen=True, eq=False)
class Proof:
    rule: rules.Rule
    parts: tuple[Proof, ...] = ()


Proofs = Mapping[Goal, Proof]
Steps = dict[tuple[Goal, Proof], list[Goal]]


def check(goal: Goal, proof: Proof) -> Steps:
    """Replay a proof from its goal, and return each step's premises. Raises unless the goal is true."""
    forget()
    return _replay(goal._replace(domain=Domain(goal.domain.facts, goal.domain.integers)), proof)


def check_claim(problem: Problem, proofs: Proofs) -> list[Steps]:
    """Raises unless the claim is defined and true on the whole domain, which may be empty."""
    forget()
    return [_replay(goal, proofs.get(goal)) for goal, _ in replace(problem).obligations]


def check_empty(problem: Problem, proofs: Proofs) -> None:
    """Raises unless no point meets the hypotheses."""
    forget()
    for goal in replace(problem).emptiness:
        _replay(goal, proofs.get(goal))


def _replay(root: Goal, proof: Proof | None) -> Steps:
    steps, done, seen = Steps(), set[tuple[Goal, Proof]](), set[Term]()

    def visit(goal: Goal, step: Proof | None) -> None:
        require(type(step) is Proof and type(step.rule) in RULES and type(step.parts) is tuple)
        assert step is not None
        if (goal, step) in done:
            return
        require((goal, step) not in steps)  # begun and not done, so the proof would rest on itself
        require_fields(step.rule, seen)
        premises = steps[goal, step] = type(step.rule).premises(step.rule, goal)
        require(len(premises) == len(step.parts))
        for premise, part in zip(premises, step.parts, strict=True):
            visit(premise, part)
        done.add((goal, step))

    for term in (root.term, *[fact.term for fact in root.domain.facts]):
        require_term(term, seen)
    visit(root, proof)
    return steps
