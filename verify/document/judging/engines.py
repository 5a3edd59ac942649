"""The prover, on a small budget of steps, so that an answer never depends on the machine."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.errors import VerifyError
from verify.formula.tree import Assertion, Node
from verify.prover.deciding import decide
from verify.prover.work import budget

PROOF_STEPS = 100_000


@dataclass(frozen=True)
class Proved:
    used: tuple[Node, ...]
    outline: Sequence[str]


def proved(claim: Node, conditions: Sequence[Node]) -> Proved | None:
    try:
        with budget(None, PROOF_STEPS):
            result = decide(Assertion(claim, tuple(conditions)))
    except VerifyError:
        return None
    return Proved(tuple(conditions), ()) if result.verdict == "proved" else None
