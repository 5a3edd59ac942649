"""Means whose condition may be an event, or whose subscript may name another law.

Both are read as random variables that are given. That is harmless while all means have the same condition,
but the mean of a conditional mean is the plain mean only for a random variable.
"""

import re
from collections.abc import Iterable

from verify.document.context.symbols import INDICES, symbols
from verify.document.judging import declared
from verify.formula.operations import MEANS
from verify.formula.tree import Node

_AVERAGED = r"\text{all but }"
_RANDOM_BY_CUSTOM = re.compile(r"(\\math\w+\W*[FGH]|[UVWXYZa-z]$|\\(theta|xi|zeta|sigma|epsilon)$|[A-Z]_)")


def mixes_laws(formulas: Iterable[Node], premises: list[str]) -> bool:
    """Whether one mean has such a condition, and another has not."""
    means = [part for formula in formulas for part in formula.walk() if part.text in MEANS and part.args]
    events, random = declared.events(premises), declared.random(premises)

    def is_doubtful(given: Node, mean: Node) -> bool:
        if given.kind not in ("variable", "indexed") or given.declared.kind == "truth":
            return False
        names = symbols(given.text.replace(_AVERAGED, " "))
        if _AVERAGED in given.text:
            averaged = {name for part in mean.args[0].walk() for name in symbols(part.text)}
            return not (names & (averaged | INDICES | random) or "|" in given.text)
        return bool(names & events or not (names & random or _RANDOM_BY_CUSTOM.match(given.text)))

    doubtful = {given for mean in means for given in mean.args[1:] if is_doubtful(given, mean)}
    return any(not doubtful <= set(mean.args[1:]) for mean in means)
