"""Which terms are vectors and which are numbers, by what the formulas transpose, measure or compare."""

from collections.abc import Iterator

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import ORDERS, Chain, Side, bare, is_plain
from verify.formula.latex.forms import Form
from verify.formula.latex.spellings import commands
from verify.formula.latex.symbols import is_capital, letter_of

Role = tuple[str, str, int]  # vector, number, differentiated or valued; a name; how many indices it has
REACH = 12, 3  # formulas before and after, within which a name keeps its type
_COEFFICIENTS = frozenset([*"cCL", *commands("alpha beta gamma eta lambda mu rho tau epsilon varepsilon")])
_T = Form("name", "T")


def terms(form: Form) -> list[Form]:
    form = bare(form)
    return [term for arg in form.args for term in terms(arg)] if form.kind == "sum" else [form]


def alike(chain: Chain) -> Iterator[list[tuple[Side, Form]]]:
    """Groups of terms that must have one type: those of a link, and those of a sum."""
    for left, sign, right in chain.links():
        if sign in ("=", ":=", r"\gets", *ORDERS):
            yield [(side, term) for side in (left, right) for term in terms(side.form)]
    for side, form in chain.parts():
        if form.kind == "sum":
            yield [(side, term) for term in terms(form)]


def is_inner_product(form: Form) -> bool:
    return form.kind == "group" and form.text == r"\langle\rangle" and len(form.args) == 2


def is_transposed(form: Form) -> bool:
    """Of a factor before another. By itself, x^T may be the last iterate."""
    return form.kind == "power" and (form.args[1].kind == "transpose" or form.args[1] == _T)


def is_matrix(form: Form) -> bool:
    head = bare(form.args[0]) if form.kind in ("applied", "power") else form
    if head is not form:
        return is_matrix(head) and (form.kind == "power" or head.kind == "nabla" or "H" in head.text)
    return (head.kind == "nabla" and head.text == "2") or (head.kind == "name" and is_capital(head.text))


def operands(form: Form) -> list[Form]:
    """What this takes to be vectors."""
    if form.kind == "norm" or (form.kind == "power" and form.args[1].kind == "transpose"):
        return [form.args[0]]
    if form.kind == "row" and not form.text:
        return [
            factor.args[0] for factor in form.args[:-1] if factor.args[1:] == (_T,) and is_transposed(factor)
        ]
    return list(form.args) if is_inner_product(form) else []


def _points(vector: Form) -> list[Form]:
    """The terms of a vector that are vectors. In x - t, the t may be a number taken from each entry."""
    first, *others = terms(vector)
    usual = {letter_of(first.text), *"uvwxyz", r"\theta"}
    return [first, *[term for term in others if term.kind != "name" or letter_of(term.text) in usual]]


def _named(role: str, form: Form) -> Role:
    """A gradient goes by the name of its function."""
    if form.kind == "applied" and form.args[0].kind == "nabla" and form.args[0].text == "1":
        form = form.args[0].args[0]
        return role, rf"\nabla {form.text}", len(form.args)
    return role, form.text if form.kind == "name" else "", len(form.args)


def _may_be_vector(role: Role) -> bool:
    letter = letter_of(role[1].removeprefix(r"\nabla "))
    return is_plain(letter) and letter.islower()


def _roles(chain: Chain) -> Iterator[Role]:
    numbers = [side.form for a, sign, b in chain.links() for side in (a, b) if sign in ORDERS]
    for left, sign, right in chain.links():
        space = right.form.args if right.form.kind == "power" else (right.form,)
        if (
            sign == r"\in"
            and space[0].text == r"\mathbb{R}"
            and not any(p.kind == "row" for p in right.parts)
        ):
            role = "vector" if space[1:] and space[1].text not in ("1", "+") else "number"
            names = left.form.args if left.form.kind == "all" else [left.form]
            yield from filter(_may_be_vector, (_named(role, name) for name in names))
    for _, form in chain.parts():
        points = (point for operand in operands(form) for point in _points(operand))
        yield from filter(_may_be_vector, (_named("vector", point) for point in points))
        if form.kind == "nabla":
            yield _named("differentiated", form.args[0])
        elif form.kind == "binder" and form.text.endswith(("min", "max", "inf", "sup")):
            numbers.append(form.args[1])
        elif form.text in ("abs", "frac") or (form.kind == "power" and form.args[1].kind == "number"):
            numbers.append(form.args[-(form.text == "frac")])
    for term in (term for number in numbers for term in terms(number)):
        is_value = term.kind == "applied" and term.args[0].kind == "name"
        yield _named("valued", term.args[0]) if is_value else _named("number", term)


class Shapes:
    """A formula's own use of a name counts before that of its neighbours, which must agree."""

    def __init__(self, chain: Chain, around: Surroundings) -> None:
        self._own = around.tally(_roles, chain.formula).keys()
        self._near = set[Role]().union(
            *(around.tally(_roles, f) for f in around.formulas(chain.formula, *REACH))
        )

    def _is_named_vector(self, form: Form) -> bool:
        role = _named("vector", form)
        return role in self._own or (role in self._near and _named("number", form) not in self._near)

    def is_value(self, form: Form) -> bool:
        """Of a function that has a gradient in this formula, or one nearby and values that are compared."""
        if form.kind != "applied" or form.args[0].kind != "name":
            return False
        differentiated, valued = (_named(role, form.args[0]) for role in ("differentiated", "valued"))
        is_own = differentiated in self._own and not is_capital(form.args[0].text)
        return is_own or {differentiated, valued} <= self._near

    def is_vector(self, form: Form) -> bool:
        form = bare(form)
        if form.kind == "sum":
            return any(map(self.is_vector, form.args))
        if form.text == "expectation" or (form.kind == "binder" and form.text == "sum"):
            return self.is_vector(form.args[form.kind == "binder"])
        if form.kind == "row":
            rest = self.factors(form)
            return len(rest) == 1 and self.is_vector(rest[0])
        role = _named("vector", form)
        is_gradient = role[1].startswith(r"\nabla") and _may_be_vector(role)
        return self._is_named_vector(form) or (is_gradient and self.is_vector(form.args[-1]))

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
            return self.is_value(form) or form.kind == "norm" or is_inner_product(form)
        rest = self.factors(form)
        if len(rest) > 1 and is_transposed(rest[0]):
            ends = self.is_vector(rest[0].args[0]) and self.is_vector(rest[-1])
            return ends and all(map(is_matrix, rest[1:-1]))
        return bool(rest) and all(map(self.is_number, rest))

    def untransposed(self, form: Form) -> list[Form]:
        """The factors of a product, if it is one of two vectors with nothing but matrices between them."""
        plain = form.kind == "row" and not form.text and not any(form.signs[1:])
        rest = [bare(factor) for factor in form.args] if plain else []
        while rest and not self.is_vector(rest[0]) and not any(map(is_transposed, rest[0].walk())):
            rest.pop(0)
        ends = len(rest) > 1 and self.is_vector(rest[0]) and self.is_vector(rest[-1])
        return rest if ends and "'" not in rest[0].text and all(map(is_matrix, rest[1:-1])) else []

    def factors(self, row: Form) -> list[Form]:
        """Those that are not made of numerals, divisors and the letters that authors keep for numbers."""
        if set(row.signs) - {"", "*", "/"}:
            return []
        return [
            factor
            for sign, factor in zip(row.signs, row.args, strict=True)
            if sign != "/" and not self._is_coefficient(factor)
        ]

    def _is_coefficient(self, form: Form) -> bool:
        if form.text == "frac":
            return self._is_coefficient(form.args[0])
        if form.kind in ("row", "sum", "power") or form.text in ("()", "sqrt"):
            return all(map(self._is_coefficient, form.args))
        return form.kind == "number" or (form.text in _COEFFICIENTS and not self._is_named_vector(form))
