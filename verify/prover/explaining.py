"""A checked proof in words."""

from collections.abc import Callable, Iterator, Mapping

from verify.formula.tree import Node, relation
from verify.formula.writing import written
from verify.prover.certificates import assumed, identity, outlined
from verify.prover.kernel import rules, squares
from verify.prover.kernel.algebra import EMPTY
from verify.prover.kernel.checker import Proof, Steps
from verify.prover.kernel.domains import Bound, Domain, Fact
from verify.prover.kernel.goals import Goal
from verify.prover.kernel.rules import Rule
from verify.prover.kernel.terms import Term, add, subterms, summands
from verify.prover.printing import shown, tree_of

Auxiliaries = Mapping[tuple[str, Term], str]
Notation = Callable[[Node], str]
_PLAIN = ("number", "variable", "pi", "sum", "product", "exp", "log", "max")
OUTLINE_LINES = 6
OUTLINE_WIDTH = 100
_SILENT = (rules.Evident, rules.Simplify, rules.Forget, rules.Factor)


def inequality(fact: Fact, notation: Notation = written) -> str:
    left, right = (add((p, w * side) for p, w in summands(fact.term) if w * side > 0) for side in (1, -1))
    sign, equal = ">", "=" * (not fact.strict)
    if len(parts := [pair for pair in summands(fact.term) if pair[0].variables]) == 1:  # as in x > -4
        ((part, weight),) = parts
        left, sign, right = part, ">" if weight > 0 else "<", part - fact.term / weight
    elif right.variables and not left.variables:
        left, sign, right = right, "<", left
    if fact.term.size > 2000:
        return "(a very long inequality)"
    return notation(relation(tree_of(left), sign + equal, tree_of(right)))


def remainder(goal: Goal, case: Goal, notation: Notation) -> str:
    """The conditions that set a case apart from its goal, if they are short enough to help."""
    added = [fact for fact in case.domain.facts if fact not in goal.domain.facts]
    nodes = [node for fact in added for node in subterms(fact.term)]
    if not added or len(nodes) > 30 or any("#" in node.name or node.op not in _PLAIN for node in nodes):
        return ""
    return f" in the case {', '.join(inequality(fact, notation) for fact in added)}"


def stated(goal: Goal) -> str:
    return inequality(Fact(goal.term, goal.strict)) + _range(goal.domain)


def _range(domain: Domain) -> str:
    parts, plain = [], []
    for x in domain.variables:
        low, high = ends = [
            b if b and len(b.fact.term.variables) == 1 else None for b in (domain.end(x, s) for s in (1, -1))
        ]
        plain += [bound.fact for bound in ends if bound]
        upper = f" <{'=' * (not high.fact.strict)} {shown(high.end)}" if high else ""
        if low:
            equal = "=" * (not low.fact.strict)
            parts.append(
                f"{shown(low.end)} <{equal} {x}{upper}" if high else f"{x} >{equal} {shown(low.end)}"
            )
        elif high:
            parts.append(x + upper)
    parts += [inequality(fact) for fact in domain.facts if fact not in plain]
    return f" for {', '.join(parts)}" if parts else ""


def _end(end: Bound | None, side: int) -> str:
    return shown(end.end) if end else "-inf" if side > 0 else "inf"


def _reason(rule: Rule, premises: list[Goal]) -> str:
    match rule:
        case rules.Subdivide():
            return "bound it piece by piece, with guaranteed error bounds"
        case rules.Sweep():
            return "bound it box by box, with guaranteed error bounds"
        case rules.Expand(x, end, side, _):
            return f"the leading term as {x} -> {_end(end, side)} outweighs the rest"
        case rules.Simplify():
            return "rewrite it exactly"
        case rules.Factor():
            return "take the sign of each factor"
        case rules.Divide(divisor):
            return f"divide by {shown(divisor)}, which is positive"
        case rules.Between(middle):
            return f"bound the difference below by {shown(middle)}"
        case rules.Compare(_, power):
            return f"raise both sides to the power {power}" if power else "take logarithms of both sides"
        case rules.Exponentiate():
            return "take exponentials of both sides"
        case rules.Cases(fact):
            return f"split into {inequality(fact)} and the rest"
        case rules.Split(x, point):
            forced = all(premise.domain == EMPTY for premise in premises[:2])
            return f"{'put' if forced else 'split at'} {x} = {shown(point)}"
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
            return f"the difference is concave in {x}, so check it at {shown(low.end)} and {shown(high.end)}"
        case squares.Squares():
            return identity(rule)
        case squares.Order():
            return assumed(rule)
    return "evident from the ranges of its parts"


def _walk(replays: list[Steps]) -> Iterator[tuple[int, Goal, Proof | None, list[Goal]]]:
    """Each step with its depth and its premises. The proof is None for a goal that was proved earlier."""
    seen = set()
    for steps in replays:
        pending = [(0, *next(iter(steps)))]
        while pending:
            depth, goal, proof = pending.pop()
            if goal in seen:
                yield depth, goal, None, []
            elif goal.domain != EMPTY:
                seen.add(goal)
                yield depth, goal, proof, steps[goal, proof]
                pending += reversed(
                    [(depth + 1, *p) for p in zip(steps[goal, proof], proof.parts, strict=True)]
                )


def spelled_out(line: str, auxiliaries: Auxiliaries) -> str:
    """With floor(x) in place of the variable that stands for it, and so on."""
    for (function, argument), name in reversed(list(auxiliaries.items())):
        line = line.replace(name, f"{function}({shown(argument)})")
    return line


def explanation(replays: list[Steps], auxiliaries: Auxiliaries) -> list[str]:
    return [
        spelled_out(
            f"{'  ' * depth}{stated(goal)}: {_reason(proof.rule, premises) if proof else 'as above'}",
            auxiliaries,
        )
        for depth, goal, proof, premises in _walk(replays)
    ]


def outline(replays: list[Steps], auxiliaries: Auxiliaries) -> list[str]:
    """The steps that carry the idea of the proof."""
    lines, algebra = [], False
    for _, goal, proof, premises in _walk(replays):
        rule = proof.rule if proof else rules.Evident()
        algebra |= not isinstance(rule, rules.Evident)
        along = isinstance(rule, rules.Monotone) and len(goal.domain.variables) == 1
        if along or isinstance(rule, rules.Expand | rules.Subdivide | rules.Sweep):
            lines.append(f"{_range(goal.domain).strip() or 'everywhere'}: {_reason(rule, premises)}")
        elif isinstance(rule, squares.Squares):
            lines += outlined(rule, OUTLINE_WIDTH)
        elif isinstance(rule, rules.Cases) and len(goal.term.variables) == 1:
            # Its ranges are shown where they are settled, unless that takes no step worth a line.
            for case, part in zip(premises[:2], proof.parts if proof else (), strict=False):
                if case.domain != EMPTY and _is_routine(part):
                    lines.append(f"{_range(case.domain).strip()}: {_reason(rules.Evident(), [])}")
        elif not isinstance(rule, _SILENT):
            lines.append(_reason(rule, premises))
    lines = list(dict.fromkeys(lines))
    if len(lines) > OUTLINE_LINES:
        lines[OUTLINE_LINES - 1 :] = [f"and {len(lines) - OUTLINE_LINES + 1} more steps"]
    plain = "by exact algebra and the signs of the factors" if algebra else _reason(rules.Evident(), [])
    return [shortened(spelled_out(line, auxiliaries), OUTLINE_WIDTH) for line in lines or [plain]]


def _is_routine(proof: Proof) -> bool:
    return isinstance(proof.rule, _SILENT) and all(map(_is_routine, proof.parts))


def shortened(line: str, width: int) -> str:
    return line if len(line) <= width else line[: width - 3] + "..."
