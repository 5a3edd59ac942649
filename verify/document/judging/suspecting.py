"""A link that fails, and is proved after one small edit."""

from collections import Counter
from dataclasses import replace
from functools import cache, partial

from verify.document.judging.certainty import Case, certainty
from verify.document.judging.engines import Proved
from verify.document.judging.neighbours import Neighbour
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.refuting import witnessed
from verify.document.judging.repairs import may_be_mended, repairs
from verify.document.judging.settings import Setting
from verify.formula.latex.printing import latex
from verify.formula.tree import Node

MOST_PROOFS = 3


def suspected(question: Question, posed: Posed, read: Answer) -> Answer:
    """`read` is the answer otherwise."""
    claim = posed.claim
    if not (may_be_mended(posed) and (setting := Setting.of(posed))):
        return read
    instances = setting.instances
    share = float(instances.truth(claim).mean())
    if share == 1:
        return read
    found = repairs(posed, instances)
    if any(repair.is_vacuous and repair.edit.kind != "constant" for repair in found):
        return read
    beside = cache(partial(Neighbour.of, question))
    is_one_sided = any(instances.always(replace(claim, signs=(sign,))) for sign in ("<=", ">="))
    cases = [Case(repair, share, is_one_sided) for repair in found]
    cases = [c.beside(None if c.repair.side is None else beside(c.repair.side)) for c in cases]
    rated = partial(certainty, question=question, posed=posed)
    for rank, case in enumerate(sorted(filter(rated, cases), key=rated, reverse=True)[:MOST_PROOFS]):
        repair = case.repair
        if case.mended and not case.mended[0].attempt(case.mended[1], thorough=not rank):
            case = replace(case, mended=None, echo=1)
        if not (
            rated(case) and (proof := posed.attempt(repair.claim, thorough=not rank and rated(case) > 0.5))
        ):
            continue
        if (
            claim.free
            and claim.signs == ("==",) != repair.claim.signs
            and set(proof.used) - set(posed.bounds(claim))
        ):
            continue  # an inequality that was shown may be one half of the equation
        if share and not (repair.is_tight or case.mended) and _is_idle(repair.claim, posed, proof):
            continue
        if read.status != "refuted":
            if not (witness := setting.witness()):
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


def _is_idle(claim: Node, posed: Posed, proof: Proved) -> bool:
    """Whether it holds whatever one of its symbols is, as a probability is at most exp(t^2) for any event."""
    counts = Counter(part.text for part in claim.walk() if part.kind in ("variable", "indexed"))
    told = [node for node in proof.used if posed.origins.get(node) is not None and len(node.free) > 1]
    return any(counts[name] == 1 and not any(name in node.free for node in told) for name in claim.free)
