"""The page of one result: the claim and what was found, then its parts, then how each was checked."""

import re
from collections.abc import Iterator
from numbers import Integral, Real

from verify.numbers.formatting import significant
from verify.report import glossary, markup, text
from verify.report.files import DATA, FIGURES, FRONT
from verify.report.markup import code, escape
from verify.report.wording import Wording
from verify.verdicts import Case, Check, Entry, Exhibit, Figure, Paper, Run, Standing, Table, Verdict

SECTIONS = {
    "step": ("Steps", "Steps of the proof, special cases and second opinions."),
    "variant": ("Variants", "These claims are ours, and not the source's."),
    "control": (
        "Controls",
        "These claims are false on purpose. That they are refuted shows that a check can fail.",
    ),
}
SUBJECTS = {"formula": "the printed formula", "code": "code beside the formula"}


class ResultPage:
    def __init__(
        self, entry: Entry, paper: Paper, run: Run, write: Wording, figures: dict[str, Figure]
    ) -> None:
        self.entry = entry
        self.paper = paper
        self.run = run
        self.write = write
        self.figures = figures
        """Those of the whole report, by the stems of their files. This page adds its own."""
        self.told: set[int] = set()
        """The claims whose findings stand near the top, and are not repeated."""

    def blocks(self) -> Iterator[str]:
        entry, result, write = self.entry, self.entry.result, self.write
        yield f"# {write.prose(result.title)}: {text.status(result)}{', FAILED' * bool(result.failures)}"
        yield f"From {write.linked(self.paper.title, f'../{FRONT}')}."
        yield from self._statement(result)
        used = [write.link(write.entries[id]) if id in write.entries else escape(id) for id in entry.uses]
        yield f"This result {write.standing(entry)}" + f" Its proof cites {', '.join(used)}." * bool(used)
        yield f"> {glossary.legend(map(text.status, result.walk()))}"
        yield self._findings(result)
        yield from self._errata(result)
        notes = [note for claim in result.walk() for note in claim.notes]
        yield "## Notes" * bool(notes)
        yield markup.bullets(f"**{note.kind.capitalize()}.** {write.prose(note.text)}" for note in notes)
        for role, (heading, meaning) in SECTIONS.items():
            if rows := [row for part, row in self._rows(result) if part.role == role]:
                yield from [f"## {heading}", meaning]
                yield markup.sparse_table(["Claim", "Verdict", "About", "Ratio"], rows)
        exhibits = [exhibit for claim in result.walk() for exhibit in claim.exhibits]
        yield "## Figures and tables" * bool(exhibits)
        for exhibit in exhibits:
            yield from self._shown(exhibit)
        yield from self._details(result)
        yield "Run it again: " + code(f"pytest {entry.address}{text.options(self.run.effort, self.run.seed)}")

    def _statement(self, claim: Standing) -> Iterator[str]:
        yield self.write.display(claim.latex) if claim.latex else ""
        yield f"Assuming {self.write.conditions(claim)}." if claim.assuming else ""

    def _errata(self, result: Standing) -> Iterator[str]:
        if result.errata:
            yield from ["## Corrections", self.write.caveat(self.paper.caveat)]
        for printed in result.errata:
            assert printed.erratum
            assert printed.repair
            place = f" in “{self.write.prose(printed.title)}”" * (printed is not result)
            yield f"### {printed.erratum.kind.capitalize()}{place}"
            yield "**This run does not bear it out.**" * (printed.verdict is not Verdict.REFUTED)
            yield self.write.prose(printed.erratum.summary)
            if printed is not result:
                yield from [*self._statement(printed), self._findings(printed)]
            yield f"Repair ({text.status(printed.repair)}):"
            yield from [*self._statement(printed.repair), self._findings(printed.repair)]

    def _rows(self, claim: Standing, within: str = "") -> Iterator[tuple[Standing, list[str]]]:
        write = self.write
        for part in sorted(claim.parts, key=lambda part: part.role != "step"):
            words = within + write.prose(part.title)
            words += f": {write.inline(part.latex)}" if part.latex else ""
            words += f", given {write.conditions(part)}" * bool(part.assuming)
            words += "".join(
                f". {escape(c.evidence.summary)}" for c in part.checks if c.evidence and c.measures
            )
            verdict = text.status(part) + (f" ({part.erratum.kind})" if part.erratum else "")
            verdict += ", **FAILED**" * any(map(part.objection, part.items))
            yield part, [words, verdict, text.subject(part), text.tightness(part)]
            above = {
                "repair": "Of the repair. ",
                "variant": "Of a variant of ours. ",
                "control": "Of a control. ",
            }
            yield from self._rows(part, above.get(part.role, within))

    def _findings(self, claim: Standing) -> str:
        self.told.add(id(claim))
        return markup.bullets(self._finding(claim, check) for check in claim.checks)

    def _label(self, claim: Standing, check: Check) -> str:
        number = next(n for n, other in enumerate(claim.checks, 1) if other is check)
        name = check.title.rstrip(".") or f"Check {number}" * (len(claim.checks) > 1)
        return f"{name} ({check.method})" if name else check.method[:1].upper() + check.method[1:]

    def _finding(self, claim: Standing, check: Check) -> str:
        write, evidence = self.write, check.evidence
        sentences = [write.strong(f"{self._label(claim, check)}, on {SUBJECTS[check.about]}.")] * (
            not check.stand_in
        )
        if evidence is None:
            return " ".join([*sentences, "It did not run."])
        if objection := claim.objection(check):
            sentences.append(write.strong(f"FAILED: {objection}."))
        is_prose = check.stand_in or check.about == "formula"
        sentences += [(write.prose if is_prose else escape)(evidence.summary), write.follows(evidence)]
        if claim.known_undecided and evidence.summary != claim.known_undecided:
            sentences.append(f"Known to be undecided: {write.prose(claim.known_undecided)}")
        if evidence.witness:
            sentences.append(_case("Witness", evidence.witness, exact=True))
        elif evidence.tightest:
            sentences.append(_case("Tightest case" if evidence.verdict.holds else "At", evidence.tightest))
        return " ".join(filter(None, sentences))

    def _details(self, result: Standing) -> Iterator[str]:
        blocks = [block for claim in result.walk() for block in self._how(claim) if block]
        yield from ["## How each claim was checked", *blocks] if blocks else []
        checks = [check for _, check in result.all_checks()]
        if self.paper.definitions and any(check.about == "formula" for check in checks):
            yield from [
                "## The paper's definitions",
                markup.bullets(map(self.write.inline, self.paper.definitions)),
            ]
        shown = {check.source for check in checks}
        if helpers := [h for h in dict.fromkeys(h for c in checks for h in c.helpers) if h not in shown]:
            yield "## Helper functions"
            yield "The checks call this code of the paper's folder, so their verdicts rest on it too."
            yield markup.folded("Show the code", markup.code_block("\n\n".join(helpers), "python"))

    def _how(self, claim: Standing) -> Iterator[str]:
        told = id(claim) in self.told
        if told and all(check.stand_in for check in claim.checks):
            return
        role = f"{claim.role.capitalize()}: " * (claim.role in SECTIONS)
        yield f"### {role}{self.write.prose(claim.title)} ({text.status(claim)})"
        for check in claim.checks:
            if not told:
                yield self._finding(claim, check)
            elif len(claim.checks) > 1:
                yield self.write.strong(self._label(claim, check))
            details = check.evidence.details if check.evidence else ()
            yield markup.bullets(map(self.write.prose if check.about == "formula" else code, details))
            if check.source:
                python = check.source.startswith("def ")
                lines = [f"{'# ' if python else '    '}{line}" for line in check.domain]
                parts = [*lines, check.source] if python else [check.source, *lines]
                yield markup.code_block("\n".join(parts), "python" if python else "text")
            yield from self._shown(check)

    def _shown(self, item: Check | Exhibit) -> Iterator[str]:
        write = self.write
        if isinstance(item, Exhibit) and item.display and item.display.fault:
            yield f"**FAILED:** {code(item.name)}. {escape(item.display.fault)}"
        for shown in item.shown:
            if isinstance(shown, Table):
                yield write.strong(shown.title)
                rows = ([self._cell(value) for value in row] for row in shown.rows)
                yield markup.table([write.prose(column) for column in shown.columns], rows)
            else:
                name = markup.file_name(f"{self.entry.id}-{item.name}", self.figures)
                self.figures[name] = shown
                yield f"![{escape(shown.title)}](../{FIGURES}/{name}.png)"
            yield write.prose(shown.caption)

    def _cell(self, value: object) -> str:
        if isinstance(value, Integral):
            return f"{value:,}"
        return significant(value) if isinstance(value, Real) else self.write.prose(value)


def _case(word: str, case: Case, *, exact: bool = False) -> str:
    """A witness is given in full if that is short. If not, the reader is told where it is."""
    brief, full = text.inputs(case, brief=True), text.inputs(case)
    given = full if exact and len(full) <= 400 and not re.search(r"\.0*[1-9]\d{8}", full) else brief
    place = f" {code(given)}" if case.inputs else ""
    sides = escape(text.sides(case, distinct=exact))
    if case.ratio is not None and case.relation != "==" and not exact:
        sides += f", ratio {significant(case.ratio, 4)}"
    shortened = f" The inputs are shortened here; {code(DATA)} has them exactly." * (exact and given != full)
    return f"{word}:{place}{' gives' * bool(place and case.left)} {sides}".rstrip() + "." + shortened
