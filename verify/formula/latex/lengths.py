"""Families that a statement describes only up to some size, and members of them that its claim picks."""

from dataclasses import replace

from verify.errors import VerifyError
from verify.formula.latex.indices import Axis, Use, limits_of, uses
from verify.formula.latex.ranges import shifted
from verify.formula.linear import extreme
from verify.formula.tree import INTEGER, Assertion, links, relation, variable


def within_lengths(assertion: Assertion) -> Assertion:
    """X_2 beside X_1, ..., X_n says that n is at least 2. Of X_i it must be said whether i is at most n."""
    claim, implied = assertion.claim, []
    stated = [use for node in assertion.conditions for use in uses(node) if not use.size]
    picked = [use for use in uses(claim) if not use.size and use.at.free.isdisjoint(use.scope)]
    for use in picked:
        if use.at.kind == "number":
            ends = [_end(other) for other in stated if other.axis == use.axis and other.at.free]
            if ends and None not in ends and len({end[0] for end in ends if end}) == 1:
                size, offset = max(end for end in ends if end)
                if int(use.at.text) > offset + 1:
                    implied.append(relation(use.at, "<=", shifted(variable(size, INTEGER), offset)))
        elif use.at.kind == "variable" and _is_unbounded(use.at.text, assertion):
            axes = _tied(use.axis, assertion)
            others = [
                other for other in (*stated, *uses(claim)) if other.axis in axes and other not in picked
            ]
            if sizes := {end[0] for other in others if (end := _end(other))} - {use.at.text}:
                raise VerifyError(
                    rf"say whether {use.at.text} may pass {min(sizes)}, as in {use.at.text} \le {min(sizes)}"
                )
    new = [node for node in dict.fromkeys(implied) if node not in assertion.conditions]
    return replace(assertion, conditions=(*assertion.conditions, *new))


def _end(use: Use) -> tuple[str, int] | None:
    """The size that an index reaches, and by how much it passes it."""
    form = extreme(use.at, use.scope, largest=True) or {}
    names = form.keys() - {""}
    return (min(names), int(form.get("", 0))) if [form[name] for name in names] == [1] else None


def _is_unbounded(name: str, assertion: Assertion) -> bool:
    """It is no limit, and no condition says more of it than a constant lower bound."""
    return name not in limits_of(assertion.claim) and all(
        link.kind == "relation"
        and link.free == {name}
        and link.args[link.signs[0][0] == "<"].text == name
        and link.signs[0][0] in "<>"
        for node in assertion.conditions
        if name in node.free
        for link in (links(node) if node.kind == "relation" else [node])
    )


def _tied(axis: Axis, assertion: Assertion) -> set[Axis]:
    """With the families from whose members of the same index it is defined."""
    found = {axis}
    for node in assertion.conditions:
        if node.text == "forall" and (body := node.args[2]).signs == ("==",) and body.args[0].text == axis[0]:
            found |= {use.axis for use in uses(body) if use.at == node.args[0]}
    return found
