"""The report as a Markdown page: the overview, then a section per result."""

from collections.abc import Iterator
from numbers import Integral, Real

from verify.report import markup, overview, text
from verify.report.consequences import faults_in_uses, index
from verify.report.markup import code, escape, inline_math, prose
from verify.verdicts import Case, Check, Entry, Exhibit, Figure, Paper, Result, Run, Table

LEGEND = (
    "**proved**: true on the whole stated domain. **checked**: true on every instance tried. "
    "**sampled**: not rejected by simulation. **refuted**: false, with a confirmed witness. "
    "**undecided**: neither. A ratio is the smaller side over the larger in the tightest case, so 1 is tight."
)
ROLES = ["step", "repair", "variant", "control"]
HEADINGS = {
    "step": "Step",
    "variant": "Variant (ours, not the source's)",
    "control": "Control (false on purpose)",
}


class Page:
    def __init__(self, run: Run, folder: str) -> None:
        self.run = run
        self.folder = folder
        self.entries = index(run)
        self.figures: dict[str, Figure] = {}

    def text(self) -> str:
        return "\n\n".join(filter(None, self._blocks())) + "\n"

    def _blocks(self) -> Iterator[str]:
        yield "# Verification report"
        if self.run.complete:
            yield markup.bullets(map(escape, faults_in_uses(self.run)))
        else:
            yield "**This run was partial.** Some checks did not run, and results with none are left out."
        for paper in self.run.papers:
            yield from overview.findings(paper, self.entries)
        yield "## Results"
        yield f"{LEGEND} Effort: {self.run.effort}. Seed: {self.run.seed}."
        for paper in self.run.papers:
            yield f"**{prose(paper.title)}**" * (len(self.run.papers) > 1)
            yield overview.results_table(paper)
        for paper in self.run.papers:
            yield from self._paper(paper)

    def _paper(self, paper: Paper) -> Iterator[str]:
        yield f"## {prose(paper.title)}"
        yield prose(paper.source)
        yield "An arrow leads from a result to one whose proof uses it." * any(e.uses for e in paper.entries)
        yield overview.graph(paper)
        for entry in paper.entries:
            yield from self._section(entry)
        unchecked = [prose(item) for item in paper.not_checked] + [
            f"{overview.link(entry)}: {prose(note.text)}"
            for entry in paper.entries
            for claim in entry.result.walk()
            for note in claim.notes
            if note.kind == "not checked"
        ]
        if unchecked:
            yield from ["### Not checked", markup.bullets(unchecked)]

    def _section(self, entry: Entry) -> Iterator[str]:
        result = entry.result
        yield f'<a id="{markup.anchor(entry.id)}"></a>'
        yield f"### {prose(result.title)}: {text.status(result)}{', FAILED' * bool(result.failures)}"
        yield from self._statement(result)
        if entry.uses:
            used = (
                overview.link(self.entries[id]) if id in self.entries else escape(id) for id in entry.uses
            )
            standing = f" This result {overview.standing(entry, self.entries)}" * result.verdict.holds
            yield f"Uses {', '.join(used)}.{standing}"
        yield self._findings(result)
        for printed in result.errata:
            yield from self._erratum(printed, inside=printed is not result)
        rows = list(self._rows(result))
        if rows:
            yield markup.table(["", "Claim", "Verdict", "Ratio"], rows)
        yield markup.bullets(
            f"**{note.kind.capitalize()}.** {prose(note.text)}"
            for claim in result.walk()
            for note in claim.notes
        )
        for exhibit in (exhibit for claim in result.walk() for exhibit in claim.exhibits):
            yield from self._exhibits(entry, exhibit)
        yield markup.folded("What was really checked", self._details(entry))
        yield "Rerun: " + code(f"pytest {entry.address}{text.options(self.run.effort, self.run.seed)}")

    def _statement(self, claim: Result) -> Iterator[str]:
        yield markup.display_math(claim.latex) if claim.latex else ""
        yield f"Assuming {overview.conditions(claim)}." if claim.assuming else ""

    def _erratum(self, printed: Result, *, inside: bool) -> Iterator[str]:
        assert printed.erratum
        assert printed.repair
        place = f" in “{prose(printed.title)}”" * inside
        yield f"**{printed.erratum.kind.capitalize()}{place}.** {prose(printed.erratum.summary)}"
        if inside:
            yield self._findings(printed)
        yield f"Repair ({text.status(printed.repair)}):"
        yield from self._statement(printed.repair)
        yield self._findings(printed.repair)

    def _rows(self, claim: Result, within: str = "") -> Iterator[list[str]]:
        for part in sorted(claim.parts, key=lambda part: ROLES.index(part.role)):
            if part.role != "repair":
                formula = f": {inline_math(part.latex)}" if part.latex else ""
                formula += f", given {overview.conditions(part)}" * bool(part.assuming)
                formula += "".join(
                    f". {escape(check.evidence.summary)}"
                    for check in part.checks
                    if check.evidence and check.measures
                )
                failed = ", **FAILED**" * any(owner is part for owner, _ in part.failures)
                kind = {"variant": "ours"}.get(part.role, part.role) + within
                yield [kind, prose(part.title) + formula, text.status(part) + failed, text.tightness(part)]
            yield from self._rows(part, " of the repair" if part.role == "repair" else within)

    def _findings(self, claim: Result) -> str:
        several = len(claim.checks) > 1
        return markup.bullets(
            f"*{escape(check.name.replace('_', ' ').strip())}:* " * several + self._finding(claim, check)
            for check in claim.checks
        )

    def _finding(self, claim: Result, check: Check) -> str:
        evidence = check.evidence
        if evidence is None:
            return f"{code(check.name)} did not run."
        sentences = [f"**FAILED: {claim.objection(check)}.**"] * bool(claim.objection(check))
        sentences.append((prose if check.stand_in else escape)(evidence.summary))
        if claim.known_undecided and not check.stand_in:
            sentences.append(f"Known to be undecided: {prose(claim.known_undecided)}")
        if evidence.witness:
            sentences.append(
                _case("Witness", evidence.witness, brief=len(text.inputs(evidence.witness)) > 400)
            )
        elif evidence.tightest:
            sentences.append(
                _case("Tightest" if evidence.verdict.holds else "At", evidence.tightest, brief=True)
            )
        return " ".join(filter(None, sentences))

    def _details(self, entry: Entry) -> Iterator[str]:
        for claim in entry.result.walk():
            heading = f"{HEADINGS[claim.role]}: " if claim.role in HEADINGS else ""
            given = f", assuming {overview.conditions(claim)}" * bool(claim.assuming)
            formula = f" {inline_math(claim.latex)}{given}" if claim.latex else ""
            yield f"**{heading}{prose(claim.title)}** ({text.status(claim)}){formula}"
            for check in claim.checks:
                if check.source:
                    python = check.source.startswith("def ")
                    lines = [f"{'# ' if python else '    '}{line}" for line in check.domain]
                    parts = [*lines, check.source] if python else [check.source, *lines]
                    yield markup.code_block("\n".join(parts), "python" if python else "text")
                yield self._finding(claim, check)
                yield markup.bullets(map(code, check.evidence.details if check.evidence else ()))
                yield from self._exhibits(entry, check)

    def _exhibits(self, entry: Entry, check: Check | Exhibit) -> Iterator[str]:
        if isinstance(check, Exhibit) and check.display and check.display.fault:
            yield f"**FAILED:** {code(check.name)}. {escape(check.display.fault)}"
        for number, exhibit in enumerate(check.shown, 1):
            if isinstance(exhibit, Table):
                yield f"*{prose(exhibit.title)}*"
                rows = ([_cell(value) for value in row] for row in exhibit.rows)
                yield markup.table([prose(column) for column in exhibit.columns], rows)
            else:
                file = markup.anchor(f"{entry.id}-{check.name}") + f"-{number}" * (number > 1) + ".png"
                self.figures[file] = exhibit
                yield f"![{escape(exhibit.title)}]({self.folder}/{file})"
            yield prose(exhibit.caption)


def _cell(value: object) -> str:
    if isinstance(value, Integral):
        return f"{value:,}"
    return f"{float(value):.6g}" if isinstance(value, Real) else prose(value)


def _case(word: str, case: Case, *, brief: bool) -> str:
    ratio = f", ratio {case.ratio:.6g}" if case.ratio is not None and case.relation != "==" else ""
    place = f" {code(text.inputs(case, brief=brief))}" if case.inputs else ""
    return (
        f"{word}:{place}{' gives' * bool(place and case.left)} {escape(text.sides(case))}{ratio}".rstrip()
        + "."
    )
