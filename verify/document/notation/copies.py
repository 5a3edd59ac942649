"""A term that was copied, and differs from its model by one sign, numeral, letter or power."""

from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Slip, bare, outline, size
from verify.formula.latex.forms import Form

SMALLEST_COPY = {True: 6, False: 8}  # nodes, by whether the steps around it are equalities


def _slip_between(form: Form, model: Form) -> tuple[Form, Form] | None:
    """The one place in which two terms differ, if one slip of the keys explains it."""
    form, model = bare(form), bare(model)
    if outline(form) == outline(model):
        differing = [pair for pair in zip(form.args, model.args, strict=True) if pair[0] != pair[1]]
        return _slip_between(*differing[0]) if len(differing) == 1 else None
    is_leaf = form.kind == model.kind and form.kind in ("sum", "name", "number") and form.args == model.args
    wraps = any(
        outer.args[:1] == (inner,) and (outer.signs == ("-",) or outer.kind == "power")
        for outer, inner in ((form, model), (model, form))
    )
    return (form, model) if is_leaf or wraps else None


def passing_changes(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A term that is carried down a chain, changes in one row, and changes back."""
    for (before, first, side), (_, second, after) in pairwise(chain.links()):
        smallest = SMALLEST_COPY[first == second == "="]
        carried = set(before.parts) & set(after.parts) - set(side.parts)
        models = [form for form in before.parts if form in carried and size(form) >= smallest]
        known = {*before.parts, *after.parts}
        for form in side.parts if models and side.is_parsed else ():
            slips = (_slip_between(form, model) for model in models if form not in known)
            if found := next(filter(None, slips), None):
                message = (
                    f"this row has ${side.quoted(found[0])}$, where the same term "
                    f"has ${before.quoted(found[1])}$ both before and after it."
                )
                yield Slip(side, found[0].span, "symbol", message, 0.75)
                break


def _is_equation(chain: Chain) -> bool:
    return len(chain.sides) > 1 and set(chain.signs) <= {"=", ":="}


def restatements(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """An equation whose proof ends nearly so. A proof may use other letters, or get a better bound."""
    side = chain.sides[-1]
    if not _is_equation(chain) or size(side.form) < SMALLEST_COPY[False]:
        return
    steps = filter(_is_equation, (around.chain(c) for f in around.proof(chain.formula) for c in f.clauses))
    ends = [step.sides[-1] for step in steps if step.sides[0].form == chain.sides[0].form]
    if not ends or any(end.form == side.form for end in ends):
        return
    if (found := _slip_between(side.form, ends[-1].form)) and {form.kind for form in found} != {"name"}:
        message = (
            f"the statement has ${side.quoted(found[0])}$, where its proof arrives at "
            f"${ends[-1].quoted(found[1])}$ (line {ends[-1].excerpt.place(0).line})."
        )
        yield Slip(side, found[0].span, "symbol", message, 0.65)
