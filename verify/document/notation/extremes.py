"""The value of a minimum mistaken for the point at which it is taken."""

from collections.abc import Iterator

from verify.document.notation.places import POINTS
from verify.document.notation.surroundings import Surroundings
from verify.document.notation.vectors import alike
from verify.document.notation.written import Chain, Slip, bare, operators
from verify.formula.latex.forms import Form
from verify.formula.latex.symbols import letter_of

_EXTREMES = {"argmin": "min", "argmax": "max"}


def _outline(form: Form) -> tuple[object, ...]:
    """A term without the points at which its functions are taken."""
    if form.kind == "applied":
        return _outline(form.args[0])
    return (form.kind, form.text, *map(_outline, form.args))


def points_and_values(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """An argmin beside a value of its objective, or a minimum given the name of its variable."""
    for group in alike(chain) if any(f.text in _EXTREMES for _, f in chain.parts()) else ():
        for side, term in group:
            if term.kind == "binder" and term.text in _EXTREMES:
                objective = _outline(bare(term.args[1]))
                if bare(term.args[1]).kind != "name" and any(
                    _outline(other) == objective for _, other in group
                ):
                    message = (
                        f"the {term.text} is a point, but it stands beside a value of the same function. "
                        f"Is $\\{_EXTREMES[term.text]}$ meant?"
                    )
                    yield Slip(side, term.args[0].span, "type", message, 0.9)
    for side, form, name in operators(chain):
        first = chain.sides[0].form
        is_named = (
            first.kind == "name"
            and letter_of(first.text) == name
            and chain.signs[:1] in (["="], [":="], [r"\gets"])
        )
        if (
            form.text in ("min", "max")
            and is_named
            and name in POINTS
            and side is chain.sides[1]
            and form is side.form
        ):
            body = bare(form.args[1])
            is_set = any(part.kind in ("such", "relation") for part in (body, *body.args))
            if not is_set and any(part.kind in ("applied", "norm") for part in body.walk()):
                message = (
                    f"${chain.sides[0].quoted(first)}$ is named as a point, but is set to a value "
                    f"of the function. Is $\\arg\\{form.text}$ meant?"
                )
                yield Slip(side, form.args[0].span, "type", message, 0.75)
