"""Means that can be worked out: by independence, by a named law, or by what is given."""

from collections.abc import Iterator

from verify.formula.operations import is_random, type_of
from verify.formula.tree import Node, binder, call, minus, negated, number, plus, relation, times, variable
from verify.prover.kernel.statements import (
    chance,
    combining,
    distributions,
    extrema,
    independence,
    logic,
    matrices,
)
from verify.prover.kernel.statements.chance import Given, mean
from verify.prover.kernel.statements.normal import Monomial, is_linear_sum, normal, parted
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    body_at,
    equal,
    is_binder,
    is_call,
    is_number,
)
from verify.prover.kernel.terms import Rejected
from verify.prover.reasoning.instances import said
from verify.prover.reasoning.lifting import spread
from verify.prover.reasoning.means.events import by_events
from verify.prover.reasoning.means.integrability import concluded, halves, same
from verify.prover.reasoning.proving import first
from verify.prover.reasoning.scope import Scope, is_comparison
from verify.prover.reasoning.steps import instances, kept, monomial, part, restated, separated
from verify.prover.reasoning.terms import Pool, key, subterms
from verify.prover.reasoning.unfolding import unfolded

Values = Iterator[Proof | None]  # each says that something is integrable, and what its mean is


def lists(scope: Scope, name: str, *terms: Node) -> list[Proof]:
    """The statements `independent` or `identical` that may bear on some terms."""
    names = frozenset[str]().union(*[term.free for term in terms])
    return instances(scope, lambda k: is_call(k.leaf, name) and not names.isdisjoint(k.symbols), Pool(*terms))


def independent(scope: Scope, u: Node, v: Node) -> Proof | None:
    laws = lists(scope, "independent", u, v)
    return first(scope.derive(independence.grouped, law.claim, u, v, using=[law]) for law in laws)


def independent_terms(scope: Scope, node: Node) -> Proof | None:
    laws = lists(scope, "independent", node)
    return first(scope.derive(independence.grouped_terms, law.claim, node, using=[law]) for law in laws)


def as_one_sum(scope: Scope, y: Node) -> Node | None:
    """The random part of a term as one sum, if all of it is sums over one set."""
    terms, _ = separated(y)
    total = next(
        (part for x in terms for part in subterms(x)[::-1] if is_linear_sum(part) and is_random(part)), None
    )
    if total is None:
        return None
    t, over = scope.variable(total.args[0], y), total.args[1]
    bodies = [spread(next(iter(normal(x))), over, t) for x in terms]
    if not all(bodies):
        return None
    return binder(
        "sum", t, over, key(plus(*[times(c, b) for c, b in zip(terms.values(), bodies, strict=True) if b]))
    )


def gaussian(scope: Scope, y: Node) -> Proof | None:
    """That a number is normal, with its mean and variance."""
    proof: Proof | None = scope.remembered(("gaussian", y), lambda: _gaussian(scope, y))
    return proof


def _gaussian(scope: Scope, y: Node) -> Proof | None:
    if not any(is_call(k.leaf, "normal") and not k.symbols.isdisjoint(y.free) for k in scope.known):
        return None
    if stated := said(scope, y, "normal"):
        return stated[0]
    terms, rest = separated(y)
    forms: dict[Node, list[Node]] = {}  # for each variable, the coefficients
    for x, c in terms.items():
        if is_call(x, "inner") and not all(map(is_random, x.args)):
            a, x = sorted(x.args, key=is_random)
            c = times(c, a)
            while is_call(x, "matmul") and not is_random(x.args[0]):
                c, x = call("matmul", call("transpose", x.args[0]), c), x.args[1]
        forms.setdefault(x, []).append(c)
    total = None
    for x, weights in forms.items():
        law = first(said(scope, x, "normal")) or _normal_total(scope, x)
        shift = ZERO if total else rest
        law = law and scope.derive(distributions.linear_form, law.claim, plus(*weights), shift, using=[law])
        if law and total:
            apart = independent(scope, total.claim.args[0], law.claim.args[0])
            law = apart and scope.derive(
                distributions.normal_sum, total.claim, law.claim, using=[total, law, apart]
            )
        if not (total := law):
            return None
    if total is None or (written := total.claim.args[0]) == y:
        return total
    return restated(scope, total, [scope.combine(equal(written, y))])


def _normal_total(scope: Scope, x: Node) -> Proof | None:
    if not is_linear_sum(x) or not (apart := independent_terms(scope, x)):
        return None
    inner, t, body = scope.within(x)
    laws = scope.generalise(
        t, x.args[1], gaussian(inner, body) if is_number(body) else first(said(inner, body, "normal"))
    )
    if not laws:
        return None
    named = binder("sum", t, x.args[1], body)
    apart = independent_terms(scope, named)
    total = scope.derive(distributions.normal_total, laws.claim, using=[laws, apart])
    return total if named == x else restated(scope, total, [scope.combine(equal(named, x))])


def exponent(x: Node) -> Node | None:
    """The y for which a monomial is exp(y)."""
    (m,) = normal(x)
    if not m or not all(is_call(a, "exp") for a, _ in m):
        return None
    return key(plus(*[times(number(e), a.args[0]) for a, e in m]))


def threshold(event: Node) -> tuple[Node, str, Node] | None:
    """An inequality as a random side, which is the larger, and a constant one."""
    if not is_comparison(event) or event.signs == ("==",):
        return None
    gap = combining.gap(event)
    rest = separated(gap)[1]
    return key(minus(gap, rest)), ">" if event.signs[0] in "<>" else ">=", key(negated(rest))


def _by_normal_law(scope: Scope, x: Node) -> Values:
    (m,) = normal(x)
    wanted: list[tuple[Node, int | str]] = []
    if y := exponent(x):
        wanted.append((y, "exp"))
    elif len(m) == 1:
        ((a, e),) = m
        if e == 1 and is_call(a, "indicator") and (sides := threshold(a.args[0])):
            yield _chance_of(scope, a, *sides)
        elif e == 1 and is_call(a, "abs"):
            wanted.append((a.args[0], "abs"))
        elif e == 1 and is_call(a, "max") and len(a.args) == 2 and ZERO in a.args:
            wanted.append((a.args[a.args[0] == ZERO], "max"))
        elif e == 1 and is_call(a, "inner", "outer") and a.args[0] == a.args[1]:
            wanted.append((a.args[0], 2 if a.text == "inner" else "outer"))
        elif e == int(e):
            wanted.append((a, int(e)))
    for y, which in wanted:
        law = gaussian(scope, y) if is_number(y) else first(said(scope, y, "normal"))
        value = law and scope.derive(distributions.normal_mean, law.claim, which, using=[law])
        if law and value and which in ("abs", "max"):
            centred = value.claim.args[0].args[0].args[0]
            value = restated(scope, value, [scope.prove(equal(centred, x))]) if centred != x else value
        yield value


def _chance_of(scope: Scope, indicator: Node, u: Node, sign: str, t: Node) -> Proof | None:
    event = indicator.args[0]
    uniform = first(said(scope, event.args[0], "uniform"))
    if uniform and not is_random(event.args[1]):
        return scope.derive(
            distributions.distribution, uniform.claim, event.signs[0], event.args[1], using=[uniform]
        )
    if not (law := gaussian(scope, u)):
        return None
    value = scope.derive(distributions.distribution, law.claim, sign, t, using=[law])
    plain = call("indicator", relation(u, sign, t))
    return (
        value
        if plain == indicator
        else restated(scope, value, [value and by_events(scope, equal(plain, indicator))])
    )


def _only_source(x: Node) -> list[Node]:
    """The terms of which x may be a function, with nothing else random."""
    return [t for t in subterms(x) if is_random(t) and (t.declared.random or is_call(t, "entry"))]


def _by_own_law(scope: Scope, x: Node) -> Values:
    for source in _only_source(x):
        z = scope.variable(variable("i" if type_of(source).whole else "z", type_of(source)), x)
        if type_of(source).kind == "truth" or is_random(body := logic.replaced(x, source, z)):
            continue
        for law in said(scope, source, "bernoulli", "rademacher", "categorical", "uniform"):
            yield scope.derive(distributions.enumerated, law.claim, z, body, using=[law])
            power = dict(next(iter(normal(x)))).get(source, 0)
            if x == monomial(frozenset([(source, power)])):
                yield scope.derive(distributions.uniform_moment, law.claim, power, using=[law])
        for law in lists(scope, "identical", source):
            yield from _by_same_law(scope, law, z, body, source)


def reflections(scope: Scope, claim: Node) -> Iterator[tuple[Proof, Node]]:
    """The mean of an extremum with a normal variable reflected, and the claim with that in its place."""
    for term in Pool(claim).calls("expectation"):
        x = term.args[0]
        for source in _only_source(x) if any(t.kind == "binder" for t in x.walk()) else ():
            z = scope.variable(variable("z", type_of(source)), x)
            for law in said(scope, source, "normal"):
                alike = scope.derive(distributions.reflected, law.claim, using=[law])
                if not alike:
                    continue
                body, mirrored = logic.replaced(x, source, z), alike.claim.args[0]
                if value := part(
                    concluded(scope, independence.same_mean, z, body, mirrored, source, using=[alike]), 1
                ):
                    yield value, logic.replaced(claim, term, value.claim.args[0])


def _by_same_law(scope: Scope, law: Proof, z: Node, body: Node, source: Node) -> Values:
    """Towards the first of the list."""
    head = law.claim.args[0]
    while is_binder(head, "each") and is_call(head.args[1], "range"):
        head = body_at(head, head.args[1].args[0])
    if key(head) == key(source):
        return
    alike = scope.derive(independence.alike, law.claim, source, head, using=[law])
    yield alike and concluded(scope, independence.same_mean, z, body, source, head, using=[alike])


def _by_independence(scope: Scope, x: Node) -> Values:
    if not lists(scope, "independent", x):
        return
    pairs = list(halves(x))[1:]
    if not is_number(x):
        weight, array = map(monomial, parted(next(iter(normal(x))), lambda a: not is_number(a)))
        pairs = [(weight, array)] * (weight != ONE)
    for u, v in pairs:
        if apart := independent(scope, u, v):
            yield concluded(scope, independence.factorised, u, v, using=[apart])
    total = (y := exponent(x)) and as_one_sum(scope, y)
    spelt = total and scope.derive(extrema.exponential_sum, total)
    product = spelt.claim.args[1] if spelt else x
    if is_binder(product, "prod") and (apart := independent_terms(scope, product)):
        value = concluded(scope, independence.factorised_product, product, using=[apart])
        yield (
            restated(scope, value, [scope.combine(equal(product, x), (negated(ONE), spelt))])
            if spelt
            else value
        )


def values(scope: Scope, x: Node) -> Values:
    """For a monomial that is random in every factor."""
    yield from _by_normal_law(scope, x)
    yield from _by_own_law(scope, x)
    yield from _by_independence(scope, x)


def value_of(scope: Scope, x: Node) -> Proof | None:
    found: Proof | None = scope.remembered(("value", x), lambda: first(values(scope, x)))
    return found


def finite_by_law(scope: Scope, x: Node) -> Proof | None:
    if not (finite := part(value_of(scope, x), 0)):
        return None
    w = finite.claim.args[0].args[0]
    kept(scope, finite)
    return finite if w == x else same(scope, x, plus(w, key(minus(x, w))))


def worked_out(scope: Scope, x: Node, given: Given) -> Proof | None:
    """`E[x | given] == ...`, for such a monomial."""
    term = mean(x, given)
    if given:
        equation = first(_conditionally(scope, x, given))
    else:
        equation = part(value_of(scope, x), 1) or _through(scope, x)
    if equation is None:
        return None
    left, right = equation.claim.args
    others = key(minus(left, term))
    return scope.restate(equation, equal(term, minus(right, others) if normal(others) else right))


def is_known(term: Node, given: Given) -> bool:
    try:
        return all(independence.sources(term, given, frozenset()))
    except Rejected:
        return False


def _conditionally(scope: Scope, x: Node, given: Given) -> Iterator[Proof | None]:
    m: Monomial = next(iter(normal(x)))
    rest, known = map(monomial, parted(m, lambda a: is_known(a, given)))
    if known != ONE:
        taken = scope.derive(independence.taken_out, known, rest, given)
        yield taken and scope.restate(taken, equal(taken.claim.args[0], known)) if rest == ONE else taken
    for u, v in (x.args, x.args[::-1]) if is_call(x, "inner") else ():
        yield scope.derive(independence.taken_out, u, v, given) if is_known(u, given) else None
    if is_call(x, "expectation"):
        yield concluded(scope, chance.tower, x.args[0], x.args[1:], given)
    for law in lists(scope, "independent", x):
        yield concluded(scope, independence.uninformed, law.claim, x, given, using=[law])


def _through(scope: Scope, x: Node) -> Proof | None:
    """A quadratic form in a vector, by way of its matrix of second moments, if something is known of that."""
    (m,) = normal(x)
    forms = [a for a, e in m for _ in range(int(e))]
    if sum(e for _, e in m) != len(forms) or not all(is_call(a, "inner") for a in forms):
        return None
    sides = [side for a in forms for side in sorted(a.args, key=is_random)]
    fixed, words = (
        [side for side in sides if not is_random(side)],
        [matrices.letters(s) for s in sides if is_random(s)],
    )
    if (
        len(words) != 2
        or any(type_of(word[-1]).kind != "vector" for word in words)
        or max(map(len, words)) + len(fixed) == 1
    ):
        return None
    (*left, u), (*right, v) = words
    moments = mean(call("outer", u, v))
    spoken = any(is_call(t, "outer") and is_random(t) for known in scope.known for t in known.leaf.walk())
    if not spoken and not unfolded(scope, moments)[1]:
        return None
    z = scope.variable(variable("Z", type_of(moments)), x)
    middle = matrices.matmul(*left, z, *[call("transpose", letter) for letter in right[::-1]])
    body = matrices.form(middle, *fixed) if fixed else call("trace", middle)
    moved = scope.derive(matrices.linear_map, z, body, moments)
    return moved and scope.combine(equal(*moved.claim.args[::-1]), (negated(ONE), moved))
