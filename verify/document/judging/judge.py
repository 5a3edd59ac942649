"""The status of one link."""

import re

from verify.document.judging.posing import Posed
from verify.document.judging.questions import Answer, Question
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
    return Answer("undecided", reading=latex(claim), types=declarations(Assertion(claim)))
