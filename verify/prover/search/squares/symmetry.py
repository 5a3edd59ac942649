"""The rearrangements of the variables that leave a goal as it is."""

import itertools

from verify.prover.kernel.functions import replace
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.squares import Order
from verify.prover.kernel.terms import Term, variable
from verify.prover.search.squares.points import agree
from verify.prover.work import cached

Image = tuple[str, ...]


def names_of(goal: Goal) -> Image:
    return tuple(sorted(goal.term.variables.union(goal.domain.variables)))


def moved(term: Term, names: Image, image: Image) -> Term:
    return replace(term, {variable(x): variable(y) for x, y in zip(names, image, strict=True)})


@cached
def symmetries(goal: Goal) -> list[Image]:
    """All of them for up to four variables; for more, those that swap two or turn all round."""
    names, facts = names_of(goal), set(goal.domain.facts)
    if len(names) <= 4:
        images = list(itertools.permutations(names))[1:]
    else:
        images = [names[k:] + names[:k] for k in range(1, len(names))]
        images += [tuple({x: y, y: x}.get(z, z) for z in names) for x, y in itertools.combinations(names, 2)]
    return [
        image
        for image in images
        if all(
            (x in goal.domain.integers) == (y in goal.domain.integers)
            for x, y in zip(names, image, strict=True)
        )
        and all(fact._replace(term=moved(fact.term, names, image)) in facts for fact in facts)
        and agree(goal, names, image)
    ]


@cached
def ordering(goal: Goal) -> Order | None:
    """The rule that assumes as much order among the variables as their symmetry allows."""
    names, images = names_of(goal), symmetries(goal)
    by_pair = dict(zip(Order(names, tuple(images)).pairs(), images, strict=True))
    needed = {
        p: i
        for p, i in by_pair.items()
        if not any((p[0], z) in by_pair and (z, p[1]) in by_pair for z in names)
    }
    if not needed:
        return None
    # A variable that nothing moves takes no part.
    kept = [k for k, x in enumerate(names) if any(image[k] != x for image in needed.values())]
    return Order(tuple(names[k] for k in kept), tuple(tuple(i[k] for k in kept) for i in needed.values()))
