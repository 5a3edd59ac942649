"""Numbers, vectors and points mistaken for one another, where one formula shows which is which."""

from collections.abc import Iterator

from verify.document.notation.binding import operators
from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Side, Slip, bare, is_plain, uses
from verify.formula.latex.atoms import ITERATE
from verify.formula.latex.forms import Form
from verify.formula.latex.spellings import commands
from verify.formula.latex.symbols import is_capital, letter_of

_EXTREMES = {"argmin": "min", "argmax": "max"}
_COEFFICIENTS = frozenset([*"cCL", *commands("alpha beta gamma eta lambda mu rho tau epsilon varepsilon")])
_STEPS = commands("alpha beta gamma eta mu")  # other coefficients of a norm may be Lipschitz constants
_T = Form("name", "T")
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
        if form.text in ("min", "max") and is_named and side is chain.sides[1] and form is side.form:
            body = bare(form.args[1])
            is_set = any(part.kind in ("such", "relation") for part in (body, *body.args))
            if not is_set and any(part.kind in ("applied", "norm") for part in body.walk()):
                message = (
                    f"${chain.sides[0].quoted(first)}$ is named as a point, but is set to a value "
                    f"of the function. Is $\\arg\\{form.text}$ meant?"
                )
                yield Slip(side, form.args[0].span, "type", message, 0.75)


class _Shapes:
    """What a chain shows of its terms, by what it transposes or puts in norms and inner products."""

    def __init__(self, chain: Chain) -> None:
        operands: list[Form] = []
        self.scalar_functions: set[Form] = set()
        for _, form in chain.parts():
            if form.kind == "norm" or (form.kind == "power" and form.args[1].kind == "transpose"):
                operands += _points(form.args[0])
            elif _is_inner_product(form):
                operands += [term for arg in form.args for term in _points(arg)]
            elif form.kind == "nabla" and not is_capital(form.args[0].text):
                self.scalar_functions.add(form.args[0])
        self.vectors = {form for form in operands if _is_small_name(form) or _is_gradient(form)}
        self.iterates = {form.text for form in self.vectors if form.text.endswith(ITERATE)}

    def is_vector(self, form: Form) -> bool:
        form = bare(form)
        if form.kind == "sum":
            return any(map(self.is_vector, form.args))
        if form.text == "expectation" or (form.kind == "binder" and form.text == "sum"):
            return self.is_vector(form.args[form.kind == "binder"])
        if form.kind == "row":
            rest = _without_coefficients(form, self.vectors)
            return len(rest) == 1 and self.is_vector(rest[0])
        if _is_gradient(form) and self.is_vector(form.args[-1]):
            return True
        return form in self.vectors or (form.kind == "name" and form.text in self.iterates)

    def is_number(self, form: Form) -> bool:
        """A numeral does not count, since authors add one to each entry of a vector."""
        form = bare(form)
        if form.kind == "power":
            return form.args[1].kind == "number" and self.is_number(form.args[0])
        if form.kind == "sum":
            return any(map(self.is_number, form.args))
        if form.kind == "binder" and form.text in ("sum", r"\lim"):
            return self.is_number(form.args[1])
        if form.text == "expectation" or (
            form.kind == "unknown" and form.args and form.args[0].text == r"\lim"
        ):
            return self.is_number(form.args[0])
        if form.kind != "row":
            valued = form.kind == "applied" and form.args[0] in self.scalar_functions
            return valued or form.kind == "norm" or _is_inner_product(form)
        rest = _without_coefficients(form, self.vectors)
        if len(rest) > 1 and rest[0].kind == "power" and rest[0].args[1].kind == "transpose":
            return self.is_vector(rest[0].args[0]) and self.is_vector(rest[-1]) and len(rest) < 4
        return bool(rest) and all(map(self.is_number, rest))

    def untransposed(self, form: Form) -> list[Form]:
        """The factors of a product, if it is one of two vectors with nothing but matrices between them."""
        plain = form.kind == "row" and not form.text and not any(form.signs[1:])
        rest = [bare(factor) for factor in form.args] if plain else []
        while (
            rest
            and not self.is_vector(rest[0])
            and not any(p.kind == "transpose" or p == _T for p in rest[0].walk())
        ):
            rest.pop(0)
        ends = len(rest) > 1 and self.is_vector(rest[0]) and self.is_vector(rest[-1])
        return rest if ends and all(map(_is_matrix, rest[1:-1])) else []


def _points(vector: Form) -> list[Form]:
    """The terms of a vector that are vectors. In x - t, the t may be a number taken from each entry."""
    first, *others = _terms(vector)
    usual = {letter_of(first.text), *"uvwxyz", r"\theta"}
    return [first, *[term for term in others if term.kind != "name" or letter_of(term.text) in usual]]


def _is_inner_product(form: Form) -> bool:
    return form.kind == "group" and form.text == r"\langle\rangle" and len(form.args) == 2


def _is_small_name(form: Form) -> bool:
    return form.kind == "name" and is_plain(letter := letter_of(form.text)) and letter.islower()


def _is_gradient(form: Form) -> bool:
    head = form.args[0] if form.kind == "applied" else form
    return head.kind == "nabla" and head.text == "1" and not is_capital(head.args[0].text)


def _is_matrix(form: Form) -> bool:
    head = form.args[0] if form.kind in ("applied", "power") else form
    return (head.kind == "nabla" and head.text == "2") or (head.kind == "name" and is_capital(head.text))


def _without_coefficients(row: Form, vectors: set[Form]) -> list[Form]:
    """The factors that are not made of numerals, divisors and the letters that authors keep for numbers."""
    if set(row.signs) - {"", "*", "/"}:
        return []
    return [
        factor
        for sign, factor in zip(row.signs, row.args, strict=True)
        if sign != "/"
        and not all(
            part.kind in ("number", "row") or (part.text in _COEFFICIENTS and part not in vectors)
            for part in factor.walk()
        )
    ]


def mixed_shapes(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A vector, or a product of two, added to a number or compared with one."""
    shapes = _Shapes(chain)
    for group in _alike(chain) if shapes.vectors else ():
        number = next((side.quoted(term) for side, term in group if shapes.is_number(term)), "")
        for side, term in group if number else ():
            if shapes.is_vector(term):
                message = (
                    f"${side.quoted(term)}$ is a vector in this formula, but it stands beside "
                    f"the number ${number}$. Is a norm or an inner product missing?"
                )
                yield Slip(side, term.span, "type", message, 0.8)
            elif len(shapes.untransposed(term)) == 2:
                yield _no_transpose(side, term)
    for side, form in chain.parts() if shapes.vectors else ():
        if len(shapes.untransposed(form)) > 2:
            yield _no_transpose(side, form)
        elif (
            form.kind == "power"
            and shapes.is_vector(form.args[0])
            and (advice := _for_power(form, chain, shapes))
        ):
            message = f"${side.quoted(form)}$ is a power of what this formula uses as a vector. {advice}"
            yield Slip(side, form.span, "type", message, 0.75)


def missing_squares(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """One plain norm among squared norms and inner products, which has its square elsewhere."""
    for group in _alike(chain) if any(form.kind == "norm" for _, form in chain.parts()) else ():
        cores = [(side, _core(term)) for side, term in group]
        plain = [
            (s, c)
            for (s, c), (_, t) in zip(cores, group, strict=True)
            if c.kind == "norm" and t.free - c.free <= _STEPS
        ]
        squares = [core for _, core in cores if core.kind == "power" and core == _squared(core.args[0])]
        products = [core for _, core in cores if _is_inner_product(core)]
        if len(plain) == 1 and squares and len(squares + products) > 1:
            side, norm = plain[0]
            like = {square.args[0].args[1:] for square in squares if square.args[0].kind == "norm"}
            near = around.chains(chain.formula, min((use.letter for use in uses(norm)), default=""))
            if (
                norm.args[1:] in like
                and not chain.has(_squared(norm))
                and any(c.has(_squared(norm)) for c in near)
            ):
                message = f"${side.quoted(norm)}$ stands among squared norms. Is its square missing?"
                yield Slip(side, norm.span, "type", message, 0.6)


def _squared(form: Form) -> Form:
    return Form("power", args=(form, Form("number", "2")))


def _core(term: Form) -> Form:
    """Without a mean around it, and without its coefficients."""
    term = bare(term)
    if term.kind == "mean" and term.text == "expectation":
        return _core(term.args[0])
    rest = _without_coefficients(term, set()) if term.kind == "row" else []
    return _core(rest[0]) if len(rest) == 1 else term


def _no_transpose(side: Side, product: Form) -> Slip:
    message = f"${side.quoted(product)}$ multiplies two vectors. Is a transpose missing?"
    return Slip(side, product.span, "type", message, 0.8)


def _for_power(power: Form, chain: Chain, shapes: _Shapes) -> str:
    """The superscript of a plain name may be a mere label, unless it is a factor elsewhere."""
    base, above = power.args
    if above.text == "2" and base.kind != "name" and all(term in shapes.vectors for term in _terms(base)):
        return "Is a norm missing?"
    is_factor = any(above in form.args for _, form in chain.parts() if form.kind == "row")
    return "Is a transpose missing?" * (
        above.is_letter and _is_matrix(above) and above.text not in "TH" and is_factor
    )
