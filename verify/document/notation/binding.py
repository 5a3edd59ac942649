"""Variables that stand outside the operator that binds them, or in the wrong place in it."""

from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.places import may_bind
from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import (
    OPERATOR_NAMES,
    SUMS,
    Chain,
    Slip,
    bare,
    is_counter,
    operators,
    uses,
    variables,
)
from verify.formula.latex.forms import OPERATOR, Form
from verify.formula.latex.symbols import letter_of

_COORDINATES = frozenset("uwxyz")  # a function may depend on the time t in silence, and d mu is a measure


def escaped_indices(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """An index outside its sum. Authors do write a_i over the sum of all a_i, and mean it."""
    for name, operator in {name: f.text for _, f, name in operators(chain) if f.text in SUMS}.items():
        indices = [(s, use) for s, use in chain.uses() if use.name == Form("name", name) and use.is_index]
        summed = {use.family.text for _, use in indices if not use.is_free}
        loose = [(s, use) for s, use in indices if use.is_free and not any(map(may_bind, use.parents))]
        if not loose or any(use.family.text in (r"\Pi", r"\Sigma") for _, use in loose):  # as operators
            continue
        side, use = loose[0]
        equals = [(a, b) for a, sign, b in chain.links() if sign == "=" and side in (a, b)]
        appears = any((name in a.free) != (name in b.free) for a, b in equals)
        beside = [(s, use) for s, use in loose if any(s is t and not u.is_free for t, u in indices)] or loose
        is_new = all(use.family.text not in summed for _, use in beside) and len(chain.sides) > 1
        side, use = beside[0] if is_new else loose[0]
        if is_new or (appears and not around.introduces(chain, name)):
            message = (
                f"${side.quoted(use.family)}$ has the index ${name}$ outside "
                f"the {OPERATOR_NAMES[operator]} that runs over ${name}$."
            )
            yield Slip(side, use.name.span, "binding", message, 0.75)


def passing_indices(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """An index that only the middle of a = b = c has."""
    for (_, first, side), (_, second, _) in pairwise(chain.links()):
        for use in filter(is_counter, side.uses) if first == second == "=" else ():
            letter = use.letter
            is_alone = sum(other.letter == letter for _, other in chain.uses()) == 1
            listed = any(map(may_bind, use.parents)) or any(part.kind == "dots" for part in side.parts)
            if (
                letter in "ijk"
                and is_alone
                and use.is_free
                and not (listed or around.in_sentence(chain, letter))
            ):
                message = (
                    f"${side.quoted(use.family)}$ has the index ${letter}$, which both its neighbours lack."
                )
                yield Slip(side, use.name.span, "binding", message, 0.65)


def idle_sets(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """The set of all x for which something holds of y."""
    for side, form in chain.parts():
        if form.text == r"\{\}" and [part.kind for part in form.args] == ["such"]:
            head, condition = form.args[0].args
            point = head.args[0] if head.signs == (r"\in",) else head
            names = {use.letter for use in uses(condition)}
            if point.is_letter and condition.kind == "relation" and point.text not in side.free:
                hidden = any(part.kind == "unknown" for part in condition.walk())
                absent = letter_of(point.text) not in map(letter_of, names)
                if absent and not hidden and not around.ties(chain, point.text, names):
                    message = f"this is a set of ${point.text}$, but its condition has no ${point.text}$."
                    yield Slip(side, form.span, "binding", message, 0.65)


def own_limits(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    for side, form, name in operators(chain):
        for item in form.args[0].args if form.text in SUMS else ():
            ends = item.args if item.kind == "above" else item.args[1:] if item.signs == ("==",) else ()
            if any(Form("name", name) in (end.args if end.kind == "sum" else [end]) for end in ends):
                message = f"${name}$ is the index of this {OPERATOR_NAMES[form.text]}, and also its limit."
                yield Slip(side, form.args[0].span, "binding", message, 0.9)


def rebound_indices(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    for side, form, name in operators(chain):
        inner = bare(form.args[1])
        if form.text in SUMS and inner.text == form.text and variables(inner) == {name}:
            message = f"this {OPERATOR_NAMES[form.text]} and the one inside it both run over ${name}$."
            yield Slip(side, inner.args[0].span, "binding", message, 0.8)


def idle_differentials(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A derivative or an integral with respect to one letter, of a function of another."""
    for side, form in chain.parts():
        if form.kind == "unknown" and form.signs == OPERATOR and "derivative" in form.text:
            top, bottom = (_differentiated(part) for part in form.args)
            name, what, term = "" if top else "".join(bottom), "derivative", side.form
            occurs = sum(use.letter == name for _, use in chain.uses()) > 1
        elif form.kind == "binder" and form.text == "integral":
            name, what, term = form.args[0].signs[0], "integral", form.args[1]
            occurs = any(use.letter == name for use in uses(term))
        else:
            continue
        points = {
            a.text for part in term.walk() if part.kind == "applied" for a in part.args[1:] if a.is_letter
        }
        if name in _COORDINATES and not occurs and len(points) == 1 and not around.ties(chain, name, points):
            message = f"the {what} is with respect to ${name}$, but the function is one of ${min(points)}$."
            yield Slip(side, form.span, "binding", message, 0.8)


def _differentiated(form: Form) -> list[str]:
    """The letters after the d of a derivative's numerator or denominator."""
    factors = [f.args[0] if f.kind == "power" else f for f in (form.args if form.kind == "row" else [form])]
    return [factor.text or factor.kind for factor in factors[1:]]
