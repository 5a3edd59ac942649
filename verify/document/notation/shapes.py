"""Numbers and vectors mistaken for one another."""

from collections.abc import Iterator
from itertools import pairwise

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.vectors import (
    Shapes,
    alike,
    is_inner_product,
    is_matrix,
    is_transposed,
    operands,
    terms,
)
from verify.document.notation.written import Chain, Side, Slip, bare
from verify.formula.latex.forms import Form


def mixed_shapes(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A vector, or a product of two, added to a number or compared with one."""
    if not any(form.kind in ("row", "sum", "norm", "group", "applied", "power") for _, form in chain.parts()):
        return
    shapes = Shapes(chain, around)
    for group in alike(chain):
        numbers = [(side, term) for side, term in group if shapes.is_number(term)]
        for side, term in group if numbers else ():
            if shapes.is_vector(term) and not any(_is_level_of(term, other) for _, other in numbers):
                number = numbers[0][0].quoted(numbers[0][1])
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


def _is_level_of(vector: Form, number: Form) -> bool:
    """Each entry of a vector may be compared with the largest, or have its mean taken away."""
    levels = (
        form for form in number.walk() if is_inner_product(form) or form.args[1:] == (Form("infinity"),)
    )
    return vector.kind == "name" and any(vector in level.args for level in levels)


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


def _angled(chain: Chain) -> Iterator[tuple[Side, Form]]:
    return ((side, form) for side, form in chain.parts() if form.text == r"\langle\rangle")


def _is_pair(chain: Chain) -> list[bool]:
    return [len(form.args) == 2 for _, form in _angled(chain)]


def odd_inner_products(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """Angle brackets may also hold a mean, a variation or a tuple, but hardly once among inner products."""
    for side, form in _angled(chain):
        if (
            len(form.args) == 1
            and form.args[0].kind in ("row", "sum")
            and not any(map(is_transposed, form.walk()))
        ):
            pairs, others = (
                around.count(_is_pair, key, around.formulas(chain.formula)) for key in (True, False)
            )
            if pairs >= 3 and others == 1:
                message = f"${side.quoted(form)}$ has only one argument. Is a comma missing?"
                yield Slip(side, form.span, "type", message, 0.7)
