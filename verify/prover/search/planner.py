"""An and-or search for proofs, deepened step by step and pruned by sample points."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from verify.prover.kernel.algebra import EMPTY
from verify.prover.kernel.checker import Proof
from verify.prover.kernel.domains import evident
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.rules import Branch, Cases, Evident, Factor, Simplify
from verify.prover.kernel.terms import Rejected
from verify.prover.search.moves import moves
from verify.prover.search.plans import Move
from verify.prover.search.sampling import plausible
from verify.prover.work import allowance, spend

EVIDENT = Proof(Evident())
MAX_HEIGHT = 70
MOST_PER_MOVE = 8_000_000
_CUTS = (Branch, Cases, Factor, Simplify)


class Planner:
    def __init__(self) -> None:
        self.proofs: dict[Goal, Proof] = {}
        self.failed: dict[Goal, float] = {}  # the largest depth that did not suffice
        self.options: dict[Goal, tuple[list[Move], Iterator[Move]]] = {}
        self.expansions: dict[tuple[Goal, Move], list[Goal] | None] = {}
        self.path: list[Goal] = []
        self.depths: dict[Goal, int] = {}

    def prove(self, goal: Goal, deepest: int) -> Proof | None:
        """Resumes at the depth where it was last interrupted."""
        self.path = []
        while (depth := self.depths.get(goal, 0)) <= deepest:
            if proof := self.solve(goal, depth):
                return proof
            self.depths[goal] = depth + 1
        return None

    def prove_by(self, goal: Goal, first: Iterable[Move], depth: int) -> Proof | None:
        """Start with one of these moves."""
        self.path = []
        return next(filter(None, (self.apply(goal, move, depth) for move in first)), None)

    def prove_all(self, goals: Iterable[Goal], deepest: int) -> dict[Goal, Proof] | None:
        proofs = {}
        for goal in goals:
            if not (proof := self.prove(goal, deepest)):
                return None
            proofs[goal] = proof
        return proofs

    def prove_claim(self, problem: Problem, deepest: int) -> dict[Goal, Proof] | None:
        """Proofs for `check_claim`. It looks neither for a counterexample nor for a point of the domain."""
        try:
            goals = [obligation.goal for obligation in problem.obligations]
            hopeful = all(_trivial(goal) or plausible(*goal) for goal in goals)
        except Rejected:
            return None
        return self.prove_all(goals, deepest) if hopeful else None

    def solve(self, goal: Goal, depth: int) -> Proof | None:
        spend(5)
        if goal in self.proofs:
            return self.proofs[goal]
        if self.failed.get(goal, -1) >= depth or goal in self.path or len(self.path) > MAX_HEIGHT:
            return None
        self.path.append(goal)
        try:
            proof = self._attempt(goal, depth)
        except (Rejected, RecursionError):
            proof = None
        self.path.pop()
        if proof:
            self.proofs[goal] = proof
        else:
            self.failed[goal] = depth
        return proof

    def _attempt(self, goal: Goal, depth: int) -> Proof | None:
        if _trivial(goal):
            return EVIDENT
        if not plausible(*goal):
            return None
        for move in self._moves(goal, depth):
            if move.cost <= depth and (proof := self.apply(goal, move, depth - move.cost)):
                return proof
        return None

    def _moves(self, goal: Goal, depth: int) -> Iterator[Move]:
        """The goal's moves, which come in order of cost, generated once and only as far as needed."""
        known, source = self.options.get(goal) or ([], moves(goal))
        for index in itertools.count():
            if index == len(known):
                # An interruption kills the generator, so the entry is absent while it runs.
                self.options.pop(goal, None)
                if (move := next(source, None)) is None:
                    self.options[goal] = known, source
                    return
                known.append(move)
            self.options[goal] = known, source
            if known[index].rule is None:
                if known[index].cost > depth:
                    return
            else:
                yield known[index]

    def apply(self, goal: Goal, move: Move, depth: int) -> Proof | None:
        premises = self._premises(goal, move)
        if premises is None or move.rule is None:
            return None
        parts: dict[int, Proof] = {}
        # The side conditions, which come last, fail fastest.
        for index in reversed(range(len(premises))):
            premise = premises[index]
            if index < len(move.then) and (follow := move.then[index]) and not _trivial(premise):
                part = self.apply(premise, follow, depth)
            else:
                part = self.solve(premise, depth)
            if part is None:
                return None
            parts[index] = part
        return Proof(move.rule, tuple(parts[index] for index in range(len(premises))))

    def _premises(self, goal: Goal, move: Move) -> list[Goal] | None:
        """None if the move does not apply, or if a premise is seen to be false."""
        if (goal, move) not in self.expansions:
            premises = None
            with allowance(MOST_PER_MOVE):
                try:
                    found = move.rule.premises(goal) if move.rule else []
                    premises = found if all(_trivial(p) or plausible(*p) for p in found) else None
                except Rejected:
                    pass
            self.expansions[goal, move] = premises
        return self.expansions[goal, move]

    def open_case(self, goal: Goal) -> Goal:
        """What is left of a goal after the steps that cost nothing and keep the meaning of each variable."""
        for _ in range(MAX_HEIGHT):
            free = [m for m in self.options.get(goal, ([],))[0] if not m.cost and isinstance(m.rule, _CUTS)]
            left = [p for m in free for p in self.expansions.get((goal, m)) or () if p in self.failed]
            left = [premise for premise in left if premise not in self.proofs]
            if not left:
                break
            goal = left[-1]
        return goal


def _trivial(goal: Goal) -> bool:
    return goal.domain == EMPTY or evident(*goal)
