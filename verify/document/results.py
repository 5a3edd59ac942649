"""What checking a paper gives: a status for each link, and findings."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from verify.document.context.records import Link
from verify.document.judging.questions import STATUSES, Answer
from verify.document.source.paper import Formula
from verify.formula.tex.tokens import Place


@dataclass(frozen=True)
class Finding:
    """Something that the author should look at. Formulas in the message stand between dollar signs."""

    file: str
    line: int
    end_line: int
    kind: str
    message: str
    certainty: float  # from 0 to 1; it only orders the findings
    status: str = "suspect"
    formula: Formula | None = field(default=None, repr=False, compare=False)
    links: tuple[Link, ...] = field(default=(), repr=False, compare=False)  # those that it makes suspect

    def __str__(self) -> str:
        message = "\n    ".join(map(printable, self.message.split("\n")))
        return f"{printable(self.file)}:{self.line}: {self.status}: {message}"

    def as_json(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("file", "line", "end_line", "kind", "status", "message")
        }


@dataclass(frozen=True)
class Ground:
    """A premise of a proof. It is granted by the paper, or is a claim of the paper's, proved or not."""

    latex: str
    place: Place
    standing: Literal["granted", "proved", "unproved"]

    @property
    def source(self) -> str:
        return f"{self.place}{', itself not proved' * (self.standing == 'unproved')}"


@dataclass(frozen=True)
class Checked:
    link: Link
    answer: Answer
    premises: tuple[Ground, ...] = ()  # those that its proof rests on

    def __str__(self) -> str:
        answer = self.answer
        lines = [f"{self.link.place}: {answer.status}: ${self.link.latex}$", answer.reason]
        lines += [f"read as ${answer.reading}$"] * (answer.status == "proved")
        lines += [f"where ${text}$" for text in answer.types if answer.status == "proved"]
        lines += [f"from ${fact.latex}$ ({fact.source})" for fact in self.premises]
        lines += [f"supposing ${text}$" for text in answer.supposed]
        lines += [f"It would be proved with ${answer.hint}$."] * bool(answer.hint)
        return "\n    ".join(printable(line) for line in lines if line)

    def as_json(self) -> dict[str, Any]:
        link, answer = self.link, self.answer
        details = ("reason", "reading", "types", "supposed", "proof", "witness", "hint", "repair")
        fields = {
            "inline": not link.clause.formula.display,
            "latex": link.latex,
            **{name: getattr(answer, name) for name in details},
            "premises": [
                {"latex": fact.latex, **fact.place._asdict(), "standing": fact.standing}
                for fact in self.premises
            ],
        }
        place = {**link.place._asdict(), "end_line": link.end_line, "status": answer.status}
        return place | {name: value for name, value in fields.items() if value}


@dataclass(frozen=True)
class Review:
    root: str
    formulas: list[Formula]  # those that were checked, in the paper's order
    links: list[Checked]
    findings: list[Finding]  # the surest first
    warnings: list[str]

    @property
    def displays(self) -> int:
        return sum(formula.display for formula in self.formulas)

    def summary(self) -> str:
        lines = []
        for display, where in ((True, f"in {counted(self.displays, 'display')}"), (False, "in the text")):
            counts = Counter(c.answer.status for c in self.links if c.link.clause.formula.display == display)
            if counts or display:
                parts = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
                lines.append(f"{counted(counts.total(), 'link')} {where}" + f": {parts}" * bool(parts))
        return "\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "displays": self.displays,
            "links": [checked.as_json() for checked in self.links],
            "findings": [finding.as_json() for finding in self.findings],
            "warnings": self.warnings,
        }


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """A paper's text cannot steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
