"""Moves that treat parts of a term as wholes, so that nothing has to be multiplied out."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from verify.prover.kernel.domains import Fact
from verify.prover.kernel.functions import replace
from verify.prover.kernel.goals import Goal, conditions
from verify.prover.kernel.rules import Between, Forget, Generalise, Rule, Split
from verify.prover.kernel.terms import ONE, ZERO, Term, factors, subterms, summands, total, variable
from verify.prover.search.calculus import FUNCTIONS, downhill
from verify.prover.search.plans import Move, chain
from verify.prover.search.sampling import guess_sign, plausible
from verify.prover.search.solving import roots

HIGH_POWER = 5


def has_high_power(term: Term) -> bool:
    """Whether multiplying out would make it far longer."""
    return any(
        base.op == "sum" and len(base.variables) > 1 and abs(power) >= HIGH_POWER
        for node in subterms(term)
        for base, power in (factors(node)[1] if node.op == "product" else ())
    )


def _arguments(term: Term) -> list[Term]:
    """The outermost parts in several variables that stand under a function, a root or a high power."""
    found = []
    for index, arg in enumerate(term.args):
        power = term.weights[index] if term.op == "product" else fmpq(1)
        under = term.op in FUNCTIONS or power.q != 1 or abs(power) >= HIGH_POWER
        found += [arg] if under and len(arg.variables) > 1 and not has_high_power(arg) else _arguments(arg)
    return list(dict.fromkeys(found))


def comparisons_of_parts(goal: Goal) -> Iterator[Move]:
    """Name each such part, and keep only how it compares with 0, 1 and the others."""
    parts = _arguments(goal.term)
    taken = goal.term.variables.union(goal.domain.variables, goal.domain.integers)
    names = [variable(f"u{k}") for k in range(1, len(taken) + 5) if f"u{k}" not in taken]
    if not 0 < len(parts) <= 4 or any(a in subterms(b) for a, b in itertools.permutations(parts, 2)):
        return
    left = replace(goal.term, dict(zip(parts, names, strict=False))).variables
    if len(left) >= len(goal.term.variables) + (high := has_high_power(goal.term)):
        return
    rules: list[Rule] = []
    for index, (part, name) in enumerate(zip(parts, names, strict=False)):
        mark = next((m for m in (ONE, ZERO) if plausible(part - m, False, goal.domain)), None)
        # A later part has no name yet, so it is compared as it stands.
        others = [
            *zip(names[:index], parts, strict=False),
            *[(p, p) for p in parts[index + 1 :] if not conditions(p)],
        ]
        facts = [
            Fact((name - new) * side, goal.strict and plausible((part - old) * side, True, goal.domain))
            for new, old, side in [
                *[(mark, mark, 1)] * bool(mark),
                *[(*o, s) for o in others for s in (1, -1)],
            ]
            if new and old and plausible((part - old) * side, False, goal.domain)
        ]
        rules.append(Generalise(part, name.name, tuple(facts)))
    for rule in rules:
        goal = rule.premises(goal)[0]
    rules.append(Forget(tuple(f for f in goal.domain.facts if not f.term.variables <= left)))
    if plausible(*rules[-1].premises(goal)[0]):
        yield chain(*rules, cost=int(not high))


def separations(goal: Goal) -> Iterator[Move]:
    """Drop the summands in some of the variables, if together they are never negative."""
    groups: dict[frozenset[str], list[Term]] = {}
    for part, weight in summands(goal.term):
        inner = [node.variables for node in subterms(part) if node.op in FUNCTIONS]
        groups.setdefault(frozenset[str]().union(*inner) or part.variables, []).append(part * weight)
    constant = total(groups.pop(frozenset(), []))
    if len(groups) < 2 or not any(node.op in FUNCTIONS for node in subterms(goal.term)):
        return
    for names, members in groups.items():
        for group in dict.fromkeys((total(members), total(members) + constant)):
            if names == goal.term.variables or not plausible(group, False, goal.domain):
                continue
            if plausible(rest := goal.term - group, goal.strict, goal.domain):
                yield Move(Between(rest), 1)
                return
            if len(summands(rest)) == 2:
                yield from _beyond_root(goal, rest)


def _beyond_root(goal: Goal, rest: Term) -> Iterator[Move]:
    """The rest suffices on one side of its root. On the other, the whole term may grow from there."""
    for x in sorted(rest.variables):
        for root in roots(rest, x, goal.domain):
            if guess_sign(variable(x) - root, goal.domain) is None:
                halves = Split(x, root).premises(goal)[:2]
                follows = [
                    Move(Between(rest))
                    if plausible(rest, goal.strict, half.domain)
                    else downhill(half, x, root)
                    for half in halves
                ]
                yield Move(Split(x, root), 1, tuple(follows))
                return
