"""Vectors as combinations of others, with coefficients in the parameters."""

from collections.abc import Sequence

from flint import fmpq

from verify.formula.tree import Node
from verify.prover.kernel.statements.normal import Monomial, Polynomial, normal, parted, rank
from verify.prover.kernel.statements.trees import ONE, is_number
from verify.prover.reasoning.quotients import Field, solved


def coordinates(v: Node) -> dict[Node, Polynomial]:
    """A vector as the coefficients of its atoms."""
    found: dict[Node, dict[Monomial, fmpq]] = {}
    p = normal(v)
    for m in sorted(p, key=rank):
        scale, array = parted(m, lambda a: not is_number(a))
        found.setdefault(next(iter(array))[0] if array else ONE, {})[scale] = p[m]
    return dict(found)


def expressed(target: Node, vectors: Sequence[Node]) -> list[Node] | None:
    """Weights, none of them 0, with which the vectors add up to the target."""
    tables = [coordinates(v) for v in (*vectors, target)]
    atoms = list(dict.fromkeys(a for table in tables for a in table))
    if not atoms or any(sum(a in table for table in tables) < 2 for a in atoms):
        return None
    field = Field(p for table in tables for p in table.values())
    rows = [[field.element(table.get(a, {})) for table in tables] for a in atoms]
    weights = solved(field, rows, [0] * len(vectors))
    for row in rows:
        if not field.vanishes(
            sum((w * c for w, c in zip(weights, row, strict=False)), field.constant(0)) - row[-1]
        ):
            return None
    return None if any(map(field.vanishes, weights)) else [field.tree(w) for w in weights]
