"""A quantifier or a definition that does not fit what it is about."""

import re
from collections.abc import Iterator

from verify.document.notation.places import (
    CLOSE,
    POINTS,
    is_contracted,
    is_enumerated,
    is_transform,
    places,
    sort_of,
)
from verify.document.notation.surroundings import AFTER, BEFORE, Surroundings
from verify.document.notation.written import Chain, Side, Slip, Use, letters
from verify.formula.latex.symbols import letter_of

_FOR_ALL = re.compile(r"\\forall\s*(\\?[a-zA-Z]+)\s*(?:\\(?:in|geq?|leq?)(?![a-zA-Z])|[=<>,:.]|$)")


def _quantified(chain: Chain, around: Surroundings) -> Iterator[str]:
    """The letters for all of which it is said to hold, and that the sentence never uses."""
    if not (sentence := chain.clause.sentence) or chain.clause not in sentence.clauses:
        return
    at = sentence.clauses.index(chain.clause)
    for number, clause in list(enumerate(sentence.clauses))[max(at - 1, 0) : at + 2]:
        names = _FOR_ALL.findall(clause.whole.latex)
        if re.search(rf"[Ff]or (?:all|every|each|any) \${number}\$", sentence.text):
            names += [side.form.text for side in around.chain(clause).sides[:1] if side.form.is_letter]
        for name in filter(sort_of, names):
            others = (letters(other.whole.latex) for other in sentence.clauses if other is not clause)
            is_once = re.findall(r"\\[a-zA-Z]+|.", clause.whole.latex).count(name) == 1
            if is_once and not any(name in map(letter_of, found) for found in others):
                yield name


def idle_quantifiers(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """For all k, something holds of x_i."""
    for name in _quantified(chain, around) if len(chain.sides) > 1 or chain.formula.display else ():
        for side, use in chain.uses():
            letter = use.letter
            if not (use.is_free and letter in sort_of(name) - {name} and places(use)):
                continue
            close = () if name not in POINTS and _has_range(chain, name) else CLOSE  # words may refer back
            if not (around.is_current(chain, letter, *close) or _has_range(chain, letter)):
                message = f"this is said for all ${name}$, but has only ${letter}$. Is one letter meant?"
                yield Slip(side, use.name.span, "binding", message, 0.7)
                return


def _has_range(chain: Chain, letter: str) -> bool:
    return any(letter in _FOR_ALL.findall(clause.whole.latex) for clause in chain.formula.clauses)


def idle_parameters(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """f(x) = y^2, where y comes from nowhere."""
    if len(chain.sides) < 2 or chain.signs[0] not in ("=", ":=") or not all(s.is_parsed for s in chain.sides):
        return
    head, body = chain.sides[:2]
    if head.form.kind not in ("applied", "name") or body.form.is_letter:
        return
    later = {letter_of(use.letter) for side in chain.sides[1:] for use in side.uses}
    idle = {use.letter for use in head.uses if places(use) and use.letter not in later}
    new = {
        use.letter: use
        for use in reversed(body.uses)
        if use.is_free and use.name.is_letter and use.letter not in head.free
        if any(use.letter in sort_of(name) for name in idle)
        if not (use.is_function or is_enumerated(use) or is_contracted(use) or _is_transformed(use, head))
        if not around.is_current(chain, use.letter, *((BEFORE, AFTER) if use.letter in POINTS else CLOSE))
    }
    for name, use in zip(sorted(idle), new.values(), strict=True) if len(idle) == len(new) == 1 else ():
        message = f"one side has ${name}$ and the other has ${use.letter}$. Is one letter meant?"
        yield Slip(body, use.name.span, "binding", message, 0.65)


def _is_transformed(use: Use, head: Side) -> bool:
    return any(is_transform(other, use) for other in head.uses if places(other))
