"""The lemmas, their proofs, and statements and steps that lie one edit away from them."""

import json
import random
from dataclasses import replace
from pathlib import Path

from verify import VerifyError
from verify.formula.operations import type_of
from verify.formula.reading import read
from verify.formula.tree import (
    NUMBER,
    TRUE,
    Assertion,
    Node,
    binder,
    call,
    conjuncts,
    number,
    plus,
    relation,
    times,
)
from verify.models import Search
from verify.prover.kernel.statements.proofs import assumed, step
from verify.prover.kernel.statements.trees import ONE, TWO, implies, is_infinite
from verify.prover.kernel.statements.types import well_typed
from verify.prover.kernel.terms import Rejected
from verify.prover.reasoning import argue
from verify.prover.reasoning.arguing import search
from verify.prover.work import budget

LEMMAS = Path(__file__).parents[2] / "lemmas"
STEPS = 7_000_000


def lemmas(name):
    return [json.loads(line) for line in (LEMMAS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


ALL = {lemma["id"]: lemma for lemma in lemmas("corpus") + lemmas("fresh_true")}


def assertion_of(name):
    return read(ALL[name]["claim"], ALL[name]["where"])


def argued(assertion, steps=STEPS, thorough=True):
    with budget(None, 10 * steps):
        return argue(assertion, steps, thorough)


def proof_of(assertion):
    with budget(None, STEPS):
        return search(assertion)


def steps_of(proof):
    seen, pending = {}, [proof]
    while pending:
        if (part := pending.pop()) not in seen:
            seen[part] = None
            pending += part.parts
    return list(seen)


def fault(assertion, steps):
    """An instance of the conditions at which the claim is false or undefined, confirmed exactly."""
    found = Search(assertion).run(steps)
    return found.witness or found.undefined


_SWAPS = {
    "<=": ["<", ">=", "=="],
    ">=": [">", "<=", "=="],
    "<": ["<=", ">"],
    ">": [">=", "<"],
    "==": ["<=", ">="],
}
_SWAPS |= {"+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"]}
_NAMES = {"max": "min", "min": "max", "sup": "inf", "inf": "sup", "sum": "prod", "argmin": "argmax"}
_NAMES |= {"convex": "concave", "norm": "norm1", "norm1": "norminf", "norminf": "norm", "sqrt": "abs"}
_NAMES |= {"increasing": "decreasing", "smooth": "lipschitz", "independent": "identical", "log": "exp"}


def edits(node):
    """The trees that differ from this one in a sign, a number, an index or an operation."""
    for i, sign in enumerate(node.signs):
        yield from (
            replace(node, signs=(*node.signs[:i], new, *node.signs[i + 1 :])) for new in _SWAPS.get(sign, ())
        )
    if node.kind == "number" and node.text.isdigit():
        yield from (number(int(node.text) + by) for by in (1, -1))
    if node.kind in ("call", "binder") and node.text in _NAMES:
        yield replace(node, text=_NAMES[node.text])
    if node.kind == "variable" and node.declared.whole:
        yield from (plus(node, number(by)) for by in (1, -1))
    elif node.kind in ("variable", "indexed") and node.declared.kind in ("number", "vector"):
        yield times(TWO, node)
    for i, arg in enumerate(node.args):
        if not (node.kind == "binder" and i == 0) and not is_infinite(arg):
            yield from (replace(node, args=(*node.args[:i], new, *node.args[i + 1 :])) for new in edits(arg))


def neighbours(assertion, count, seed=0):
    """Well-typed statements with one edit, or without one condition. A size stays at least 1."""
    claim, conditions = assertion.claim, assertion.conditions
    found = [Assertion(new, conditions) for new in edits(claim)]
    for i, condition in enumerate(conditions):
        if not (condition.signs == (">=",) and type_of(condition.args[0]).whole and condition.args[1] == ONE):
            changed = [(), *[(new,) for new in edits(condition)]]
            found += [Assertion(claim, (*conditions[:i], *new, *conditions[i + 1 :])) for new in changed]
    with budget(None, 10**9):
        found = [a for a in found if all(map(well_typed, (a.claim, *a.conditions)))]
    return random.Random(seed).sample(found, min(count, len(found)))


def _smooth(node):
    """A gradient is one choice of subgradients."""
    if node.text.startswith("#") and node.declared.kind == "function":
        argument = node.declared.parts[0]
        own = replace(node.declared, parts=(argument, NUMBER))
        return call("gradient", replace(node, text=node.text[1:], declared=own))
    return replace(node, args=tuple(map(_smooth, node.args)))


def _closed(premise):
    formula = premise.claim if premise.assuming == TRUE else implies(premise.assuming, premise.claim)
    if premise.fresh is None:
        return formula
    x, bounds = premise.fresh, conjuncts(premise.assuming)
    if not x.declared.whole or not bounds or bounds[0].signs != ("<=",):
        return None
    ends = [
        bound.args[1] for bound in bounds[1:] if bound.signs == ("<=",) and x.text not in bound.args[1].free
    ]
    return binder("forall", x, call("range", bounds[0].args[0], ends[0]), formula) if ends else None


def as_statement(rule, args):
    """What one use of a rule asserts: its premises give its conclusion. None if the rule refuses."""
    try:
        with budget(None, 10**7):
            inference, premises = step(rule, args)
    except Rejected:
        return None
    conditions = [_closed(premise) for premise in premises]
    if rule is assumed or inference.scalar or None in conditions:
        return None
    statement = Assertion(_smooth(inference.conclusion), tuple(map(_smooth, conditions)))
    sizes = {
        size for s in statement.symbols.values() for t in (s.declared, *s.declared.parts) for size in t.shape
    }
    return replace(
        statement, conditions=(*statement.conditions, *[relation(d, ">=", ONE) for d in sizes if d.free])
    )


def other_arguments(args):
    """The arguments of a rule with one edit."""
    for i, arg in enumerate(args):
        if isinstance(arg, bool):
            changed = [not arg]
        elif isinstance(arg, Node):
            changed = edits(arg)
        else:
            changed = other_arguments(arg) if isinstance(arg, tuple) else ()
        yield from ((*args[:i], new, *args[i + 1 :]) for new in changed)


def generated(seed):
    """A random comparison of sums, norms and values of a convex function. Most are false."""
    chance = random.Random(seed)

    def vector(depth, t):
        leaves = ["u", "v", f"x_{{{t}}}", r"\nabla f(u)"]
        if depth == 0 or chance.random() < 0.5:
            return chance.choice(leaves)
        return chance.choice(["(%s + %s)", "(%s - %s)", r"(%s - c %s)"]) % (
            vector(depth - 1, t),
            vector(0, t),
        )

    def term(depth, t):
        kind = chance.randrange(12 if depth else 4)
        if kind < 4:
            return chance.choice(
                [
                    ["c", "1", "2", t],
                    [f"a_{{{t}}}", f"a_{{{t}+1}}"],
                    [rf"\|{vector(1, t)}\|", rf"\|{vector(1, t)}\|^2"],
                    [rf"\langle {vector(1, t)}, {vector(0, t)} \rangle", f"f({vector(0, t)})"],
                ][kind]
            )
        if kind < 6 and t == "T":
            low, high = chance.choice([("1", "T"), ("2", "T"), ("1", "T-1"), ("T", "2")])
            return rf"\left(\sum_{{t={low}}}^{{{high}}} {term(depth - 1, 't')}\right)"
        forms = ["(%s + %s)", "(%s - %s)", r"(%s \cdot %s)", r"\frac{%s}{%s}", r"\max\{%s, %s\}"]
        if kind < 10:
            return chance.choice(forms) % (term(depth - 1, t), term(depth - 1, t))
        return chance.choice([r"\sqrt{%s}", r"\left|%s\right|", "(%s)^2", r"\log(%s)", r"\exp(%s)"]) % term(
            depth - 1, t
        )

    optional = [
        "c > 0",
        "c \\le 1",
        "a_t \\ge 0",
        "a_{t+1} \\le a_t",
        r"\|u\| \le c",
        r"f \text{ is convex}",
        "x_{t+1} = x_t - c u",
    ]
    where = [
        r"f : \mathbb{R}^d \to \mathbb{R}",
        r"u, v \in \mathbb{R}^d",
        r"x_t \in \mathbb{R}^d",
        r"T \in \mathbb{Z}",
        r"T \ge 1",
    ]
    common = term(2, "T")
    right = chance.choice([term(2, "T"), f"{common} + {term(1, 'T')}", rf"{common} \cdot {term(1, 'T')}"])
    try:
        return read(
            rf"{common} {chance.choice(['<', '=', *[chr(92) + 'le'] * 4])} {right}",
            where + chance.sample(optional, 4),
        )
    except VerifyError:
        return None
