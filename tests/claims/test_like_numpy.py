"""Whatever `Real` and `Comparison` offer gives what NumPy gives, with its error kept."""

import copy
import operator

import numpy as np
import pytest
from scipy import special

from verify import VerifyError
from verify import math as vm
from verify.formula.functions import FUNCTIONS
from verify.numbers import counterparts
from verify.numbers.real import plain
from verify.numbers.scalar import on_floats
from verify.numbers.trial import Unsettled, running

# x and y have one shape. v is a vector, A a matrix, S is positive definite and C is a stack of matrices.
IDIOMS = """
x + y; x - 2; 2 - x; x * y; x / 4; 3 / (y + 9); x // 0.75; x % 0.75; 5 % (y + 9); divmod(x, 2); -x; +x
abs(x); x**2; x**0; (x + 9)**-2; (x + 9)**0.5; 2**x; (y + 9)**x; x**np.arange(x.shape[-1])
x**np.floor(abs(y)); x.T; x[::-1]; x[..., 0]; x[None]; x[[0, 0]]; x[x > 0]; A[A[:, 0] > 0, 1]; x.reshape(-1)
x.reshape(-1, order="F"); x.copy(); len(x); x.size; x.ndim; list(x); x.tolist(); A.item(1); A.item(1, 2)
x[..., :1].sum().item(); x.flatten(); x.T.ravel(); x.squeeze(); x.sum(); x.sum(-1); x.sum(0, keepdims=True)
C.sum((0, 2)); x.mean(); C.mean((0, 1)); x.var(0); A.var(1, ddof=1); x.std(); x.max(); x.min(0)
C.max((0, 2), keepdims=True); x.prod(); x.prod(-1); x.cumsum(); x.cumsum(0); x.cumprod(-1); x.argmax()
x.argmin(); x.argmax(0); x.argmin(axis=-1, keepdims=True); x.argsort(kind="stable"); x.clip(-1, 1)
np.argsort(x, 0, kind="stable"); np.argsort(x, None, kind="stable"); x.clip(max=0); x.round(); x.astype(int)
x.astype(bool); x.astype(float); x.all(); x.any(0); x.nonzero(); x.repeat(2, 0); x.take([0])
C.transpose(1, 0, 2); C.swapaxes(0, 1); C.mT; A.diagonal(1); A.trace(); C.trace(); A.dot(v); round(v[0])
int(v[1]); v[0] in x; 0.3 in x; x.dtype == float; A @ v; C @ v; C @ S; np.dot(C, C); np.dot(v, C)
np.dot(C, v); np.dot(2, x); np.outer(x, A); np.inner(A, S); np.vdot(x, y); np.tensordot(C, S, 1)
np.kron(A, S); np.convolve(v, v); np.einsum("ij,j->i", A, v); np.einsum("ii", S); np.einsum("ii->i", S)
np.einsum("i,ij,j", v, S, v); np.einsum("...ij,jk", C, S); np.trace(A, 1); np.matmul(A, S); np.linalg.det(S)
np.linalg.det(C); np.linalg.slogdet(-S); np.linalg.cholesky(S); np.linalg.inv(S); np.linalg.solve(S, v)
np.linalg.solve(S, A.T); np.linalg.solve(np.stack([S, 2 * S]), v); np.linalg.solve(S, C)
np.linalg.eigvalsh(S); np.linalg.svdvals(A); np.linalg.svd(C, compute_uv=False)
np.linalg.matrix_power(S, 3); np.linalg.matrix_power(S, -1); np.linalg.norm(x); np.linalg.norm(x, axis=0)
np.linalg.norm(A, "fro"); np.linalg.norm(A, "nuc"); np.linalg.norm(A, 2, keepdims=True)
[np.linalg.norm(v + 9, p) for p in (0, 1, 2, 3, 1.5, -1, np.inf, -np.inf)]; np.linalg.norm(x, 0, -1)
np.linalg.norm(x, 1.0, 0, keepdims=True)
[np.linalg.norm(C, p, axes) for p in (1, -1, 2, -2, np.inf, -np.inf) for axes in [(1, 2), (2, 0)]]
np.add(x, 1); np.subtract(1, x); np.multiply(x, y); np.divide(x, 2); np.floor_divide(x, 2)
np.remainder(x, -2); np.negative(x); np.positive(x); np.fabs(x); np.abs(x); np.power(x, 3)
np.float_power(x + 9, y); np.square(x); np.reciprocal(x + 9); np.exp2(x); np.hypot(x, y); np.sign(x)
np.trunc(x); np.rint(x); np.round(x / 8, 1 - 1); np.floor(x); np.ceil(x); np.logaddexp(x, y)
np.maximum(x, y); np.minimum(x, 0); special.expit(x); special.logit((x + 9) / 20); special.xlogy(x, y + 9)
special.entr(abs(x)); special.rel_entr(abs(x), 3); np.all(x); np.any(x); np.nonzero(x); np.count_nonzero(x)
np.sum(x, axis=0); np.cumsum(x, -1); np.mean(x); np.var(x); np.std(A, 0, ddof=1); np.max(x, 0); np.amax(x)
np.min(x); np.amin(x); np.ptp(x); np.prod(x, axis=0); np.median(x); np.median(x, 0)
np.average(x, weights=y + 9); np.average(A, 1, v + 9); np.add.reduce(x); np.cumprod(x)
np.maximum.accumulate(x); np.minimum.accumulate(x, axis=-1); np.add.outer(x, v); np.subtract.outer(v, x)
np.multiply.outer(v, v); np.append(x, 1); np.append(A, A, 0); np.sort(x); np.sort(x, 0)
np.sort(x, axis=None); np.copy(x); np.shape(x); np.ndim(x); np.size(x); np.zeros_like(x)
np.ones_like(x, dtype=int); np.full_like(x, 2); np.clip(x, y, 1); np.diff(x); np.diff(S, 2, axis=0)
np.diff(v, prepend=0, append=v); np.argmax(x); np.argmin(A, 1); np.linspace(v[0], 4, 5); np.where(x, y, 1)
np.where(x > 0, x, y); np.transpose(x); np.reshape(x, -1); np.ravel(x); np.flip(x); np.flipud(x)
np.fliplr(A); np.diag(v); np.diag(S); np.diagflat(v); np.roll(x, 1); np.repeat(x, 2); np.tile(x, 2)
np.diagonal(A); np.tril(S); np.triu(S, 1); np.take(x, 0); np.delete(v, 0); np.broadcast_to(v, (2, 3))
np.expand_dims(x, 0); np.squeeze(x); np.swapaxes(A, 0, 1); np.moveaxis(C, 0, -1); np.atleast_1d(v[0])
np.atleast_2d(v); np.matrix_transpose(C); np.take_along_axis(v, np.array([2, 0]), 0); np.stack([x, y], -1)
np.concatenate([x, y]); np.concatenate([x, v], None); np.hstack([v, 1]); np.vstack([v, A])
np.column_stack([v, v]); copy.copy(x); copy.deepcopy(x); x < y; x <= y; x > 0; x >= 0; x == y; x != y
np.less(x, y); np.less_equal(x, y); np.greater(x, y); np.greater_equal(x, y); np.equal(x, y)
np.not_equal(x, y); (x > 0) == (y > 0); (x > 0) != (y > 0); (x > 0) ^ (y >= x); (v[0] > 0) != True
(x > 0) == 1; True == (v[0] > 0); (x > 0) & True; False | (x == y); np.array([True, False, True]) != (v > 0)
~((x > 0) & (y > 0)); (x > 0) * y; y * (x > 0); 1 - (x > 0); 2 * (x > 0) - 1; (x > 0) / 2; (x > 0) * (y > 0)
(v > 0) @ S; S @ (v > 0); np.arange(3) * (v > 0); (x > 0) <= y; (x > 0) >= (y > 0); (x > 0).sum()
(x > 0).mean(0); (x > 0).all(0); (C > 0).any((0, 1)); (x > 0).any(keepdims=True); (x[:0] > 0).any()
(x[:0] > 0).all(); (x > 0).astype(int); (x > 0).astype(float); (x > 0).cumsum(); (x > 0).argmax(); (x > 0).T
(x > 0)[0]; (x > 0).shape; len(x > 0); list(v > 0); sum(v > 0); int(v[0] > 0); float(v[0] > 0)
np.logical_and(x > 0, y > 0); np.logical_or(x > 0, y > 0); np.logical_not(x > 0)
np.logical_xor(x > 0, y > 0); np.mean(x > 0); np.sum(x > 0); np.all(x > 0); np.count_nonzero(x > 0)
np.flatnonzero(v > 0); np.where(v > 0); np.cumsum(v > 0); np.arange(3)[v > 0]; np.maximum(x > 0, y)
"""
# After each, every array is compared.
UPDATES = """
x += y; x -= 1; x *= x; x /= 2; x **= 2; x %= 2; x //= 2; S @= S; x[0] = 7; x[...] = y; x[x > 0] = 0
A[0] += v; A[:, 1] *= 2; A[[0, 0], [1, 2]] = v[:2]; A[0][1] = 5; A.T[0] = 1; A[0, 0] += 1; v[1:] = v[:-1]
v[1:] += v[:-1]; v[[0, 0]] += 1; x.fill(2); x.sort(0); w = v | w += 1; w = v[0] | w += 1; w = A[0] | w -= v
w = A[0] | A *= 2 | v[:] = w; w = A[[0]] | w += 1; w = A.T | w[1] = 0; w = A.reshape(-1) | w[0] = 9
w = A.T.reshape(-1) | w[0] = 9; w = (A.T * 2) | w.ravel()[1] = 9 | A[:] = w.T; w = A.flatten() | w += 1
w = v.copy() | w += 1; w = -v | w += 1; w = +v | w += 1; w = v**1 | w += 1; w = abs(v) | w += 1
w = np.clip(v, None, 99) | w += 1; w = v.astype(float) | w += 1; w = np.flip(v)[1:] | w += 1
w = np.sort(v) | w += 1; w = copy.copy(v) | w += 1; w = v[0] | v += 1 | v[1] = w
for row in S: row /= row.max(); operator.iadd(v, 1); np.add(v, 1, out=v); np.exp(v, out=A[0])
np.cumsum(v, out=v); np.clip(x, 0, 1, out=x); np.multiply(v, 2, out=v, where=v > 0); np.fill_diagonal(S, v)
np.copyto(x, y); np.put(v, [0], 4); np.putmask(v, v > 0, A[0]); np.place(v, v > 0, 1)
np.put_along_axis(v, np.array([1]), 3, 0); np.einsum("ii->i", S)[:] = 0; v += v > 0
w = np.empty_like(v) | w[:] = v; c = v > 0 | d = c | d &= v > 1 | v[:] = c; c = v > 0 | v -= 9 | v[:] = c
"""


def lines(text):
    return [line.strip() for line in text.replace("\n", ";").split(";") if line.strip()]


def arrays(seed, lift):
    """Quarters, so that there are exact ties and zeros."""
    rng = np.random.default_rng(seed)
    shape = [(4,), (2, 3), (2, 1, 3)][seed % 3]
    shapes = {"x": shape, "y": shape, "v": 3, "A": (2, 3), "S": (3, 3), "C": (2, 3, 3)}
    made = {name: rng.integers(-8, 9, shape) / 4 for name, shape in shapes.items()}
    made["S"] = made["S"] @ made["S"].T + np.eye(3)
    return {name: lift(array) for name, array in made.items()}


def outcome(mode, text, seed, lift):
    names = arrays(seed, lift)
    scope = {"np": np, "special": special, "copy": copy, "operator": operator, **names}
    if mode == "eval":
        return eval(text, scope)
    exec(text.replace(" | ", "\n"), scope)
    return list(names.values())


def assert_alike(ours, numpys):
    if isinstance(numpys, list | tuple):
        assert len(ours) == len(numpys)
        for pair in zip(ours, numpys, strict=True):
            assert_alike(*pair)
        return
    value, expected = np.asarray(plain(ours), dtype=float), np.asarray(numpys, dtype=float)
    assert value.shape == expected.shape
    np.testing.assert_allclose(value, expected, rtol=1e-10, atol=1e-10)
    if isinstance(ours, vm.Real):
        assert np.all(ours.error < 1e-6 * (1 + abs(expected)))


@pytest.mark.parametrize("bits", [0, 256])
@pytest.mark.parametrize(("mode", "texts"), [("eval", IDIOMS), ("exec", UPDATES)], ids=["values", "updates"])
def test_idioms_agree_with_numpy(mode, texts, bits):
    faults = {}
    for text in lines(texts):
        for seed in range(3 if bits else 6):
            expected = outcome(mode, text, seed, np.array)
            try:
                with running(bits) as trial:
                    found = outcome(mode, text, seed, vm.exact)
                    assert not trial.untracked
                    assert_alike(found, expected)
            except Unsettled:
                assert not bits, text  # Floats may leave a tie to Arb.
            except Exception as error:
                faults[text] = repr(error)[:200]
    assert not faults, "\n".join(f"{text}: {fault}" for text, fault in faults.items())


def test_every_counterpart_is_among_the_idioms():
    names = [function.__name__ for function in counterparts.ON_REALS]
    names += " ".join(
        [counterparts.LAYOUTS, counterparts.JOINS, counterparts.PRODUCTS, counterparts.METHODS]
    ).split()
    only_under_audit = {"array", "asarray", "arange"}
    assert {name for name in names if f".{name}(" not in IDIOMS + UPDATES} <= only_under_audit


@pytest.mark.parametrize("bits", [0, 256])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_of_the_prover_is_offered_with_a_true_error(name, bits):
    rest = [3] * (FUNCTIONS[name].arity[0] - 1)
    for x in (-2.4, -0.3, 0.2, 0.7, 1.46, 5.5):
        nearby = on_floats(name, x + np.array([-1e-6, 0, 1e-6]), *rest)
        with running(bits):
            found = getattr(vm, name)(vm.estimate(x, 1.01e-6), *rest)
        if np.isnan(nearby).any():
            assert np.isnan(found.value)
        else:
            assert abs(nearby - found.value).max() <= found.error <= 1e-3 * (1 + abs(found.value))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("(x > 0) + (y > 0)", "1 * a + b"),
        ("(x > 0) & y", "brackets"),
        ("x[v[0]]", "int(x)"),
        ("x.tobytes()", ".value"),
        ("w = np.zeros(3) | w += v", "exact(np.zeros"),
        ("v += A", "V = V + x"),
        ("np.diagonal(S)[0] = 1", ".copy()"),
        ("np.add.at(v, [0], 1)", "x[index] = "),
        ("np.arctan2(v, 1, out=v)", "drop out="),
        ("(v > 0)[0] = True", "np.array(comparison)"),
    ],
)
def test_what_is_not_offered_says_what_to_write(text, advice):
    with running(), pytest.raises((VerifyError, AttributeError)) as refusal:
        outcome("exec", text, 0, vm.exact)
    assert advice in str(refusal.value)
