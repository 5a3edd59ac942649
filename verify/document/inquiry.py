"""The answers for many links, each resting only on what is fit to be a premise."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter

from verify.document.context.premises import Context
from verify.document.context.records import Fact, Link
from verify.document.context.symbols import symbols
from verify.document.judging.questions import Answer, Premise, Question
from verify.document.results import Checked, Finding, Ground
from verify.document.source.paper import Clause, Formula


class Inquiry:
    """Asks about links until no answer rests on a link that is in doubt."""

    def __init__(
        self,
        context: Context,
        examine: Callable[[Collection[Formula]], list[Finding]],
        ask: Callable[[list[Question]], dict[Question, Answer]],
    ) -> None:
        self._context, self._examine, self._ask = context, examine, ask
        self._first_premises = cache(context.premises)
        self._first_question = cache(lambda link: self._alone(link, self._first_premises(link)))
        self._faulty: dict[Link, Finding] = {}
        self._flawed: set[Clause] = set()  # hypotheses and definitions with a fault of notation
        self._examined: set[Formula] = set()
        self._premises: dict[Link, list[Fact]] = {}
        self._answers: dict[Link, Answer] = {}

    def prepare(self, links: list[Link]) -> None:
        """Do now what needs no answer and no finding."""
        for link in links:
            if not link.assumed:
                self._first_question(link)

    def note(self, formulas: Iterable[Formula], findings: list[Finding]) -> None:
        """These are the faults of notation in those formulas."""
        self._examined.update(formulas)
        self._faulty |= {link: finding for finding in findings for link in finding.links}
        self._flawed |= {link.clause for finding in findings for link in finding.links if link.assumed}

    def settle(self, links: list[Link]) -> list[Checked]:
        claims = [link for link in links if not link.assumed]
        pending = self._unanswered(
            [*links, *[s for c in claims for f in self._first_premises(c) for s in f.links]]
        )
        while pending:
            self._answer(pending)
            used = [fact for link in pending for fact in self._used(link)]
            if new := {fact.clause.formula for fact in used if fact.clause} - self._examined:
                self.note(new, self._examine(new))
            pending = self._unanswered(s for fact in used for s in fact.links) or self._withdraw_premises()
        return [
            Checked(link, self._final(link), tuple(map(self._graded, self._used(link)))) for link in links
        ]

    def _unanswered(self, links: Iterable[Link]) -> list[Link]:
        """With the links beside them, whose repairs may reach them."""
        around = (other for link in links for other in (link.before, link, link.after) if other)
        return list(dict.fromkeys(other for other in around if other not in self._answers))

    def _final(self, link: Link) -> Answer:
        """A link is suspect too if the repair of its neighbour mends it."""
        answer = self._answers[link]
        for other, side, place in ((link.before, 1, "previous"), (link.after, 0, "next")):
            beside = self._answers.get(other) if other else None
            if answer.status == "undecided" and beside and beside.mends and beside.edited == side:
                return replace(
                    answer, status="suspect", reason=f"see the {place} link, whose repair mends both"
                )
        return answer

    def _graded(self, fact: Fact) -> Ground:
        is_open = any(self._answers[link].status != "proved" for link in fact.links)
        return Ground(
            fact.latex, fact.place, "unproved" if is_open else "proved" if fact.links else "granted"
        )

    def _answer(self, links: list[Link]) -> None:
        questions = {}
        for link in links:
            if self._context.skips(link.clause.formula):
                self._answers[link] = Answer("assumed", "skipped, as a comment asks")
            elif link in self._faulty:
                self._answers[link] = Answer("suspect", self._faulty[link].message)
            elif link.assumed:
                self._answers[link] = Answer("assumed", link.assumed)
            else:
                questions[link] = self.question(link)
        answers = self._ask(list(questions.values()))
        for link, question in questions.items():
            answer = answers[question]
            if answer.offset is not None:
                answer = replace(answer, reason=f"{answer.reason} (line {_line_at(link, answer.offset)})")
            self._answers[link] = answer

    def question(self, link: Link) -> Question:
        facts = self._premises.setdefault(link, self._first_premises(link))
        before, after = (
            self._first_question(other) if other and not other.assumed else None
            for other in (link.before, link.after)
        )
        own = self._first_question(link) if facts is self._first_premises(link) else self._alone(link, facts)
        return own._replace(before=before, after=after)

    def _alone(self, link: Link, facts: list[Fact]) -> Question:
        def posed(facts: list[Fact], general: bool = False) -> tuple[Premise, ...]:
            return tuple(
                Premise(f.latex, general or self._context.is_general(f, link), bool(f.links)) for f in facts
            )

        is_complete = self._context.is_complete(link)
        return Question(
            link.left.latex,
            link.sign,
            link.right.latex,
            posed(facts),
            hypotheses=posed(self._context.hypotheses(link), general=True) if is_complete else None,
            inline=not link.clause.formula.display,
            denied=link.is_denied,
        )

    def _used(self, link: Link) -> list[Fact]:
        return [self._premises[link][number] for number in self._answers[link].used]

    def _supports(self, link: Link) -> list[Link]:
        return [support for fact in self._used(link) for support in fact.links]

    def _withdraw_premises(self) -> list[Link]:
        """The links that lose a premise, and must be asked about again."""
        founded, losses = self._founded(), {}
        for link, facts in self._premises.items():
            unfit = [f for f in self._used(link) if self._is_unfit(f, link, may_circle=link not in founded)]
            losses[link] = [f for f in facts if self._is_doubted(f) or f in unfit]
        for link, lost in losses.items():
            if lost:
                self._premises[link] = [fact for fact in self._premises[link] if fact not in lost]
        return [link for link, lost in losses.items() if lost]

    def _founded(self) -> set[Link]:
        """The links beneath which there is no circle."""
        sorter, found = (
            TopologicalSorter({link: self._supports(link) for link in self._premises}),
            set[Link](),
        )
        with suppress(CycleError):
            sorter.prepare()
        while ready := sorter.get_ready():
            found.update(ready)
            sorter.done(*ready)
        return found

    def _is_doubted(self, fact: Fact) -> bool:
        answered = [link for link in fact.links if link in self._answers]
        return any(self._final(link).status in ("suspect", "refuted") for link in answered)

    def _is_unfit(self, fact: Fact, link: Link, may_circle: bool) -> bool:
        """A lemma rests only on proved links of its proof, and no link on one that rests on it."""
        if fact.clause in self._flawed:
            return True
        for support in fact.links:
            if self._context.skips(support.clause.formula):
                return True
            if support.sentence.block.proves is link.sentence.block and not self._is_sound(support, link):
                return True
            is_earlier = (support.sentence.number, support.place) <= (link.sentence.number, link.place)
            if may_circle and is_earlier and link in self._beneath(support):
                return True
        return False

    def _beneath(self, link: Link) -> set[Link]:
        found, pending = {link}, [link]
        while pending:
            pending += (new := set(self._supports(pending.pop())) - found)
            found |= new
        return found

    def _is_sound(self, step: Link, statement: Link) -> bool:
        """Whether a step of a proof is proved all the way down, and the proof grants it only new names."""
        proof, names = step.sentence.block, symbols(statement.latex)
        own = [other for other in self._beneath(step) if other.sentence.block is proof]
        granted = [f for other in own for f in self._used(other) if f.sentence and f.sentence.block is proof]
        return all(self._answers[other].status == "proved" for other in own) and all(
            fact.links or (fact.defines and fact.defines not in names) for fact in granted
        )


def _line_at(link: Link, offset: int) -> int:
    start = len(link.latex) - len(link.right.latex)
    return (link.left.place(offset) if offset < start else link.right.place(offset - start)).line
