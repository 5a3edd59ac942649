"""Signs with two customary meanings, and which one the formulas around them point to."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from verify.formula.latex.forms import Form
from verify.formula.latex.symbols import is_capital, letter_of

_T = Form("name", "T")
_VARIABLES = frozenset([*"fstuvxyzBWXYZ", r"\theta", r"\mu"])
_OPERANDS = ("name", "applied", "group", "power")


class Habits:
    def __init__(self, forms: Sequence[Form]) -> None:
        self._parts = [part for form in forms for part in form.walk()]

    @cached_property
    def _neighbours(self) -> list[tuple[Form, Form]]:
        """Factors that stand side by side."""
        return [
            pair
            for row in self._parts
            if row.kind == "row"
            for pair, sign in zip(pairwise(row.args), row.signs[1:], strict=True)
            if not sign
        ]

    @cached_property
    def transposed(self) -> set[Form]:
        """Each x^T with a factor after it."""
        return {
            one
            for one, after in self._neighbours
            if one.kind == "power" and one.args[1] == _T and after.kind in _OPERANDS
        }

    @cached_property
    def last_iterates(self) -> set[Form]:
        """Each x^T that is a term in a norm, where a transpose would be idle."""
        terms = (term for part in self._parts if part.kind == "norm" for term in _terms(part.args[0]))
        raised = (term for term in terms if term.kind == "power" and term.args[1] == _T)
        return {term for term in raised if term.args[0].kind == "name" and not is_capital(term.args[0].text)}

    @cached_property
    def stepped(self) -> set[str]:
        """The names that have t or k in a superscript."""
        powers = (part for part in self._parts if part.kind == "power")
        return {part.args[0].text for part in powers if part.args[1].free & {"t", "k"}}

    @cached_property
    def primed(self) -> set[str]:
        """The names like x' that always have a factor after them, while x occurs too."""
        leading = {id(one) for one, after in self._neighbours if after.kind in _OPERANDS}
        names = [part for part in self._parts if part.kind == "name"]
        primed = {name.text for name in names if name.text.endswith("'")}
        primed -= {name.text for name in names if id(name) not in leading}
        return {text for text in primed if any(name.text == text[:-1] for name in names)}

    @cached_property
    def has_quadratic_form(self) -> bool:
        """Whether a product has x' and then x."""
        return any(
            first.text in self.primed
            and letter_of(first.text) not in "cCKL"
            and later.text == first.text[:-1]
            for row in self._parts
            if row.kind == "row"
            for at, first in enumerate(row.args)
            for later in row.args[at + 1 :]
        )

    @cached_property
    def has_differentials(self) -> bool:
        """Whether d stands before two different variables, as in x dy + y dx."""
        after = {after.text for one, after in self._neighbours if one == Form("name", "d")}
        return len(after & _VARIABLES) > 1

    @cached_property
    def only_measured(self) -> set[str]:
        """The names that never stand outside bars."""
        barred = (part for part in self._parts if (part.kind, part.text) == ("call", "abs"))
        inside = {id(term) for part in barred for term in _terms(part.args[0])}
        names = [part for part in self._parts if part.kind == "name"]
        return {name.text for name in names} - {name.text for name in names if id(name) not in inside}


def _terms(form: Form) -> Iterator[Form]:
    yield from form.args if form.kind == "sum" else (form,)
