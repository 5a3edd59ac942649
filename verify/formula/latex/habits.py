"""How the formulas use their letters, which tells what a sign with two customary meanings means there."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from verify.formula.latex.forms import Form, leading_name
from verify.formula.latex.symbols import is_capital, letter_of

_T = Form("name", "T")
_VARIABLES = frozenset([*"fstuvxyzBWXYZ", r"\theta", r"\mu"])
_OPERANDS = ("name", "applied", "group", "power")


class Habits:
    def __init__(self, forms: Sequence[Form]) -> None:
        self._claim = forms[0]
        self._parts = [part for form in forms for part in form.walk()]

    @cached_property
    def _pairs(self) -> list[tuple[Form, Form]]:
        return [(part, arg) for part in self._parts for arg in part.args]

    @cached_property
    def quantified(self) -> set[str]:
        binders = (part for part in self._parts if part.kind == "binder")
        return {name for part in binders if part.text == "forall" for name in part.args[0].signs}

    @cached_property
    def unraised(self) -> set[str]:
        """The names that stand somewhere without a superscript."""
        pairs = self._pairs
        return {a.text for p, a in pairs if a.kind == "name" and not (p.kind == "power" and a is p.args[0])}

    @cached_property
    def numbered(self) -> set[str]:
        """The names that have the superscript 0 or 1 somewhere."""
        pairs = self._pairs
        return {
            a.text
            for p, a in pairs
            if p.kind == "power" and a.kind == "name" and p.args[1].text in ("0", "1")
        }

    @cached_property
    def from_zero(self) -> set[str]:
        """The families that have the index 0, or lie under an operator that starts at 0."""
        zero = Form("number", "0")
        starts = [
            part.args[1]
            for part, limits in self._pairs
            if limits.kind == "limits"
            and any(item.signs == ("==",) and zero in item.args for item in limits.args)
        ]
        below = [name for body in starts for name in body.walk() if name.kind == "name" and name.args]
        zeroth = [name for name in self._parts if name.kind == "name" and zero in name.args]
        return {name.text for name in (*below, *zeroth)}

    @cached_property
    def alone(self) -> set[str]:
        """The letters that stand somewhere without a name right after them."""
        prefixes = {
            id(arg)
            for part, _ in self._pairs
            if part.kind == "row"
            for arg, sign, after in zip(part.args, part.signs[1:], part.args[1:], strict=False)
            if not sign and leading_name(after)
        }
        return {arg.text for _, arg in self._pairs if arg.is_letter and id(arg) not in prefixes}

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
    def bounded(self) -> set[str]:
        """The names that are compared with a numeral other than 0, and so are numbers."""
        chains = (part for part in self._parts if part.kind == "relation" and part.signs[0][0] in "<>")
        numeric = (c for c in chains if any(side.kind == "number" and side.text != "0" for side in c.args))
        return {side.text for chain in numeric for side in chain.args if side.kind == "name"}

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
    def hilbert_space(self) -> Form | None:
        """An H that stands below every norm and every inner product, which are then as good as Euclidean."""
        norms = [part for part in self._parts if part.kind == "norm"]
        inner = [part for part in self._parts if part.text == r"\langle\rangle"]
        marked = [part for part in self._parts if part.kind == "entry" and part.args[0] in inner]
        below = {part.args[1] if part.args[1:] else None for part in (*norms, *marked)}
        space = below.pop() if len(below) == 1 and len(marked) == len(inner) else None
        return (
            space
            if space and space.text == r"\mathcal{H}" and not space.free - {space.text, "k", "K"}
            else None
        )

    @cached_property
    def constants(self) -> set[str]:
        """What a claim about means has outside them, unless some mean is of that alone."""
        if not any(part.kind == "mean" for part in self._claim.walk()):
            return set()
        means = (part.args[0] for part in self._parts if part.kind == "mean")
        averaged = [{name.text for name in body.walk() if name.kind == "name"} for body in means]
        return {name for name in outside_means(self._claim) if {name} not in averaged}

    @cached_property
    def drawn(self) -> set[str]:
        """The letters that a mean is taken over, by its subscript."""
        below = [
            part for mean in self._parts if mean.kind == "mean" for b in mean.args[1:] for part in b.walk()
        ]
        drawn = [name for part in below if part.signs == (r"\sim",) for name in part.args[0].walk()]
        return {name.text for name in drawn} | ({part.text for part in below} & set("xyz"))

    @cached_property
    def has_imaginary_unit(self) -> bool:
        """Whether i multiplies a letter, and is no index, limit or subject of a comparison."""
        i = Form("name", "i")
        indices = [arg for part, arg in self._pairs if part.kind in ("name", "limits", "property")]
        counts = any("i" in index.free for index in indices)
        counts |= any(arg == i for part, arg in self._pairs if part.kind in ("relation", "entry", "applied"))
        return not counts and any(
            i in pair and pair[pair[0] == i].kind == "name" for pair in self._neighbours
        )

    @cached_property
    def recurrences(self) -> set[str]:
        """The names of costs, as in T(n/2). They are functions unless they also stand as a value."""
        applied = (part for part in self._parts if part.kind == "applied" and len(part.args) == 2)
        return {part.args[0].text for part in applied if part.args[1].free == {"n"}} & {"T", "C"}

    @cached_property
    def only_measured(self) -> set[str]:
        """The names that never stand outside bars."""
        barred = (part for part in self._parts if (part.kind, part.text) == ("call", "abs"))
        inside = {id(term) for part in barred for term in _terms(part.args[0])}
        names = [part for part in self._parts if part.kind == "name"]
        return {name.text for name in names} - {name.text for name in names if id(name) not in inside}


def outside_means(form: Form) -> set[str]:
    if form.kind == "mean":
        return set()
    return {form.text} if form.is_letter else set().union(*map(outside_means, form.args))


def _terms(form: Form) -> Iterator[Form]:
    yield from form.args if form.kind == "sum" else (form,)
