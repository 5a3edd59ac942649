"""When a link that fails is a slip, and not a step that rests on something unread.

Most links that fail only lack a hypothesis, and many of those are mended by some edit too. So the edit must
be one that no hypothesis could stand in for.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial

from verify.document.judging.engines import Proved, counterexample
from verify.document.judging.neighbours import Neighbour
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.refuting import witnessed
from verify.document.judging.repairs import Repair, loose, may_be_mended, repairs
from verify.document.judging.settings import Setting
from verify.formula.latex.printing import latex
from verify.formula.tree import Node

MOST_PROOFS = 3
RARELY = 0.2  # a share of the instances
_NUMERIC = ("sign", "constant", "exponent", "index")


@dataclass(frozen=True)
class Case:
    """A repair, and what speaks for or against it."""

    repair: Repair
    share: float  # of the instances at which the link holds as printed
    is_one_sided: bool  # the same side is the larger at every instance
    mended: tuple[Posed, Node] | None = None  # the link beside it, if that fails too but holds after the edit
    breaks: bool = False  # the link beside it holds only as printed
    echo: int = 0


def suspected(question: Question, posed: Posed, read: Answer) -> Answer:
    """`read` is the answer otherwise."""
    claim = posed.claim
    if not (may_be_mended(posed) and (setting := Setting.of(posed))):
        return read
    instances = setting.instances
    share = float(instances.truth(claim).mean())
    if share == 1 or (share and not setting.is_whole):
        return read
    found = repairs(posed, instances)
    if any(repair.is_vacuous and repair.edit.kind != "constant" for repair in found):
        return read
    beside = cache(partial(Neighbour.of, question))
    is_one_sided = any(instances.always(replace(claim, signs=(sign,))) for sign in ("<=", ">="))
    cases = [Case(repair, share, is_one_sided) for repair in found]
    cases = [_weighed(c, None if c.repair.side is None else beside(c.repair.side)) for c in cases]
    rated = partial(certainty, question=question, posed=posed)
    for rank, case in enumerate(sorted(filter(rated, cases), key=rated, reverse=True)[:MOST_PROOFS]):
        repair = case.repair
        if case.mended and not case.mended[0].attempt(case.mended[1], thorough=not rank):
            case = replace(case, mended=None, echo=1)
        if not (
            rated(case) and (proof := posed.attempt(repair.claim, thorough=not rank and rated(case) > 0.5))
        ):
            continue
        if share and not (repair.is_tight or case.mended) and _is_idle(repair.claim, posed, proof):
            continue
        if read.status != "refuted":
            if not (witness := counterexample(claim, setting.conditions)):
                return read
            read = witnessed(replace(read, status="suspect", certainty=rated(case)), witness)
        mended = posed.answer(proof)
        also = f" and the {('previous', 'next')[repair.side or 0]} link are" if case.mended else " is"
        return replace(
            read,
            reason=f"{read.reason}\nWith {repair.words}, it{also} proved.",
            repair=latex(repair.claim),
            edited=repair.side,
            mends=bool(case.mended),
            used=mended.used,
            supposed=mended.supposed,
        )
    return read


def _weighed(case: Case, neighbour: Neighbour | None) -> Case:
    if not neighbour:
        return case
    repair, case = case.repair, replace(case, echo=neighbour.echoes(case.repair))
    if not (edited := neighbour.edited(repair)):
        return case
    if not neighbour.accepts(edited):
        return replace(case, breaks=neighbour.holds)
    if neighbour.holds or not (repair.is_sharp or neighbour.is_sharp(edited)):
        return case
    return replace(case, mended=(neighbour.posed, edited))


def _is_idle(claim: Node, posed: Posed, proof: Proved) -> bool:
    """Whether it holds whatever one of its symbols is, as a probability is at most exp(t^2) for any event."""
    counts = Counter(part.text for part in claim.walk() if part.kind in ("variable", "indexed"))
    told = [node for node in proof.used if posed.origins.get(node) is not None and len(node.free) > 1]
    return any(counts[name] == 1 and not any(name in node.free for node in told) for name in claim.free)


def _may_be_a_property(repair: Repair, opaque: frozenset[str]) -> bool:
    """An unknown function may be even, symmetric or linear, and a part that is not understood anything."""
    *around, _ = [old for old, _ in repair.edit.surroundings(repair.printed)]
    if any(part.kind in ("apply", "indexed") and _head(part) in opaque for part in around):
        return True
    return (
        bool(around) and around[-1].kind == "apply" and repair.edit.kind in ("sign", "constant", "operation")
    )


def _head(node: Node) -> str:
    return node.args[0].text if node.kind == "apply" else node.text


def certainty(case: Case, question: Question, posed: Posed) -> float:
    """From 0, for no finding, to 1."""
    repair, share, kind = case.repair, case.share, case.repair.edit.kind
    claim, opaque = posed.claim, posed.reading.opaque
    is_equation = claim.signs == ("==",)
    if case.mended:
        return 0.95 - 0.02 * (not repair.is_sharp) - 0.01 * (kind not in _NUMERIC)
    if not claim.free:
        return 0.9 * (repair.is_tight or kind == "relation")
    if question.inline and (not is_equation or any(s.kind in ("variable", "indexed") for s in claim.args)):
        return 0  # it may be a condition, or set a parameter
    if kind == "relation":
        return 0.5 * (not share and not loose(claim, posed)) if is_equation else 0.65 * (share < RARELY)
    is_backed = case.echo > 0 and not case.breaks
    may_be_defined = repair.erases and not (is_equation and kind == "index")
    may_vanish = kind in ("missing term", "extra term") and not case.is_one_sided
    if not is_backed and (
        may_be_defined or may_vanish or repair.touches & opaque or _may_be_a_property(repair, opaque)
    ):
        return 0
    penalty = 0.15 * case.breaks + 0.1 * (kind not in _NUMERIC) - 0.05 * case.echo - 0.01 * bool(repair.side)
    if repair.is_tight:
        return (0.85 - penalty) * (share < RARELY or kind in _NUMERIC or is_backed)
    return (0.6 - penalty) * repair.is_sharp
