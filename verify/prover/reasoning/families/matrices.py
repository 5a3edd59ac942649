"""Symmetry, the Loewner order, inverses, eigenvalues, traces and determinants."""

import itertools
from collections.abc import Iterable, Iterator

from verify.formula.operations import type_of
from verify.formula.tree import LOEWNER, Node, call, divided, minus, negated, plus, times
from verify.prover.kernel.statements import logic, matrices, vectors
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.matrices import form, identity, letters, matmul, semidefinite
from verify.prover.kernel.statements.normal import is_linear_sum, normal, order
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import (
    ONE,
    at_most,
    dot,
    equal,
    is_call,
    is_number,
    pieces_of,
    squared,
    sum_of,
)
from verify.prover.reasoning.family import Family, Proofs
from verify.prover.reasoning.instances import lookup
from verify.prover.reasoning.inverting import by_inverses
from verify.prover.reasoning.laws import law
from verify.prover.reasoning.proving import directly, first
from verify.prover.reasoning.scope import DIRECT, SIDE, Fact, Known, Scope
from verify.prover.reasoning.steps import choosing, drawn, instances, part, separated, solved
from verify.prover.reasoning.terms import Pool, atoms_of, distinct, is_value, key, subterms
from verify.prover.reasoning.unfolding import carried, unfolded
from verify.prover.work import cached

MOST_VECTORS, MOST_ORDERS = 6, 6


def _is_matrix(term: Node) -> bool:
    return type_of(term).kind == "matrix"


@cached
def _has_matrix(term: Node) -> bool:
    return _is_matrix(term) or any(map(_has_matrix, term.args))


def _is_order(formula: Node) -> bool:
    return len(formula.signs) == 1 and formula.signs[0] in LOEWNER


def _is_strict(formula: Node) -> bool:
    return formula.signs[0] in "≺≻"


def _of_order(scope: Scope, proof: Proof) -> Proofs:
    spelt = scope.derive(matrices.spelt_out, proof.claim, using=[proof])
    yield from (part(spelt, i) for i, side in enumerate(proof.claim.args) if not is_call(side, "zeros"))


class Matrices(Family):
    def evident(self, scope: Scope) -> Proofs:
        return drawn(scope, _is_order, _of_order)

    def equation(self, scope: Scope, term: Node) -> Proof | None:
        if not _has_matrix(term) or term.kind not in ("call", "power"):
            return None
        if is_call(term, "inverse"):
            return first(_inverses(scope, term.args[0]))
        if is_call(term, "trace") and is_call(term.args[0], "expectation") and len(term.args[0].args) == 1:
            z = scope.variable(Node("variable", "Z", declared=type_of(term.args[0])), term)
            return scope.derive(matrices.linear_map, z, call("trace", z), term.args[0])
        if is_call(term, "det"):
            return solved(scope, term, _determinant(scope, term.args[0]))
        if is_call(term, "transpose") and key(term) == term:
            symmetric = _symmetric(scope, term.args[0])
            spelt_out = symmetric and scope.derive(matrices.spelt_out, symmetric.claim, using=[symmetric])
            return spelt_out or _into_sum(scope, term)
        if not (is_call(term, "inner", "trace", "matmul", "transpose") or term.kind == "power"):
            return None
        if (spelt := key(term)) != term:
            return (
                scope.combine(equal(term, spelt))
                if key(spelt) == spelt and unfolded(scope, spelt)[1]
                else None
            )
        return first(_mirrored(scope, term)) or _into_sum(scope, term)

    def truth(self, scope: Scope, claim: Node, effort: int) -> Proof | None:
        term = claim.args[0] if claim.args else claim
        if claim == has_value(term):
            if is_call(term, "eigmax", "eigmin"):
                return scope.derive(matrices.has_eigenvalue, term)
            if is_call(term, "inverse"):
                known = part(scope.once(matrices.definite, *term.args), 0)
                return known or first(
                    p and scope.derive(logic.extracted, p.claim, claim, using=[p])
                    for p in _inverses(scope, *term.args)
                )
        if is_call(claim, "symmetric"):
            return _symmetric(scope, term) or scope.derive(matrices.by_definition, claim, effort=DIRECT)
        if claim.signs == ("==",) and is_value(term) and not is_number(term) and effort >= DIRECT:
            return by_inverses(scope, claim)
        if not _is_order(claim):
            return None
        if is_call(term, "inverse") and claim == semidefinite(term, "≻"):
            return part(scope.once(matrices.definite, *term.args), 1)
        strict = Node("relation", "", claim.args, ({"⪯": "≺", "⪰": "≻"}.get(claim.signs[0], ""),))
        if stronger := strict.signs[0] and lookup(scope, strict):
            return scope.derive(matrices.weakened, strict, using=[stronger])
        return scope.derive(matrices.by_definition, claim, effort=max(effort, DIRECT))

    def signs(self, scope: Scope, term: Node) -> Proofs:
        if is_call(term, "weighted", "spectral"):
            yield scope.derive(matrices.nonnegative_size, term)
        elif is_call(term, "det", "eigmin"):
            yield part(scope.once(matrices.definite, *term.args), 2 if term.text == "det" else 3)
        elif is_call(term, "inner") and not _is_matrix(term.args[0]):
            for v, image in (term.args, term.args[::-1]):
                if is_call(image, "matmul") and image.args[1] == v:
                    yield _at(scope, scope.prove(semidefinite(image.args[0])), v)

    def facts(self, scope: Scope, pool: Pool) -> Proofs:
        if not any(map(_is_matrix, pool)):
            return
        points = _vectors(scope, pool)
        for proof in _orders(scope, pool):
            yield from (_at(scope, proof, v) for v in points)
        for equation in instances(scope, _is_equation, pool):
            yield from _between(scope, equation, itertools.product(points, points))
        for norm in pool.calls("spectral", "frobenius"):
            yield from (scope.once(matrices.operator_norm, norm.text, norm.args[0], v) for v in points)
            yield from _by_parts(scope, norm)
        indexed = [t for k in scope.known for t in k.leaf.walk()] + [t for term in pool for t in term.walk()]
        named = {name for t in indexed if is_call(t, "entry") and len(t.args) == 3 for name in t.args[0].free}
        for term in pool.calls("trace", "entry") if named else ():
            yield scope.once(matrices.by_indices, term) if not named.isdisjoint(term.free) else None
        for inverse in pool.calls("inverse"):
            yield from _cancelling(scope, inverse, points)

    def further(self, scope: Scope, pool: Pool, facts: list[Fact]) -> Proofs:
        if not any(map(_is_matrix, pool)):
            return
        orders, points = _orders(scope, pool), _vectors(scope, pool)
        pairs = [(u, v) for u, v in itertools.combinations(points, 2) if type_of(u) == type_of(v)]
        for proof in orders:
            if any(is_call(side, "zeros") for side in proof.claim.args):
                yield from (_at(scope, proof, w) for u, v in pairs for w in (minus(u, v), plus(u, v)))
        gaps = distinct(_gap(proof.claim) for proof in orders)
        for a in gaps:
            if not is_call(a, "inverse"):
                yield from (
                    scope.once(matrices.cauchy_schwarz_for_forms, a, u, v)
                    for u, v in pairs
                    if _meet(pool, a, u, v)
                )
        for one, other in itertools.combinations(pool.calls("frobenius"), 2):
            a, b = *one.args, *other.args
            yield from (
                scope.once(vectors.cauchy_schwarz, a, c) for c in (b, call("transpose", b), negated(b))
            )
        for one, other in itertools.permutations(pool.calls("weighted"), 2):
            yield from _dual(scope, one, other)
        if pool.calls("trace", "frobenius") or any(_is_matrix(t.args[0]) for t in pool.calls("inner")):
            for a, b in itertools.combinations([*gaps, *distinct(map(identity, gaps))], 2):
                yield scope.once(matrices.trace_of_product, a, b)
            yield from (scope.once(matrices.determinant_and_trace, *det.args) for det in pool.calls("det"))

    def tactics(self, scope: Scope, claim: Node, effort: int) -> Proofs:
        """At a unit vector that attains an eigenvalue or a norm."""
        chosen = [f.args[0] for f in scope.assumptions if f.signs == ("==",)]
        for term in distinct(t for t in subterms(claim) if is_call(t, "eigmax", "eigmin", "spectral")):
            if term not in chosen:
                source = scope.derive(matrices.attaining, term)
                yield choosing(scope, claim, source, lambda inner, v: _at_unit(inner, claim, effort, v))


def _by_parts(scope: Scope, norm: Node) -> Proofs:
    (a,) = norm.args
    if is_call(a, "matmul"):
        yield scope.once(matrices.norm_of_parts, norm.text, *a.args, True)
    elif len(terms := pieces_of(a, "sum")) > 1:
        yield scope.once(matrices.norm_of_parts, norm.text, sum_of(terms[:-1]), sum_of(terms[-1:]), False)


def _symmetric(scope: Scope, a: Node) -> Proof | None:
    """Of one letter."""
    if proof := lookup(scope, call("symmetric", a)):
        return proof
    order = part(scope.once(matrices.definite, *a.args), 1) if is_call(a, "inverse") else None
    order = order or first(lookup(scope, semidefinite(a, sign)) for sign in "⪰≻")
    return order and part(scope.derive(matrices.spelt_out, order.claim, using=[order]), 0)


def _mirrored(scope: Scope, atom: Node) -> Iterator[Proof | None]:
    """A smaller atom that is equal because some of the letters are symmetric."""
    if is_call(atom, "inner") and _is_matrix(atom.args[0]):
        u, v = atom.args
        word = [*letters(key(call("transpose", u))), *letters(v)]
        forms = [call("trace", key(call("transpose", matmul(*word)))), call("trace", matmul(*word))]
    elif is_call(atom, "inner"):
        pairs = [(u, v) for u, v in (atom.args, atom.args[::-1]) if is_call(v, "matmul")]
        forms = [dot(key(matmul(call("transpose", v.args[0]), u)), v.args[1]) for u, v in pairs]
    else:
        return
    for other in forms:
        flipped = [t for t in subterms(other) if is_call(t, "transpose")]
        equations = [e for t in flipped for e in unfolded(scope, t)[1]]
        after = other
        for equation in equations:
            after = logic.replaced(after, *equation.claim.args)
        if order(key(after)) < order(atom):
            same = carried(scope, equal(other, after), scope.combine(equal(after, after)), equations)
            yield scope.restate(same, equal(atom, key(after)))


def _into_sum(scope: Scope, atom: Node) -> Proof | None:
    """A sum of outer products is applied term by term."""
    for total in atom.args if is_call(atom, "matmul", "trace", "transpose", "inner") else ():
        if (
            is_linear_sum(total)
            and _is_matrix(total)
            and (atom.text != "matmul" or is_call(total.args[2], "outer"))
        ):
            z = scope.variable(Node("variable", "Z", declared=type_of(total)), atom)
            return scope.derive(matrices.linear_map, z, logic.replaced(atom, total, z), total)
    return None


def _rank_one(a: Node) -> tuple[Node, Node, Node] | None:
    """A matrix as another plus the outer product of two vectors."""
    terms, _ = separated(a, lambda b: not is_number(b))
    outers = [b for b in terms if is_call(b, "outer")]
    if len(outers) != 1 or len(terms) == 1:
        return None
    u, v = key(times(terms[outers[0]], outers[0].args[0])), outers[0].args[1]
    return key(minus(a, call("outer", u, v))), u, v


def _inverses(scope: Scope, a: Node) -> Iterator[Proof | None]:
    """Guesses at the inverse, which are multiplied out."""
    terms, _ = separated(a, lambda b: not is_number(b))
    if len(terms) == 1 and (
        key(a) not in terms or is_call(key(a), "matmul", "inverse", "transpose", "identity")
    ):
        ((word, c),) = terms.items()
        guess = divided(matmul(*map(_inverted, reversed(letters(word)))), c)
        yield scope.derive(matrices.inverted, a, key(guess))
    if update := _rank_one(a):
        base, u, v = update
        inverse = call("inverse", base)
        factor = minus(
            identity(a),
            divided(call("outer", u, matmul(call("transpose", inverse), v)), plus(ONE, form(inverse, v, u))),
        )
        guess = matmul(inverse, factor)
        spelt = equal(
            plus(matmul(matmul(base, inverse), factor), matmul(call("outer", u, v), guess)), identity(a)
        )
        if cancelled := scope.derive(matrices.cancelled, base, False):
            product = carried(
                scope, spelt, scope.combine(logic.replaced(spelt, *cancelled.claim.args)), [cancelled]
            )
            product = scope.restate(product, equal(matmul(a, guess), identity(a)))
            yield product and scope.derive(matrices.inverted, a, guess, using=[product])


def _inverted(letter: Node) -> Node:
    if is_call(letter, "transpose"):
        return call("transpose", _inverted(letter.args[0]))
    return (
        letter
        if is_call(letter, "identity")
        else letter.args[0]
        if is_call(letter, "inverse")
        else call("inverse", letter)
    )


def _determinant(scope: Scope, a: Node) -> Proof | None:
    if update := _rank_one(a):
        return scope.derive(matrices.rank_one_determinant, *update)
    terms, _ = separated(a, lambda b: not is_number(b))
    if len(terms) != 1:
        return None
    ((word, c),) = terms.items()
    return scope.derive(matrices.determinant, word if c == ONE else times(c, word))


def _gap(formula: Node) -> Node:
    return key(minus(*formula.args[:: 1 if formula.signs[0] in "⪰≻" else -1]))


def _orders(scope: Scope, pool: Pool) -> list[Proof]:
    names = frozenset[str]().union(*[term.free for term in pool if _is_matrix(term)])
    found: list[Proof | None] = [
        *instances(scope, lambda k: _is_order(k.leaf) and not names.isdisjoint(k.symbols), pool)
    ]
    found += [scope.once(matrices.eigenvalue, term) for term in pool.calls("eigmax", "eigmin")]
    found += [part(scope.once(matrices.definite, *term.args), 1) for term in pool.calls("inverse")]
    return [proof for proof in found if proof][:MOST_ORDERS]


def _vectors(scope: Scope, pool: Pool) -> list[Node]:
    """Those that a matrix acts on or meets, and those whose length appears, before facts bring in more."""
    if ("vectors", pool) not in scope.memory:
        found = [t.args[0] for t in pool.calls("weighted")] + [t.args[1] for t in pool.calls("matmul")]
        found += [t.args[0] for t in pool.calls("norm")]
        found += [key(t.args[0]).args[1] for t in pool.calls("norm") if is_call(key(t.args[0]), "matmul")]
        met = [v for t in pool.calls("inner") for v in t.args]
        found += [v for v in met if not is_call(v, "matmul") or is_call(v.args[0], "inverse")]
        found = distinct(v for v in found if type_of(v).kind == "vector" and normal(v))
        scope.memory["vectors", pool] = found[:MOST_VECTORS]
    return list(scope.memory["vectors", pool])


def _at_unit(scope: Scope, claim: Node, effort: int, v: Node) -> Proof | None:
    return directly(scope, claim, DIRECT, [law(scope, "a^2 == 1 if a == 1", call("norm", v))]) or (
        scope.prove(claim, effort) if effort > DIRECT else None
    )


def _at(scope: Scope, proof: Proof | None, v: Node) -> Proof | None:
    """The quadratic forms of two matrices that are ordered, at a vector."""

    def compute() -> Proof | None:
        if proof is None or type_of(v).shape != type_of(proof.claim.args[0]).shape[:1]:
            return None
        spelt = part(scope.derive(matrices.spelt_out, proof.claim, using=[proof]), 2)
        found = spelt and scope.derive(logic.instance, spelt.claim, v, using=[spelt])
        if found and _is_strict(proof.claim):
            strictly = scope.derive(logic.detached, found.claim, using=[found])
            return strictly or _at(scope, scope.derive(matrices.weakened, proof.claim, using=[proof]), v)
        return found

    found: Proof | None = proof and scope.remembered(("form", proof.claim, v), compute)
    return found


def _is_equation(known: Known) -> bool:
    return known.leaf.signs == ("==",) and _is_matrix(left := known.leaf.args[0]) and left.text == "matmul"


def _between(scope: Scope, equation: Proof, pairs: Iterable[tuple[Node, Node]]) -> Proofs:
    """An equation of matrices, between two vectors."""
    left, right = equation.claim.args
    for u, v in pairs:
        if type_of(left).shape == type_of(u).shape + type_of(v).shape:
            claim = equal(form(left, u, v), form(right, u, v))
            yield carried(scope, claim, scope.combine(logic.replaced(claim, left, right)), [equation])


def _cancelling(scope: Scope, inverse: Node, points: list[Node]) -> Proofs:
    """A sum of matrices times its inverse. The normal form cancels only single letters."""
    a = inverse.args[0]
    if len(normal(a)) > 1 and (cancelled := scope.once(matrices.cancelled, a, False)):
        sources = [w.args[1] for w in points if is_call(w, "matmul") and key(w.args[0]) == key(inverse)]
        yield from _between(scope, cancelled, itertools.product(points, sources))


def _meet(pool: Pool, a: Node, u: Node, v: Node) -> bool:
    """Whether the claim has the mixed term."""
    fitting = type_of(u).shape == type_of(a).shape[:1]
    return fitting and any(
        pool.wanted.intersection(atoms_of(normal(form(a, *pair)))) for pair in ((u, v), (v, u))
    )


def _dual(scope: Scope, one: Node, other: Node) -> Proofs:
    """Cauchy-Schwarz, for two norms with one matrix, or with a matrix and its inverse."""
    (u, a), (v, b) = one.args, other.args
    if key(b) == key(call("inverse", a)):
        v = matmul(b, v)
    elif key(a) != key(b):
        return
    if bound := scope.once(matrices.cauchy_schwarz_for_forms, a, u, v):
        for x in (form(a, u, v), negated(form(a, u, v))):
            square = directly(scope, at_most(squared(x), times(squared(one), squared(other))), SIDE, [bound])
            yield square and law(
                scope, "a <= b*c if a^2 <= b^2*c^2 and b >= 0 and c >= 0", x, one, other, using=[square]
            )
