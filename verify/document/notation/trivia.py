"""Notation that says nothing as it stands, so that something else must be meant."""

from collections.abc import Iterator
from fractions import Fraction

from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import ORDERS, Chain, Slip, bare, size
from verify.formula.latex.forms import Form


def _numeral(form: Form) -> Fraction | None:
    if form.signs == ("-",) and (value := _numeral(form.args[0])) is not None:
        return -value
    return Fraction(form.text) if form.kind == "number" and len(form.text) < 20 else None


def empty_intervals(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    for _, sign, side in chain.links():
        form = side.form.args[0] if side.form.kind == "power" else side.form
        if sign == r"\in" and form.text in ("[]", "[)", "(]", "()") and len(form.args) == 2:
            low, high = map(_numeral, form.args)
            if low is not None and high is not None and low > high:
                message = f"the interval ${side.quoted(form)}$ is empty. Are its ends swapped?"
                yield Slip(side, form.span, "typing", message, 0.85)


def idle_lists(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """a_1, ..., b_n."""
    for side, form in chain.parts():
        if len(form.args) != 3 + (form.kind == "applied"):
            continue
        first, dots, last = form.args[-3:]
        if dots.kind != "dots" or not (first.kind == last.kind == "name" and first.args and last.args):
            continue
        is_last = first.args[0].kind == "number" and len(first.args) == len(last.args) == 1
        if (
            is_last
            and first.text != last.text
            and _numeral(first.args[0]) in (0, 1)
            and last.args[0].is_letter
        ):
            message = f"the list begins with ${side.quoted(first)}$, but ends with ${side.quoted(last)}$."
            yield Slip(side, last.span, "symbol", message, 0.7)


def twin_operands(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A term compared with itself, or its distance from itself."""
    for left, sign, right in chain.links() if len(chain.sides) == 2 else ():
        is_same = left.excerpt.latex.split() == right.excerpt.latex.split()
        if is_same and sign in ORDERS and size(left.form) > 2:
            yield Slip(right, right.form.span, "symbol", "the two sides are the same.", 0.7)
    for side, form in chain.parts():
        inner = bare(form.args[0]) if form.kind == "norm" or form.text == "abs" else form
        if inner is not form and inner.signs == ("+", "-") and inner.args[0] == inner.args[1]:
            first, second = map(side.quoted, inner.args)
            if first == second and len(chain.sides) < 3 and all(s.form.text != "0" for s in chain.sides):
                yield Slip(side, form.span, "symbol", f"${side.quoted(form)}$ is zero. Is that meant?", 0.7)
