"""When a link that fails is a slip, and not a step that rests on something unread.

Most links that fail only lack a hypothesis, and many of those are mended by some edit too. So the edit must
be one that no hypothesis could stand in for.
"""

from collections import Counter
from dataclasses import replace

from verify.document.judging.engines import Instances, Proved, counterexample
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.refuting import witnessed
from verify.document.judging.repairs import Repair, repairs
from verify.formula.latex.printing import latex
from verify.formula.tree import Node

FEWEST_INSTANCES = 8
MOST_PROOFS = 3
RARELY = 0.2  # a share of the instances
_NUMERIC = ("sign", "constant", "exponent", "index")


def suspected(question: Question, posed: Posed, read: Answer, is_false: bool) -> Answer:
    """`read` is the answer otherwise. Unless `is_false`, no instance met all the premises at once."""
    claim = posed.claim
    for conditions in posed.likeliest(claim):
        if len(instances := Instances(claim, conditions)) >= (FEWEST_INSTANCES if claim.free else 1):
            break
        is_false = False
    else:
        return read
    share = float(instances.truth(claim).mean())
    if share == 1 or (share and not is_false):
        return read
    found = repairs(posed, question, instances)
    rated = [(certainty(r, share, question, posed), r) for r in found]
    rated = sorted([pair for pair in rated if pair[0]], key=lambda pair: -pair[0])
    for rank, (sureness, repair) in enumerate(rated[:MOST_PROOFS]):
        if repair.neighbour and not repair.neighbour[0].attempt(repair.neighbour[1], thorough=not rank):
            repair = replace(repair, neighbour=None)
            sureness = certainty(repair, share, question, posed)
        if not (sureness and (proof := posed.attempt(repair.claim, thorough=not rank))):
            continue
        if (
            claim.signs == ("==",) != repair.claim.signs
            and not set(proof.used) <= set(posed.bounds(claim))
            and claim.free
        ):
            continue
        if not (repair.is_tight or repair.neighbour) and _is_idle(repair.claim, posed, proof):
            continue
        if read.status != "refuted":
            if not (witness := counterexample(claim, conditions)):
                return read
            read = witnessed(replace(read, status="suspect", certainty=sureness), witness)
        mended = posed.answer(proof)
        also = f" and the {('previous', 'next')[repair.side or 0]} link are" if repair.neighbour else " is"
        return replace(
            read,
            reason=f"{read.reason}\nWith {repair.words}, it{also} proved.",
            repair=latex(repair.claim),
            edited=repair.side,
            mends=bool(repair.neighbour),
            used=mended.used,
            supposed=mended.supposed,
        )
    return read


def _is_idle(claim: Node, posed: Posed, proof: Proved) -> bool:
    """Whether it holds whatever one of its symbols is, as a probability is at most exp(t^2) for any event."""
    counts = Counter(part.text for part in claim.walk() if part.kind in ("variable", "indexed"))
    told = [node for node in proof.used if posed.origins.get(node) is not None and len(node.free) > 1]
    return any(counts[name] == 1 and not any(name in node.free for node in told) for name in claim.free)


def certainty(repair: Repair, share: float, question: Question, posed: Posed) -> float:
    """From 0, for no finding, to 1. `share` is that of the instances at which the link holds as printed."""
    claim, opaque = posed.claim, posed.reading.opaque
    is_equation = claim.signs == ("==",)
    if repair.touches & opaque:
        return 0
    if repair.neighbour:
        return 0.95
    if not claim.free:
        return 0.9 * (repair.is_tight or repair.kind == "relation")
    if question.inline and (not is_equation or any(s.kind in ("variable", "indexed") for s in claim.args)):
        return 0  # it may be a condition, or set a parameter
    is_plain = is_equation and repair.kind in ("sign", "constant")
    if posed.reading.guesses and claim.free & opaque and not is_plain:
        return 0
    penalty = 0.15 * repair.breaks_neighbour + 0.1 * (repair.kind not in _NUMERIC)
    if repair.kind == "relation":
        left, right = claim.args
        return 0.5 * (not share and left.free == right.free if is_equation else share < RARELY)
    if repair.is_tight:
        return (0.85 - penalty) * (share < RARELY and (is_equation or repair.kind in _NUMERIC))
    is_telling = repair.kind in _NUMERIC or bool(repair.touches - claim.free)
    return (0.6 - penalty) * (
        is_telling and repair.is_sharp and share < 1 - RARELY and not repair.breaks_neighbour
    )
