"""Normal forms of terms and of domains, using the signs that a domain makes evident."""

import functools
import itertools
from collections.abc import Iterable

from flint import fmpq

from verify.prover.kernel.balls import exact
from verify.prover.kernel.domains import Domain, Fact, evident, sign
from verify.prover.kernel.functions import cos, erfc, exp, log, maximum, psi_from, rebuild, replace, sin
from verify.prover.kernel.polynomials import expanded, factored
from verify.prover.kernel.terms import (
    ONE,
    PI,
    UNIT,
    ZERO,
    Pairs,
    Term,
    add,
    factors,
    lift,
    linear,
    multiply,
    subterms,
    summands,
    variable,
)
from verify.prover.work import cached

EMPTY = Domain((Fact(-ONE, False),))


@cached
def normal(term: Term, domain: Domain) -> Term:
    """An equal term, factored, with logarithms and roots spread over the factors of their arguments."""
    return factored(_align_logarithms(_align_gammas(rewritten(term, domain))))


@cached
def rewritten(term: Term, domain: Domain) -> Term:
    """The term with each of its atoms in normal form."""
    if not term.args:
        return term
    if term.op == "sum":
        return rebuild(term, [rewritten(arg, domain) for arg in term.args])
    if term.op == "product":
        return multiply(
            (rewritten(base, domain), power) if power.q == 1 else (_root(base, power, domain), UNIT)
            for base, power in zip(term.args, term.weights, strict=True)
        )
    if term.op == "max":
        a, b = (rewritten(arg, domain) for arg in term.args)
        side = sign(a - b, domain, False) or sign(normal(a - b, domain), domain, False)
        return a if side > 0 else b if side < 0 else maximum(a, b)
    u = normal(term.args[0], domain)
    match term.op:
        case "pow":
            exponent = normal(term.args[1], domain)
            if evident(u, True, domain) or evident(term.args[0], True, domain):
                return rewritten(exp(exponent * log(u)), domain)
            return ZERO if u is ZERO and evident(exponent, True, domain) else rebuild(term, [u, exponent])
        case "log":
            return add((log(base), power) for base, power in _nonnegative_factors(u, domain))
    if term.op not in ("sin", "cos", "atan", "erfc"):  # these alone have a symmetry
        return rebuild(term, [expanded(u)])
    u = expanded(u)
    lead = next((weight for part, weight in summands(u) if part is not PI), 1)
    if ((term.op in ("erfc", "atan") and sign(u, domain, False)) or lead) > 0:
        return rebuild(term, [u])
    return 2 - erfc(-u) if term.op == "erfc" else rebuild(term, [-u]) * (1 if term.op == "cos" else -1)


def _nonnegative_factors(u: Term, domain: Domain) -> Pairs:
    """Powers whose product is u and whose bases are all >= 0, at any point where u >= 0."""
    scale, parts = factors(u)
    if scale == 0:
        return [(u, UNIT)]
    signs = [1 if power.q != 1 else sign(base, domain, False) for base, power in parts]
    if not all(signs) or scale * _product_sign(parts, signs) < 0:
        # A factor that may vanish says nothing of the sign of the others.
        signs = [
            sign(base, domain) if power.q == 1 else int(evident(base, True, domain)) for base, power in parts
        ]
    known = [(base * side, power) for (base, power), side in zip(parts, signs, strict=True) if side]
    rest = multiply(pair for pair, side in zip(parts, signs, strict=True) if not side)
    rest *= _product_sign(parts, signs) * (1 if scale > 0 else -1)
    return [(lift(abs(scale)), UNIT), *known, (rest, UNIT)]


def _product_sign(parts: Pairs, signs: list[int]) -> int:
    return (-1) ** sum(side < 0 and power.p % 2 == 1 for (_, power), side in zip(parts, signs, strict=True))


def _root(base: Term, power: fmpq, domain: Domain) -> Term:
    pairs = []
    for part, count in _nonnegative_factors(normal(base, domain), domain):
        scale, inner = factors(part)
        if scale == 1 and inner and all(n.q == 1 and n.p % 2 == 0 for _, n in inner):
            pairs += [(maximum(b, -b), n * count * power) for b, n in inner]
        else:
            pairs.append((part, count * power))
    return multiply(pairs)


def _align_gammas(term: Term) -> Term:
    """Write gamma(u + k) with gamma(u) wherever both occur, and so u > 0."""
    nodes = [node for node in subterms(term) if node.op == "psi"]
    for high in nodes:
        for low in nodes:
            gap = (high.args[0] - low.args[0]).rational
            if high.weights == low.weights and gap is not None and gap.q == 1 and 0 < gap <= 12:
                shifted = psi_from(int(high.weights[0].p), low.args[0], int(gap.p))
                return _align_gammas(replace(term, {high: shifted}))
    return term


def _align_logarithms(term: Term) -> Term:
    """Write log(a) with log(b) if a is a plain multiple of a power of b, as with 3 - sqrt(5), sqrt(5) - 1."""
    nodes = [n for n in subterms(term) if n.op == "log" and n.args[0].op == "sum" and not n.variables]
    for low, high in itertools.combinations(sorted(nodes, key=lambda node: node.key)[:6], 2):
        for count in (1, -1, 2, -2, 3, -3):
            scale, parts = factors(factored(high.args[0] / low.args[0] ** count))
            if scale > 0 and all(base.op == "number" for base, _ in parts):
                rest = log(lift(scale)) + add((log(base), power) for base, power in parts)
                return _align_logarithms(replace(term, {high: low * count + rest}))
    return term


def angles_expanded(term: Term) -> Term:
    """Apply the addition formulas until the sines and cosines share their angles."""
    waves = [node for node in subterms(term) if node.op in ("sin", "cos")]
    units: dict[Term, fmpq] = {}
    for wave in waves:
        for part, weight in summands(wave.args[0]):
            units[part] = weight.gcd(units.get(part, weight))
    replacements = {}
    for wave in waves:
        s, c = ZERO, ONE
        for part, weight in summands(wave.args[0]):
            count = abs(weight / units[part])
            count = count if count <= 12 and part is not PI else UNIT
            angle = part * (abs(weight) / count)
            ds, dc = sin(angle) * (1 if weight > 0 else -1), cos(angle)
            for _ in range(int(count.p)):
                s, c = s * dc + c * ds, c * dc - s * ds
        replacements[wave] = s if wave.op == "sin" else c
    return replace(term, replacements)


def domain_of(facts: Iterable[Fact], integers: frozenset[str]) -> Domain:
    """A domain that contains every point at which the facts hold; EMPTY if they evidently clash."""
    return _domain_of(tuple(sorted(set(facts), key=_simplest_first)), integers)


def _simplest_first(fact: Fact) -> tuple[object, ...]:
    return len(fact.term.variables), fact.term.key, not fact.strict


@cached
def _domain_of(facts: tuple[Fact, ...], integers: frozenset[str]) -> Domain:
    if not facts:
        return _shared((), integers)
    domain = _domain_of(facts[:-1], integers)
    if domain is EMPTY:
        return EMPTY
    for fact in _simplified(facts[-1], domain):
        domain = domain if domain is EMPTY else _restricted(domain, fact)
    return domain


def _restricted(domain: Domain, fact: Fact) -> Domain:
    integers = domain.integers
    if evident(*fact.opposite(), domain):
        return EMPTY
    if evident(*fact, domain):
        return domain
    alone = _shared((fact,), integers)
    kept = [f for f in domain.facts if f.term.variables != fact.term.variables or not evident(*f, alone)]
    result = _shared(tuple(sorted([*kept, fact], key=_simplest_first)), integers)
    return EMPTY if any(reach.empty() for reach in result.box.values()) else result


@cached
def _shared(facts: tuple[Fact, ...], integers: frozenset[str]) -> Domain:
    return Domain(facts, integers)


def _simplified(fact: Fact, domain: Domain) -> list[Fact]:
    """Consequences of the fact. Factors of known sign are dropped or, if they could vanish, set apart."""
    caps = [part for part, weight in summands(fact.term) if part.op == "max" and weight < 0]
    if len(caps) == 1 and fact.term.size < 100:  # a bound on a maximum is a bound on each of its arguments
        weight = dict(summands(fact.term))[caps[0]]
        cases = [Fact(fact.term + (arg - caps[0]) * weight, fact.strict) for arg in caps[0].args]
        return [part for case in cases for part in _simplified(case, domain)]
    scale, parts = factors(normal(fact.term, domain))
    rest, apart = [], []
    for base, power in parts:
        side, even = sign(base, domain, power > 0), power.q != 1 or power.p % 2 == 0
        if not side and fact.strict and len(parts) > 1 and (side := sign(base, domain, False)):
            apart.append(Fact(base * side, True))
        if side:
            scale *= 1 if even else side
        elif not even or (power.q != 1 and power > 0):
            rest.append((base, UNIT) if not even or fact.strict else (base, power))
        elif power > 0:
            side = sign(base, domain, False)
            rest.append((base * side, UNIT) if side else (base, fmpq(2)))
    term = multiply(rest) * ((scale > 0) - (scale < 0))
    if len(term.variables) > 1:
        term /= functools.reduce(fmpq.gcd, [weight for _, weight in summands(term)], fmpq(0))
    return [_rounded(*part, domain) for part in (*apart, Fact(term, fact.strict))]


def _rounded(term: Term, strict: bool, domain: Domain) -> Fact:
    """A bound on integers, moved to the nearest one."""
    if len(term.variables) == 1 and term.variables <= domain.integers:
        (x,) = term.variables
        line = linear(term, x)
        if line and (side := sign(line[0], domain)) and line[1].rational is None:
            # An irrational end is rounded through its enclosure.
            offset = domain.range(line[1] / line[0] * side).high
            if not abs(offset) < 1e50:
                return Fact(term, strict)
            return Fact(variable(x) * side + fmpq(exact(offset.floor()).floor()), False)
    pairs = [(part, weight) for part, weight in summands(term) if part is not ONE]
    if pairs and all(part.name in domain.integers for part, _ in pairs):
        unit = abs(pairs[0][1])
        for _, weight in pairs:
            unit = unit.gcd(weight)
        constant = dict(summands(term)).get(ONE, fmpq(0)) / unit
        return Fact(add(pairs) / unit + fmpq(constant.ceil() - 1 if strict else constant.floor()), False)
    return Fact(term, strict)
