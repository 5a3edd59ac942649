"""One letter or spelling, where the surroundings have another."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from verify.document.notation.places import is_transform
from verify.document.notation.surroundings import Surroundings
from verify.document.notation.written import Chain, Side, Slip, Use, is_plain, outline, size, stem
from verify.formula.latex.forms import Form

SMALLEST_COPY, LARGE_COPY = 4, 8  # nodes


def odd_letters(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """A letter that comes once, in a copy of a subterm that has another letter in its place."""
    if len(chain.sides) < 2:
        return
    counts = Counter(use.letter for _, use in chain.uses())
    for at, side in enumerate(chain.sides[1:], 1):
        for use in side.uses:
            if counts[use.letter] > 1 or not (use.is_parsed and use.is_free):
                continue
            usual, nodes = _in_its_place(use, chain)
            if chain.turns_on(side, use, usual):
                continue
            neighbours = [other for other in chain.sides[at - 1 : at + 2 : 2] if stem(usual) in other.free]
            passing = len(neighbours) == 2 and nodes >= LARGE_COPY
            twin = usual.swapcase() == use.name.text and usual in chain.sides[0].free & side.free
            if (passing or (twin and use.name.is_letter and not use.is_function)) and not around.mentions(
                chain, use.letter
            ):
                message = f"${use.name.text}$ occurs only here, where the same term elsewhere has ${usual}$."
                yield Slip(side, use.name.span, "symbol", message, 0.8)


def _in_its_place(use: Use, chain: Chain) -> tuple[str, int]:
    """What the largest copy of a term around this name has instead, and the size of that copy."""
    for copy in use.parents:
        for _, model in chain.parts():
            for usual in _differences(copy, model, use.name) or ():
                is_copy = size(copy) >= SMALLEST_COPY and usual.args == use.name.args
                return (usual.text, size(copy)) if is_copy else ("", 0)
    return "", 0


def _differences(form: Form, model: Form, odd: Form) -> list[Form] | None:
    """The other name that the model has in the place of the odd one, or None if anything else differs."""
    if form is odd:
        return [model] if model.kind == "name" and model != odd else None
    if outline(form) != outline(model):
        return None
    found: list[Form] = []
    for own, other in zip(form.args, model.args, strict=True):
        if (inner := _differences(own, other, odd)) is None:
            return None
        found += inner
    return found


def changed_letters(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """An index, an argument or a limit that one side has, where its neighbour has another."""
    for left, sign, right in chain.links():
        lost, new = _places(left, right), _places(right, left)
        if (
            len(lost) != 1
            or len(new) != 1
            or any(part.kind == "dots" for part in (*left.parts, *right.parts))
        ):
            continue
        (old,), (use,) = lost, new
        equal = sign in ("=", ":=")
        if old.letter.swapcase() == use.letter:
            likely = equal and old.is_index and not around.introduces(chain, use.letter)
        else:
            summed = use.is_index or old.is_index or use.parents[-1].kind == "above"
            is_known = around.mentions(chain, use.letter) or around.is_current(chain, use.letter)
            likely = equal and not (summed or is_known or is_transform(old, use))
        if likely:
            message = f"one side has ${old.letter}$ and the other has ${use.letter}$. Is one letter meant?"
            yield Slip(right, use.name.span, "binding", message, 0.65)


def _places(side: Side, other: Side) -> list[Use]:
    """The free letters, missing in the other side, that say where something is taken."""
    found: dict[str, Use] = {}
    taken = {use.letter for use in other.uses}
    for use in side.uses:
        if use.parents and use.name.is_letter and is_plain(use.letter) and use.letter not in taken:
            kind = use.parents[-1].kind
            is_place = (
                use.is_index or kind in ("above", "limits") or (kind == "applied" and not use.is_function)
            )
            if is_place and use.is_parsed and use.is_free:
                found.setdefault(use.letter, use)
    return list(found.values())


def stalled_recursions(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """x_t = x_t + y in a display. In an algorithm it would be an assignment."""
    for left, sign, right in islice(
        chain.links(), chain.formula.display and chain.formula.block.kind != "algorithm"
    ):
        steps = left.form.kind == "name" and left.form.args and not left.form.free.isdisjoint("ktn")
        terms = right.form.args if right.form.kind == "sum" else ()
        if sign in ("=", ":=") and steps and len(terms) == 2 and terms[0] == left.form:
            message = f"${left.quoted(left.form)}$ stands on both sides. Is one of the indices off by one?"
            yield Slip(right, terms[0].span, "binding", message, 0.7)


def regrouped_arguments(chain: Chain, around: Surroundings) -> Iterator[Slip]:
    """f((x, y, z)), where the surroundings have f((x, y), z)."""
    for side, form in chain.parts():
        if (
            form.kind != "applied"
            or form.args[0].kind != "name"
            or max(own := _grouping(form), default=1) == 1
        ):
            continue
        name = form.args[0].text
        near = [
            (other, part)
            for nearby in around.chains(chain.formula, name)
            for other, part in nearby.parts()
            if part.kind == "applied" and part.args[0].text == name
        ]
        counts = Counter(_grouping(part) for _, part in near)
        for other, part in near:
            usual = _grouping(part)
            rarer = counts[own] < counts[usual] or (len(own) == 1 and max(usual, default=1) > 1)
            if usual != own and sum(usual) == sum(own) and rarer:
                message = (
                    f"the brackets in ${side.quoted(form)}$ differ from those in ${other.quoted(part)}$."
                )
                yield Slip(side, form.span, "bracket", message, 0.7)
                break


def _grouping(applied: Form) -> tuple[int, ...]:
    return tuple(len(arg.args) if arg.kind == "group" and arg.text == "()" else 1 for arg in applied.args[1:])
