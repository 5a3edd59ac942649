"""The status of one link."""

import re
from dataclasses import replace

from verify.document.judging.engines import Instances, counterexample, fails
from verify.document.judging.hints import hint
from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
from verify.document.judging.repairs import repair
from verify.document.source.chains import INEXACT, TENDS
from verify.errors import VerifyError
from verify.formula.latex.forms import Misreading
from verify.formula.latex.printing import declarations, latex
from verify.formula.tree import Assertion

_ASYMPTOTIC = re.compile(r"(?<![a-zA-Z_^])(?:[Oo]|\\Omega|\\Theta)\}*\s*(?:\\left|\\[bB]igg?l?)?\(")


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
        Posed.read(question._replace(sign="=").claim, question.premises)
        return Answer("undecided", "it is approximate or asymptotic, so no single instance can settle it")
    posed = Posed.read(question.claim, question.premises)
    claim = posed.claim
    if proof := posed.attempt(claim):
        return posed.answer(proof)
    read = Answer("undecided", reading=latex(claim), types=declarations(Assertion(claim)))
    conditions = [*posed.everything, *posed.supposed(claim)]
    is_constant = not claim.free
    if is_constant or question.complete:
        if (answer := _refuted(question, posed, read)) and answer.status == "refuted":
            return answer
    if not fails(claim, conditions):
        return replace(read, reason="neither a proof nor a counterexample was found")
    read = replace(read, reason="it does not follow from what was read")
    if claim.kind != "relation" or len(claim.args) != 2 or is_constant:
        return read
    instances = Instances(claim, conditions)
    if hinted := hint(posed, instances):
        read = replace(read, hint=latex(hinted[0]))
    if (found := repair(posed, question, instances)) and found.proof:
        witness = counterexample(claim, conditions)
        return replace(read, repair=latex(found.claim), edit=found.words, reason=repr((found.kind, found.is_tight, found.mends_neighbour, found.breaks_neighbour)), witness=witness.lines if witness else [], used=posed.answer(found.proof).used)
    return read


def _refuted(question: Question, posed: Posed, read: Answer) -> Answer | None:
    return None
