"""Products of matrices in the normal form, the Loewner order, inverses, eigenvalues and determinants.

A product of atoms is a word, bracketed from the right. An outer product absorbs its neighbours. An inner
product has the letters shared evenly between its sides, and of all ways to write it the least is taken.
"""

from dataclasses import replace
from functools import reduce

from verify.formula.operations import is_random, type_of, whole_space
from verify.formula.tree import LOEWNER, Node, binder, call, divided, fresh, plus, relation, times, variable
from verify.prover.kernel.goals import require
from verify.prover.kernel.statements.chance import mean
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import MULTILINEAR, Polynomial, atom, normal, order
from verify.prover.kernel.statements.proofs import Inference, rule
from verify.prover.kernel.statements.sums import exists, finitely
from verify.prover.kernel.statements.trees import (
    ONE,
    ZERO,
    at_most,
    dot,
    entrywise,
    equal,
    every,
    implies,
    is_binder,
    is_call,
    length,
    put,
    raised,
    rebound,
    sides,
    squared,
    zero_like,
)

Word = list[Node]


def matmul(*factors: Node) -> Node:
    return reduce(lambda right, left: call("matmul", left, right), reversed(factors))


def letters(a: Node) -> Word:
    return [a.args[0], *letters(a.args[1])] if is_call(a, "matmul") else [a]


def _flipped(a: Node) -> Node:
    """The transpose of one letter."""
    return a.args[0] if is_call(a, "transpose") else a if is_call(a, "diag") else call("transpose", a)


def _backwards(word: Word) -> Word:
    return [_flipped(a) for a in reversed(word)]


def _cancel(a: Node, b: Node) -> bool:
    pairs = [(a, b), (b, a), (_flipped(a), _flipped(b)), (_flipped(b), _flipped(a))]
    return any(x == call("inverse", y) for x, y in pairs)


def _product(a: Node, b: Node) -> Polynomial:
    if is_call(a, "identity") or is_call(b, "identity"):
        return atom(b if is_call(a, "identity") else a)
    if is_call(b, "outer"):
        return normal(call("outer", matmul(a, b.args[0]), b.args[1]))
    if is_call(a, "outer") and type_of(b).kind == "vector":
        return normal(times(dot(a.args[1], b), a.args[0]))
    if is_call(a, "outer"):
        return normal(call("outer", a.args[0], matmul(call("transpose", b), a.args[1])))
    if is_call(a, "matmul"):
        return normal(matmul(*a.args, b))
    first, *rest = letters(b)
    if type_of(first).kind == "matrix" and _cancel(a, first):
        return atom(matmul(*rest) if rest else call("identity", type_of(a).shape[0]))
    return atom(matmul(a, b))


def _transpose(a: Node) -> Polynomial:
    if is_call(a, "outer"):
        return atom(call("outer", *a.args[::-1]))
    return atom(a if is_call(a, "identity") else matmul(*_backwards(letters(a))))


def _trace(a: Node) -> Polynomial:
    if is_call(a, "identity", "outer"):
        return normal(a.args[0] if a.text == "identity" else dot(*a.args))
    word = letters(a)
    if len(word) == 1:
        return atom(call("trace", min(a, _flipped(a), key=order)))
    if _cancel(word[-1], word[0]):
        return normal(call("trace", matmul(word[-1], *word[:-1])))
    turns = [w[i:] + w[:i] for w in (word, _backwards(word)) for i in range(len(word))]
    return _least([(_backwards(w[: len(w) // 2]), w[len(w) // 2 :]) for w in turns])


def _inner(u: Node, v: Node) -> Polynomial:
    if type_of(u).kind == "matrix":
        return normal(call("trace", matmul(call("transpose", u), v)))
    (*left, x), (*right, y) = letters(u), letters(v)
    if left and right and _cancel(_flipped(left[0]), right[0]):
        return _inner(matmul(*left[1:], x), matmul(*right[1:], y))
    word = _backwards(left) + right
    cuts = {len(word) // 2, (len(word) + 1) // 2}
    return _least([([*_backwards(word[:i]), x], [*word[i:], y]) for i in cuts])


def _least(pairs: list[tuple[Word, Word]]) -> Polynomial:
    return atom(
        min((call("inner", *sorted((matmul(*u), matmul(*v)), key=order)) for u, v in pairs), key=order)
    )


MULTILINEAR.update(matmul=_product, transpose=_transpose, trace=_trace, inner=_inner)
MULTILINEAR["outer"] = lambda u, v: atom(call("outer", u, v))


def _is_linear(z: Node, body: Node) -> bool:
    holding = [arg for arg in body.args if z.text in arg.free]
    plain = is_call(body, *MULTILINEAR) or (is_call(body, "entry") and holding == [body.args[0]])
    return body == z or (plain and len(holding) == 1 and _is_linear(z, holding[0]))


@rule("linearity")
def linear_map(z: Node, body: Node, node: Node) -> Inference:
    """A linear function of z goes inside a sum or a mean."""
    require(z.kind == "variable" and z.declared == type_of(node) and _is_linear(z, body))
    if is_binder(node, "sum"):
        require(node.args[0].text not in body.free)
        return Inference(
            equal(put(body, z, node), rebound(node, "sum", put(body, z, node.args[2]))), finitely(node)
        )
    require(node == mean(node.args[0]) and not is_random(body))
    return Inference(equal(put(body, z, node), mean(put(body, z, node.args[0]))))


@rule("writing out the entries")
def by_indices(node: Node) -> Inference:
    """A trace, or an entry of a matrix times a vector."""
    a = node.args[0]
    if is_call(node, "trace"):
        j, over = entrywise("j", a)
        return Inference(equal(node, binder("sum", j, over, call("entry", a, j, j))))
    require(is_call(node, "entry") and is_call(a, "matmul") and len(node.args) == 2)
    j, over = entrywise("j", a.args[1], node)
    term = times(call("entry", a.args[0], node.args[1], j), call("entry", a.args[1], j))
    return Inference(equal(node, binder("sum", j, over, term)))


def form(a: Node, u: Node, v: Node | None = None) -> Node:
    return dot(u, matmul(a, v or u))


def identity(a: Node) -> Node:
    return call("identity", type_of(a).shape[0])


def semidefinite(a: Node, sign: str = "⪰") -> Node:
    return relation(a, sign, zero_like(a))


def _spelt(formula: Node) -> Node:
    """What it means that a matrix is symmetric, or lies above another."""
    if is_call(formula, "symmetric"):
        return equal(call("transpose", *formula.args), *formula.args)
    a, sign, b = sides(formula)
    require(sign in LOEWNER)
    v = variable(
        fresh("v", formula.free | type_of(a).shape[0].free), type_of(call("ones", type_of(a).shape[0]))
    )
    forms = relation(form(a, v), ("<", "<=", ">", ">=")[LOEWNER.index(sign)], form(b, v))
    forms = implies(relation(squared(v), ">", ZERO), forms) if sign in "≺≻" else forms
    return every(
        call("symmetric", a), call("symmetric", b), binder("forall", v, whole_space(v.declared), forms)
    )


@rule("the definition")
def spelt_out(formula: Node) -> Inference:
    return Inference(_spelt(formula), [formula])


@rule("the definition")
def by_definition(formula: Node) -> Inference:
    return Inference(formula, [_spelt(formula)])


@rule("definiteness")
def weakened(formula: Node) -> Inference:
    return Inference(replace(formula, signs=({"≺": "⪯", "≻": "⪰"}[sides(formula)[1]],)), [formula])


@rule("definiteness")
def definite(a: Node) -> Inference:
    inverse = call("inverse", a)
    signs = [relation(call(name, a), ">", ZERO) for name in ("det", "eigmin")]
    return Inference(
        every(has_value(inverse), semidefinite(inverse, "≻"), *signs), [semidefinite(a, "≻")], True
    )


@rule("multiplying out")
def inverted(a: Node, b: Node) -> Inference:
    return Inference(equal(call("inverse", a), b), [equal(matmul(a, b), identity(a))], whole=True)


@rule("multiplying out")
def cancelled(a: Node, before: bool) -> Inference:
    pair = [a, call("inverse", a)]
    return Inference(equal(matmul(*pair[:: -1 if before else 1]), identity(a)))


@rule("the Cauchy-Schwarz inequality")
def cauchy_schwarz_for_forms(a: Node, u: Node, v: Node) -> Inference:
    return Inference(at_most(squared(form(a, u, v)), times(form(a, u), form(a, v))), [semidefinite(a)])


@rule("the sign of a norm")
def nonnegative_size(node: Node) -> Inference:
    require(is_call(node, "weighted", "spectral"))
    return Inference(at_most(ZERO, node))


@rule("a symmetric matrix")
def has_eigenvalue(node: Node) -> Inference:
    require(is_call(node, "eigmax", "eigmin"))
    return exists(node, call("symmetric", *node.args))


@rule("the extreme eigenvalues")
def eigenvalue(node: Node) -> Inference:
    require(is_call(node, "eigmax", "eigmin"))
    a = node.args[0]
    return Inference(relation(a, "⪯" if node.text == "eigmax" else "⪰", times(node, identity(a))))


@rule("the extreme eigenvalues")
def attaining(node: Node) -> Inference:
    """A unit vector at which the eigenvalue or the norm is attained."""
    require(is_call(node, "eigmax", "eigmin", "spectral"))
    a = node.args[0]
    v = variable(fresh("v", a.free | type_of(a).shape[1].free), type_of(call("ones", type_of(a).shape[1])))
    value = length(matmul(a, v)) if node.text == "spectral" else form(a, v)
    return Inference(
        binder("exists", v, whole_space(v.declared), every(equal(length(v), ONE), equal(node, value)))
    )


@rule("the norm of a matrix")
def operator_norm(name: str, a: Node, v: Node) -> Inference:
    require(name in ("spectral", "frobenius"))
    return Inference(at_most(length(matmul(a, v)), times(call(name, a), length(v))))


@rule("the norm of a matrix")
def norm_of_parts(name: str, a: Node, b: Node, multiplied: bool) -> Inference:
    require(name in ("spectral", "frobenius"))
    if multiplied:
        return Inference(at_most(call(name, matmul(a, b)), times(call("spectral", a), call(name, b))))
    return Inference(at_most(call(name, plus(a, b)), plus(call(name, a), call(name, b))))


@rule("the trace of a product of semidefinite matrices")
def trace_of_product(a: Node, b: Node) -> Inference:
    return Inference(at_most(ZERO, call("trace", matmul(a, b))), [semidefinite(a), semidefinite(b)])


@rule("the matrix determinant lemma")
def rank_one_determinant(a: Node, u: Node, v: Node) -> Inference:
    updated = call("det", plus(a, call("outer", u, v)))
    return Inference(equal(updated, times(call("det", a), plus(ONE, form(call("inverse", a), v, u)))))


@rule("the determinant of a product")
def determinant(a: Node) -> Inference:
    if a.kind == "product" and a.signs == ("*", "*") and type_of(a.args[0]).kind == "number":
        value = times(raised(a.args[0], type_of(a).shape[0]), call("det", a.args[1]))
    else:
        require(is_call(a, "matmul", "transpose", "identity", "inverse"))
        value = ONE if a.text == "identity" else times(*[call("det", arg) for arg in a.args])
    return Inference(equal(call("det", a), divided(ONE, value) if is_call(a, "inverse") else value))


@rule("the AM-GM inequality for the eigenvalues")
def determinant_and_trace(a: Node) -> Inference:
    d = type_of(a).shape[0]
    return Inference(at_most(call("det", a), raised(divided(call("trace", a), d), d)), [semidefinite(a)])
