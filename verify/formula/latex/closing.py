"""The conventions of the language, written out as conditions: sizes, and the range of a free subscript."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from verify.errors import VerifyError
from verify.formula.latex.indices import (
    Axis,
    Use,
    free_letters,
    is_recursion,
    limits_of,
    lower_bounds,
    subscripts,
    uses,
)
from verify.formula.latex.ranges import shifted
from verify.formula.latex.symbols import is_capital
from verify.formula.linear import extreme, linear
from verify.formula.operations import INTEGERS, REALS, type_of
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


def opened(claim: Node, conditions: list[Node]) -> tuple[Node, list[Node]]:
    """What a claim says of all x, or supposes, becomes a variable and a condition."""
    taken = set(Assertion(claim, tuple(conditions)).symbols)
    while True:
        if claim.kind == "binder" and claim.text == "forall" and claim.args[0].text not in taken:
            bound, over, claim = claim.args
            taken.add(bound.text)
            if over not in (INTEGERS, REALS) and not (over.text == "cube" and over.args[0] == REALS):
                conditions = [*conditions, *_within(bound, over)]
        else:
            return claim, conditions


def _within(point: Node, over: Node) -> list[Node]:
    if over.kind == "binder" and over.text == "such" and over.args[0] == point:
        return [*_within(point, over.args[1]), *conjuncts(over.args[2])]
    if over.kind != "interval" and not (over.text == "range" and type_of(point).whole):
        return (
            []
            if over == REALS or (over.text == "cube" and over.args[0] == REALS)
            else [call("member", point, over)]
        )
    pairs = zip((over.args[0], point), over.signs or ("<=", "<="), (point, over.args[1]), strict=True)
    return [
        relation(*pair) for pair in pairs if not any(INFINITY in (side, *side.args) for side in pair[::2])
    ]


class Closing:
    """`conditions[k]` becomes `self.closed[k]`, and `self.implied` is what convention adds."""

    def __init__(
        self, claim: Node, conditions: list[Node], particular: Collection[int] = (), strict: bool = True
    ) -> None:
        self.claim, self.strict = claim, strict
        self.general: list[set[str]] = []  # the letters for all of which each condition holds
        self.bodies: list[Node] = []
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
                    Node("all", args=tuple(_within(*node.args)))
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
        self.starts: dict[Axis, int] = {}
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

    def least(self, letter: str) -> int | None:
        """The lower bound that a condition of its own gives an integer."""
        found = (least for body in self.bodies for name, least in lower_bounds(body) if name == letter)
        return max(found, default=None)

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

    def lowest(self, use: Use, starts: dict[str, int]) -> int:
        form = extreme(use.at, use.scope, largest=False)
        if form is None or any(weight < 0 for name, weight in form.items() if name):
            return 1
        least = {
            name: starts.get(name, 1 if (own := self.least(name)) is None else own) for name in form if name
        }
        return int(sum(weight * least.get(name, 1) for name, weight in form.items()))

    def find_starts(self) -> None:
        """The least index at which each family is used, or 1."""
        for _ in range(len(self.bodies) + 1):
            before = dict(self.starts)
            for node, general in [(self.claim, set[str]()), *zip(self.bodies, self.general, strict=True)]:
                starts = {letter: self.start(node, letter) for letter in general}
                for use in uses(node):
                    self.starts[use.axis] = min(self.starts.get(use.axis, 1), self.lowest(use, starts))
            if before == self.starts:
                break

    def start(self, node: Node, letter: str) -> int:
        """From 1; or from lower, as far as the lowest index of a family in the condition reaches it."""
        own = [use for use in uses(node) if letter in free_letters(use.at, use.scope)]
        offsets = [int((linear(use.at) or {}).get("", 0)) for use in own]
        lowest: dict[Axis, int] = {}
        for use, offset in zip(own, offsets, strict=True):
            lowest[use.axis] = min(lowest.get(use.axis, 0), offset)
        if any(use.size for use in own):
            return max(1 - offset for use, offset in zip(own, offsets, strict=True) if use.size)
        if node.signs == ("==",) and node.args[0].args == (variable(letter, INTEGER),):
            given = replace(node.args[0], args=(number(0),))
            if given in node.args[1].walk() and not is_recursion(node, letter):
                return 1  # x_t = x_0/(t + 2) says nothing of x_0
        first = min([1, *[self.starts.get(axis, 1) - offset for axis, offset in lowest.items()]])
        return max(first, self.earliest)

    def stop(self, node: Node, letter: str) -> Node:
        """To the dimension of a vector, to one past the horizon of the families concerned, or for ever."""
        own = [use for use in uses(node) if letter in free_letters(use.at, use.scope)]
        forms = [linear(use.at) or {} for use in own]
        if any(form.keys() - {"", letter} or form[letter] != 1 for form in forms):
            return INFINITY
        for use in own:
            if use.size:
                return shifted(
                    use.size, -max(int(f.get("", 0)) for u, f in zip(own, forms, strict=True) if u.size)
                )
        axes = {use.axis for use in own}
        tied = [
            {use.axis for use in uses(body) if name in self.reach(use) and not use.size}
            for body, general in zip(self.bodies, self.general, strict=True)
            for name in general
        ]
        for _ in tied:
            axes = axes.union(*[group for group in tied if group & axes])
        horizons: set[str] = set()
        for formula, general in [(self.claim, set[str]()), *zip(self.bodies, self.general, strict=True)]:
            for use in uses(formula):
                form = extreme(use.at, use.scope, largest=True)
                if use.axis not in axes or (
                    form is None
                    and formula is not self.claim
                    and INFINITY in [s.args[-1] for s in use.scope.values() if s.args]
                ):
                    continue
                if form is None:
                    if (
                        self.strict
                        and linear(use.at) is None
                        and not any(part.declared.random for part in use.at.walk())
                    ):
                        raise VerifyError(f"say with \\forall which values of {letter} the conditions cover")
                    return INFINITY
                names = form.keys() - {""}
                if names & general:
                    continue
                if (
                    len(names) > 1
                    or any(form[name] != 1 for name in names)
                    or form.get("", 0) > (1 if names else 2)
                ):
                    return INFINITY
                horizons |= names
        limits = set().union(*map(limits_of, (self.claim, *self.bodies)))
        if len(horizons) != 1 or not (
            is_capital(horizon := min(horizons)) or horizon in limits - set().union(*self.general)
        ):
            return INFINITY
        return shifted(variable(horizon, INTEGER), 1 - max(0, *[int(form.get("", 0)) for form in forms]))

    @staticmethod
    def reach(use: Use) -> set[str]:
        return set(extreme(use.at, use.scope, largest=True) or ())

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
