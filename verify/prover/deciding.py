"""From a claim to a verdict: the search proposes, and the kernel confirms."""

import contextlib
import itertools
from collections.abc import Iterable
from typing import Any

from verify.errors import VerifyError
from verify.formula.tree import Node
from verify.prover.explaining import explanation, outline, shortened, stated
from verify.prover.kernel.algebra import EMPTY
from verify.prover.kernel.checker import Proof, check
from verify.prover.kernel.problems import Failure, Obligation, Problem
from verify.prover.kernel.terms import Rejected, Undefined, subterms
from verify.prover.posing import pose
from verify.prover.printing import written
from verify.prover.results import Result, decimals, exported, located
from verify.prover.search.planner import Planner
from verify.prover.search.sampling import Coordinates, chart
from verify.prover.search.witnesses import Point, inhabitants, recluses, simplified, suspects
from verify.prover.work import Exhausted, allowance, budget, unmetered

DEEPEST = 14
WITNESS_BITS = 12_000  # Python refuses to print much longer integers
FIRST_SHARE = 300_000


def prove(
    claim: Any, where: Any = (), *, integer: Any = (), timeout: float | None = 10, steps: int | None = None
) -> Result:
    """Decide whether `claim` holds at every real point that satisfies all of `where`.

    Formulas are text or SymPy; `integer` names the variables that are whole numbers. The work ends after
    `timeout` seconds or `steps` steps. With `timeout=None` the answer does not depend on the machine.
    Raises VerifyError for bad input and for an empty domain.
    """
    with budget(timeout, steps):
        inquiry = Inquiry(pose(claim, where, integer))
        try:
            return inquiry.run()
        except Exhausted:
            with unmetered():
                return inquiry.conclusion("the time ran out" if steps is None else "the budget ran out")
        except Rejected:
            return Result("undecided", reason="the checker did not accept the proof that was found")
        except RecursionError:
            return Result("undecided", reason="the formula is nested too deeply")


class Inquiry:
    """The work on one problem. It alternates between refuting and proving, with growing effort."""

    def __init__(self, problem: Problem, trail: list[Coordinates] | None = None) -> None:
        self.trail = [] if trail is None else trail  # where similar problems have failed
        self.problem, self.planner = problem, Planner()
        self.names = frozenset(problem.variables)
        self.proofs: dict[Obligation, Proof] = {}
        self.open: list[Obligation] = []
        self.inhabited = False
        self.witness: tuple[Point, Failure] | None = None
        self.gap: tuple[Point, Node] | None = None  # a point of the domain at which a node has no value

    def obligations(self) -> list[Obligation]:
        try:
            return list(dict.fromkeys(self.problem.obligations))
        except Undefined as error:
            part = written(error.args[0]) if isinstance(error.args[0], Node) else error.args[0]
            raise VerifyError(f"{shortened(part, 80)} is undefined everywhere") from None
        except Rejected as error:
            raise VerifyError(str(error)) from None

    def run(self) -> Result:
        self.open = self.obligations()

        for effort in itertools.count():
            share = FIRST_SHARE * 2 ** min(effort, 6)
            self._prove_open(share // 10, 0)
            with allowance(min(share, 4 * FIRST_SHARE)):
                self.hunt(effort)
            if self.witness or (self.gap and effort):
                return self.conclusion("")
            if not self.gap:
                self._prove_open(4 * share, DEEPEST)
            with allowance(share):
                self._find_inhabitant(effort)
            with allowance(share):
                self._refuse_if_empty()
            if self.inhabited and not self.open and not (self.witness or self.gap):
                return self._proved()
            if effort >= 4 and all(self.planner.depths.get(o.goal, 0) > DEEPEST for o in self.open):
                break
        return self.conclusion("no method applies")

    def _prove_open(self, share: int, deepest: int) -> None:
        for obligation in list(self.open):
            with allowance(share):
                if proof := self.planner.prove(obligation.goal, deepest):
                    self.proofs[obligation] = proof
                    self.open.remove(obligation)

    def _proved(self) -> Result:
        replays = {o: check(o.goal, self.proofs[o]) for o in self.problem.obligations}
        with unmetered():
            lines = outline([steps for obligation, steps in replays.items() if obligation.node is None])

        def explain() -> list[str]:
            with budget(None, 10**12):
                return explanation(list(replays.values()))

        return Result("proved", outline=lines, explain=explain)

    def _find_inhabitant(self, effort: int) -> None:
        goal = self.problem.emptiness
        if self.inhabited or goal.domain == EMPTY:
            return
        with contextlib.suppress(Rejected):
            for point in itertools.chain(
                inhabitants(chart(goal.domain, self.names)), recluses(goal, self.names, effort)
            ):
                self.examine(point)
                if self.inhabited:
                    return

    def _refuse_if_empty(self) -> None:
        """The domain in the goals is known to be right only once the formulas are shown to be defined."""
        needed = [o for o in self.problem.obligations if o.node]
        if self.inhabited or any(o not in self.proofs for o in needed):
            return
        if proof := self.planner.prove(self.problem.emptiness, DEEPEST):
            check(self.problem.emptiness, proof)
            for obligation in needed:
                check(obligation.goal, self.proofs[obligation])
            raise VerifyError("the domain is empty: no point satisfies all the conditions")

    def hunt(self, effort: int) -> None:
        for obligation in self.open:
            try:
                self.examine_all(
                    suspects(obligation.goal, self.names, effort, self.trail), obligation.node is not None
                )
            except Rejected:
                continue
            if self.witness:
                return

    def examine_all(self, points: Iterable[Point], gap_suffices: bool) -> None:
        for point in itertools.islice(points, 60):
            self.examine(point)
            if self.witness or (gap_suffices and self.gap):
                return

    def examine(self, point: Point) -> Failure | None:
        """Test a point exactly, and keep it if the claim fails there."""
        point = {x: point[x] for x in self.problem.variables}
        weights = [w for value in point.values() for node in subterms(value) for w in node.weights]
        try:
            if any(w.height_bits() > WITNESS_BITS for w in weights) or not self.problem.contains(point):
                return None
            self.inhabited = True
            failure = self.problem.failure(point)
        except Rejected:
            return None
        if failure and failure.node:
            self.gap = point, failure.node
        elif failure:
            self.witness = point, failure
        return failure

    def conclusion(self, cause: str) -> Result:
        if self.witness or self.gap:
            self._simplify()
        with unmetered():
            if self.witness:
                point, failure = self.witness
                assert failure.comparison
                left, relation, right = failure.comparison
                sides = decimals(left, right)
                lines = [located(point), f"{sides[0]} {relation} {sides[1]} is false"]
                return Result("refuted", exported(point), sides, lines)
            if self.gap:
                point, node = self.gap
                reason = f"{shortened(written(node), 80)} is undefined {located(point)}"
                return Result("undecided", reason=reason, undefined_at=exported(point))
            return Result("undecided", reason=f"{cause}: {self._obstacle()}")

    def _simplify(self) -> None:
        refuted = self.witness is not None

        def fails(point: Point) -> bool:
            gap, failure = self.gap, self.examine(point)
            if failure and failure.node and refuted:
                self.gap = gap
            return failure is not None and (failure.node is None) == refuted

        try:
            with allowance(FIRST_SHARE):
                for _ in simplified((self.witness or self.gap or ({},))[0], fails):
                    pass
        except Exhausted:
            return

    def _obstacle(self) -> str:
        if not self.open:
            return (
                "no point of the domain was found"
                if self.proofs and not self.inhabited
                else "nothing was settled"
            )
        goal, node = self.open[0]
        if node:
            part, need = shortened(written(node), 80), shortened(stated(goal), 120)
            return f"could not show that {part} is defined, which rests on {need}"
        return (
            f"found no counterexample, and no proof of {shortened(stated(self.planner.obstacle(goal)), 240)}"
        )
