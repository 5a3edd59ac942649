"""The top of the report: findings in words, the table of results and the dependency graph."""

from verify.report import markup
from verify.report.consequences import ancestors
from verify.report.markup import inline_math, prose
from verify.report.text import remark, status, tightness
from verify.verdicts import Entry, Paper, Result, Verdict

COLOURS = {
    "proved": "#7fcf9a",
    "checked": "#cdeccf",
    "sampled": "#cfe3fa",
    "refuted": "#f6b4ae",
    "undecided": "#fbe7a1",
    "cited": "#e3e3e3",
    "not run": "#ffffff",
}


def link(entry: Entry) -> str:
    return f"[{prose(entry.result.title)}](#{markup.anchor(entry.id)})"


def conditions(claim: Result) -> str:
    return ", ".join(map(inline_math, claim.assuming))


def _flaws(claim: Result) -> list[Result]:
    """The claim and those of its steps that are refuted; controls and variants carry no weight."""
    below = [flaw for part in claim.parts if part.role in ("step", "repair") for flaw in _flaws(part)]
    return [claim] * (claim.verdict is Verdict.REFUTED) + below


def _mended(flaws: list[Result]) -> bool:
    return all(flaw.repair and flaw.repair.verdict.holds for flaw in flaws)


def _repairs(flaws: list[Result]) -> str:
    if not _mended(flaws):
        return "no repair is shown to hold"
    verdicts = sorted({flaw.repair.verdict for flaw in flaws if flaw.repair}, key=list(Verdict).index)
    return f"repair{'s' * (len(flaws) > 1)} {' or '.join(verdicts)}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def standing(entry: Entry, entries: dict[str, Entry]) -> str:
    """Whether a result survives what is wrong in it and under it."""
    result = entry.result
    used = [entries[id] for id in ancestors(entry, entries) if id in entries and id != entry.id]
    false = [other for other in used if other.result.verdict is Verdict.REFUTED]
    own = [flaw for flaw in _flaws(result) if flaw is not result]
    flaws = own + [other.result for other in false]
    if result.verdict is Verdict.REFUTED:
        sentences = [f"is **false as printed** ({_repairs([result])})."]
    elif result.verdict.holds:
        word = "**is not rejected**" if result.verdict is Verdict.SAMPLED else "**stands**"
        sentences = [f"{word}{' with the repairs' * bool(flaws and _mended(flaws))} ({result.verdict})."]
    else:
        sentences = [f"is **{status(result)}**."]
    if false:
        names = [f"{link(other)} ({_repairs([other.result])})" for other in false]
        kind = "a result that is" if len(false) == 1 else "results that are"
        sentences.append(f"It uses {kind} false as printed: {_listed(names)}.")
    if own:
        sentences.append(f"Its proof has {len(own)} false step{'s' * (len(own) > 1)} ({_repairs(own)}).")
    trusted = [
        f"{link(other)} ({status(other.result)})"
        for other in used
        if other.result.verdict is Verdict.UNDECIDED
    ] + [
        f"{prose(part.title)} ({status(part)})"
        for part in result.parts
        if part.role == "step" and part.verdict is Verdict.UNDECIDED
    ]
    if trusted:
        sentences.append(f"It takes on trust {_listed(trusted)}.")
    return " ".join(sentences)


def findings(paper: Paper, entries: dict[str, Entry]) -> list[str]:
    failed = [
        f"**FAILED:** {link(entry)}{'' if claim is entry.result else ', ' + prose(claim.title)}: "
        f"{claim.objection(check)}."
        for entry in paper.entries
        for claim, check in entry.result.failures
    ]
    main = [f"{link(entry)} {standing(entry, entries)}" for entry in paper.entries if entry.id in paper.main]
    errata = [(e, printed) for e in paper.entries for printed in e.result.errata if printed.witness]
    false = [
        f"{link(entry)} is **false as printed**. {_correction(printed)}"
        for entry, printed in errata
        if printed is entry.result
    ]
    minor = [
        f"{link(entry)}: {_correction(printed)}" for entry, printed in errata if printed is not entry.result
    ]
    counts = [status(entry.result) for entry in paper.entries]
    tally = ", ".join(f"{counts.count(word)} {word}" for word in COLOURS if word in counts)
    blocks = [f"**{prose(paper.title)}** ({tally})", markup.bullets([*dict.fromkeys(failed), *main, *false])]
    if minor:
        blocks.append(
            markup.folded(f"Corrections inside proofs and definitions: {len(minor)}", [markup.bullets(minor)])
        )
    return blocks


def _correction(printed: Result) -> str:
    assert printed.erratum
    assert printed.repair
    repair = printed.repair
    given = f", given {conditions(repair)}" * bool(repair.assuming)
    advice = "Write" if repair.verdict.holds else "The proposed repair is"
    return f"{prose(printed.erratum.summary)} {advice} {inline_math(repair.latex)}{given} ({status(repair)})."


def results_table(paper: Paper) -> str:
    def row(entry: Entry) -> list[str]:
        result = entry.result
        steps = [status(part) for part in result.parts if part.role == "step"]
        tally = ", ".join(f"{steps.count(word)} {word}" for word in COLOURS if word in steps)
        return [link(entry), f"**{status(result)}**", tightness(result), tally, remark(result)]

    return markup.table(
        ["Result", "Verdict", "Tightest ratio", "Steps", "Errata and failures"], map(row, paper.entries)
    )


def graph(paper: Paper) -> str:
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
    return markup.code_block("\n".join(lines), "mermaid")
