"""Numbers, vectors and points mistaken for one another, where one formula shows which is which."""

from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.binding import operators
from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Side, Slip, bare, stem, uses
from verify.formula.latex.forms import Form
from verify.formula.latex.symbols import is_capital, letter_of

_EXTREMES = {"argmin": "min", "argmax": "max"}
_COMPARISONS = ("=", ":=", "<", ">", r"\le", r"\ge", r"\gets")


def _terms(form: Form) -> list[Form]:
    form = bare(form)
    return [term for arg in form.args for term in _terms(arg)] if form.kind == "sum" else [form]


def _alike(chain: Chain) -> Iterator[list[tuple[Side, Form]]]:
    """Groups of terms that must have one type: those of a link, and those of a sum."""
    for left, sign, right in chain.links():
        if sign in _COMPARISONS:
            yield [(side, term) for side in (left, right) for term in _terms(side.form)]
    for side, form in chain.parts():
        if form.kind == "sum":
            yield [(side, term) for term in _terms(form)]


def _outline(form: Form) -> tuple[object, ...]:
    """A term without the points at which its functions are taken."""
    if form.kind == "applied":
        return _outline(form.args[0])
    return (form.kind, form.text, *map(_outline, form.args))


def points_and_values(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """An argmin beside a value of its objective, or a minimum given the name of its variable."""
    for group in _alike(chain) if any(f.text in _EXTREMES for _, f in chain.parts()) else ():
        for side, term in group:
            if term.kind == "binder" and term.text in _EXTREMES:
                objective = _outline(bare(term.args[1]))
                if bare(term.args[1]).kind != "name" and any(_outline(other) == objective for _, other in group):
                    message = (
                        f"the {term.text} is a point, but it stands beside a value of the same function. "
                        f"Is $\\{_EXTREMES[term.text]}$ meant?"
                    )
                    yield Slip(side, term.args[0].span, "type", message, 0.9)
    for side, form, name in operators(chain):
        first = chain.sides[0].form
        is_named = first.kind == "name" and letter_of(first.text) == name and chain.signs[:1] in (["="], [":="], [r"\gets"])
        if form.text in ("min", "max") and is_named and side is chain.sides[1] and form is side.form:
            body = bare(form.args[1])
            if body.kind not in ("name", "call") or any(part.kind == "applied" for part in body.walk()):
                message = (
                    f"${chain.sides[0].quoted(first)}$ is named as a point, but is set to a value of the function. "
                    f"Is $\\arg\\{form.text}$ meant?"
                )
                yield Slip(side, form.args[0].span, "type", message, 0.75)


def _is_transposed(form: Form) -> bool:
    return form.kind == "power" and (form.args[1].kind == "transpose" or form.args[1] == Form("name", "T"))


def _vectors(chain: Chain) -> set[Form]:
    """The small letters and the gradients that the chain transposes, or puts in an inner product or a norm."""
    found = set()
    for _, form in chain.parts():
        if form.kind == "norm" or (form.kind == "power" and form.args[1].kind == "transpose"):
            found.update(_terms(form.args[0]))
        elif form.kind == "group" and form.text == r"\langle\rangle" and len(form.args) == 2:
            found.update(term for arg in form.args for term in _terms(arg))
    named = {form for form in found if form.kind == "name" and not is_capital(form.text)}
    return named | {form for form in found if form.kind == "applied" and form.args[0].kind == "nabla" and form.args[0].text == "1"}


def _is_vector(form: Form, vectors: set[Form]) -> bool:
    form = bare(form)
    if form.kind == "sum":
        return all(_is_vector(term, vectors) for term in form.args)
    return form in vectors


def _is_number(form: Form, vectors: set[Form]) -> bool:
    """Whether it is a norm, an inner product or a power of one, with numerals for its other factors."""
    form = bare(form)
    if form.kind == "power":
        return form.args[1].kind == "number" and _is_number(form.args[0], vectors)
    if form.kind != "row":
        return form.kind == "norm" or (form.kind == "group" and form.text == r"\langle\rangle")
    first, last = form.args[0], form.args[-1]
    if _is_transposed(first) and _is_vector(first.args[0], vectors) and len(form.args) == 2:
        return bare(last).kind == "name" and not is_capital(bare(last).text)
    rest = [arg for arg in form.args if arg.free or any(p.kind == "name" for p in arg.walk())]
    return bool(rest) and all(_is_number(arg, vectors) for arg in rest)


def mixed_shapes(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    if not (vectors := _vectors(chain)):
        return
    for group in _alike(chain):
        numbers = [(side, term) for side, term in group if _is_number(term, vectors)]
        for side, term in group if numbers else ():
            if term in vectors:
                other, number = numbers[0]
                message = (
                    f"${side.quoted(term)}$ is a vector in this formula, but it stands beside "
                    f"the number ${other.quoted(number)}$. Is a norm or an inner product missing?"
                )
                yield Slip(side, term.span, "type1", message, 0.8)
    for side, form in chain.parts():
        if form.kind == "power" and _is_vector(form.args[0], vectors):
            base, above = form.args
            squared = above.text == "2" and base.kind != "name"
            lettered = above.is_letter and is_capital(above.text) and any(above in f.args for _, f in chain.parts() if f.kind == "row")
            if squared or (lettered and above.text not in "TH"):
                advice = "Is a norm missing?" if squared else "Is a transpose missing?"
                message = f"${side.quoted(base)}$ is a vector in this formula, but is raised to a power. {advice}"
                yield Slip(side, form.span, "type2", message, 0.8)


def missing_transposes(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """x A y with no transpose, where x and y are vectors."""
    vectors = _vectors(chain)
    families = {stem(vector.text) for vector in vectors if vector.kind == "name"}
    for side, form in chain.parts() if vectors else ():
        if form.kind != "row" or form.text or any(_is_transposed(p) for p in form.args) or any(form.signs[1:]):
            continue
        factors = [bare(arg) for arg in form.args]
        kept = [
            at for at, f in enumerate(factors) if _is_vector(f, vectors) or (f.kind == "name" and ITER in f.text and stem(f.text) in families)
        ]
        for first, last in pairwise(kept):
            if all(f.kind == "name" and is_capital(f.text) for f in factors[first + 1 : last]):
                message = (
                    f"${side.quoted(form.args[first])}$ and ${side.quoted(form.args[last])}$ are vectors in this "
                    "formula, but their product has no transpose."
                )
                yield Slip(side, form.span, f"type{last-first}", message, 0.8)

ITER = "^{()}"

def lone_inner_products(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    for side, form in chain.parts():
        if form.kind == "group" and form.text == r"\langle\rangle" and form.args and form.args[0].kind not in ("given", "unknown"):
            if len(form.args) != 2:
                yield Slip(side, form.span, "inner", "", 0.6)
