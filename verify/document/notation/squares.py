"""A norm without the square that its neighbours have."""

from collections.abc import Iterator
from dataclasses import replace

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.vectors import alike, is_inner_product, is_transposed
from verify.document.notation.written import Chain, Slip, bare, uses
from verify.formula.latex.forms import Form
from verify.formula.latex.spellings import commands

_STEPS = commands("alpha beta gamma eta mu")  # other coefficients of a norm may be Lipschitz constants
_MODULI = _STEPS | {*"cCLm", *commands("sigma rho")}
_TWO = Form("number", "2")


def _factors(term: Form) -> list[Form]:
    """Those above the line, and through a mean or a sum."""
    term = bare(term)
    if term.text == "expectation" or (term.kind == "binder" and term.text == "sum"):
        return _factors(term.args[term.kind == "binder"])
    if term.kind != "row":
        return [term]
    above = (factor for sign, factor in zip(term.signs, term.args, strict=True) if sign != "/")
    return [inner for factor in above for inner in _factors(factor)]


def _is_square(form: Form) -> bool:
    return form.kind == "power" and form.args[0].kind == "norm" and form.args[1] == _TWO


def _degree(term: Form) -> int:
    """In norms. An inner product counts for two."""
    factors = _factors(term)
    pairs = sum(_is_square(f) or is_inner_product(f) for f in factors) + any(map(is_transposed, factors[:-1]))
    return 2 * pairs + sum(factor.kind == "norm" for factor in factors)


def _is_halved(term: Form) -> bool:
    """As a square is, for the sake of its derivative."""
    divisors = (form.args[-1] for form in (term, *term.args) if form.signs[-1:] == ("/",))
    return any(_TWO in _factors(divisor) for divisor in divisors)


def _is_linear_in(vector: Form, term: Form) -> bool:
    """As the term before the square is, in a Taylor expansion."""
    directions = {bare(arg) for f in _factors(term) for arg in (f.args if is_inner_product(f) else [f])}
    turned = replace(vector, args=vector.args[::-1]) if vector.kind == "sum" else vector
    return _degree(term) == 2 and not directions.isdisjoint([vector, turned])


def _norms(chain: Chain) -> list[Form]:
    """A square is listed, and its norm too."""
    return [form for _, form in chain.parts() if form.kind == "norm" or _is_square(form)]


def missing_squares(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """One term of the first degree among terms of the second."""
    for group in alike(chain) if around.tally(_norms, chain.formula) else ():
        degrees = [_degree(term) for _, term in group]
        if degrees.count(1) != 1:
            continue
        side, term = group[degrees.index(1)]
        (norm,) = [factor for factor in _factors(term) if factor.kind == "norm"]
        near = around.formulas(chain.formula, 30, 6)
        squared = around.count(_norms, Form("power", args=(norm, _TWO)), near)
        is_unusual = squared > 0 and around.count(_norms, norm, near) == squared + 1
        squares = [f.args[0] for _, other in group for f in _factors(other) if _is_square(f)]
        like = any(square.args[1:] == norm.args[1:] for square in squares)
        coefficients = {u.letter for f in _factors(term) if f is not norm for u in uses(f) if not u.is_index}
        if (
            _is_halved(term)
            and norm.args[1:] in ((), (_TWO,))
            and coefficients <= _MODULI
            and norm not in squares
        ):
            likely = any(_is_linear_in(norm.args[0], other) for _, other in group) and len(group) > 2
            likely = likely or (is_unusual and squared > 1)
        else:
            likely = is_unusual and like and coefficients <= _STEPS and norm not in squares
            likely &= degrees.count(2) > 1 or squared > 1
        if likely:
            message = f"${side.quoted(norm)}$ stands where squared norms do. Is its square missing?"
            yield Slip(side, norm.span, "type", message, 0.65)
