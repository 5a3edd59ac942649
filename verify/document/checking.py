"""Check a whole paper."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from verify.document.asking import Progress, ask
from verify.document.cache import Cache
from verify.document.context.links import Fact, Link, account_of
from verify.document.context.premises import Context
from verify.document.judging.questions import Answer, Premise, Question
from verify.document.notation import notation_findings
from verify.document.results import Checked, Finding, Ground, Review
from verify.document.source.files import open_paper, shown
from verify.document.source.outline import outline
from verify.document.source.paper import Clause, Formula
from verify.errors import VerifyError
from verify.formula.tex.tokens import Place

LONGEST_FINDING = 9  # lines


@dataclass(frozen=True)
class Selection:
    """A file, or some of its lines."""

    file: str
    first: int = 1
    last: float = float("inf")

    @staticmethod
    def parse(text: str) -> "Selection":
        if not (lines := re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", text)):
            return Selection(shown(Path(text).resolve()))
        first, last = int(lines[2]), int(lines[3] or lines[2])
        if last < first:
            raise VerifyError(f"--only {text}: the first line comes after the last")
        return Selection(shown(Path(lines[1]).resolve()), first, last)

    def covers(self, file: str, line: int, end_line: int) -> bool:
        return file == self.file and line <= self.last and end_line >= self.first


def check(
    file: Path,
    *,
    only: Sequence[Selection] = (),
    assume: Sequence[str] = (),
    cache_folder: Path | None = None,
    jobs: int = 1,
    progress: Progress = lambda answers, count: answers,
    early: Callable[[list[Finding]], None] = lambda findings: None,
) -> Review:
    """`early` gets the findings of notation, which are ready long before the proofs."""
    source = open_paper(file)
    for selection in only:
        if selection.file not in source.files:
            raise VerifyError(
                f"--only: {selection.file} is not one of the files that {shown(source.root)} reads"
            )
    if not only and source.root != file.resolve():
        only = [Selection(shown(file.resolve()))]

    def is_chosen(file: str, line: int, end_line: int) -> bool:
        return not only or any(selection.covers(file, line, end_line) for selection in only)

    paper = outline(source)
    account, answers = account_of(paper), Cache(cache_folder, source.root)
    given = [
        Fact(source.expanded(text), Place("--assume", n), role="stated") for n, text in enumerate(assume, 1)
    ]
    context = Context(paper, account, given)
    _refuse_unreadable(context.stated())
    formulas = [f for f in paper.formulas if is_chosen(f.first.file, f.first.line, f.last.line)]
    links = [link for link in account.links if is_chosen(*link.place, link.end_line)]

    def examine(formulas: Collection[Formula]) -> list[Finding]:
        return notation_findings(paper, account, lambda f: f in formulas and not context.skips(f))

    inquiry = _Inquiry(context, examine, lambda questions: ask(questions, answers, jobs, progress))
    findings = _ordered([f for f in inquiry.examine(formulas) if is_chosen(f.file, f.line, f.end_line)])
    early(findings)
    checked = inquiry.settle(links)
    findings = _ordered([*findings, *_findings(checked, inquiry.faulty)])
    return Review(shown(source.root), formulas, checked, findings, paper.warnings)


def _refuse_unreadable(assumptions: list[Fact]) -> None:
    """An assumption that is passed over in silence would mislead."""
    from verify.formula.latex.forms import Misreading, is_truth
    from verify.formula.latex.sentences import parse

    for fact in assumptions:
        try:
            form = parse(fact.latex).form
        except Misreading as error:
            raise VerifyError(f"{fact.place}: the assumption cannot be read: {error}") from None
        if not is_truth(form):
            raise VerifyError(rf"{fact.place}: an assumption is a condition, such as 0 < \eta \le 1/L")


def _ordered(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -finding.certainty)


class _Inquiry:
    """Asks about links until no answer rests on a link that is in doubt."""

    def __init__(
        self,
        context: Context,
        examine: Callable[[Collection[Formula]], list[Finding]],
        ask: Callable[[list[Question]], dict[Question, Answer]],
    ) -> None:
        self._context, self._examine, self._ask = context, examine, ask
        self._first_premises = cache(context.premises)
        self.faulty: dict[Link, Finding] = {}
        self._flawed: set[Clause] = set()  # hypotheses and definitions with a fault of notation
        self._examined: set[Formula] = set()
        self._premises: dict[Link, list[Fact]] = {}
        self._answers: dict[Link, Answer] = {}

    def examine(self, formulas: Iterable[Formula]) -> list[Finding]:
        """The faults of notation in those that are new."""
        new = set(formulas) - self._examined
        findings = self._examine(new) if new else []
        self._examined |= new
        self.faulty |= {link: finding for finding in findings for link in finding.links}
        self._flawed |= {link.clause for finding in findings for link in finding.links if link.assumed}
        return findings

    def settle(self, links: list[Link]) -> list[Checked]:
        pending = links
        while pending:
            self._answer(pending)
            used = [fact for link in pending for fact in self._used(link)]
            self.examine(fact.clause.formula for fact in used if fact.clause)
            supports = [support for fact in used for support in fact.links if support not in self._answers]
            pending = list(dict.fromkeys(supports)) or self._withdraw_premises()
        return [
            Checked(link, self._answers[link], tuple(map(self._graded, self._used(link)))) for link in links
        ]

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
            elif link in self.faulty:
                self._answers[link] = Answer("suspect", self.faulty[link].message)
            elif link.assumed:
                self._answers[link] = Answer("assumed", link.assumed)
            else:
                if link not in self._premises:
                    self._premises[link] = self._first_premises(link)
                questions[link] = self._question(link)
        answers = self._ask(list(questions.values()))
        for link, question in questions.items():
            answer = answers[question]
            if answer.offset is not None:
                answer = replace(answer, reason=f"{answer.reason} (line {_line_at(link, answer.offset)})")
            self._answers[link] = answer

    def _question(self, link: Link) -> Question:
        before, after = (
            self._alone(other, self._first_premises(other)) if other and not other.assumed else None
            for other in (link.before, link.after)
        )
        return self._alone(link, self._premises[link])._replace(before=before, after=after)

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
        losses = {link: [f for f in self._used(link) if self._is_unfit(f, link)] for link in self._answers}
        for link, lost in losses.items():
            if lost:
                self._premises[link] = [fact for fact in self._premises[link] if fact not in lost]
        return [link for link, lost in losses.items() if lost]

    def _is_unfit(self, fact: Fact, link: Link) -> bool:
        """A lemma rests only on proved links of its proof, and no link on one that rests on it."""
        if fact.clause in self._flawed:
            return True
        for support in fact.links:
            status = self._answers[support].status
            if status in ("suspect", "refuted") or self._context.skips(support.clause.formula):
                return True
            if support.sentence.block.proves is link.sentence.block and not self._is_sound(support):
                return True
            if link in self._beneath(support) and (support.sentence.number, support.place) <= (
                link.sentence.number,
                link.place,
            ):
                return True
        return False

    def _beneath(self, link: Link) -> set[Link]:
        found, pending = {link}, [link]
        while pending:
            pending += (new := set(self._supports(pending.pop())) - found)
            found |= new
        return found

    def _is_sound(self, link: Link) -> bool:
        """Whether it is proved, as is every link of the same proof on which it rests."""
        own = [other for other in self._beneath(link) if other.sentence.block is link.sentence.block]
        return all(self._answers[other].status == "proved" for other in own)


def _line_at(link: Link, offset: int) -> int:
    start = len(link.latex) - len(link.right.latex)
    return (link.left.place(offset) if offset < start else link.right.place(offset - start)).line


def _findings(checked: list[Checked], faulty: dict[Link, Finding]) -> Iterator[Finding]:
    """One edit that mends two neighbours is one finding."""
    mending = {one.link for one in checked if one.answer.mends and one.answer.edited == 1}
    for one in checked:
        link, answer = one.link, one.answer
        if answer.status not in ("suspect", "refuted") or link in faulty:
            continue
        if answer.mends and answer.edited == 0 and link.before in mending:
            continue
        file, line = link.place
        if link.before and answer.edited == 0 and link.before.place.file == file:
            line = max(link.before.place.line, link.end_line - LONGEST_FINDING)
        kind = "false" if answer.status == "refuted" else "edit"
        end_line = min(link.end_line, line + LONGEST_FINDING)
        yield Finding(
            file,
            line,
            end_line,
            kind,
            answer.reason,
            answer.certainty,
            answer.status,
            link.clause.formula,
            (link,),
        )
