"""The steps for algebraic inequalities, in words."""

from flint import fmpq

from verify.prover.kernel.squares import Order, Part, Squares
from verify.prover.kernel.terms import ONE, ZERO, Term, multiply
from verify.prover.printing import shown

MOST_PARTS = 40
MOST_BITS = 200


def assumed(rule: Order) -> str:
    chains: list[list[str]] = []
    for x, y in sorted(rule.pairs()):
        if chains and chains[-1][-1] == x:
            chains[-1].append(y)
        else:
            chains.append([x, y])
    return f"by symmetry, assume {', '.join(' >= '.join(chain) for chain in chains)}"


def identity(rule: Squares, width: int | None = None) -> str:
    """The identity itself if it fits in the width, and otherwise what kind of identity it is."""
    scale = multiply((multiplier, fmpq(1)) for multiplier in rule.multipliers)
    given = "given the equations, " if rule.equations else ""
    subject = given + "the difference"
    short = len(rule.parts) <= MOST_PARTS and all(c.height_bits() <= MOST_BITS for c, _, _ in rule.parts)
    if short and not (rule.name and width):
        pieces = [_part(part, rule.facts) for part in rule.parts] + [shown(rule.rest)] * (
            rule.rest is not ZERO
        )
        times = "" if scale is ONE else f" times {_bracketed(scale) if scale.op == 'sum' else shown(scale)}"
        text = f"{subject}{times} is {' + '.join(pieces) or 0}"
        if width is None or len(text) <= width:
            return f"{rule.name}: {text}" if rule.name else text
    if rule.name:
        return rule.name
    squares = any(root.op == "sum" for _, _, root in rule.parts)
    count = len(rule.parts) + (rule.rest is not ZERO)
    kind = "weighted square" if squares else "nonnegative product"
    subject = subject if scale is ONE else f"{given}a positive multiple of the difference"
    return f"{subject} is a sum of {count} {kind}{'s' * (count != 1)}"


def outlined(rule: Squares, width: int) -> list[str]:
    """A mere rewriting has no place in an outline."""
    return [identity(rule, width)] if rule.parts or rule.name else []


def _part(part: Part, facts: tuple[Term, ...]) -> str:
    """Each factor stays as it is, so that its sign can be seen."""
    coefficient, powers, root = part
    pairs = [
        (fact, power)
        for fact, power in (*zip(facts, powers, strict=True), (root, 2))
        if power and fact is not ONE
    ]
    row = [_bracketed(base) + f"^{power}" * (power > 1) for base, power in pairs]
    top = [str(coefficient.p)] * (coefficient.p != 1 or not row)
    return "*".join(top + row) + ("" if coefficient.q == 1 else f"/{coefficient.q}")


def _bracketed(term: Term) -> str:
    return shown(term) if term.op == "variable" else f"({shown(term)})"
