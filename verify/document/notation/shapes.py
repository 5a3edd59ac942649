"""Numbers and vectors mistaken for one another."""

from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.vectors import Shapes, alike, is_matrix, is_transposed, operands, terms
from verify.document.notation.written import Chain, Side, Slip, bare
from verify.formula.latex.forms import Form


def mixed_shapes(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A vector, or a product of two, added to a number or compared with one."""
    shapes = Shapes(chain, around)
    for group in alike(chain):
        number = next((side.quoted(term) for side, term in group if shapes.is_number(term)), "")
        for side, term in group if number else ():
            if shapes.is_vector(term):
                message = (
                    f"${side.quoted(term)}$ is a vector here, but it stands beside the number ${number}$. "
                    "Is a norm, an inner product or a gradient missing?"
                )
                yield Slip(side, term.span, "type", message, 0.8)
            elif len(shapes.untransposed(term)) == 2:
                yield _no_transpose(side, term)
    for side, form in chain.parts():
        if factors := shapes.untransposed(form):
            if len(factors) > 2 or _is_usually_transposed(factors[0], factors[1], chain, around):
                yield _no_transpose(side, form)
        elif form.kind == "power" and (advice := _for_power(form, chain, shapes)):
            message = f"${side.quoted(form)}$ is a power of what this formula uses as a vector. {advice}"
            yield Slip(side, form.span, "type", message, 0.75)


def _neighbouring_factors(chain: Chain) -> Iterator[tuple[Form, Form, bool]]:
    """Each pair, and whether a transpose on either makes it a product."""
    for _, form in chain.parts():
        for pair in pairwise(form.args) if form.kind == "row" and not form.text else ():
            first, second = (bare(factor.args[0] if is_transposed(factor) else factor) for factor in pair)
            yield first, second, any(map(is_transposed, pair))


def _is_usually_transposed(first: Form, second: Form, chain: Chain, around: Surroundings) -> bool:
    """Some authors multiply vectors entry by entry, but then more than once."""
    near = around.formulas(chain.formula, after=30)
    plain, turned = (around.count(_neighbouring_factors, (first, second, key), near) for key in (False, True))
    return plain == 1 and turned > 0


def _no_transpose(side: Side, product: Form) -> Slip:
    message = f"${side.quoted(product)}$ multiplies two vectors. Is a transpose missing?"
    return Slip(side, product.span, "type", message, 0.8)


def _for_power(power: Form, chain: Chain, shapes: Shapes) -> str:
    """The superscript of a plain name may be a mere label, unless it is a factor elsewhere."""
    base, above = power.args
    if not shapes.is_vector(base):
        return ""
    if above.text == "2" and base.kind != "name" and all(map(shapes.is_vector, terms(base))):
        return "Is a norm missing?" * any(map(operands, (form for _, form in chain.parts())))
    is_factor = any(above in form.args for _, form in chain.parts() if form.kind == "row")
    return "Is a transpose missing?" * (
        above.is_letter and is_matrix(above) and above.text not in "TH" and is_factor
    )


def _as_vectors(chain: Chain) -> Iterator[tuple[Side, Form]]:
    for side, form in chain.parts():
        yield from ((side, term) for operand in operands(form) for term in terms(operand))


def _vector_functions(chain: Chain) -> list[Form]:
    return [term.args[0] for _, term in _as_vectors(chain) if term.kind == "applied"]


def missing_gradients(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """The value of a function in a norm or an inner product, where otherwise only its gradient is."""
    for side, term in _as_vectors(chain):
        if term.kind != "applied" or any(
            f.kind in ("call", "unknown") and term in f.walk() for f in side.parts
        ):
            continue  # what is transposed may be the gradient of its logarithm
        is_alone = around.count(_vector_functions, term.args[0], around.formulas(chain.formula)) == 1
        if is_alone and Shapes(chain, around).is_value(term):
            message = f"${side.quoted(term)}$ is a number, but is used as a vector. Is a $\\nabla$ missing?"
            yield Slip(side, term.span, "type", message, 0.75)
