"""The status of one link."""

import re
from dataclasses import replace

from verify.document.judging.engines import Instances, counterexample, fails
from verify.document.judging.hints import hint
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.refuting import refuted, witnessed
from verify.document.judging.repairs import Repair, repair
from verify.document.source.chains import INEXACT, TENDS
from verify.errors import VerifyError
from verify.formula.latex.forms import Misreading
from verify.formula.latex.printing import declarations, latex
from verify.formula.tree import Assertion

FEWEST_INSTANCES = 8
_ASYMPTOTIC = re.compile(
    r"(?<![a-zA-Z_^])(?:[Oo]|\\Omega|\\Theta)\}*(?:_\w|\^\{?\*\}?)?\s*(?:\\left|\\[bB]igg?l?)?\("
)


def judge(question: Question) -> Answer:
    """Whatever goes wrong costs this link only."""
    try:
        return _judged(question)
    except Misreading as error:
        return Answer("unread", error.problem, offset=error.span[0])
    except VerifyError as error:
        return Answer("unread", str(error).split("\n")[0])
    except Exception as error:
        return Answer("unread", f"the checker failed on this formula ({type(error).__name__})")


def _judged(question: Question) -> Answer:
    if question.sign in (*INEXACT, TENDS) or _ASYMPTOTIC.search(question.claim):
        Posed.read(question._replace(sign="=").claim, ())
        return Answer("undecided", "it is approximate or asymptotic, so no single instance can settle it")
    posed = Posed.read(question.claim, question.premises)
    claim = posed.claim
    read = Answer("undecided", reading=latex(claim), types=declarations(Assertion(claim)))
    if posed.is_mistyped:
        return replace(read, reason="a symbol was not read with the type that the paper gives it")
    is_false = fails(claim, posed.conditions(claim))
    if not is_false and (proof := posed.attempt(claim, thorough=not question.inline or not claim.free)):
        return posed.answer(proof)
    if is_false:
        read = replace(read, reason="it does not follow from what was read")
    else:
        read = replace(read, reason="neither a proof nor a counterexample was found")
    if not question.denied and (question.complete or not claim.free):
        read = refuted(question, posed, read)
    if (
        not is_false
        or claim.kind != "relation"
        or len(claim.args) != 2
        or (not claim.free and read.status != "refuted")
    ):
        return read
    if read.status != "refuted" and (hinted := hint(posed)):
        read = replace(read, hint=latex(hinted))
    return read if question.denied else _mended(question, posed, read)


def _mended(question: Question, posed: Posed, read: Answer) -> Answer:
    """A link that fails is suspect if one edit mends it, and no missing hypothesis is as likely."""
    claim = posed.claim
    conditions = posed.likeliest(claim)
    instances = Instances(claim, conditions)
    if (
        len(instances) < (FEWEST_INSTANCES if claim.free else 1)
        or (share := instances.truth(claim).mean()) == 1
    ):
        return read
    if not (found := repair(posed, question, instances)) or not found.proof:
        return read
    mended = posed.answer(found.proof)
    also = f" and the {('previous', 'next')[found.side or 0]} link are" if found.mends_neighbour else " is"
    advice = f"With {found.words}, it{also} proved."
    if read.status == "refuted":
        return replace(read, reason=f"{read.reason}\n{advice}", repair=latex(found.claim), edit=found.words)
    certainty = _certainty(found, share, question, posed, mended)
    if not certainty or not (witness := counterexample(claim, conditions)):
        return read
    answer = replace(
        mended, status="suspect", reading=read.reading, repair=latex(found.claim), edit=found.words
    )
    answer = replace(answer, hint=read.hint, certainty=certainty, mends=found.mends_neighbour)
    answer = witnessed(answer, witness)
    return replace(answer, reason=f"{answer.reason}\n{advice}")


def _certainty(found: Repair, share: float, question: Question, posed: Posed, mended: Answer) -> float:
    if found.mends_neighbour:
        return 0.9
    return 0.7 * (
        found.is_tight
        and not share
        and not posed.reading.guesses
        and found.kind in ("sign", "constant", "exponent")
    )
