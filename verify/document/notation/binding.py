"""Variables that an operator binds in vain, or that stand outside the operator that binds them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.places import RUNNING, may_bind, places, sort_of
from verify.document.notation.surroundings import Surroundings, free_letters
from verify.document.notation.written import (
    OPERATOR_NAMES,
    SUMS,
    Chain,
    Side,
    Slip,
    Use,
    is_counter,
    is_plain,
    uses,
    variables,
)
from verify.formula.latex.forms import OPERATOR, Form
from verify.formula.latex.symbols import letter_of

_COORDINATES = frozenset("uwxyz")  # a function may depend on the time t in silence, and d mu is a measure
Reason = tuple[str, float] | None  # the end of a message, and how sure it is


def operators(chain: Chain) -> Iterator[tuple[Side, Form, str]]:
    """Those with one variable, which is a plain letter."""
    for side, form in chain.parts():
        if form.kind == "binder" and form.text in OPERATOR_NAMES:
            names = variables(form)
            if len(names) == 1 and is_plain(name := min(names)) and name in form.args[0].signs:
                yield side, form, name


def idle_operators(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A term without the operator's variable. A constant is no slip, so it takes a further reason."""
    for side, form, name in _idle_variables(chain):
        free = [use for use in side.inside(form.args[1]) if use.is_free]
        twins = sorted({use.letter for use in free if letter_of(use.letter) == name})
        if twins:
            tied = rf"\mathbf{{{name}}}" in twins or around.ties(chain, name, set(twins))
            reason = None if tied else (f"its term has only ${twins[0]}$. Is ${name}$ meant?", 0.85)
        elif form.text in SUMS and variables(form) == {name}:
            reason = _idle_sum(side, free, name, chain, around)
        else:
            reason = _idle_extreme(side, form, name, chain, around) if variables(form) == {name} else None
        if reason := reason or _unaccounted(side, form, free, name, chain, around):
            message = f"the {OPERATOR_NAMES[form.text]} runs over ${name}$, but {reason[0]}"
            yield Slip(side, form.span, "binding", message, reason[1])


def _idle_variables(chain: Chain) -> Iterator[tuple[Side, Form, str]]:
    for side, form in chain.parts():
        if form.kind != "binder" or form.text not in OPERATOR_NAMES or form.text == "integral":
            continue
        limits, term = form.args
        hidden = any(part.kind == "unknown" and not part.args for part in term.walk())  # by words
        for name in filter(is_plain, () if hidden else limits.signs):
            if name not in side.free and all(use.letter != name for use in uses(term)):
                yield side, form, name


def _unaccounted(
    side: Side, form: Form, free: list[Use], name: str, chain: Chain, around: Surroundings
) -> Reason:
    """A letter of the same sort as the variable, which only this term has."""
    if sum(use.letter == name for use in uses(form.args[0])) > 1 and len(variables(form)) > 1:
        return None  # it constrains the other variables
    elsewhere = {variable for _, _, variable in operators(chain)}
    for letter, count in Counter(use.letter for use in free if use.letter in sort_of(name)).items():
        own = [use for use in free if use.letter == letter]
        if count < around.tally(free_letters, chain.formula)[letter] or not own[0].is_parsed:
            continue
        is_placed = any(map(places, own))
        if letter in elsewhere or (is_placed and name in RUNNING):
            is_stray = not around.introduces(chain, letter)
        else:
            is_stray = (is_placed or name in RUNNING) and not around.is_current(chain, letter)
        if is_stray and not around.ties(chain, name, {letter}):
            return _only(letter), 0.8
    return None


def _only(letter: str) -> str:
    return f"its term has only ${letter}$, which is not bound here."


def _idle_sum(side: Side, free: list[Use], name: str, chain: Chain, around: Surroundings) -> Reason:
    for use in filter(is_counter, free):
        return None if _is_bounded(side, name, use.letter, chain) else (_only(use.letter), 0.95)
    for use in free:
        indexed = Form("name", use.name.text, (Form("name", name),))
        if use.name.is_letter and any(near.has(indexed) for near in around.chains(chain.formula, name)):
            return f"its term has ${use.letter}$ without an index. Is ${use.letter}_{{{name}}}$ meant?", 0.7
    return None


def _is_bounded(side: Side, name: str, index: str, chain: Chain) -> bool:
    """Whether the step before bounds the terms of such a sum, in which the other index is free as well."""
    for before, sign, right in chain.links():
        if right is side and sign != "=" and index in before.free:
            return any(use.letter == name and use.is_index and not use.is_free for use in before.uses)
    return False


def _idle_extreme(side: Side, form: Form, name: str, chain: Chain, around: Surroundings) -> Reason:
    """A symbol may depend on the variable in silence, as an estimate does on the size of the sample."""
    limits, term = form.args
    free = [use for use in uses(term) if use.is_free]
    if term.kind in ("applied", "call") and all(use.is_function for use in free):
        return f"${side.quoted(term)}$ does not depend on ${name}$.", 0.8
    twins = [(s, other) for s, other in chain.parts() if other.kind == "binder" and other.args[0] == limits]
    active = any(use.letter == name for s, other in twins for use in s.inside(other.args[1]))
    ranged = any(item.signs == (r"\in",) for item in limits.args)
    if ranged and active and free and not around.ties(chain, name, {use.letter for use in free}):
        return f"${name}$ does not occur in its term, as it does in another step.", 0.6
    return None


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
