"""Check a whole paper."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.document.asking import Progress, ask
from verify.document.cache import Cache
from verify.document.context.links import account_of
from verify.document.context.premises import Context
from verify.document.context.records import Fact
from verify.document.examining import in_parts
from verify.document.inquiry import Inquiry
from verify.document.notation import notation_findings
from verify.document.results import Checked, Finding, Review
from verify.document.source.files import named_file, open_paper, shown
from verify.document.source.outline import outline
from verify.document.source.paper import Formula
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
    source = open_paper(file := named_file(file))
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

    inquiry = Inquiry(context, examine, lambda questions: ask(questions, answers, jobs, progress))
    faults = in_parts(examine, formulas, account.links, jobs, meanwhile=lambda: inquiry.prepare(links))
    inquiry.note(formulas, faults)
    findings = _ordered([f for f in faults if is_chosen(f.file, f.line, f.end_line)])
    early(findings)
    checked = inquiry.settle(links)
    findings = _ordered([*findings, *_findings(checked)])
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
    return sorted(dict.fromkeys(findings), key=lambda finding: -finding.certainty)


def _findings(checked: list[Checked]) -> Iterator[Finding]:
    """One edit that mends two neighbours is one finding."""
    mending = {one.link for one in checked if one.answer.mends and one.answer.edited == 1}
    for one in checked:
        link, answer = one.link, one.answer
        if not answer.certainty:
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
