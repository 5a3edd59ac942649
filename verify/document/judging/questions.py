"""What is asked about one link, and the answer. The answer depends on the question alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Status = Literal["proved", "suspect", "refuted", "undecided", "assumed", "unread"]
STATUSES: tuple[Status, ...] = ("proved", "suspect", "refuted", "undecided", "assumed", "unread")


class Premise(NamedTuple):
    latex: str
    general: bool = False  # it holds for every value of a free subscript
    claimed: bool = False  # the paper claims it, and does not merely grant it


class Question(NamedTuple):
    left: str
    sign: str
    right: str
    premises: tuple[Premise, ...] = ()
    before: "Question | None" = None  # the link that precedes it in its chain
    after: "Question | None" = None
    hypotheses: tuple[Premise, ...] | None = None  # all of them, if the author says that none is missing
    inline: bool = False
    denied: bool = False  # the paper may mean it to be false

    @property
    def claim(self) -> str:
        return f"{self.left} {self.sign} {self.right}"


@dataclass(frozen=True)
class Answer:
    status: Status
    reason: str = ""
    reading: str = ""  # the link in LaTeX, as it was understood
    types: Sequence[str] = ()  # of its symbols, but for real numbers
    used: Sequence[int] = ()  # the premises on which the proof, or the proof of the repair, rests
    supposed: Sequence[str] = ()
    proof: Sequence[str] = ()
    witness: Sequence[str] = ()
    hint: str = ""  # a hypothesis that would prove it
    repair: str = ""  # the link after one edit
    edited: int | None = None  # the side that this edit changes, 0 or 1
    mends: bool = False  # that edit mends the link beside it too
    certainty: float = 0
    offset: int | None = None  # where in the claim the reading failed
