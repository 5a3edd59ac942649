"""Plain results: all that the claim framework hands to the report."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal

Role = Literal["statement", "step", "variant", "control", "repair"]
ErratumKind = Literal["error", "wrong constant", "missing hypothesis", "gap", "loose phrase", "typo"]
NoteKind = Literal["remark", "slip", "gap", "loose phrase", "typo", "not checked"]


class Verdict(StrEnum):
    """From the strongest support to the strongest objection."""

    PROVED = "proved"
    CHECKED = "checked"
    SAMPLED = "sampled"
    UNDECIDED = "undecided"
    REFUTED = "refuted"

    @property
    def holds(self) -> bool:
        return self not in (Verdict.UNDECIDED, Verdict.REFUTED)


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.UNDECIDED)


@dataclass(frozen=True)
class Series:
    """Points of a figure. In a line, NaN lifts the pen; `error` is the half-height of bars or a band."""

    label: str
    x: Any
    y: Any
    style: Literal["line", "dashed", "points", "marked", "faint", "area", "band", "vertical"] = "line"
    error: Any = None


@dataclass(frozen=True)
class Figure:
    title: str
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
    diagram: bool = False
    """A drawing in the plane: equal scales and no axes."""
    caption: str = ""
    linear_within: float = 0.0
    """If positive, the y axis is linear within this distance of 0, and logarithmic beyond on both sides."""


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""


@dataclass(frozen=True)
class Case:
    """One instance of a claim, with the two sides as they were computed there."""

    inputs: dict[str, Any]
    left: str = ""
    relation: str = ""
    right: str = ""
    ratio: float | None = None


@dataclass(frozen=True)
class Premise:
    """A claim that a piece of evidence follows from, as it stood at the end of the run."""

    id: str
    title: str
    verdict: Verdict
    fault: str = ""
    """Why nothing may rest on it."""


@dataclass(frozen=True)
class Evidence:
    """What one check found."""

    verdict: Verdict
    summary: str
    tightest: Case | None = None
    witness: Case | None = None
    details: Sequence[str] = ()
    exhibits: Sequence[Figure | Table] = ()
    broken: bool = False
    """The check itself is at fault, which no expectation excuses."""
    follows_from: Sequence[str] = ()
    """The ids of statements and steps that the verdict takes for true."""
    premises: Sequence[Premise] = ()
    """The same claims with their verdicts, which `derive` fills in."""


@dataclass
class Check:
    """One pytest item: what it examines and, once it has run, what it found."""

    name: str
    method: str
    """Words for the reader, on which nothing depends."""
    source: str = ""
    domain: Sequence[str] = ()
    evidence: Evidence | None = None
    about: Literal["formula", "code"] = "code"
    """The claim's printed formula itself, or what was written beside it."""
    general: bool = False
    """It is about the printed formula for all values of its symbols, so a proof may take any instance."""
    title: str = ""
    helpers: Sequence[str] = ()
    """The code of the paper's own functions that the check calls."""
    stand_in: bool = False
    """It examines nothing, and holds the place of a check in a claim that has none."""
    measures: bool = False
    """Its summary is a finding, such as a best constant, and belongs beside the claim."""

    @property
    def shown(self) -> Sequence[Figure | Table]:
        return self.evidence.exhibits if self.evidence else ()

    def fill(self, outcome: "Evidence | Display | None") -> None:
        self.evidence = outcome if isinstance(outcome, Evidence) else None


@dataclass(frozen=True)
class Display:
    """What an exhibit's function gave: figures and tables, or the reason for none."""

    items: Sequence[Figure | Table] = ()
    fault: str = ""


@dataclass
class Exhibit:
    """A pytest item that illustrates a claim, and has no verdict."""

    name: str
    display: Display | None = None

    @property
    def shown(self) -> Sequence[Figure | Table]:
        return self.display.items if self.display else ()

    def fill(self, outcome: Evidence | Display | None) -> None:
        self.display = outcome if isinstance(outcome, Display) else None


@dataclass(frozen=True)
class Erratum:
    kind: ErratumKind
    summary: str


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    text: str


@dataclass
class Standing:
    """A claim with its checks, and the steps, variants, controls and repair that hang from it."""

    title: str
    latex: str = ""
    assuming: Sequence[str] = ()
    role: Role = "statement"
    checks: list[Check] = field(default_factory=list)
    parts: list["Standing"] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    erratum: Erratum | None = None
    cited: str = ""
    known_undecided: str = ""
    id: str = ""
    """Within the paper: `lemma-2` for a statement, `lemma-2#first-step` for a part of it."""
    definitions: Sequence[str] = ()
    """Those of its module."""
    within: str = ""
    """For a step, the LaTeX of the claim that it serves."""

    @property
    def evidence(self) -> list[Evidence]:
        return [check.evidence for check in self.checks if check.evidence]

    @property
    def verdict(self) -> Verdict:
        """That of the weakest check: a verdict is never rounded up, and parts play no role in it."""
        return weakest(c.evidence.verdict if c.evidence else Verdict.UNDECIDED for c in self.checks)

    @property
    def witness(self) -> Case | None:
        return next((evidence.witness for evidence in self.evidence if evidence.witness), None)

    @property
    def repair(self) -> "Standing | None":
        return next((part for part in self.parts if part.role == "repair"), None)

    @property
    def errata(self) -> list["Standing"]:
        """The printed claims, here or below, that are marked as wrong."""
        return [result for result in self.walk() if result.erratum]

    @property
    def failures(self) -> list[tuple["Standing", Check | Exhibit]]:
        """The checks and exhibits, here or below, whose outcome fails the run."""
        items = [(result, item) for result in self.walk() for item in result.items]
        return [(result, item) for result, item in items if result.objection(item)]

    @property
    def items(self) -> list[Check | Exhibit]:
        return [*self.checks, *self.exhibits]

    @property
    def started(self) -> bool:
        return any(self._outcomes())

    @property
    def complete(self) -> bool:
        return all(self._outcomes())

    def _outcomes(self) -> Iterator[Evidence | Display | None]:
        for result in self.walk():
            yield from (check.evidence for check in result.checks)
            yield from (exhibit.display for exhibit in result.exhibits)

    def fill(self, found: Mapping[str, Evidence | Display]) -> None:
        """Enter the outcomes of the checks and exhibits, here and below, by their names."""
        for item in (item for result in self.walk() for item in result.items):
            item.fill(found.get(item.name))

    def all_checks(self) -> list[tuple["Standing", Check]]:
        return [(result, check) for result in self.walk() for check in result.checks]

    def walk(self) -> Iterator["Standing"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def objection(self, check: Check | Exhibit) -> str:
        """Why the outcome of one of this claim's items fails the run; empty if it does not."""
        if isinstance(check, Exhibit):
            return "the exhibit is broken" if check.display and check.display.fault else ""
        if check.evidence is None:
            return ""
        verdict = check.evidence.verdict
        if check.evidence.broken:
            return "the check is broken"
        if self.erratum or self.role == "control":
            return "" if verdict is Verdict.REFUTED else f"it should be refuted, but is {verdict}"
        if verdict is Verdict.UNDECIDED and (self.known_undecided or (self.cited and check.stand_in)):
            return ""
        if verdict is Verdict.UNDECIDED and check.evidence.premises:
            # A premise that is merely undecided answers for that itself.
            faults = [f"{p.title}, which {p.fault}" for p in check.evidence.premises if p.fault]
            return f"it rests on {faults[0]}" if faults else ""
        return "" if verdict.holds else f"it is {verdict}"


@dataclass
class Entry:
    """A statement's place in its paper."""

    id: str
    result: Standing
    uses: Sequence[str] = ()
    address: str = ""
    """The arguments that make pytest run it."""


@dataclass(frozen=True)
class Manuscript:
    """What `verify check` says of a paper's LaTeX source. Paths start from the paper's folder."""

    file: str
    displays: int
    links: Mapping[str, int]
    """Those of the displays, counted by status."""
    summary: str
    findings: Sequence[Mapping[str, Any]]


@dataclass
class Paper:
    id: str
    title: str
    source: str = ""
    main: Sequence[str] = ()
    not_checked: Sequence[str] = ()
    entries: list[Entry] = field(default_factory=list)
    summary: str = ""
    caveat: str = ""
    definitions: Sequence[str] = ()
    expand: Callable[[str], str] = str
    """Replaces the paper's macros in LaTeX."""
    manuscript: Manuscript | None = None


@dataclass
class Run:
    papers: list[Paper]
    effort: str
    seed: int
    complete: bool


def qualified(id: str, within: str) -> str:
    """An id as a report knows it. One without a paper's name belongs to the paper of the id `within`."""
    paper, slash, _ = within.partition("/")
    return id if "/" in id.partition("#")[0] or not slash else f"{paper}/{id}"


def derive(statements: Mapping[str, Standing], *, complete: bool) -> None:
    """Lower each verdict that follows from other claims to the weakest of theirs. All evidence must be in.

    A premise that is refuted, unknown or part of a circle gives `undecided`. A witness needs no premise.
    """
    claims = {
        id + "".join(claim.id.partition("#")[1:]): (claim, statement)
        for id, statement in statements.items()
        for claim in statement.walk()
    }
    needs = {
        id: [qualified(used, id) for evidence in claim.evidence for used in evidence.follows_from]
        for id, (claim, _) in claims.items()
    }
    below = {id: reachable(id, needs) for id in claims}

    def premise(id: str, user: str) -> Premise:
        if id not in claims:
            return Premise(id, id, Verdict.UNDECIDED, "is not a claim of this report" * complete)
        claim, statement = claims[id]
        own = statement is claim or statement is claims[user][1]
        title = claim.title if own else f"{statement.title}: {claim.title}"
        if user in below[id]:
            return Premise(id, title, Verdict.UNDECIDED, "rests on it in turn")
        false = claim.verdict is Verdict.REFUTED or claim.erratum or claim.role == "control"
        return Premise(id, title, claim.verdict, "is false as printed" if false else "")

    # Outside a circle, a claim rests on more than any of its premises does, and so comes after them.
    for id in sorted(claims, key=lambda id: len({id, *below[id]})):
        for check in claims[id][0].checks:
            if (evidence := check.evidence) and evidence.follows_from and evidence.verdict.holds:
                premises = [premise(qualified(used, id), id) for used in dict.fromkeys(evidence.follows_from)]
                verdicts = [
                    evidence.verdict,
                    *(Verdict.UNDECIDED if p.fault else p.verdict for p in premises),
                ]
                check.evidence = replace(evidence, verdict=weakest(verdicts), premises=premises)


def reachable(start: str, needs: Mapping[str, Sequence[str]]) -> list[str]:
    """All that `start` needs, directly or not, nearest first."""
    found = list(dict.fromkeys(needs.get(start, ())))
    seen = set(found)
    for id in found:
        found += (new := [other for other in dict.fromkeys(needs.get(id, ())) if other not in seen])
        seen.update(new)
    return found
