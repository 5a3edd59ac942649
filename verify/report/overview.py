"""The front page: what stands, what is wrong, and a row for each result."""

from collections.abc import Iterator, Sequence

from verify.report import glossary, markup
from verify.report.consequences import faults_in_uses
from verify.report.text import remark, status, subject, tightness
from verify.report.wording import FAULTS, Wording, fault, listed, tally
from verify.verdicts import Entry, Paper, Run, Standing, Verdict

COLOURS = {
    "proved": "#7fcf9a",
    "checked": "#cdeccf",
    "sampled": "#cfe3fa",
    "refuted": "#f6b4ae",
    "undecided": "#fbe7a1",
    "cited": "#e3e3e3",
    "not run": "#ffffff",
}


def front(run: Run, writers: Sequence[Wording], graphs: dict[str, str]) -> Iterator[str]:
    """There is a writer for each paper, and `graphs` has the page of each paper that has a graph."""
    papers = list(zip(run.papers, writers, strict=True))
    claims = [claim for paper in run.papers for entry in paper.entries for claim in entry.result.walk()]
    yield "# Verification report"
    if run.complete:
        yield markup.bullets(map(markup.escape, faults_in_uses(run)))
    else:
        yield "**This run was partial.** Some checks did not run, and results with none are left out."
    if claims:
        yield "Each claim was tested by computer. " + glossary.legend(
            status(claim) for claim in claims if claim.role != "control"
        )
    for paper, write in papers:
        yield from _outcome(paper, write)
    yield "## What is wrong, and how it is repaired" * any(map(_confirmed, run.papers))
    for paper, write in papers:
        yield from _errata(paper, write, named=len(papers) > 1)
    for paper, write in papers:
        yield from _manuscript(paper, write)
    papers = [(paper, write) for paper, write in papers if paper.entries]
    yield "## Results" * bool(papers)
    yield bool(papers) * (
        "A verdict is about the **formula** as it is printed on the result's page, or about **code** that "
        "was written beside it, which that page shows. The steps of a proof have verdicts of their own."
    )
    for paper, write in papers:
        yield f"### {write.prose(paper.title)}" * (len(papers) > 1)
        yield write.prose(paper.source)
        yield _table(paper, write)
        yield f"[Which result uses which]({graphs[paper.id]})" if paper.id in graphs else ""
        if unchecked := _unchecked(paper, write):
            yield from ["**Not checked**", markup.bullets(unchecked)]
    yield f"Effort: {run.effort}. Seed: {run.seed}."


def _confirmed(paper: Paper) -> list[tuple[Entry, Standing]]:
    """The errata that the run bears out, the gravest first."""
    found = [(e, printed) for e in paper.entries for printed in e.result.errata]
    refuted = [(entry, printed) for entry, printed in found if printed.verdict is Verdict.REFUTED]
    return sorted(
        refuted, key=lambda pair: list(FAULTS).index(pair[1].erratum.kind if pair[1].erratum else "error")
    )


def _outcome(paper: Paper, write: Wording) -> Iterator[str]:
    failed = [
        f"**FAILED:** {write.link(entry)}{'' if claim is entry.result else ', ' + write.prose(claim.title)}: "
        f"{write.prose(claim.objection(check))}."
        for entry in paper.entries
        for claim, check in entry.result.failures
    ]
    yield f"## {write.prose(paper.title)}"
    yield markup.bullets(dict.fromkeys(failed))
    if paper.summary and failed:
        yield "The summary that follows was written before this run, and may no longer hold."
    yield from map(write.prose, paper.summary.split("\n\n"))
    main = [
        f"{write.link(entry)} {write.standing(entry)}" for entry in paper.entries if entry.id in paper.main
    ]
    yield markup.bullets(main)
    results = [entry.result for entry in paper.entries]
    false = [f"{write.link(e)} {fault(printed)}" for e, printed in _confirmed(paper) if printed is e.result]
    caution = " (with the caveat below)" * bool(paper.caveat)
    if results:
        yield f"Results: {tally(results)}." + (f" {listed(false)}{caution}." if false else "")


def _manuscript(paper: Paper, write: Wording) -> Iterator[str]:
    if manuscript := paper.manuscript:
        yield f"## The formulas of {markup.escape(manuscript.file)}"
        yield (
            "`verify check` read the LaTeX source. A link is one step of a chain of relations. A finding is "
            "probably a slip, and an undecided link is none: it needs more than was read."
        )
        yield markup.bullets(map(markup.escape, manuscript.summary.split("\n")))
        yield "**Findings**" if manuscript.findings else "There is no finding."
        yield markup.bullets(
            f"{markup.escape(found['file'])}, line {found['line']}: **{found['status']}**: "
            + write.prose(found["message"])
            for found in manuscript.findings
        )


def _errata(paper: Paper, write: Wording, *, named: bool) -> Iterator[str]:
    errata = _confirmed(paper)
    yield f"### {write.prose(paper.title)}" * bool(named and (errata or paper.caveat))
    yield write.caveat(paper.caveat)
    for heading, inside in [("In the statements:", False), ("Inside proofs and definitions:", True)]:
        if chosen := [
            (entry, printed) for entry, printed in errata if (printed is not entry.result) == inside
        ]:
            yield heading
            yield markup.bullets(
                f"{write.link(entry)}, {_correction(printed, write)}" for entry, printed in chosen
            )


def _correction(printed: Standing, write: Wording) -> str:
    assert printed.erratum
    assert printed.repair
    repair = printed.repair
    given = f", given {write.conditions(repair)}" * bool(repair.assuming)
    advice = "What holds is" if repair.verdict.holds else "The proposed repair is"
    charge = f"**{printed.erratum.kind}**. {write.prose(printed.erratum.summary)}"
    return f"{charge} {advice} {write.inline(repair.latex)}{given} ({status(repair)})."


def _table(paper: Paper, write: Wording) -> str:
    def row(entry: Entry) -> list[str]:
        result = entry.result
        steps = tally([part for part in result.parts if part.role == "step"])
        verdict = f"**{status(result)}**"
        return [write.link(entry), verdict, subject(result), tightness(result), steps, remark(result)]

    columns = ["Result", "Verdict", "About", "Tightest ratio", "Steps", "Corrections"]
    return markup.sparse_table(columns, map(row, paper.entries))


def _unchecked(paper: Paper, write: Wording) -> list[str]:
    return [write.prose(item) for item in paper.not_checked] + [
        f"{write.link(entry)}: {write.prose(note.text)}"
        for entry in paper.entries
        for claim in entry.result.walk()
        for note in claim.notes
        if note.kind == "not checked"
    ]


def graph(paper: Paper, write: Wording) -> Iterator[str]:
    nodes = {entry.id: f"n{number}" for number, entry in enumerate(paper.entries)}
    lines = ["flowchart LR"]
    for entry in paper.entries:
        result, word = entry.result, status(entry.result)
        note = f", repair {status(result.repair)}" if result.repair else ", FAILED" * bool(result.failures)
        text = f"{markup.mermaid_label(result.title)}<br>{word}{note}"
        lines.append(f'  {nodes[entry.id]}["{text}"]:::{word.replace(" ", "")}')
    lines += [
        f"  {nodes[id]} --> {nodes[entry.id]}" for entry in paper.entries for id in entry.uses if id in nodes
    ]
    lines += [
        f"  classDef {word.replace(' ', '')} fill:{fill},stroke:#555,color:#000"
        for word, fill in COLOURS.items()
    ]
    yield f"# {write.prose(paper.title)}"
    yield "[The report](../verification.md). An arrow leads from a result to one whose proof uses it."
    yield markup.code_block("\n".join(lines), "mermaid")
