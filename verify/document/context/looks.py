"""What a clause is by its looks alone, whatever the words around it."""

import re

from verify.document.context import cues
from verify.document.context.symbols import subjects, symbols
from verify.document.source.paper import Clause


def is_derivation(clause: Clause) -> bool:
    """Whether it is a calculation of several steps, which is a claim whatever words precede it."""
    signs = [sign for sign, _ in clause.signs]
    return clause.formula.display and len(signs) > 2 and "=" in signs and len(clause.whole.latex) > 100


def is_local(clause: Clause, after: str) -> bool:
    """Whether it bounds a function in some places only, as in "g(x) < 1 on S"."""
    is_bound = bool(clause.signs) and clause.signs[0][0] in cues.BOUNDS and "(" in clause.whole.latex
    return is_bound and bool(re.match(r" (on|near|outside|inside|around)\b", after))


def limits(clause: Clause, claim: Clause) -> bool:
    """Whether it bounds one symbol of the claim by numbers, as in "x^2 < x, 0 < x < 1"."""
    names = symbols(clause.whole.latex)
    is_bound = bool(clause.signs) and all(sign in cues.BOUNDS for sign, _ in clause.signs)
    is_about_one = len(names) == 1 and is_simple(clause) and names <= symbols(claim.whole.latex)
    return is_bound and is_about_one and not is_simple(claim)


def is_simple(clause: Clause) -> bool:
    """Whether it is about a symbol: a definition, a membership or a bound."""
    sides = [side.latex for side in clause.sides]
    return bool(subjects(sides[0]) or (len(sides) > 1 and len(symbols(sides[0])) <= 1 and subjects(sides[1])))


def is_declaration(clause: Clause) -> bool:
    return clause.signs[0][0] in cues.DECLARING
