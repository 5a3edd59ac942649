"""The places that a letter can fill: an index of a family, an argument of a function, the end of a range."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from verify.document.notation.written import SUMS, Use, is_plain, stem, uses
from verify.formula.latex.forms import Form
from verify.formula.latex.symbols import letter_of

RUNNING = frozenset([*"ijklst", r"\ell", r"\tau"])  # letters that end a part of a range, and not all of it
POINTS = frozenset([*"uvwxyz", r"\theta", r"\omega"])
SIZES = frozenset("dmnKMNT")
CLOSE = 8, 3  # formulas before and after, within which a letter keeps its meaning


class Place(NamedTuple):
    kind: str  # index, argument or limit
    owner: str  # the family or the function
    position: str

    @property
    def limit(self) -> Place:
        """The end of the range of what fills this place."""
        return Place("limit", self.owner, f"{self.kind} {self.position}")


def sort_of(letter: str) -> frozenset[str]:
    """The letters that authors use for the same purpose."""
    return next((sort for sort in (RUNNING, POINTS) if letter in sort), frozenset())


def may_bind(form: Form) -> bool:
    """Under an expectation an index may be random, and {a_i} or diag(a_i) stands for the whole family."""
    return form.kind in ("mean", "entry") or form.text in (r"\{\}", "diag")


def is_contracted(use: Use) -> bool:
    """An index that comes twice in a product is summed, by Einstein's convention."""
    product = next((form for form in use.parents if form.kind == "row" and not form.text), None)
    if product is None or use.letter not in "ijkl":
        return False
    own = [other for other in uses(product) if other.letter == use.letter]
    return len(own) == 2 and any(len(list(uses(carrier(other)))) > 2 for other in own)


def is_enumerated(use: Use) -> bool:
    """The letters of x_1, ..., x_n are introduced by that list."""
    return any(arg.kind == "dots" for form in use.parents for arg in form.args)


def is_transform(old: Use, new: Use) -> bool:
    """A function of the frequency may be given by the same function of the time."""
    heads = [use.parents[-1].args[0] for use in (old, new)]
    is_same = letter_of(heads[0].text).lower() == letter_of(heads[1].text).lower()
    return is_same and heads[0] != heads[1] and heads[0].kind == "name"


def carrier(use: Use) -> Form:
    """The name, the power or the value of which a letter is a script or an argument."""
    return next(
        (form for form in reversed(use.parents) if form.kind not in ("sum", "row", "group")), use.name
    )


def places(use: Use) -> list[Place]:
    if not (use.is_parsed and use.name.is_letter and is_plain(use.letter) and use.parents):
        return []
    if _ends_a_range(use):
        if sum(1 for _ in uses(use.parents[-1])) > 1:
            return []
        limits, term = use.binders[-1].args
        along = (place for other in uses(term) if other.letter in limits.signs for place in _scripts(other))
        return sorted({place.limit for place in along})
    own = _scripts(use)
    return [place.limit for place in own] + own if use.letter in SIZES and _ends_a_list(use) else own


def _ends_a_range(use: Use) -> bool:
    """As n does above a sum, or in [n] below it."""
    if not use.binders or use.binders[-1].text not in SUMS or use.binders[-1].args[0] not in use.parents:
        return False
    return (
        use.is_free
        and not use.is_index
        and any(f.kind == "above" or f.text == "[]" for f in use.parents[-2:])
    )


def _ends_a_list(use: Use) -> bool:
    neighbours = (pair for form in use.parents for pair in pairwise(form.args))
    return any(before.kind == "dots" and last is use.parents[-1] for before, last in neighbours)


def _scripts(use: Use) -> list[Place]:
    holder = carrier(use)
    position = next(
        (at for at, arg in enumerate(holder.args) if any(use.name is part for part in arg.walk())), 0
    )
    is_count = use.name.is_letter and use.letter in RUNNING | SIZES
    if holder.kind == "name":
        return [Place("index", stem(holder.text), str(position))] * (is_count and holder is not use.name)
    if holder.kind == "power" and position == 1 and holder.args[0].kind == "name":
        is_index = use.letter in RUNNING and holder.args[0].text != "e" and use.parents[-1].kind != "row"
        return [Place("index", stem(holder.args[0].text), "above")] * is_index
    if holder.kind == "applied" and position and (use.parents[-1] is holder or use.letter in RUNNING):
        head = next((form for form in holder.args[0].walk() if form.kind == "name"), holder)
        return [Place("argument", stem(head.text), str(position))] * (use.parents[-1].kind != "row")
    return []
