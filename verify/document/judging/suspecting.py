"""A link that fails, and is proved after one small edit."""

from collections import Counter
from dataclasses import replace
from functools import cache, partial

from verify.document.judging.certainty import WEAK, Case, certainty
from verify.document.judging.engines import Proved, proved
from verify.document.judging.neighbours import Neighbour
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.refuting import witnessed
from verify.document.judging.repairs import holds_for_signs, may_be_mended, repairs
from verify.document.judging.settings import Setting
from verify.formula.latex.printing import latex
from verify.formula.tree import Node

MOST_PROOFS = 3
_PLAIN = ("constant", "missing term", "extra term")  # edits that often leave two equal sides


def suspected(question: Question, posed: Posed, read: Answer) -> Answer:
    """`read` is the answer otherwise."""
    claim = posed.claim
    if not (may_be_mended(posed) and (setting := Setting.of(posed))):
        return read
    instances = setting.instances
    share = float(instances.truth(claim).mean())
    if share == 1 or holds_for_signs(claim, instances):
        return read
    found = repairs(posed, instances)
    if any(repair.is_vacuous and repair.edit.kind not in _PLAIN for repair in found):
        found = [repair for repair in found if repair.side is None]
    beside = cache(partial(Neighbour.of, question))
    is_one_sided = any(instances.always(replace(claim, signs=(sign,))) for sign in ("<=", ">="))
    cases = [Case(repair, share, is_one_sided) for repair in found]
    cases = [c.beside(None if c.repair.side is None else beside(c.repair.side)) for c in cases]
    rated = partial(certainty, question=question, posed=posed)
    for rank, case in enumerate(sorted(filter(rated, cases), key=rated, reverse=True)[:MOST_PROOFS]):
        repair = case.repair
        if case.mended and not case.mended[0].attempt(case.mended[1], thorough=not rank):
            case = replace(case, mended=None, echo=case.echo if repair.erases else 1)
        if not (
            rated(case) and (proof := posed.attempt(repair.claim, thorough=not rank and rated(case) > 0.5))
        ):
            continue
        if not _convinces(case, proof, setting):
            continue
        may_be_weaker = read.hint or repair.erases or repair.edit.kind.endswith("factor")
        if rated(case) <= WEAK and may_be_weaker and not _follows_the_paper(posed, proof):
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


def _convinces(case: Case, proof: Proved, setting: Setting) -> bool:
    """Whether what the proof of a repair rests on leaves it a sign of a slip."""
    repair, posed = case.repair, setting.posed
    if case.mended or not posed.claim.free:
        return True
    if not case.is_backed and _says_it_again(repair.claim, posed, proof):
        return False
    if repair.erases and repair.edit.kind != "index" and not case.is_backed:
        return not posed.answer(proof).used  # or else the paper may have two names for one thing
    if repair.side is None and _counts_from_one(posed, proof):
        return False
    if repair.side is None and posed.claim.signs == ("==",):
        return _is_strict(repair.claim, setting)
    return repair.is_tight or not case.share or not _is_idle(repair.claim, posed, proof)


def _says_it_again(claim: Node, posed: Posed, proof: Proved) -> bool:
    """Whether it is an earlier claim reworded. The printed link may be its twin, such as a lower tail."""
    claimed = [node for node in proof.used if node in posed.everything and node not in posed.granted]
    rest = [node for node in proof.used if node not in claimed]
    return (
        len(claimed) == 1
        and claimed[0].free == claim.free
        and bool(proved(claimed[0], [claim, *rest], thorough=False))
    )


def _follows_the_paper(posed: Posed, proof: Proved) -> bool:
    """Whether it rests on a premise that bounds one thing by another, or on a property of a function."""
    told = [part for node in proof.used if posed.origins.get(node) is not None for part in node.walk()]
    return any(
        (part.kind == "relation" and "==" not in part.signs and len(part.free) > 1)
        or (part.kind == "call" and part.args[0].declared.kind == "function")
        for part in told
        if part.args
    )


def _counts_from_one(posed: Posed, proof: Proved) -> bool:
    """Whether it uses that a subscript is at least 1, although it may be a time between 0 and 1."""
    indices = [arg for part in posed.claim.walk() if part.kind == "indexed" for arg in part.args]
    starts = [node for node in proof.used if posed.origins.get(node) is None and node.signs == (">=",)]
    return any(node.args[0] in indices and node.args[0] in _factors(posed.claim) for node in starts)


def _factors(claim: Node) -> list[Node]:
    products = [part for part in claim.walk() if part.kind == "product"]
    return [arg for part in products for arg, sign in zip(part.args, part.signs, strict=True) if sign == "*"]


def _is_strict(inequality: Node, setting: Setting) -> bool:
    """Otherwise a hypothesis may pick out the case of equality."""
    bounds = {*setting.posed.bounds(inequality), *set(setting.conditions) - set(setting.posed.everything)}
    strict = replace(inequality, signs=(inequality.signs[0][0],))
    return bool(proved(strict, [node for node in setting.conditions if node in bounds], thorough=False))


def _is_idle(claim: Node, posed: Posed, proof: Proved) -> bool:
    """Whether it holds whatever one of its symbols is, as a probability is at most exp(t^2) for any event."""
    counts = Counter(part.text for part in claim.walk() if part.kind in ("variable", "indexed"))
    told = [node for node in proof.used if posed.origins.get(node) is not None and len(node.free) > 1]
    return any(counts[name] == 1 and not any(name in node.free for node in told) for name in claim.free)
