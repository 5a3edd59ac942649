"""Where a free subscript of a condition starts and stops."""

from dataclasses import replace

from verify.errors import VerifyError
from verify.formula.latex.indices import (
    Axis,
    Use,
    free_letters,
    is_recursion,
    limits_of,
    lower_bounds,
    uses,
)
from verify.formula.latex.ranges import shifted
from verify.formula.latex.symbols import is_capital
from verify.formula.linear import extreme, linear
from verify.formula.tree import (
    INFINITY,
    INTEGER,
    Node,
    number,
    variable,
)


class Horizons:
    def __init__(self, claim: Node, strict: bool) -> None:
        self.claim, self.strict = claim, strict
        self.bodies: list[Node] = []  # the conditions
        self.general: list[set[str]] = []  # the letters for all of which each condition holds
        self.starts: dict[Axis, int] = {}
        self.earliest = 0

    def least(self, letter: str) -> int | None:
        """The lower bound that a condition of its own gives an integer."""
        found = (least for body in self.bodies for name, least in lower_bounds(body) if name == letter)
        return max(found, default=None)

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
