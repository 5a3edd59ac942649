"""A quantifier, a definition or a conclusion that does not fit what it is about."""

import re
from collections.abc import Iterator

from verify.document.notation.places import POINTS, is_enumerated, places, sort_of
from verify.document.notation.strays import CLOSE
from verify.document.notation.surroundings import Surroundings, free_letters
from verify.document.notation.written import Chain, Side, Slip, bare, letters, outline, size
from verify.formula.latex.forms import Form
from verify.formula.latex.symbols import letter_of

SMALLEST_RESTATEMENT = 8  # nodes
_FOR_ALL = re.compile(r"\\forall\s*(\\?[a-zA-Z]+)\s*(?:\\(?:in|geq?|leq?)(?![a-zA-Z])|[=<>,:.]|$)")
_DIRECTIONS = {"=": "=", ":=": "=", r"\le": "<", "<": "<", r"\ge": ">", ">": ">"}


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
            if not (around.is_current(chain, letter, *CLOSE * (name in POINTS)) or _has_range(chain, letter)):
                message = f"this is said for all ${name}$, but has only ${letter}$. Is one letter meant?"
                yield Slip(side, use.name.span, "binding", message, 0.7)
                return


def _has_range(chain: Chain, letter: str) -> bool:
    return any(letter in _FOR_ALL.findall(clause.whole.latex) for clause in chain.formula.clauses)


def idle_parameters(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """f(x) = y^2, where y comes from nowhere."""
    if len(chain.sides) < 2 or chain.signs[0] not in _DIRECTIONS or not all(s.is_parsed for s in chain.sides):
        return
    head, body = chain.sides[:2]
    if head.form.kind not in ("applied", "name") or body.form.is_letter:
        return
    later = {letter_of(use.letter) for side in chain.sides[1:] for use in side.uses}
    for name in (use.letter for use in head.uses if places(use) and use.letter not in later):
        for use in body.uses:
            letter = use.letter
            is_like = (
                letter in sort_of(name) and _DIRECTIONS[chain.signs[0]] == "="
            )  # a bound may hold for all
            is_twin = (is_like or letter.swapcase() == name) and letter not in head.free
            if not (is_twin and use.is_free and use.name.is_letter) or use.is_function or is_enumerated(use):
                continue
            is_lone = around.tally(free_letters, chain.formula)[name] == free_letters(chain).count(name)
            if is_lone and not around.is_current(chain, letter, *CLOSE):
                message = f"one side has ${name}$ and the other has ${letter}$. Is one letter meant?"
                yield Slip(body, use.name.span, "binding", message, 0.65)
                return


def _slip_between(form: Form, model: Form) -> tuple[Form, Form] | None:
    """The one place in which two terms differ, if it is by a sign, a numeral or a power."""
    form, model = bare(form), bare(model)
    if outline(form) == outline(model):
        differing = [pair for pair in zip(form.args, model.args, strict=True) if pair[0] != pair[1]]
        return _slip_between(*differing[0]) if len(differing) == 1 else None
    is_sign = form.kind == model.kind == "sum" and form.args == model.args
    wraps = any(
        outer.args[:1] == (inner,) and (outer.signs == ("-",) or outer.kind == "power")
        for outer, inner in ((form, model), (model, form))
    )
    return (form, model) if is_sign or wraps or form.kind == model.kind == "number" else None


def _conclusion(chain: Chain) -> tuple[Form, str, Side] | None:
    signs = {_DIRECTIONS.get(sign, "?") for sign in chain.signs}
    signs = signs - {"="} or signs
    return (chain.sides[0].form, min(signs), chain.sides[-1]) if len(signs) == 1 and chain.sides[1:] else None


def restatements(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A statement whose proof arrives at the same formula but for one sign, numeral or power."""
    if not (own := _conclusion(chain)) or size(own[2].form) < SMALLEST_RESTATEMENT:
        return
    proved = (_conclusion(around.chain(c)) for f in around.proof(chain.formula) for c in f.clauses)
    ends = [other[2] for other in proved if other and other[:2] == own[:2]]
    side = own[2]
    is_reached = not ends or any(end.form == side.form for end in ends)
    if not is_reached and (found := _slip_between(side.form, ends[-1].form)):
        message = (
            f"the statement has ${side.quoted(found[0])}$, where its proof arrives at "
            f"${ends[-1].quoted(found[1])}$ (line {ends[-1].excerpt.place(0).line})."
        )
        yield Slip(side, found[0].span, "symbol", message, 0.65)
