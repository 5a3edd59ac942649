"""The status of one link."""

from dataclasses import replace

from verify.document.judging import orders
from verify.document.judging.engines import fails
from verify.document.judging.hints import hint
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.refuting import refuted
from verify.document.judging.suspecting import suspected
from verify.errors import VerifyError
from verify.formula.latex.forms import Misreading
from verify.formula.latex.printing import declarations, latex
from verify.formula.tree import Assertion


def judge(question: Question) -> Answer:
    """Whatever goes wrong costs this link only."""
    read = Answer("unread")
    try:
        if orders.is_asymptotic(question):
            Posed.read(question._replace(sign="=").claim, ())
            read = Answer("undecided", "it is approximate or asymptotic, so no single instance can settle it")
            return _with_constants(question) or read
        posed = Posed.read(question.claim, question.premises)
        read = Answer("undecided", reading=latex(posed.claim), types=declarations(Assertion(posed.claim)))
        return _judged(question, posed, read)
    except Misreading as error:
        return replace(read, reason=error.problem, offset=error.span[0])
    except VerifyError as error:
        return replace(read, reason=str(error).split("\n")[0])
    except Exception as error:
        return replace(read, reason=f"the checker failed on this formula ({type(error).__name__})")


def _with_constants(question: Question) -> Answer | None:
    """A proof of the link with its hidden constants written out. Its failing would say nothing."""
    try:
        posed = Posed.read(claim, question.premises) if (claim := orders.exact(question)) else None
    except VerifyError:
        return None
    if not posed or posed.is_mistyped or fails(posed.claim, posed.conditions(posed.claim)):
        return None
    return posed.answer(proof) if (proof := posed.attempt(posed.claim)) else None


def _judged(question: Question, posed: Posed, read: Answer) -> Answer:
    claim = posed.claim
    if posed.is_mistyped:
        return replace(read, reason="a symbol was not read with the type that the paper gives it")
    is_false = fails(claim, posed.conditions(claim))
    if is_false:
        read = replace(read, reason="it does not follow from what was read")
    elif proof := posed.attempt(claim, thorough=not question.inline or not claim.free):
        answer = posed.answer(proof)
        if posed.repeats(proof):
            return replace(read, status="assumed", reason="it repeats what was granted", used=answer.used)
        return answer
    else:
        read = replace(read, reason="neither a proof nor a counterexample was found")
    if not question.denied and (question.hypotheses is not None or not claim.free):
        read = refuted(question, read)
    if claim.kind != "relation" or len(claim.args) != 2:
        return read
    if read.status != "refuted":
        if not claim.free:
            return read
        if is_false and (hinted := hint(posed)):
            read = replace(read, hint=latex(hinted))
    return suspected(question, posed, read)
