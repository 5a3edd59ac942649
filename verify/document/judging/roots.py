"""The square root of a matrix: a symmetric matrix whose square is that matrix."""

from dataclasses import replace
from fractions import Fraction

from verify.formula.latex.printing import latex
from verify.formula.operations import is_random, type_of
from verify.formula.reading import LenientReading
from verify.formula.tree import Assertion, Node, call, number, relation, variable
from verify.prover.kernel.statements.logic import replaced

_HALF = number(Fraction(1, 2))
_EXPONENTS = {latex(_HALF): False, f"-{latex(_HALF)}": True}  # whether the root is inverted


def with_roots(reading: LenientReading) -> LenientReading:
    """The reader takes a power of a matrix for an unknown function. This names the roots in the claim."""
    claim, conditions = reading.assertion.claim, reading.assertion.conditions
    bases = {part.args[1] for part in claim.walk() if _is_root(part) and part.free <= claim.free}
    powers = [p for f in (claim, *conditions) for p in f.walk() if _is_root(p) and p.args[1] in bases]
    facts: dict[Node, None] = {}
    for power in dict.fromkeys(powers):
        _, base, exponent = power.args
        root = variable(f"{{({latex(base)})^{{1/2}}}}", replace(type_of(base), random=is_random(base)))
        value = call("inverse", root) if _EXPONENTS[latex(exponent)] else root
        claim, conditions = (
            replaced(claim, power, value),
            tuple(replaced(c, power, value) for c in conditions),
        )
        facts |= dict.fromkeys([relation(base, "==", call("matmul", root, root)), call("symmetric", root)])
    if not facts:
        return reading
    return replace(
        reading,
        assertion=Assertion(claim, (*facts, *conditions)),
        origins=(None,) * len(facts) + reading.origins,
        opaque=reading.opaque | (claim.free - reading.assertion.claim.free),
    )


def _is_root(node: Node) -> bool:
    is_power = node.kind == "apply" and r"\mathrm{power}" in node.args[0].text and len(node.args) == 3
    return is_power and latex(node.args[2]) in _EXPONENTS
