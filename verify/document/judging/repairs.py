"""Whether one small edit mends a link that fails, and how much that says."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from verify.document.judging.edits import Edit, edits
from verify.document.judging.engines import Instances, Proved, fails
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Question
from verify.errors import VerifyError
from verify.formula.latex.printing import latex
from verify.formula.tree import Node, relation

MOST_EDITS = 250  # of each side
MOST_PROOFS = 3
_WEAKER = {"==": ("<=", ">="), "<=": (">=",), ">=": ("<=",), "<": (">",), ">": ("<",)}
_SPELLED = {"==": "=", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}


@dataclass(frozen=True)
class Repair:
    claim: Node
    kind: str
    words: str  # such as "$G^2$ for $G$ on the right side"
    side: int | None = None  # 0 or 1, or None if the sign is what changes
    is_tight: bool = False  # the repaired sides are equal
    mends_neighbour: bool = False
    breaks_neighbour: bool = False
    proof: Proved | None = None


def repair(posed: Posed, question: Question, instances: Instances) -> Repair | None:
    candidates = sorted(
        _candidates(posed.claim, instances), key=lambda r: (not r.is_tight, _RANKS.index(r.kind))
    )
    found = []
    for candidate in islice(candidates, MOST_PROOFS):
        if proof := posed.attempt(candidate.claim):
            found.append(_beside_its_neighbour(replace(candidate, proof=proof), question))
    return max(found, key=lambda r: (r.mends_neighbour, not r.breaks_neighbour), default=None)


_RANKS = ["sign", "index", "exponent", "constant", "symbol", "missing factor", "extra factor", "relation"]


def _candidates(claim: Node, instances: Instances) -> Iterator[Repair]:
    (sign,) = claim.signs
    for side in (1, 0):
        for edit in islice(edits(claim.args[side], claim), MOST_EDITS):
            left, right = (claim.args[0], edit.side) if side else (edit.side, claim.args[1])
            if left != right and instances.always(mended := relation(left, sign, right)):
                is_tight = sign == "==" or instances.always(relation(left, "==", right))
                yield Repair(mended, edit.kind, _words(edit, side), side, is_tight)
    for other in _WEAKER.get(sign, ()):
        if instances.always(mended := replace(claim, signs=(other,))):
            yield Repair(mended, "relation", f"${_SPELLED[other]}$ for ${_SPELLED[sign]}$")


def _words(edit: Edit, side: int) -> str:
    return f"${latex(edit.new)}$ for ${latex(edit.old)}$ on the {('left', 'right')[side]} side"


def _beside_its_neighbour(found: Repair, question: Question) -> Repair:
    """The side that changes is also a side of the link before or after."""
    if found.side is None or not (question.before, question.after)[found.side]:
        return found
    old, new = (question.left, question.right)[found.side], latex(found.claim.args[found.side])
    texts = [f"{side} {question.after}" if found.side else f"{question.before} {side}" for side in (old, new)]
    try:
        printed, edited = (Posed.read(text, question.premises) for text in texts)
    except VerifyError:
        return found
    failed, still_fails = (fails(p.claim, [*p.everything, *p.supposed(p.claim)]) for p in (printed, edited))
    mends = bool(failed and not still_fails and edited.attempt(edited.claim))
    return replace(found, mends_neighbour=mends, breaks_neighbour=bool(still_fails and not failed))
