"""The best constant: bisect with the refuter, then prove the claim just on the safe side."""

import contextlib
import itertools
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from verify.errors import VerifyError
from verify.formula.tree import TRUE, Assertion, Node, number
from verify.formula.writing import reading
from verify.numbers.formatting import exactly
from verify.prover.deciding import Inquiry
from verify.prover.kernel import balls
from verify.prover.kernel.algebra import EMPTY, domain_of
from verify.prover.kernel.asymptotes import fails_in_the_limit
from verify.prover.kernel.domains import Domain, Fact
from verify.prover.kernel.logic import denied
from verify.prover.kernel.meaning import Point
from verify.prover.kernel.problems import Problem
from verify.prover.kernel.terms import Rejected, Term, lift, variable
from verify.prover.printing import shown
from verify.prover.results import located
from verify.prover.search.sampling import Coordinates, chart
from verify.prover.search.solving import simplest
from verify.prover.search.witnesses import points_inside
from verify.prover.sharpened import Sharpened, between
from verify.prover.work import Exhausted, allowance, unmetered

TOLERANCE = Fraction(1, 10**9)
_SCALES = [Fraction(10) ** (e * side) for e in (1, 2, 4, 8, 16, 40) for side in (1, -1)]
_PROBES = [Fraction(1), Fraction(2), Fraction(1, 2), *_SCALES]


def sharpest(assertion: Assertion, constant: str) -> Sharpened:
    """`sharpen` for a scalar assertion, within the caller's budget."""
    problem = Problem.of(assertion)
    if constant not in problem.variables:
        raise VerifyError(f"the constant must be one of the variables: {', '.join(problem.variables)}")
    hunt = _Hunt(problem, constant)
    with contextlib.suppress(Exhausted, Rejected, RecursionError):
        hunt.run()
    with unmetered(), allowance(300_000):
        if hunt.good is not None and not hunt.result.fails_beyond:
            hunt.extend(1 if hunt.result.larger_is_safer else -1)
    return replace(hunt.answer(), reading=reading(assertion))


def _fixed(problem: Problem, values: Point) -> Problem:
    return replace(problem, integers=problem.integers.difference(values), fixed={**problem.fixed, **values})


def _term(value: Fraction) -> Term:
    return lift(fmpq(value.numerator, value.denominator))


class _Hunt:
    def __init__(self, problem: Problem, c: str) -> None:
        own = tuple(h for h in problem.hypotheses if h.variables() == {c})
        self.c, self.whole = c, c in problem.integers
        self.range = Problem(TRUE, own, problem.integers & {c})
        self.problem = replace(problem, hypotheses=tuple(h for h in problem.hypotheses if h not in own))
        self.bad: Fraction | None = None  # refuted, at `witness`
        self.good: Fraction | None = None  # not refuted
        self.witness: Point = {}
        self.trail: list[Coordinates] = []
        self.result = Sharpened(c, reason="the budget ran out")

    def at(self, value: Fraction) -> Inquiry:
        return Inquiry(_fixed(self.problem, {self.c: _term(value)}), self.trail)

    def allowed(self, value: Fraction) -> bool:
        return self.range.contains({self.c: _term(value)})

    def refuted(self, value: Fraction, *efforts: int | None, gap_counts: bool = True) -> bool | None:
        """None if the claim makes no sense at this value, or the conditions exclude it."""
        if not self.allowed(value):
            return None
        inquiry = self.at(value)
        try:
            inquiry.open = inquiry.obligations()
        except VerifyError:
            return None
        if self.bad is not None:
            inquiry.examine(self.witness)
        for effort in efforts:
            if not (inquiry.witness or inquiry.gap):
                with allowance(1_500_000):
                    inquiry.hunt(effort)
        return None if inquiry.gap and not (inquiry.witness or gap_counts) else self.record(value, inquiry)

    def record(self, value: Fraction, inquiry: Inquiry) -> bool:
        if found := inquiry.witness or inquiry.gap:
            beyond = self.result.fails_beyond * self.result.exact
            self.bad, self.witness = value, found[0]
            fails, undefined = (value, None) if inquiry.witness else (None, value)
            self.result = replace(self.result, fails_at=fails, undefined_at=undefined, fails_beyond=beyond)
        return bool(found)

    def run(self) -> None:
        whole = Inquiry(replace(self.problem, hypotheses=self.problem.hypotheses + self.range.hypotheses))
        whole.obligations()
        domain, zero, escape = whole.problem.domains[0], Fraction(0), ""
        if domain == EMPTY:
            whole.run()
        with allowance(1_000_000):
            escape = self.escape(domain, 1)
            if escape and self.escape(domain, 0) and self.escape(domain, -1):
                self.result = Sharpened(self.c, unbounded=escape, fails_beyond=f"finite {self.c}")
                return
        if escape and self.allowed(zero) and self.holds(zero, 3_000_000):
            self.result = replace(self.result, larger_is_safer=False, exact=True)
            self.result = replace(self.result, fails_beyond=f"{self.c} > 0")
            # The limit refutes every positive value. Quote a small one that also has a witness.
            for value in filter(self.allowed, (TOLERANCE, Fraction(1, 1000), Fraction(1))):
                if self.refuted(value, 0, gap_counts=False):
                    break
            return
        safe: list[Fraction] = []
        probes, gaps = self.probes(), list[Fraction]()
        # Values at which the claim is merely undefined somewhere come last, as a real threshold says more.
        for index, value in enumerate(itertools.chain(probes, gaps)):
            if not (escape and value > 0):
                verdict = self.refuted(value, 0, gap_counts=index >= len(probes))
                safe += [value] * (verdict is False)
                gaps += [value] * (verdict is None and index < len(probes))
            while safe and (bad := self.bad) is not None:
                start = safe.pop(safe.index(min(safe, key=lambda v: abs(v - bad))))
                if not self.refuted(start, 1) and self.enclose(start, 1 if start > bad else -1):
                    return
        if escape and not safe:
            self.result = Sharpened(self.c, unbounded=escape, fails_beyond=f"{self.c} > 0")
        else:
            self.result = replace(
                self.result, reason=f"it {'fails at no' if safe else 'holds at no'} {self.c} tried"
            )
            if safe:
                self.holds(safe[0], 5_000_000)

    def probes(self) -> list[Fraction]:
        """Values on every scale, among which to look for one that fails and one that does not."""
        ends = [b.end for b in self.range.domains[0].bounds(self.c)]
        rationals = [end.rational or balls.exact(balls.value(end, {})) for end in ends]
        marks = [Fraction(int(q.p), int(q.q)) for q in rationals]
        # The threshold may lie close to an end of the range, or to 1 if the constant is a base or a rate.
        gaps = [Fraction(side, 10**digits) for digits in (1, 2, 4, 8) for side in (1, -1)]
        near = [
            round(mark, 10) + gap * max(abs(mark), Fraction(1))
            for gap in gaps
            for mark in (*marks, Fraction(1))
        ]
        plain = [mark for mark, end in zip(marks, ends, strict=True) if end.rational is not None]
        plain += [between(*marks)] if len(marks) == 2 and marks[0] != marks[1] else []
        values = dict.fromkeys([*_PROBES, *plain, Fraction(0), *[-p for p in _PROBES], *near])
        return [value for value in values if self.allowed(value)]

    def enclose(self, start: Fraction, way: int) -> bool:
        """Narrow the threshold and certify it, first roughly so that a short budget still gives an answer."""
        self.result, safe = replace(self.result, larger_is_safer=way > 0), [start]
        stages: list[tuple[Fraction, tuple[int | None, ...]]] = [
            (Fraction(1, 1000), (0,)),
            (TOLERANCE, (None,)),
        ]
        for tolerance, efforts in stages:
            while True:
                self.narrow(safe, tolerance, efforts)
                good, bad = safe[-1], self.bad
                assert bad is not None
                if good == self.result.holds_at or not self.refuted(good, 0, 1):
                    self.extend(way)
                    self.certify(good, bad, way)
                    if self.bad == bad:
                        break
                # The quick search missed a counterexample, so go back, and search harder from here on.
                efforts = (0,) if efforts == (None,) else (0, 1)
                safe = [value for value in safe if self.bad is not None and (value - self.bad) * way > 0]
                while safe and safe[-1] != self.result.holds_at and self.refuted(safe[-1], *efforts):
                    safe.pop()
                if not safe:
                    self.good = None
                    return False
        return True

    def narrow(self, safe: list[Fraction], tolerance: Fraction, efforts: tuple[int | None, ...]) -> None:
        """Bisect between `bad` and the last of `safe`, which gathers the values that are not refuted."""
        while self.bad is not None:
            self.good = good = safe[-1]
            if abs(good - self.bad) <= (1 if self.whole else max(tolerance * abs(good), Fraction(1, 10**40))):
                return
            value = between(good, self.bad)
            if self.whole and value.denominator > 1:
                value = Fraction((good + self.bad) // 2)
            verdict = self.refuted(value, *efforts)
            if verdict is None and not self.whole:
                verdict = self.refuted(value := value + (good - value) / 10**6, *efforts)
            if verdict is None:
                return
            safe += [value] * (not verdict)

    def certify(self, good: Fraction, bad: Fraction, way: int) -> None:
        """Prove the claim as near to the threshold as the budget allows."""
        low, high = sorted(fmpq(v.numerator, v.denominator) for v in (good, bad + (good - bad) / 10**6))
        plain, unit = (
            simplest(low, high),
            Fraction(10) ** (len(str(good.numerator)) - len(str(good.denominator))),
        )
        exact = [Fraction(int(plain.p), int(plain.q))] if 20 * plain.q**2 * (high - low) < 1 else []
        coarse = [(good * way // (step := unit / 10**digits) + 1) * step * way for digits in (6, 3, 1)]
        proved = self.result.holds_at
        values = [v for v in dict.fromkeys([*exact, good, *coarse]) if self.allowed(v)]
        values = [v for v in values if proved is None or (proved - v) * way > 0]
        for share in (4_000_000, 20_000_000):
            for value in values:
                if self.holds(value, share) or self.bad != bad:
                    return
            values = values if proved is None else []

    def holds(self, value: Fraction, share: int) -> bool:
        inquiry = self.at(value)
        with contextlib.suppress(VerifyError, Rejected), allowance(share):
            if inquiry.run().verdict == "proved":
                self.result = replace(self.result, holds_at=value)
                return True
        if self.good is not None:
            self.record(value, inquiry)
        return False

    def extend(self, way: int) -> None:
        """Prove that the witness also refutes the values beyond `bad`, so that the threshold is the best."""
        assert self.bad is not None
        at, c = _fixed(self.problem, self.witness), Node("variable", self.c)
        beyond = Node("relation", "", (c, number(self.bad)), ("<=" if way > 0 else ">=",))
        word = "smaller" if way > 0 else "larger"
        ranges: dict[str, tuple[Node, ...]] = {f"{word} {self.c}": (beyond,)}
        if self.bad * way > 0:
            same_sign = Node("relation", "", (c, number(0)), (">" if way > 0 else "<",))
            ranges[f"{word} {'positive' if way > 0 else 'negative'} {self.c}"] = (beyond, same_sign)
        claim = Node("all", args=(denied(at.claim), *at.hypotheses))
        for words, values in ranges.items():
            with contextlib.suppress(VerifyError, Rejected), allowance(500_000):
                beyond_it = replace(at, claim=claim, hypotheses=values + self.range.hypotheses)
                if Inquiry(beyond_it).run().verdict == "proved":
                    self.result = replace(self.result, fails_beyond=words)
                    return

    def escape(self, domain: Domain, sign: int) -> str:
        """A direction in which the claim fails for every constant of this sign, in words."""
        names = [x for x in self.problem.variables if x != self.c]
        parameters = domain_of([Fact(variable(self.c) * sign, True)] if sign else [], frozenset())
        problem = replace(self.problem, integers=self.problem.integers - {self.c})
        problem = problem if sign else _fixed(problem, {self.c: lift(0)})
        try:
            points = list(
                itertools.islice(points_inside(chart(domain, frozenset(self.problem.variables))), 0, 40, 13)
            )
        except Rejected:
            return ""
        for x, side in itertools.product(names, (-1, 1)):
            bound, others = domain.end(x, side), [y for y in names if y != x]
            end: Term | None = bound and bound.end
            paths = [
                {y: point[y] for y in others}
                for point in points
                if all(
                    problem.integers.isdisjoint([y]) or ((q := point[y].rational) is not None and q.q == 1)
                    for y in others
                )
            ]
            for path in {located(p): p for p in [*paths, dict.fromkeys(others, variable(x))]}.values():
                line = _fixed(problem, path)
                if any(path[y].variables for y in problem.integers.intersection(others)):
                    line = replace(line, integers=frozenset([x]))
                if fails_in_the_limit(line, x, end, side, parameters):
                    limit = shown(end) if end else "-inf" if side > 0 else "inf"
                    return f"as {x} -> {limit}" + f", {located(path)}" * bool(path)
        return ""

    def answer(self) -> Sharpened:
        result = replace(self.result, estimate=self.good)
        if result.holds_at is None and self.bad is not None and self.good is not None:
            found = f"no counterexample was found at {self.c} = {exactly(self.good)}, but no proof either"
            return replace(result, reason=found)
        return result
