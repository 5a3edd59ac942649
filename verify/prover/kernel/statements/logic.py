"""The rules for connectives, quantifiers, equals and induction."""

from dataclasses import replace

from verify.formula.operations import is_random, type_of
from verify.formula.tree import INTEGER, Node, call, conjuncts, links, plus, relation
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.definedness import guarantees, requirements
from verify.prover.kernel.statements.proofs import Inference, Premise, rule
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    averages,
    body_at,
    either,
    equal,
    every,
    inside,
    is_binder,
    is_call,
    is_finite_mean,
    is_number,
    negation,
    oriented,
    rebound,
    sides,
)
from verify.prover.kernel.statements.types import fits


def pieces(formula: Node) -> list[Node] | None:
    """Simpler formulas that together say the same."""
    if formula.kind == "all":
        return conjuncts(formula)
    if formula.kind == "relation" and len(formula.args) > 2:
        return links(formula)
    if formula.kind == "not" and (spelt := negation(formula.args[0])) != formula:
        return [spelt]
    if is_call(formula, "member") and (spelt := inside(*formula.args)) != formula:
        return conjuncts(spelt)
    return None


@rule("its parts")
def joined(formula: Node) -> Inference:
    parts = pieces(formula)
    require(parts is not None)
    return Inference(formula, parts or [], whole=formula.kind in ("all", "relation"))


@rule("a part")
def extracted(source: Node, part: Node) -> Inference:
    require(part in (pieces(source) or ()) or part in guarantees(source))
    return Inference(part, [source], whole=True)


@rule("one alternative")
def chosen(formula: Node, part: Node) -> Inference:
    require(formula.kind == "any" and part in formula.args)
    return Inference(formula, [part], whole=True)


@rule("cases")
def cases(claim: Node, alternatives: Node) -> Inference:
    require(alternatives.kind == "any")
    return Inference(claim, [alternatives, *[Premise(claim, case) for case in alternatives.args]], whole=True)


@rule("true or false")
def excluded_middle(formula: Node) -> Inference:
    return Inference(either(formula, negation(formula)))


@rule("a contradiction")
def absurd(claim: Node, both: Node | None = None) -> Inference:
    return Inference(claim, [both, negation(both)] if both else [relation(ZERO, ">", ZERO)], whole=True)


@rule("supposing")
def supposed(formula: Node) -> Inference:
    require(formula.kind == "implies")
    condition, consequence = formula.args
    return Inference(formula, [Premise(consequence, condition), *requirements(condition)], whole=True)


@rule("an implication")
def detached(formula: Node) -> Inference:
    require(formula.kind == "implies")
    return Inference(formula.args[1], [formula, formula.args[0]], whole=True)


@rule("for any")
def generalised(formula: Node, x: Node) -> Inference:
    bound, over, _ = formula.args
    require(is_binder(formula, "forall") and x.declared == bound.declared)
    general = Premise(body_at(formula, x), inside(x, over), x)
    return Inference(formula, [general, *requirements(over)], whole=True)


def admitted(node: Node, term: Node) -> list[Node]:
    """What makes the term a value of the binder's variable."""
    require(node.kind == "binder" and fits(type_of(term), node.args[0].declared))
    return [*requirements(term), *conjuncts(inside(term, node.args[1]))]


@rule("an instance")
def instance(formula: Node, term: Node) -> Inference:
    require(is_binder(formula, "forall"))
    return Inference(body_at(formula, term), [formula, *admitted(formula, term)], whole=True)


@rule("an example")
def exhibited(formula: Node, term: Node) -> Inference:
    require(is_binder(formula, "exists"))
    return Inference(formula, [body_at(formula, term), *admitted(formula, term)], whole=True)


@rule("induction")
def induction(formula: Node, k: Node) -> Inference:
    bound, over, _ = formula.args
    require(
        is_binder(formula, "forall") and is_call(over, "range") and bound.declared == k.declared == INTEGER
    )
    first, after = over.args[0], plus(k, ONE)
    require(type_of(first).whole)
    known = every(at_most(first, k), inside(after, over), body_at(formula, k))
    steps = [
        Premise(body_at(formula, first), inside(first, over)),
        Premise(body_at(formula, after), known, k),
    ]
    return Inference(formula, [*steps, *requirements(over)], whole=True)


def replaced(node: Node, old: Node, new: Node) -> Node:
    """Each occurrence replaced, but for those under a binder of one of the symbols."""
    if node == old:
        return new
    if not old.free <= node.free or not node.args:
        return node
    if node.kind == "binder":
        bound, over, body = node.args
        body = body if bound.text in old.free | new.free else replaced(body, old, new)
        return replace(node, args=(bound, replaced(over, old, new), body))
    if is_finite_mean(node) and node.args[0] == old:
        return node
    return replace(node, args=tuple(replaced(arg, old, new) for arg in node.args))


@rule("substitution")
def rewritten(claim: Node, source: Node, equations: tuple[Node, ...]) -> Inference:
    """The claim and the source become one formula when left sides are replaced by right sides, in turn."""
    one, other, premises = claim, source, [Premise(source)]
    for equation in equations:
        old, sign, new = sides(equation)
        require(sign == "==")
        means = [n for f in (one, other) for n in f.walk() if averages(n)] if is_random(equation) else []
        premises.append(Premise(equation, surely=any(replaced(n, old, new) != n for n in means)))
        one, other = replaced(one, old, new), replaced(other, old, new)
    require(one == other)
    return Inference(claim, premises)


@rule("equal terms")
def alike(one: Node, other: Node) -> Inference:
    require(is_binder(one, other.text) and other.kind == "binder" and one.args[1] == other.args[1])
    require(is_number(one) and one.args[0].text not in other.free)
    terms = rebound(one, "forall", equal(one.args[2], body_at(other, one.args[0])))
    return Inference(equal(one, other), [terms, *oriented(one)])


@rule("two inequalities")
def squeezed(claim: Node) -> Inference:
    left, sign, right = sides(claim)
    require(sign == "==" and is_number(left))
    return Inference(claim, [at_most(left, right), at_most(right, left)], whole=True)


@rule("a strict inequality")
def apart(claim: Node, strictly: str) -> Inference:
    left, sign, right = sides(claim)
    require(sign == "!=" and strictly in ("<", ">"))
    return Inference(claim, [relation(left, strictly, right)], whole=True)


@rule("integers differ by 1 at least")
def discrete(low: Node, high: Node) -> Inference:
    require(type_of(low).whole and type_of(high).whole)
    return Inference(at_most(plus(low, ONE), high), [relation(low, "<", high)])


@rule("a subset")
def included(x: Node, small: Node, large: Node) -> Inference:
    return Inference(call("member", x, large), [call("member", x, small), call("subset", small, large)])
