"""The normal form of a term: a polynomial in atoms, by linearity and bilinearity.

Where a term is defined and meets `definedness.provisos`, its normal form is defined and has the same value.
An atom is a tree with its parts in normal form. Its exponent may be negative, or a fraction if the atom is
at least 0. An atom of kind `sum` is a polynomial under a root or a fraction bar. A monomial has at most one
atom that is not a number.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.formula.operations import is_random, type_of
from verify.formula.tree import Node, binder, call, fresh, minus, number, plus, substituted, times
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.trees import (
    ONE,
    TWO,
    ZERO,
    is_binder,
    is_call,
    is_finite_mean,
    is_infinite,
    is_number,
    raised,
    zero_like,
)
from verify.prover.work import cached, spend

Exponent = int | Fraction
Monomial = frozenset[tuple[Node, Exponent]]
Polynomial = Mapping[Monomial, fmpq]
UNIT: Monomial = frozenset()
MAX_EXPONENT, MAX_TERMS = 64, 20_000
# What a multilinear operation gives on atoms. Other files add to it.
MULTILINEAR: dict[str, Callable[..., Polynomial]] = {}


def constant(value: Any) -> Polynomial:
    return {UNIT: fmpq(value)} if value else {}


def atom(node: Node) -> Polynomial:
    return {frozenset([(_shared(node), 1)]): fmpq(1)}


def rational(p: Polynomial) -> Fraction | None:
    value = p.get(UNIT, fmpq(0))
    return Fraction(int(value.p), int(value.q)) if p.keys() <= {UNIT} else None


def added(pairs: Iterable[tuple[Polynomial, Any]]) -> Polynomial:
    total: dict[Monomial, fmpq] = {}
    for p, weight in pairs:
        spend(2 + len(p))
        for m, c in p.items():
            total[m] = total.get(m, 0) + c * weight
    return {m: c for m, c in total.items() if c}


def multiplied(p: Polynomial, q: Polynomial) -> Polynomial:
    require(len(p) * len(q) <= MAX_TERMS)
    return added((merged(m, n), a * b) for m, a in p.items() for n, b in q.items())


@cached
def merged(m: Monomial, n: Monomial) -> Polynomial:
    """The product of two monomials, with the powers that are polynomials multiplied out."""
    spend(4 + len(m) + len(n))
    powers = dict(m)
    for a, e in n:
        powers[a] = powers.get(a, 0) + e
    for a, e in powers.items():
        if (root := radicand(a)) and e >= root[0]:
            powers[a] -= root[0]
            return multiplied(merged(frozenset(powers.items()), UNIT), root[1])
        if e < 0 and a.kind == "sum" and root and rational(root[1]):  # 1/sqrt(2) is sqrt(2)/2
            powers[a] += 1
            return added([(merged(frozenset(powers.items()), UNIT), 1 / root[1][UNIT])])
    return {
        frozenset((a, 1 if is_call(a, "indicator") and e > 0 else e) for a, e in powers.items() if e): fmpq(1)
    }


@cached
def radicand(a: Node) -> tuple[int, Polynomial] | None:
    """A power of the atom that is a polynomial in simpler atoms, and that polynomial."""
    if a.kind == "sum":
        return 1, normal(a.args[0])
    if is_call(a, "abs"):
        return 2, normal(times(*a.args * 2))
    if is_call(a, "norm", "frobenius"):
        return 2, normal(call("inner", *a.args * 2))
    if is_call(a, "weighted"):
        return 2, normal(call("inner", a.args[0], call("matmul", a.args[1], a.args[0])))
    return None


def powered(p: Polynomial, r: Fraction) -> Polynomial:
    require(p or r >= 0)
    if r == 0 or not p:
        return constant(int(r == 0))
    (m, c), whole = next(iter(p.items())), r.denominator == 1
    nonnegative = all(is_call(a, "exp") or e.denominator > 1 for a, e in m)
    if len(p) == 1 and (whole or (c == 1 and (nonnegative or [e for _, e in m] == [1]))):
        scaled = frozenset((a, int(e * r) if (e * r).denominator == 1 else e * r) for a, e in m)
        return added([(merged(scaled, UNIT), c ** int(r) if whole else 1)])
    if whole and r > 0:
        return multiplied(p, powered(p, r - 1))
    if whole:  # p is not 0, so neither is a factor that all its terms share
        tables = [dict(m) for m in p]
        least = {a: min(table.get(a, 0) for table in tables) for table in tables for a in table}
        if common := frozenset((a, -e) for a, e in least.items() if e):
            rest = added((merged(m, common), c) for m, c in p.items())
            return multiplied(powered(rest, r), powered({common: fmpq(1)}, -r))
        if (lead := leading(p)) != 1:
            return added([(powered(added([(p, 1 / lead)]), r), lead ** int(r))])
    return merged(frozenset([(_shared(plus(tree(p))), int(r) if whole else r)]), UNIT)


def is_zero(p: Polynomial) -> bool:
    """Denominators are cleared first, so that t/(t + 1) + 1/(t + 1) - 1 is seen to vanish."""
    while below := [(a, -e) for m in p for a, e in m if e < 0 and radicand(a)]:
        factor = frozenset([max(below, key=lambda pair: (order(pair[0]), pair[1]))])
        p = added((merged(m, factor), c) for m, c in p.items())
    return not p


@cached
def normal(node: Node) -> Polynomial:
    spend(12)
    args = node.args
    match node.kind, node.text:
        case "number", _:
            return constant(fmpq(*Fraction(node.text).as_integer_ratio()))
        case "constant", "e":
            return normal(call("exp", ONE))
        case "sum", _:
            return added((normal(a), 1 if s == "+" else -1) for s, a in zip(node.signs, args, strict=True))
        case "product", _:
            result = constant(1)
            for sign, arg in zip(node.signs, args, strict=True):
                result = multiplied(result, normal(arg) if sign == "*" else _inverse(arg))
            return result
        case "power", _ if args[0] == Node("constant", "e"):
            return normal(call("exp", args[1]))
        case "power", _ if (r := rational(normal(args[1]))) is not None and abs(r) <= MAX_EXPONENT:
            return powered(normal(args[0]), r)
        case "call", "sqrt":
            return powered(normal(args[0]), Fraction(1, 2))
        case "call", "exp":
            exponents = [(m, Fraction(int(c.p), int(c.q))) for m, c in normal(args[0]).items()]
            return {frozenset((_shared(call("exp", tree({m: fmpq(1)}))), c) for m, c in exponents): fmpq(1)}
        case "call", "abs" | "norm" | "norm1" | "norminf" | "frobenius":
            if (r := rational(p := normal(args[0]))) is not None:
                return constant(fmpq(*abs(r).as_integer_ratio()))
            return added([(atom(call(node.text, tree(added([(p, 1 / leading(p))])))), abs(leading(p)))])
        case "call", "zeros":
            return {}
        case "call", "entry":
            return _linear(lambda v: _entry(v, *map(canonical, args[1:])), args[0])
        case "call", name if name in MULTILINEAR:
            return _linear(MULTILINEAR[name], *args)
        case "call", "probability":
            return normal(call("expectation", call("indicator", args[0]), *args[1:]))
        case "call", "variance":
            square = call("expectation", raised(args[0], TWO), *args[1:])
            return normal(minus(square, raised(call("expectation", *args), TWO)))
        case "call", "expectation":
            return added((_mean(m, tuple(map(canonical, args[1:]))), c) for m, c in normal(args[0]).items())
        case "binder", "sum" if is_linear_sum(node):
            return added((_summed(node, m), c) for m, c in normal(args[2]).items())
    require(not is_infinite(node))
    return atom(_inwardly(node))


def is_linear_sum(node: Node) -> bool:
    """A series is not split, since its parts may diverge. Any other set must be shown to be finite."""
    return (
        is_binder(node, "sum")
        and not is_call(node.args[1], "integers")
        and not any(map(is_infinite, node.args[1].args))
    )


def _inverse(node: Node) -> Polynomial:
    if node.kind == "product":  # factor by factor, which keeps the denominators small
        return normal(replace(node, signs=tuple("/" if sign == "*" else "*" for sign in node.signs)))
    if node.kind == "power" and node.args[1].kind == "number" and node.args[1].text in ("2", "3", "4"):
        return powered(_inverse(node.args[0]), Fraction(node.args[1].text))
    return powered(normal(node), Fraction(-1))


def parted(m: Monomial, test: Callable[[Node], bool]) -> tuple[Monomial, Monomial]:
    """The factors whose atoms fail the test, and those whose atoms pass it."""
    passing = frozenset(pair for pair in m if test(pair[0]))
    return m - passing, passing


def _linear(operation: Callable[..., Polynomial], first: Node, *others: Node) -> Polynomial:
    terms = []
    for m, c in normal(first).items():
        scale, ((array, _),) = parted(m, lambda a: not is_number(a))
        value = _linear(lambda *rest, v=array: operation(v, *rest), *others) if others else operation(array)
        terms.append((multiplied({scale: c}, value), 1))
    return added(terms)


def _entry(v: Node, *indices: Node) -> Polynomial:
    if is_call(v, "ones"):
        return constant(1)
    if is_call(v, "outer"):
        return normal(times(*[call("entry", u, i) for u, i in zip(v.args, indices, strict=True)]))
    if is_call(v, "expectation") and not any(map(is_random, indices)):
        return normal(call("expectation", call("entry", v.args[0], *indices), *v.args[1:]))
    if is_linear_sum(v) and all(v.args[0].text not in i.free for i in indices):
        return normal(replace(v, args=(*v.args[:2], call("entry", v.args[2], *indices))))
    return atom(call("entry", v, *indices))


def _averaged(
    m: Monomial, varies: Callable[[Node], bool], around: Callable[[Node], Polynomial]
) -> Polynomial:
    """A linear operator on a monomial. What does not vary comes out, also from one inner product."""
    fixed, varying = parted(m, varies)
    for a, _ in varying:
        if is_call(a, "matmul") and not varies(a.args[0]):
            moved = _averaged(varying - {(a, 1)} | {(a.args[1], 1)}, varies, around)
            return multiplied(
                {fixed: fmpq(1)}, normal(call("matmul", a.args[0], tree(moved))) if moved else {}
            )
    halves = [(a, e) for a, e in varying if is_call(a, "inner") and not all(map(varies, a.args))]
    if len(halves) == 1 and halves[0][1] == 1 and all(is_number(a) for a, _ in varying):
        u, v = sorted(halves[0][0].args, key=varies)
        moved = _averaged(varying - set(halves) | {(v, 1)}, varies, around)
        return multiplied({fixed: fmpq(1)}, normal(call("inner", u, tree(moved))) if moved else {})
    return multiplied({fixed: fmpq(1)}, around(tree({varying: fmpq(1)})))


def _summed(node: Node, m: Monomial) -> Polynomial:
    index, over, _ = node.args
    return _averaged(
        m, lambda a: index.text in a.free, lambda b: atom(_inwardly(binder("sum", index, over, b)))
    )


def _mean(m: Monomial, given: tuple[Node, ...]) -> Polynomial:
    def around(body: Node) -> Polynomial:
        if not is_random(body):
            return normal(body)
        ((n, c),) = normal(body).items()
        for a, e in sorted(n, key=lambda pair: order(pair[0])):  # a mean goes inside a sum
            total, *other = sorted(a.args, key=is_linear_sum, reverse=True) if is_call(a, "inner") else [a]
            if is_linear_sum(total) and e.denominator == 1 and e > 0 and not is_random(total.args[1]):
                index = replace(total.args[0], text=fresh("#", body.free.union(*[g.free for g in given])))
                term = substituted(total.args[2], {total.args[0].text: index})
                rest = multiplied({n: c}, {frozenset([(a, -1)]): fmpq(1)})
                term = times(tree(rest), call("inner", term, *other) if other else term)
                return normal(binder("sum", index, total.args[1], call("expectation", term, *given)))
        return atom(call("expectation", body, *given))

    return _averaged(m, is_random, around)


@cached
def canonical(node: Node) -> Node:
    """The tree of the normal form, for a node of any type."""
    if is_infinite(node) or type_of(node).kind not in ("number", "vector", "matrix"):
        return node if is_infinite(node) else _inwardly(node)
    return tree(p) if (p := normal(node)) else zero_like(node)


def _inwardly(node: Node) -> Node:
    """The node with its parts in normal form. A bound variable is named by the depth of what it binds."""
    if is_finite_mean(node):
        return call("finite", _inwardly(node.args[0]))
    if node.kind != "binder":
        return replace(node, args=tuple(map(canonical, node.args)), span=None)
    bound, over, body = node.args
    renamed = replace(bound, text=fresh(f"#{_height(body)}", body.free - {bound.text}))
    return binder(node.text, renamed, canonical(over), canonical(substituted(body, {bound.text: renamed})))


@cached
def _height(node: Node) -> int:
    return max(map(_height, node.args), default=0) + (node.kind == "binder")


@cached
def _shared(node: Node) -> Node:
    """One object for equal atoms, which makes comparing them quick."""
    return node


@cached
def order(node: Node) -> tuple[Any, ...]:
    """A key that is the same in every process, and puts a tree after its parts."""
    keys = tuple(map(order, node.args))
    return 1 + sum(key[0] for key in keys), node.kind, node.text, node.signs, keys


@cached
def rank(m: Monomial) -> tuple[Any, ...]:
    return not m, sorted((order(a), -e) for a, e in m)


def leading(p: Polynomial) -> fmpq:
    return p[min(p, key=rank)]


def tree(p: Polynomial) -> Node:
    monomials = sorted(p, key=rank)
    terms = tuple(_term(m, int(abs(p[m].p)), int(p[m].q)) for m in monomials)
    signs = tuple("+" if p[m] > 0 else "-" for m in monomials)
    return ZERO if not p else terms[0] if signs == ("+",) else Node("sum", args=terms, signs=signs)


@cached
def _term(m: Monomial, top: int, bottom: int) -> Node:
    spend(10 + 5 * len(m))
    above, below = [number(top)] * (top != 1), [number(bottom)] * (bottom != 1)
    for a, e in sorted(m, key=lambda pair: (not is_number(pair[0]), order(pair[0]))):
        base = a.args[0] if a.kind == "sum" else a
        power = (
            base
            if abs(e) == 1
            else call("sqrt", base)
            if abs(2 * e) == 1
            else raised(base, number(abs(Fraction(e))))
        )
        (above if e > 0 else below).append(power)
    factors = (*(above or [ONE]), *below)
    signs = ("*",) * (len(factors) - len(below)) + ("/",) * len(below)
    return factors[0] if len(factors) == 1 else Node("product", args=factors, signs=signs)
