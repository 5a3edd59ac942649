"""Plain results: all that the claim framework hands to the report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

Role = Literal["statement", "step", "variant", "control", "repair"]
ErratumKind = Literal["error", "missing hypothesis", "typo"]
NoteKind = Literal["remark", "slip", "gap", "not checked"]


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


@dataclass
class Check:
    """One pytest item: what it examines and, once it has run, what it found."""

    name: str
    method: str
    source: str = ""
    domain: Sequence[str] = ()
    evidence: Evidence | None = None


@dataclass(frozen=True)
class Erratum:
    kind: ErratumKind
    summary: str


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    text: str


@dataclass
class Result:
    """A claim with its checks, and the steps, variants, controls and repair that hang from it."""

    title: str
    latex: str = ""
    assuming: Sequence[str] = ()
    role: Role = "statement"
    checks: list[Check] = field(default_factory=list)
    parts: list["Result"] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    exhibits: list[Check] = field(default_factory=list)
    erratum: Erratum | None = None
    cited: str = ""
    known_undecided: str = ""

    @property
    def evidence(self) -> list[Evidence]:
        return [check.evidence for check in self.checks if check.evidence]

    @property
    def verdict(self) -> Verdict:
        """That of the weakest check: a verdict is never rounded up, and parts play no role in it."""
        found = [check.evidence.verdict if check.evidence else Verdict.UNDECIDED for check in self.checks]
        return max(found, key=list(Verdict).index, default=Verdict.UNDECIDED)

    @property
    def witness(self) -> Case | None:
        return next((evidence.witness for evidence in self.evidence if evidence.witness), None)

    @property
    def repair(self) -> "Result | None":
        return next((part for part in self.parts if part.role == "repair"), None)

    @property
    def errata(self) -> list["Result"]:
        """The printed claims, here or below, that are marked as wrong."""
        return [result for result in self.walk() if result.erratum]

    @property
    def failures(self) -> list[tuple["Result", Check]]:
        """The checks, here or below, whose outcome fails the run."""
        return [(result, check) for result, check in self.all_checks() if result.objection(check)]

    @property
    def started(self) -> bool:
        return any(check.evidence for _, check in self.all_checks())

    @property
    def complete(self) -> bool:
        return all(check.evidence for _, check in self.all_checks())

    def fill(self, found: Mapping[str, Evidence]) -> None:
        """Enter the evidence of the checks, here and below, by their names."""
        for _, check in self.all_checks():
            check.evidence = found.get(check.name)

    def all_checks(self) -> list[tuple["Result", Check]]:
        return [(result, check) for result in self.walk() for check in result.checks + result.exhibits]

    def walk(self) -> Iterator["Result"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def objection(self, check: Check) -> str:
        """Why the outcome of one of this claim's checks fails the run; empty if it does not."""
        if check.evidence is None:
            return ""
        verdict = check.evidence.verdict
        if check.evidence.broken:
            return "the check is broken"
        if check.method == "exhibit":
            return ""
        if self.erratum or self.role == "control":
            return "" if verdict is Verdict.REFUTED else f"it should be refuted, but is {verdict}"
        if verdict is Verdict.UNDECIDED and (self.known_undecided or check.method == "citation"):
            return ""
        return "" if verdict.holds else f"it is {verdict}"


@dataclass
class Entry:
    """A statement's place in its paper."""

    id: str
    result: Result
    uses: Sequence[str] = ()
    address: str = ""
    """The arguments that make pytest run it."""


@dataclass
class Paper:
    id: str
    title: str
    source: str = ""
    main: Sequence[str] = ()
    not_checked: Sequence[str] = ()
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Run:
    papers: list[Paper]
    effort: str
    seed: int
    complete: bool
