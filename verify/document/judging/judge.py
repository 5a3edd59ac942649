"""The status of one link."""

import re
from dataclasses import replace

from verify.document.judging.engines import fails
from verify.document.judging.hints import hint
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.refuting import refuted
from verify.document.judging.suspecting import suspected
from verify.document.source.chains import INEXACT, TENDS
from verify.errors import VerifyError
from verify.formula.latex.forms import Misreading
from verify.formula.latex.printing import declarations, latex
from verify.formula.tree import Assertion

_ASYMPTOTIC = re.compile(
    r"(?<![a-zA-Z_^])(?:[Oo]|\\Omega|\\Theta)\}*(?:_\w|\^\{?\*\}?)?\s*(?:\\left|\\[bB]igg?l?)?\("
)


def judge(question: Question) -> Answer:
    """Whatever goes wrong costs this link only."""
    read = Answer("unread")
    try:
        if question.sign in (*INEXACT, TENDS) or _ASYMPTOTIC.search(question.claim):
            Posed.read(question._replace(sign="=").claim, ())
            return Answer("undecided", "it is approximate or asymptotic, so no single instance can settle it")
        posed = Posed.read(question.claim, question.premises)
        read = Answer("undecided", reading=latex(posed.claim), types=declarations(Assertion(posed.claim)))
        return _judged(question, posed, read)
    except Misreading as error:
        return replace(read, reason=error.problem, offset=error.span[0])
    except VerifyError as error:
        return replace(read, reason=str(error).split("\n")[0])
    except Exception as error:
        return replace(read, reason=f"the checker failed on this formula ({type(error).__name__})")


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
    if is_false is False or claim.kind != "relation" or len(claim.args) != 2:
        return read
    if read.status != "refuted":
        if not claim.free:
            return read
        if is_false and (hinted := hint(posed)):
            read = replace(read, hint=latex(hinted))
    return read if question.denied else suspected(question, posed, read, bool(is_false))
