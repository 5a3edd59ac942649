"""From a claim to a verdict: the search proposes, and the kernel confirms."""

import contextlib
import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace

from verify.errors import VerifyError
from verify.formula.tree import Assertion, Node
from verify.formula.writing import reading, written
from verify.prover.explaining import Notation, explanation, outline, remainder, shortened, spelled_out, stated
from verify.prover.kernel.algebra import EMPTY
from verify.prover.kernel.checker import Proof, check_claim, check_empty
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.logic import spread
from verify.prover.kernel.meaning import Point
from verify.prover.kernel.problems import Failure, Obligation, Problem
from verify.prover.kernel.terms import ONE, Rejected, Undefined, subterms
from verify.prover.results import Result, decimals, exported, located
from verify.prover.search.planner import Planner
from verify.prover.search.quoting import is_short, length, resettled, simplified
from verify.prover.search.sampling import Coordinates, chart, has_samples, plausible
from verify.prover.search.squares import PRICES, algebraic_moves
from verify.prover.search.witnesses import (
    along_trail,
    points_inside,
    points_of_thin_domain,
    points_on_diagonal,
    suspects,
)
from verify.prover.work import Exhausted, allowance, budget, forget, out_of_time, unmetered

DEEPEST = 14
WITNESS_BITS = 12_000  # Python refuses to print much longer integers
FIRST_SHARE = 300_000


def decide(assertion: Assertion, notation: Notation = written) -> Result:
    """Decide a scalar assertion within the caller's budget or allowance, whose end gives `undecided`.

    Parts of the assertion are quoted in `notation`.
    """
    with unmetered():
        inquiry = Inquiry(Problem.of(assertion), notation=notation)
    try:
        result = inquiry.run()
    except Exhausted:
        cause = "the time ran out" if out_of_time() else "the budget ran out"
        with unmetered():
            result = inquiry.conclusion(cause)
    except Rejected:
        result = Result("undecided", reason="the checker did not accept the proof that was found")
    except RecursionError:
        result = Result("undecided", reason="the formula is nested too deeply")
    return replace(result, reading=reading(assertion))


class Inquiry:
    """The work on one problem. It alternates between refuting and proving, with growing effort."""

    def __init__(
        self, problem: Problem, trail: list[Coordinates] | None = None, notation: Notation = written
    ) -> None:
        self.trail = [] if trail is None else trail  # where similar problems have failed
        self.problem, self.planner, self.notation = problem, Planner(), notation
        self.names = frozenset(problem.variables)
        self.proofs: dict[Goal, Proof] = {}
        self.open: list[Obligation] = []
        self.started = self.has_point = self.searched = False
        self.refuted_goal: Goal | None = None
        self.witness: tuple[Point, Failure] | None = None
        self.gap: tuple[Point, Node] | None = None  # a point of the domain at which a node has no value

    def obligations(self) -> list[Obligation]:
        try:
            return self.problem.obligations
        except Undefined as error:
            part = written(error.args[0]) if isinstance(error.args[0], Node) else error.args[0]
            raise VerifyError(f"{shortened(part, 80)} is undefined everywhere") from None
        except Rejected as error:
            raise VerifyError(str(error)) from None

    def run(self) -> Result:
        self.open, self.started = self.obligations(), True

        for effort in itertools.count():
            share = FIRST_SHARE * 2 ** min(effort, 6)
            self._prove_open(FIRST_SHARE // 6, 1)
            with allowance(min(share, 4 * FIRST_SHARE)):
                self.hunt(effort)
            if self.witness or (self.gap and effort):
                return self.conclusion("")
            if not self.gap:
                self._prove_algebraic(*((12 * share, len(PRICES)) if effort else (share // 2, 1)))
                self._prove_open(4 * share, DEEPEST)
            with allowance(share):
                self._find_point(effort)
            with allowance(share):
                self._refuse_if_empty()
            if self.has_point and not self.open and not (self.witness or self.gap):
                return self._proved()
            if effort >= 4 and all(self.planner.depths.get(o.goal, 0) > DEEPEST for o in self.open):
                break
        return self.conclusion("no method applies")

    def _prove_open(self, share: int, deepest: int) -> None:
        self._settle(share, lambda goal: self.planner.prove(goal, deepest))

    def _prove_algebraic(self, share: int, rounds: int) -> None:
        """Sums of squares need a goal as it was posed, with its symmetry and its radicals."""
        self._settle(share, lambda goal: self.planner.prove_by(goal, algebraic_moves(goal, rounds), 3))

    def _settle(self, share: int, method: Callable[[Goal], Proof | None]) -> None:
        for obligation in list(self.open):
            with allowance(share):
                if proof := method(obligation.goal):
                    self.proofs[obligation.goal] = proof
                    self.open.remove(obligation)

    def _proved(self) -> Result:
        replays = dict(zip(self.problem.obligations, check_claim(self.problem, self.proofs), strict=True))
        auxiliaries = self.problem.auxiliaries
        with unmetered():
            lines = outline(
                [steps for obligation, steps in replays.items() if obligation.node is None], auxiliaries
            )

        def explain() -> list[str]:
            with budget(None, 10**12):
                return explanation(list(replays.values()), auxiliaries)

        return Result("proved", outline=lines, explain=explain)

    def _find_point(self, effort: int) -> None:
        for domain in self.problem.domains:
            if self.has_point or domain == EMPTY:
                continue
            with contextlib.suppress(Rejected):
                inside = points_inside(chart(domain, self.names))
                thin = points_of_thin_domain(Goal(-ONE, False, domain), self.names, effort)
                for point in itertools.chain(points_on_diagonal(domain, self.names), inside, thin):
                    self.examine(point)
                    if self.has_point:
                        return

    def _refuse_if_empty(self) -> None:
        if not self.has_point and (proofs := self.planner.prove_all(self.problem.emptiness, DEEPEST)):
            check_empty(self.problem, proofs)
            raise VerifyError("the domain is empty: no point satisfies all the conditions")

    def hunt(self, effort: int | None) -> None:
        """Look for a witness, harder as the effort grows from 0. Without one, only follow the trail."""
        for goal, node in self.open:
            try:
                if effort is None:
                    self.examine_all(along_trail(goal, self.names, self.trail), node is not None)
                else:
                    self.examine_all(suspects(goal, self.names, effort, self.trail), node is not None)
            except Rejected:
                continue
            if self.witness:
                self.refuted_goal = goal
                return
        self.searched |= effort is not None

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
            self.has_point = True
            failure = self.problem.failure(point)
        except Rejected:
            return None
        if failure and not failure.comparison:
            self.gap = point, failure.node
        elif failure:
            self.witness = point, failure
        return failure

    def conclusion(self, cause: str) -> Result:
        if self.witness or self.gap:
            self._simplify()
        with unmetered():
            if self.witness:
                forget()
                failure = replace(self.problem).failure(point := self.witness[0])
                if not (failure and failure.comparison):
                    raise Rejected
                left, relation, right = failure.comparison
                sides = decimals(left, right)
                lines = [located(point), f"{sides[0]} {relation} {sides[1]} is false"]
                if spread(self.problem.claim) != failure.node:
                    lines.append(f"the false link is {shortened(self.notation(failure.node), 160)}")
                return Result("refuted", exported(point), sides, lines, point=point)
            if self.gap:
                point, node = self.gap
                reason = f"{shortened(self.notation(node), 80)} is undefined {located(point)}"
                return Result("undecided", reason=reason, undefined_at=exported(point), point=point)
            return Result("undecided", reason=f"{cause}: {self._obstacle()}")

    def _simplify(self) -> None:
        refuted = self.witness is not None

        def fails(point: Point) -> bool:
            gap, failure = self.gap, self.examine(point)
            if failure and not failure.comparison and refuted:
                self.gap = gap
            return failure is not None and bool(failure.comparison) == refuted

        def shortest(start: Point) -> None:
            with allowance(FIRST_SHARE):
                for _ in simplified(start, fails):
                    pass

        with contextlib.suppress(Exhausted):
            shortest((self.witness or self.gap or ({},))[0])
        if not (first := self.witness) or not self.refuted_goal or len(first[0]) < 2 or is_short(first[0]):
            return
        with contextlib.suppress(Exhausted, Rejected), allowance(3 * FIRST_SHARE):
            if fails(point := resettled(first[0], self.refuted_goal)):
                shortest(point)
        self.witness = min(first, self.witness or first, key=lambda witness: length(witness[0]))

    def _obstacle(self) -> str:
        """The step that is still open, as the user wrote it, and what the search for a witness made of it."""
        if not self.open:
            return (
                "no point of the domain was found"
                if self.started and not self.has_point
                else "nothing was settled"
            )
        goal, node = self.open[0]
        if node:
            step = f"could not show that {shortened(self.notation(node), 80)} is defined"
            need = spelled_out(stated(goal), self.problem.auxiliaries)
            step += f", which rests on {need}" if len(need) <= 120 else ""
        else:
            step = f"found no proof of {shortened(self.notation(self.problem.link(goal)), 240)}"
            step += remainder(goal, self.planner.open_case(goal), self.notation)
        return f"{step}. {self._opinion(goal)}"

    def _opinion(self, goal: Goal) -> str:
        with contextlib.suppress(Rejected), allowance(FIRST_SHARE):
            if not plausible(*goal):
                return "It looks false at a sample point, but that could not be confirmed exactly"
            if self.searched and has_samples(goal):
                return "It looks true: the search found no counterexample"
        if self.searched:
            return "The search found no point at which to test it"
        return "The search for a counterexample did not finish"
