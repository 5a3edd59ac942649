"""Which names an operator binds, how far its body reaches, and what an ellipsis stands for."""

from collections.abc import Sequence
from dataclasses import replace

from verify.formula.latex.cursor import Cursor
from verify.formula.latex.forms import Form, spanning

Terms = tuple[list[str], list[Form]]


def bound_names(items: Sequence[Form]) -> tuple[str, ...]:
    """The names that limits introduce: i in i = 1, in 1 <= i <= n and in i < j, and x in |x| <= 1."""
    names: list[str] = []
    inside: list[str] = []
    for item in items:
        if item.kind == "such":
            return tuple(dict.fromkeys([*names, *bound_names(item.args[:1])]))
        if item.kind == "all":
            names += bound_names(item.args)
        elif item.is_letter:
            names.append(item.text)
        elif item.kind == "relation":
            sides = item.args[1:-1] or item.args[:1]
            if len(item.args) == 2 and not item.args[0].free:
                sides = item.args[1:]
            listed = [s for side in sides for s in (side.args if side.kind == "group" else [side])]
            if item.signs == ("!=",) and item.args[1].text in names:
                continue
            names += [side.text for side in listed if side.is_letter]
            inside += [part.text for part in sides[0].walk() if part.is_letter]
    return tuple(dict.fromkeys(names or sorted(inside, key=str.isupper)[:1]))


def _open_binders(term: Form) -> list[Form]:
    """The operators whose body ends where the term does, outermost first."""
    if term.kind == "binder" and term.text != "integral":
        return [term, *_open_binders(term.args[1])]
    unbracketed = term.kind in ("row", "call", "mean") and term.text != "frac"
    if unbracketed and term.args and term.args[-1 if term.kind == "row" else 0].span[1] == term.span[1]:
        return _open_binders(term.args[-1 if term.kind == "row" else 0])
    return []


def _is_average(term: Form) -> bool:
    """Whether it is 1/n times a sum of n terms, to which a constant may be added inside or outside."""
    if term.kind != "row" or len(term.args) != 2 or term.signs[1] == "/" or len(_open_binders(term)) != 1:
        return False
    (weight, total), one = term.args, Form("number", "1")
    if weight.text != "frac" or weight.args[0] != one or total.text != "sum" or len(total.args[0].signs) != 1:
        return False
    index, count = Form("name", total.args[0].signs[0]), weight.args[1]
    return total.args[0].args in (
        (Form("relation", "", (index, one), ("==",)), Form("above", args=(count,))),
        (Form("relation", "", (index, Form("group", "[]", (count,))), (r"\in",)),),
    )


def _is_end_term(term: Form, limits: Form) -> bool:
    """Whether it has a first or last member of a family, such as g_T, which nobody adds in each round."""
    indices = [index for part in term.walk() if part.kind == "name" for index in part.args]
    last = {name for item in limits.args if item.kind == "above" for name in item.free}
    starts_late = any(item.signs == ("==",) and item.args[1].text == "2" for item in limits.args)
    return any(index.free & last or (starts_late and index.text == "1") for index in indices)


def _last_factor(term: Form) -> Form:
    return term.args[-1] if term.kind == "row" and not term.text else term


def renamed(form: Form, old: Form, new: Form) -> Form:
    return new if form == old else replace(form, args=tuple(renamed(arg, old, new) for arg in form.args))


def _replaced(form: Form, old: Form, new: Form) -> Form:
    if form is old:
        return new
    if not any(part is old for part in form.walk()):
        return form
    args = tuple(_replaced(arg, old, new) for arg in form.args)
    return replace(form, args=args, span=(form.span[0], max(form.span[1], new.span[1])))


def absorbed(signs: list[str], terms: list[Form], cursor: Cursor) -> Terms:
    """The body of an operator runs on past + and -, up to the last term that has its variable."""
    for at in reversed(range(len(terms) - 1)):
        for depth in reversed(range(len(_open_binders(terms[at])))):
            binder = _open_binders(terms[at])[depth]
            limits, body = binder.args
            reach = [i for i in range(at + 1, len(terms)) if terms[i].free & set(limits.signs)]
            if at == 0 and binder is terms[0] and binder.text in ("argmin", "argmax") and not reach:
                body = spanning("sum", [body, *terms[1:]], ["+", *signs[1:]])  # nothing is added to a set
                return signs[:1], [spanning("binder", [limits, body], text=binder.text)]
            if reach:
                stop = reach[-1] + 1
                body = spanning("sum", [body, *terms[at + 1 : stop]], ["+", *signs[at + 1 : stop]])
                longer = Form(
                    "binder", binder.text, (limits, body), ("runs on",), (binder.span[0], body.span[1])
                )
                terms[at:stop], signs[at:stop] = [_replaced(terms[at], binder, longer)], [signs[at]]
        if at + 1 < len(terms) and (binders := _open_binders(terms[at])):
            sums = [b for b in binders if b.text in ("sum", "prod")]
            harmless = not sums and binders[0] is terms[at] and signs[at] == "+"
            harmless |= signs[at] == "+" and _is_average(terms[at])
            after, last = terms[at + 1], _last_factor(binders[-1].args[1])
            harmless |= last.text in ("()", "[]", r"\{\}") and [arg.kind for arg in last.args] == ["sum"]
            harmless |= signs[at + 1] == "+" and _is_end_term(after, binders[0].args[0])
            if not harmless and not any(part.kind in ("binder", "dots") for part in after.walk()):
                head, inner = cursor.quoted(binders[0].args[0].span), cursor.quoted(binders[0].args[1].span)
                rest = f"{signs[at + 1]} {cursor.quoted(after.span)}"
                cursor.doubt(after.span, f"({head} {inner}) {rest}", f"{head} ({inner} {rest})")
    return signs, terms


def _differences(first: Form, last: Form) -> set[tuple[Form, Form]]:
    if first == last:
        return set()
    if (first.kind, first.text, first.signs, len(first.args)) != (
        last.kind,
        last.text,
        last.signs,
        len(last.args),
    ):
        return {(first, last)}
    return set().union(*map(_differences, first.args, last.args))


def _generalised(first: Form, last: Form, index: Form) -> Form:
    if first == last:
        return last
    if _differences(first, last) == {(first, last)}:
        return index
    return replace(
        last, args=tuple(_generalised(a, b, index) for a, b in zip(first.args, last.args, strict=True))
    )


def run_of(before: Sequence[Form], last: Form) -> tuple[int, Form, Form] | None:
    """For a_1, a_2, ..., a_n: how many of the items before the dots belong to it, its limits and its term.

    The items must count up in ones from 0 or 1, so that 1, 3, ..., n and 2, 4, ..., 2n are not read.
    """
    if not before or len(found := _differences(before[-1], last)) != 1:
        return None
    ((low, high),) = found
    end = high.args[0] if high.kind == "sum" and high.args[-1].kind == "number" else high
    if not low.text.isdigit() or not (end.is_letter or end.kind == "number"):
        return None
    start, count = int(low.text), 1
    while count < len(before) and _differences(before[-count - 1], last) == {
        (Form("number", str(start - 1)), high)
    }:
        start, count = start - 1, count + 1
    if start > 1 or (count < len(before) and before[-count - 1].kind == "number" == before[-count].kind):
        return None
    taken = {part.text for part in last.walk()}
    index = Form(
        "name", next(c + "'" * k for k in range(99) for c in "ijk" if c + "'" * k not in taken), span=low.span
    )
    lower = spanning("relation", [index, Form("number", str(start), span=low.span)], ["=="])
    limits = Form("limits", "", (lower, Form("above", args=(high,))), (index.text,), low.span)
    return count, limits, _generalised(before[-1], last, index)


def without_dots(signs: list[str], terms: list[Form], operator: str = "sum") -> Terms:
    for at in reversed(range(1, len(terms) - 1)):
        if at < len(terms) and terms[at].kind == "dots" and (run := run_of(terms[:at], terms[at + 1])):
            count, limits, term = run
            joints = set(signs[at - count : at + 2])
            if len(joints) == 1 if operator == "sum" else joints <= {"", "*"}:
                span = terms[at - count].span[0], terms[at + 1].span[1]
                total = Form("binder", operator, (limits, term), span=span)
                terms[at - count : at + 2], signs[at - count : at + 2] = [total], [signs[at - count]]
    return signs, terms


def monotone(sides: list[Form], signs: list[str]) -> Form:
    """A chain, in which a_1 <= ... <= a_n compares each term with the next."""
    at = next((at for at, side in enumerate(sides[:-1]) if side.kind == "dots"), 0)
    if not at or not (run := run_of(sides[:at], sides[at + 1])) or len(set(signs[at - run[0] : at + 1])) > 1:
        return spanning("relation", sides, signs)
    count, limits, term = run
    (lower, above), one = limits.args, Form("number", "1")
    index, span = lower.args[0], (sides[0].span[0], sides[-1].span[1])
    following = renamed(term, index, Form("sum", "", (index, one), ("+", "+"), index.span))
    last = Form("sum", "", (above.args[0], one), ("+", "-"), above.args[0].span)
    limits = replace(limits, args=(lower, Form("above", args=(last,))))
    step = Form("relation", "", (term, following), (signs[at],), span)
    ends = (sides[: at - count + 1], signs[: at - count]), (sides[at + 1 :], signs[at + 1 :])
    others = [spanning("relation", part, between) for part, between in ends if between]
    return Form("all", "", (Form("binder", "forall", (limits, step), span=span), *others), span=span)
