"""The conventions of the language, written out as conditions: sizes, and the range of a free subscript."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from verify.errors import VerifyError
from verify.formula.latex.horizons import Horizons
from verify.formula.latex.indices import (
    is_recursion,
    limits_of,
    subscripts,
    uses,
)
from verify.formula.latex.opening import within
from verify.formula.latex.ranges import shifted
from verify.formula.latex.symbols import is_capital
from verify.formula.linear import linear
from verify.formula.operations import INTEGERS, type_of
from verify.formula.tree import (
    INFINITY,
    INTEGER,
    TRUE,
    Assertion,
    Node,
    binder,
    call,
    conjuncts,
    links,
    number,
    relation,
    variable,
)


class Closing(Horizons):
    """`conditions[k]` becomes `self.closed[k]`, and `self.implied` is what convention adds."""

    def __init__(
        self, claim: Node, conditions: list[Node], particular: Collection[int] = (), strict: bool = True
    ) -> None:
        super().__init__(claim, strict)
        for node in conditions:
            stated = set()
            while (
                node.kind == "binder"
                and node.text == "forall"
                and node.args[1] == INTEGERS
                and node.args[0].text in subscripts(node.args[2])
            ):
                stated.add(node.args[0].text)
                node = node.args[2]
            if node.kind == "call" and node.text == "member":
                node = (
                    Node("all", args=tuple(within(*node.args)))
                    if node.args[1].kind == "interval" or node.args[1].text == "range"
                    else node
                )
            self.general.append(stated)
            self.bodies.append(node.args[0] if node.kind == "all" and len(node.args) == 1 else node)
        symbols = Assertion(claim, tuple(self.bodies)).symbols
        self.dimensions = {
            name
            for node in symbols.values()
            for t in (node.declared, *node.declared.parts)
            for size in t.shape
            for name in size.free
        }
        self.dimensions |= {
            name
            for body in (claim, *self.bodies)
            for part in body.walk()
            if part.kind == "call" and part.text in ("identity", "ones", "simplex")
            for name in part.args[0].free
        }
        letters = set().union(*map(subscripts, self.bodies))
        running = {letter for letter in sorted(letters) if self.runs(letter)}
        self.guards: dict[str, list[Node]] = {}
        for at, body in enumerate(self.bodies):
            if at not in particular:
                self.general[at] |= subscripts(body) & running
            if (
                len(idle := body.free & running - subscripts(body) - claim.free) == 1
                and at not in particular
                and not self.general[at]
            ):
                self.guards.setdefault(min(idle), []).append(body)
                self.bodies[at] = TRUE
        self.implied = list(self.sizes(symbols))
        fixed = [
            claim,
            *[body for body, general in zip(self.bodies, self.general, strict=True) if not general],
        ]
        # Two recursions could lower each other's start without end.
        self.earliest = min([0, *[self.lowest(use, {}) for node in fixed for use in uses(node)]])
        self.find_starts()
        self.closed = [
            self.close(body, general) for body, general in zip(self.bodies, self.general, strict=True)
        ]
        self.implied += self.entries() if strict else ()

    def entries(self) -> Iterator[Node]:
        """A family that is defined along the entries of a vector is claimed of those entries."""
        free = {use.axis: use.at for use in uses(self.claim) if use.at.kind == "variable" and not use.size}
        for node in self.closed:
            if node.text == "forall" and node.args[1].text == "range" and node.args[2].signs == ("==",):
                member, last = node.args[2].args[0], node.args[1].args[1]
                at = free.get((member.text, 0))
                if (
                    at
                    and member.args == node.args[:1]
                    and last.text in self.dimensions
                    and at.text in self.claim.free
                ):
                    yield relation(at, "<=", last)

    def runs(self, letter: str) -> bool:
        """Whether conditions with this free subscript hold for all its values, and not for one."""
        if letter in self.dimensions:
            return False
        is_limit = letter in limits_of(self.claim)
        if any(is_recursion(body, letter) for body in self.bodies):
            return not (is_limit and is_capital(letter))
        if defined := [body for body in self.bodies if letter in limits_of(body) & subscripts(body)]:
            heads = {use.axis for body in defined for use in uses(body) if use.at.text == letter}
            others = (use.at.text != letter for use in uses(self.claim) if use.axis in heads)
            return not is_capital(letter) or any(others)
        if is_capital(letter) or not letter.rstrip("'").lstrip("\\").isalpha():
            return False
        own = [body for body in self.bodies if letter in body.free - subscripts(body)]
        bound = any(node.kind == "binder" and node.args[0].text == letter for node in self.claim.walk())
        ats = [linear(use.at) for body in self.bodies for use in uses(body) if letter in use.at.free]
        if (
            is_limit
            and letter in "nm"
            and all(at and at.get(letter) == 1 and at.get("", 0) > 0 for at in ats)
        ):
            return False  # past the end, as in a cyclic sum
        if is_limit and letter in "nm" and self.strict:
            raise VerifyError(
                f"a condition with the subscript {letter} may hold for every index or for the last: "
                "use another letter, or say \\forall"
            )
        partners = subscripts(self.claim) - set().union(*map(subscripts, self.bodies))
        if own and all(len(body.free) == 2 and body.free & partners for body in own):
            return True  # as for E[X_i X_j] with i < j, where only X_i is described
        if own and letter not in self.claim.free:
            return bound
        return (
            not own
            or is_limit
            or all(
                body.free == {letter} and self.least(letter) is not None and len(body.args) == 2
                for body in own
            )
        )

    def sizes(self, symbols: dict[str, Node]) -> Iterator[Node]:
        fixed = [(self.claim, set[str]()), *zip(self.bodies, self.general, strict=True)]
        counts = set().union(*[(subscripts(node) | limits_of(node)) - general for node, general in fixed])
        for name in sorted(counts | self.dimensions):
            least = self.least(name)
            if least is None or (least < 1 and name in self.dimensions):
                yield relation(variable(name, INTEGER), ">=", number(1))
        for node, general in fixed:
            for use in uses(node):
                if (
                    use.size
                    and use.at.kind == "variable"
                    and use.at.text in counts - general - set(use.scope)
                    and use.at != use.size
                ):
                    yield relation(use.at, "<=", use.size)
                if use.size and use.size.free and use.at.kind == "number" and use.at != number(1):
                    yield relation(use.at, "<=", use.size)
                over = use.scope.get(use.at.text)
                if (
                    over
                    and over.kind == "variable"
                    and not any(b.text == "subset" and b.args[0] == over for b in self.bodies)
                ):
                    yield call("subset", over, call("range", number(1), use.size or INFINITY))

    def close(self, node: Node, general: set[str]) -> Node:
        body = node
        spreads = node.kind == "call" and node.text in ("independent", "identical")
        for letter in sorted(
            general,
            key=lambda name: (any(use.size and name in use.at.free for use in uses(node)), name),
            reverse=True,
        ):
            bound, over = (
                variable(letter, INTEGER),
                call("range", number(self.start(node, letter)), self.stop(node, letter)),
            )
            if guards := self.guards.get(letter):
                over = binder(
                    "such",
                    bound,
                    call("range", number(min(0, self.start(node, letter))), INFINITY),
                    Node("all", args=tuple(guards)),
                )
                over = _as_range(bound, guards, self.start(node, letter)) or over
            if spreads:
                if len(node.args) > 1 and self.strict:
                    raise VerifyError(
                        f"this may speak of each {letter} apart or of all together: list one family"
                    )
                body = replace(
                    body,
                    args=tuple(
                        binder("each", bound, over, arg) if letter in arg.free else arg for arg in body.args
                    ),
                )
            else:
                body = binder("forall", bound, over, body)
        return replace(body, span=node.span)


def _as_range(bound: Node, guards: list[Node], start: int) -> Node | None:
    ends = [number(start), INFINITY]
    found = [
        link
        for guard in guards
        for part in conjuncts(guard)
        for link in (links(part) if part.kind == "relation" else [part])
    ]
    for link in found:
        if (
            link.kind != "relation"
            or link.signs[0] in ("==", "!=")
            or bound not in link.args
            or len(found) > 2
        ):
            return None
        is_upper = (link.args[0] == bound) == (link.signs[0][0] == "<")
        other = link.args[link.args[0] == bound]
        if not type_of(other).whole or ends[is_upper] not in (number(start), INFINITY):
            return None
        ends[is_upper] = shifted(other, (len(link.signs[0]) == 1) * (-1 if is_upper else 1))
    return call("range", *ends)
