"""Phrases that the front page and the pages of results share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from verify.report.consequences import ancestors
from verify.report.glossary import VERDICTS
from verify.report.markup import Writer, escape
from verify.report.text import status
from verify.verdicts import Entry, Evidence, Standing, Verdict

FAULTS = {
    "wrong constant": ("has a wrong constant", "wrong constants"),
    "error": ("is false as printed", "errors"),
    "missing hypothesis": ("lacks a hypothesis", "missing hypotheses"),
    "gap": ("has a gap", "gaps"),
    "loose phrase": ("is loosely phrased", "loose phrases"),
    "typo": ("has a typo", "typos"),
}
"""For each kind of erratum, the gravest first: what is said of a claim that has one, and its plural."""


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def tally(claims: Sequence[Standing]) -> str:
    counts = Counter(map(status, claims))
    return ", ".join(f"{counts[word]} {word}" for word in VERDICTS if counts[word])


def _kind(claim: Standing) -> str:
    return claim.erratum.kind if claim.erratum else "error"


def fault(claim: Standing) -> str:
    return FAULTS[_kind(claim)][0]


def _counted(flaws: Sequence[Standing]) -> str:
    counts = Counter(map(_kind, flaws))
    return listed(
        [f"{n} {kind if n == 1 else plural}" for kind, (_, plural) in FAULTS.items() if (n := counts[kind])]
    )


def _flaws(claim: Standing) -> list[Standing]:
    """The claim and those of its steps that are refuted; controls and variants carry no weight."""
    below = [flaw for part in claim.parts if part.role in ("step", "repair") for flaw in _flaws(part)]
    return [claim] * (claim.verdict is Verdict.REFUTED) + below


def _mended(flaws: Sequence[Standing]) -> bool:
    return all(flaw.repair and flaw.repair.verdict.holds for flaw in flaws)


def _repairs(flaws: Sequence[Standing]) -> str:
    if not _mended(flaws):
        return "no repair is shown to hold"
    verdicts = sorted({flaw.repair.verdict for flaw in flaws if flaw.repair}, key=list(Verdict).index)
    return f"repair{'s' * (len(flaws) > 1)} {' or '.join(verdicts)}"


@dataclass(frozen=True)
class Wording(Writer):
    """A writer that knows the report's results, and the way to their pages from the page in hand."""

    entries: Mapping[str, Entry]
    pages: Mapping[str, str]

    def link(self, entry: Entry) -> str:
        return self.linked(entry.result.title, self.pages[entry.id])

    def conditions(self, claim: Standing) -> str:
        return ", ".join(map(self.inline, claim.assuming))

    def follows(self, evidence: Evidence) -> str:
        names = []
        for premise in evidence.premises:
            page = self.pages.get(premise.id)
            name = self.linked(premise.title, page) if page else f"“{self.prose(premise.title)}”"
            names.append(f"{name} ({escape(f'which {premise.fault}' if premise.fault else premise.verdict)})")
        return (
            f"It {'follows' if evidence.verdict.holds else 'would follow'} from {listed(names)}."
            if names
            else ""
        )

    def standing(self, entry: Entry) -> str:
        """Whether a result survives what is wrong in it and under it."""
        result, entries = entry.result, self.entries
        used = [entries[id] for id in ancestors(entry, entries) if id in entries and id != entry.id]
        false = [other for other in used if other.result.verdict is Verdict.REFUTED]
        own = [flaw for flaw in _flaws(result) if flaw is not result]
        flaws = own + [other.result for other in false]
        if result.verdict is Verdict.REFUTED:
            sentences = [f"**{fault(result)}** ({_repairs([result])})."]
        elif result.verdict.holds:
            word = "**is not rejected**" if result.verdict is Verdict.SAMPLED else "**stands**"
            sentences = [f"{word}{' with the repairs' * bool(flaws and _mended(flaws))} ({result.verdict})."]
        else:
            sentences = [f"is **{status(result)}**."]
        if false:
            names = [f"{self.link(e)}, which {fault(e.result)} ({_repairs([e.result])})" for e in false]
            sentences.append(f"It uses {'; '.join(names)}.")
        if own:
            sentences.append(f"Its proof has {_counted(own)} ({_repairs(own)}).")
        trusted = [
            f"{self.link(other)} ({status(other.result)})"
            for other in used
            if other.result.verdict is Verdict.UNDECIDED
        ] + [
            f"“{self.prose(part.title)}” ({status(part)})"
            for part in result.parts
            if part.role == "step" and part.verdict is Verdict.UNDECIDED
        ]
        if trusted:
            sentences.append(f"It takes on trust {listed(trusted)}.")
        return " ".join(sentences)

    def caveat(self, text: str) -> str:
        return f"> **Caveat.** {self.prose(text)}" * bool(text)
