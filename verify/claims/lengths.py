"""Arguments for every length, as obligations on numbers: induction, summation, and term by term."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral

from verify.claims.proofs import decided
from verify.errors import VerifyError
from verify.formula.operations import type_of
from verify.formula.text import is_statement, parse
from verify.formula.tree import (
    INTEGER,
    Assertion,
    Node,
    conjuncts,
    links,
    minus,
    number,
    plus,
    relation,
    substituted,
    variable,
)
from verify.formula.writing import written
from verify.prover.posing import asserted, refuse_constant_as_variable, refuse_doubtful_names
from verify.verdicts import Evidence, Verdict

NEXT = "_next"
ROUNDS = {"t", "T"}
COUNTERS = {"i", "j", "k", "m", "n", "N"}


@dataclass(frozen=True)
class Obligation:
    claim: Node
    where: Sequence[Node]
    integers: Collection[str] = ()

    def decide(self) -> Evidence:
        whole = {name: variable(name, INTEGER) for name in self.integers}
        claim, *where = (substituted(node, whole) for node in (self.claim, *self.where))
        return decided(Assertion(claim, tuple(where)))

    def holds(self) -> bool:
        return self.decide().verdict is Verdict.PROVED

    def __str__(self) -> str:
        return written(self.claim) + (" where " + ", ".join(map(written, self.where)) if self.where else "")


def _tree(text: str, sequences: Collection[str]) -> Node:
    """A sequence may bear the name of a constant, such as e."""

    def named(node: Node) -> Node:
        name = text[node.span[0] : node.span[1]].strip("() ") if node.span else ""
        if node.kind == "constant" and name in sequences:
            return variable(name)
        return replace(node, args=tuple(map(named, node.args)))

    return named(parse(text))


def _comparisons(texts: Iterable[str], sequences: Collection[str]) -> list[Node]:
    parts = [part for text in texts for part in conjuncts(_tree(text, sequences))]
    for part in parts:
        if not is_statement(part):
            raise VerifyError(f"{written(part)} needs a comparison, such as <=, > or ==")
        refuse_constant_as_variable(part)
    return [link for part in parts for link in (links(part) if part.kind == "relation" else [part])]


def _names(nodes: Iterable[Node]) -> set[str]:
    return set().union(*[node.free for node in nodes])


def _at(nodes: Iterable[Node], values: Mapping[str, Node]) -> list[Node]:
    return [substituted(node, values) for node in nodes]


def _undefined(relations: Sequence[Node], given: Sequence[Node], integers: Collection[str]) -> Node | None:
    """One that is not shown to have a value. Each may rely on those that were shown before it."""
    known, waiting = list(given), list(relations)
    while waiting:
        for node in waiting:
            sides = [side for part in node.walk() if part.kind == "relation" for side in part.args]
            defined = Node("all", args=tuple(relation(side, "==", side) for side in sides))
            if Obligation(defined, known, integers).holds():
                known.append(node)
                waiting.remove(node)
                break
        else:
            return waiting[0]
    return None


def _stays_whole(name: str, relations: Sequence[Node], integers: Collection[str]) -> bool:
    """An equation that gives a sequence its value must show by its form that the value is an integer."""
    whole = {other: variable(other, INTEGER) for other in integers}
    equations = [n for node in relations for n in node.walk() if "==" in n.signs and name in n.free]
    return not equations or any(
        node.signs == ("==",) and own == variable(name) and type_of(substituted(value, whole)).whole
        for node in relations
        if node in equations
        for own, value in (node.args, node.args[::-1])
        if name not in value.free
    )


def _refuse_subscripted(constants: Iterable[str], index: str) -> None:
    for name in sorted(constants):
        if name.endswith(f"_{index}"):
            advice = f"rename it if it is one, and otherwise use induction() with {name}{NEXT}"
            raise VerifyError(f"{name} would be taken for a constant: {advice}")


def _refuse_gaps(limits: Sequence[Node], index: str, start: int, given: Sequence[Node]) -> None:
    """A condition on the index may end the induction, but not leave a hole in it."""
    later = {index: plus(variable(index), number(1))}
    for node in limits:
        where = [*given, relation(variable(index), ">=", number(start)), substituted(node, later)]
        if not Obligation(node, where, [index]).holds():
            raise VerifyError(f"{written(node)} must hold from {index} = {start} on, or up to a last index")


def _refutation(first: Obligation, free_counters: Iterable[str], start: int) -> Evidence | None:
    """Only a false first case refutes. It must be false too if a name such as n was meant to count."""
    counting = [relation(variable(name), "==", number(start)) for name in sorted(free_counters)]
    try:
        found = replace(first, where=[*first.where, *counting]).decide()
    except VerifyError:
        return None
    if found.verdict is not Verdict.REFUTED:
        return None
    return Evidence(found.verdict, f"The first case is false: {first}.", witness=found.witness)


def _concluded(first: Obligation, step: Obligation, constants: set[str], remark: str = "") -> Evidence:
    details = [f"First case: {first}", f"Step: {step}"]
    for name, obligation in (("first case", first), ("step", step)):
        if (found := obligation.decide()).verdict is not Verdict.PROVED:
            reason = (
                "has a counterexample, which need not refute the claim." if found.witness else "is open. "
            )
            summary = f"The {name} {reason}{'' if found.witness else found.summary}{remark}"
            return Evidence(Verdict.UNDECIDED, summary, tightest=found.witness, details=details)
    held = f" Held constant: {', '.join(sorted(constants))}." * bool(constants)
    return Evidence(
        Verdict.PROVED, f"Proved for every length: the first case and the step.{held}", details=details
    )


def _index(index: str, named: set[str], bounded: set[str], mentioned: set[str]) -> str:
    """A counter that is taken for a constant would turn the claim into another."""
    counters = (named - {index}) & (ROUNDS - bounded)
    if not index:
        counters = counters - {"t"} if "t" in mentioned else named & (ROUNDS | COUNTERS)
    if counters:
        name = min(counters)
        advice = f"If it is a constant, name the index and bound {name} in where"
        raise VerifyError(f'if {name} is the index, pass index="{name}". {advice}')
    return index or "t"


def induction(
    text: str,
    texts: Mapping[str, Sequence[str]],
    index: str,
    start: int,
    integer: Sequence[str],
) -> Evidence:
    """`texts` has the lists `initial`, `step` and `where`. What `where` says of the sequence is proved."""
    following = [name for name in _names(map(parse, texts["step"])) if name.endswith(NEXT)]
    state = {name.removesuffix(NEXT) for name in following}
    claim = _tree(text, {*state, index})
    keys = ("initial", "step", "where")
    initial, step, where = (_comparisons(texts[key], {*state, index}) for key in keys)
    mentioned = _names([claim, *initial, *step, *where])
    typed = [text, *(each for key in keys for each in texts[key])]
    refuse_doubtful_names(sorted(mentioned), [*initial, *step, *where], typed, state)
    index = _index(index, set(claim.free) - state, _names(where), mentioned)
    if not isinstance(start, Integral):
        raise VerifyError(f"start must be an integer, not {start!r}")
    if not state or index in state:
        raise VerifyError(f"the step must relate a variable such as a to a{NEXT}; the index moves by itself")
    if stray := state - mentioned:
        raise VerifyError(f"the step gives {min(stray)}{NEXT}, but nothing mentions {min(stray)}")
    if any(name.endswith(NEXT) for name in _names([claim, *where, *initial])):
        raise VerifyError(f"only the step may mention {NEXT}")

    constants, now, begin = set(claim.free) - state - {index}, variable(index), {index: number(int(start))}
    _refuse_subscripted(constants, index)
    lasting = constants | state | {index}  # any other name has a new value in each round
    advance = {name: variable(name + NEXT) for name in state} | {index: plus(now, number(1))}
    whole = [index, *integer, *(name + NEXT for name in state & set(integer))]
    given = [node for node in where if node.free.isdisjoint(state)]
    limits = [node for node in given if index in node.free and node.free <= lasting]
    _refuse_gaps(limits, index, start, [node for node in given if index not in node.free])

    ahead = _at([node for node in where if node.free <= lasting], advance)
    reachable = Obligation(substituted(claim, begin), _at([*where, *initial, *step, *ahead], begin), whole)
    if found := _refutation(reachable, (mentioned & COUNTERS) - state - {index}, start):
        return found

    for name in sorted(state & set(integer)):
        begins = _stays_whole(name, initial, {index, *integer} - state)
        if not (begins and _stays_whole(name + NEXT, step, {index, *integer})):
            advice = f"put {name} in Z in initial and {name}{NEXT} in Z in step, and leave it out of integer"
            summary = f"{name} was not shown to stay an integer. If that is a hypothesis, {advice}."
            return Evidence(Verdict.UNDECIDED, summary)

    at_first = _at([*given, *initial], begin)
    always = [relation(now, ">=", number(int(start))), *given, *_at(limits, advance), claim]
    wanted = [node for node in where if node not in given]
    kept = [
        n for n in wanted if n.free <= lasting and Obligation(substituted(n, begin), at_first, whole).holds()
    ]
    while lost := [
        n for n in kept if not Obligation(substituted(n, advance), [*always, *kept, *step], whole).holds()
    ]:
        kept = [node for node in kept if node not in lost]
    remark = "".join(f" {written(n)} was not shown to hold at every index." for n in wanted if n not in kept)
    remark += " If that is a hypothesis, put it in initial and in step." * bool(remark)

    # An equation in `where` that gives a name its value in each round is a part of the step.
    setting = [n for n in given if n.signs == ("==",) and index in n.free and not n.free <= lasting]
    gap = _undefined(_at(initial, begin), _at(given, begin), whole) or _undefined(
        [*setting, *step], [node for node in (*always, *kept) if node not in setting], whole
    )
    if gap:
        return Evidence(
            Verdict.UNDECIDED, f"{written(gap)} was not shown to be defined at every index.{remark}"
        )
    later = [*always, *kept, *step, *_at(kept, advance)]
    first = Obligation(substituted(claim, begin), at_first, whole)
    return _concluded(first, Obligation(substituted(claim, advance), later, whole), constants, remark)


def summation(term: str, sign: str, total: str, sums: Mapping[str, str], where: Sequence[str]) -> Evidence:
    """The first term meets the total, and each later one meets its increase. t counts the rounds."""
    if sign not in ("<=", "<", "==", ">", ">="):
        raise VerifyError(f"{sign!r} is not one of <=, <, ==, >, >=")
    names = [_tree(name, sums) for name in sums]
    if any(name.kind != "variable" for name in names):
        raise VerifyError("each key of sums must be a name")
    increments = {name.text: _tree(text, sums) for name, text in zip(names, sums.values(), strict=True)}
    left, right, given = _tree(term, sums), _tree(total, sums), _comparisons(where, sums)
    mentioned = sorted(_names([left, right, *given, *increments.values()]))
    refuse_doubtful_names(mentioned, [*given, *names], [term, total, *sums.values(), *where], sums)
    increments.setdefault("t", number(1))
    counters = {name for name, increment in increments.items() if increment == number(1)}
    running = increments.keys() - counters
    if running & _names([*given, *increments.values()]):
        raise VerifyError("conditions and increments cannot mention the running sums; use induction()")
    if "T" in _names([left, right, *increments.values()]) - increments.keys() - _names(given):
        raise VerifyError('if T counts the rounds, add "T": "1" to sums. If not, bound it in where')
    constants = set(right.free) - increments.keys()
    _refuse_subscripted(constants, "t")
    if varying := _names(node for node in increments.values() if node.free <= constants):
        raise VerifyError(f"{min(varying)} changes each round, so the total cannot name it; use induction()")

    count = variable(min(counters, default="t"))
    same, one, onward = (dict.fromkeys(counters, n) for n in (count, number(1), plus(count, number(1))))
    limits = [node for node in given if node.free & counters and node.free <= constants | counters]
    _refuse_gaps(_at(limits, same), count.text, 1, [node for node in given if not node.free & counters])
    begun = one | {name: substituted(increments[name], one) for name in running}
    first = Obligation(substituted(relation(left, sign, right), begun), _at(given, one))
    if found := _refutation(
        first, (_names([left, right, *increments.values()]) & COUNTERS) - increments.keys(), 1
    ):
        return found

    started = (
        [relation(count, ">=", number(1))]
        if counters & _names([left, right, *increments.values(), *given])
        else []
    )
    each = Obligation(count, [*started, *_at(given, same)], [count.text])
    signs = [
        fact for name in sorted(running) for fact in _sign(name, substituted(increments[name], same), each)
    ]
    grown = onward | {name: plus(variable(name), substituted(increments[name], onward)) for name in running}
    gain = minus(substituted(right, grown), substituted(right, same))
    step = Obligation(
        relation(substituted(left, grown), sign, gain),
        [*started, *_at(given, onward), *signs],
        [count.text] * bool(counters),
    )
    return _concluded(first, step, constants)


def _sign(name: str, increment: Node, each: Obligation) -> list[Node]:
    """The strongest simple bound that a sum inherits from each of its increments."""
    for sign, bound in ((">=", 1), (">", 0), (">=", 0), ("<", 0), ("<=", 0)):
        if replace(each, claim=relation(increment, sign, number(bound))).holds():
            return [relation(variable(name), sign, number(bound))]
    return []


def termwise(claim: str, where: Sequence[str]) -> Evidence:
    assertion = asserted(claim, where, ())
    if any(part.kind != "relation" or "!=" in part.signs for part in conjuncts(assertion.claim)):
        raise VerifyError("only <=, <, ==, > and >= carry over from the terms to their sums")
    return decided(assertion)
