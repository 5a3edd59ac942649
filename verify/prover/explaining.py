"""A checked proof in words."""

from collections.abc import Iterator

from verify.prover.kernel import rules
from verify.prover.kernel.algebra import EMPTY
from verify.prover.kernel.domains import Bound, Domain, Fact
from verify.prover.kernel.rules import Goal, Proof, Rule
from verify.prover.kernel.terms import add, summands
from verify.prover.printing import shown

OUTLINE_LINES = 6
OUTLINE_WIDTH = 100
_SILENT = (rules.Evident, rules.Simplify, rules.Forget)


def inequality(fact: Fact) -> str:
    left, right = (add((p, w * side) for p, w in summands(fact.term) if w * side > 0) for side in (1, -1))
    if right.variables and not left.variables:
        return f"{shown(right)} {'<' if fact.strict else '<='} {shown(left)}"
    return f"{shown(left)} {'>' if fact.strict else '>='} {shown(right)}"


def stated(goal: Goal) -> str:
    return inequality(Fact(goal.term, goal.strict)) + _range(goal.domain)


def _range(domain: Domain) -> str:
    return f" for {', '.join(map(inequality, domain.facts))}" if domain.facts else ""


def _end(end: Bound | None, side: int) -> str:
    return shown(end.end) if end else "-inf" if side > 0 else "inf"


def _reason(rule: Rule, goal: Goal) -> str:
    match rule:
        case rules.Subdivide():
            return f"enclose it in Arb, piece by piece{_range(goal.domain)}"
        case rules.Expand(x, end, side, _):
            return f"expand it as {x} -> {_end(end, side)}: the leading term decides{_range(goal.domain)}"
        case rules.Simplify():
            return "rewrite it exactly"
        case rules.Factor():
            return f"take the sign of each factor of {shown(goal.term)}"
        case rules.Divide(divisor):
            return f"divide by {shown(divisor)}, which is positive"
        case rules.Between(middle):
            return f"bound the difference below by {shown(middle)}"
        case rules.Compare(_, power):
            return f"raise both sides to the power {power}" if power else "take logarithms of both sides"
        case rules.Cases(fact):
            return f"split into {inequality(fact)} and the rest"
        case rules.Split(x, point):
            return f"split at {x} = {shown(point)}"
        case rules.Branch(node, _):
            return f"take each case of {shown(node)}"
        case rules.Contradict(fact):
            return f"the other conditions rule out {inequality(fact)}"
        case rules.Forget():
            return "drop conditions that are not needed"
        case rules.Substitute(x, forward, _):
            return f"substitute {shown(forward)} for {x}"
        case rules.Generalise(subterm, x, _):
            return f"write {x} for {shown(subterm)}"
        case rules.Monotone(x, end, side, _):
            way = "increases" if side > 0 else "decreases"
            return f"the difference {way} in {x}, so take {x} -> {_end(end, side)}"
        case rules.Concave(x, low, high):
            return f"the difference is concave in {x}, so check {x} = {shown(low.end)} and {x} = {shown(high.end)}"
    return "evident from the ranges and signs of its parts"


def _walk(
    goal: Goal, proof: Proof, seen: set[Goal], depth: int = 0
) -> Iterator[tuple[int, Goal, Rule | None]]:
    """Each step with its depth. The rule is None for a goal that was proved earlier."""
    if goal.domain != EMPTY:
        yield depth, goal, None if goal in seen and proof.parts else proof.rule
        if goal not in seen:
            seen.add(goal)
            for premise, part in zip(proof.rule.premises(goal), proof.parts, strict=True):
                yield from _walk(premise, part, seen, depth + 1)


def explanation(proofs: list[tuple[Goal, Proof]]) -> list[str]:
    seen: set[Goal] = set()
    return [
        f"{'  ' * depth}{stated(goal)}: {_reason(rule, goal._replace(domain=Domain())) if rule else 'as above'}"
        for root, proof in proofs
        for depth, goal, rule in _walk(root, proof, seen)
    ]


def outline(proofs: list[tuple[Goal, Proof]]) -> list[str]:
    steps = [(goal, rule) for root, proof in proofs for _, goal, rule in _walk(root, proof, set()) if rule]
    lines = list(dict.fromkeys(_reason(rule, goal) for goal, rule in steps if not isinstance(rule, _SILENT)))
    if not lines:
        exact = any(isinstance(rule, rules.Simplify) for _, rule in steps) or not steps
        return ["by exact algebra" if exact else _reason(rules.Evident(), steps[0][0])]
    if len(lines) > OUTLINE_LINES:
        lines[OUTLINE_LINES - 1 :] = [f"and {len(lines) - OUTLINE_LINES + 1} more steps"]
    return [shortened(line, OUTLINE_WIDTH) for line in lines]


def shortened(line: str, width: int) -> str:
    return line if len(line) <= width else line[: width - 3] + "..."
