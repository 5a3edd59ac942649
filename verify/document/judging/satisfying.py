"""Whether the conditions of a proof can all hold at once. If they cannot, the proof says nothing."""

from verify.document.judging import suppositions
from verify.document.judging.engines import is_possible, proved
from verify.formula.definitions import as_definition, unfolded
from verify.formula.operations import type_of, whole_space
from verify.formula.tree import Node
from verify.prover.kernel.statements.trees import is_binder

HARDER = 8  # times the usual search
MOST_CHECKED = 12


def is_satisfiable(conditions: tuple[Node, ...]) -> bool:
    """An instance must be found, of them or of fewer conditions from which they follow."""
    if is_possible(conditions):
        return True
    fewer = _without_consequences(_without_definitions(list(conditions)))
    return is_possible(tuple(fewer), HARDER)


def _without_definitions(conditions: list[Node]) -> list[Node]:
    """With a function's formula in its place, where that formula holds for all arguments."""
    for at, condition in enumerate(conditions):
        equation, general = condition, set()
        while is_binder(equation, "forall") and equation.args[1] == whole_space(type_of(equation.args[0])):
            general.add(equation.args[0])
            equation = equation.args[2]
        if (definition := as_definition(equation)) and set(definition.parameters) == general:
            others = [unfolded(other, definition) for other in (*conditions[:at], *conditions[at + 1 :])]
            # A formula that has no value at some arguments cannot hold at all of them.
            needs = suppositions.defined(definition.body)
            if all(others) and all(need.free.isdisjoint(x.text for x in general) for need in needs):
                return _without_definitions([*filter(None, others), *needs])
    return conditions


def _without_consequences(conditions: list[Node]) -> list[Node]:
    """An identity between irrational numbers, for one, cannot be confirmed at an instance."""
    for condition in sorted(conditions, key=lambda node: -len(list(node.walk())))[:MOST_CHECKED]:
        others = [other for other in conditions if other != condition]
        if proved(condition, others, thorough=False, effort=0.15):
            conditions = others
    return conditions
