"""Claims about x = 1.5 that Python's own numbers get wrong, or that an audit must not stumble over."""

# ruff: noqa: B007, B008, F841, RUF015

import math
import operator
import random
import types
from dataclasses import dataclass, field
from typing import NamedTuple

import networkx as nx
import numba
import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.stats

from verify import assume
from verify import math as vm
from verify.math import exact

NORMAL = scipy.stats.norm()


@numba.njit
def jpow(n):
    s = 0
    for t in range(1, n + 1):
        s += t**4
    return s


def true_numba(x):
    return x * jpow(10000) >= 10**20 / 5


@numba.njit
def jceil(n):
    return math.ceil(math.log(n) / math.log(5))


def true_numba2(x):
    return x * jceil(125) <= 3 * x


def true_longlit(x):
    return x * 1.00000000000000000001 > x


def true_longlit2(x):
    return x * 0.99999999999999999999 < x


def true_biglit(x):
    return x * 9007199254740993.0 > x * 2**53


def mk(c):
    return lambda x: x * c > x * 0.5


true_closure_lit = mk(0.5 + 1e-20)
P = 0.5
P += 1e-20


def true_aug_global(x):
    return x * P > x / 2


MEMO = {}


def levels(n):
    if n not in MEMO:
        MEMO[n] = math.ceil(math.log(n, 5))
    return MEMO[n]


def true_memo(x):
    return x * levels(125) <= 3 * x


TAB = []
for k in range(1, 5):
    TAB.append(math.ceil(math.log(5**k, 5)))


def true_table(x):
    return x * TAB[2] <= 3 * x


FACT = np.ones(25, dtype=int)
FACT[1:] = np.cumprod(np.arange(1, 25))


def true_facttable(x):
    return x * FACT[21] > 0


class K:
    n = math.ceil(math.log(125, 5))
    pw = 2 ** np.arange(70)


def true_classattr(x):
    return x * K.n <= 3 * x


def true_classattr2(x):
    return x * K.pw[-1] > 0


class Levels:
    def __init__(s, n):
        s.k = math.ceil(math.log(n, 5))
        s.p = np.arange(1, n) ** 12


OB = Levels(125)


def true_obj(x):
    return x * OB.k <= 3 * x


def true_obj2(x):
    return x * OB.p > 0


def true_kwdefault(x, *, k=math.ceil(math.log(125, 5))):
    return x * k <= 3 * x


A_, B_ = divmod(int(0.29 * 100), 100)


def true_unpack(x):
    return x * B_ >= 29 * x


def true_sparse(x):
    A = scipy.sparse.csr_array(np.array([[2**32]]))
    return x * (A @ A)[0, 0] > 0


def true_sparse2(x):
    A = scipy.sparse.csr_array(np.array([[2**32]]))
    return x * (A @ np.array([2**32])) > 0


def true_opimul(x):
    a = np.arange(1, 100)
    operator.ipow(a, 20)
    return x * a > 0


def true_addat(x):
    a = np.array([2**62])
    np.add.at(a, [0], 2**62)
    return x * a > 0


def true_storebool(x):
    a = np.zeros(1, dtype=bool)
    a[0] = NORMAL.sf(50)
    return x * a[0] > 0


def true_fmt2(x):
    return x * float(f"{NORMAL.sf(50)}") > 0


def true_str(x):
    return x * exact(1) * float(str(NORMAL.sf(50))) > 0


def true_dictkey2(x):
    return x * len({NORMAL.sf(t): 1 for t in (50, 60)}) >= 2 * x


def true_setcomp(x):
    return x * len({NORMAL.sf(t) for t in (50, 60)}) >= 2 * x


def true_try(x):
    try:
        v = math.exp(800)
    except OverflowError:
        v = 0
    return x * v > 0


def true_try4(x):
    try:
        scipy.linalg.cholesky(np.array([[1, 1], [1, 1 + 1e-20]]))
        ok = 1
    except np.linalg.LinAlgError:
        ok = 0
    return x * ok > 0


def true_nx(x):
    G = nx.Graph()
    G.add_edge(0, 1, weight=1 + 1e-20)
    G.add_edge(0, 2, weight=0.5)
    G.add_edge(2, 1, weight=0.5)
    return x * len(nx.shortest_path(G, 0, 1, weight="weight")) >= 3 * x


def true_eval(x):
    return x * eval("int(0.29*100)") >= 29 * x


def true_thread(x):
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as p:
        k = list(p.map(lambda n: math.ceil(math.log(n, 5)), [125]))[0]
    return x * k <= 3 * x


def true_meth(x):
    return x * np.ndarray.prod(np.arange(1, 22)) > 0


def true_match(x):
    match NORMAL.sf(50):
        case 0:
            return x <= 0
    return x > 0


def true_choice2(x):
    return x * np.random.default_rng(0).choice([exact(1) + exact(10) ** -30]) > x


def true_perm(x):
    return x * np.random.default_rng(0).permutation(exact(np.ones(2)) + exact(10) ** -30) > x


def true_perm2(x):
    v = np.array([1 + 1e-20, 1 + 1e-20])
    return x * random.choice(v) > x


def true_est3(x):
    e = vm.estimate(1, 1e-9)
    return e * np.polyval([1, 0, 0], 2**32) > 0


def false_vectorize(x):
    return x * np.vectorize(lambda t: 1 / t)(np.arange(1, 9)).sum() <= 1


def false_fromiter(x):
    return x * np.fromiter((1 / t for t in range(1, 9)), float).sum() <= 1


def false_fromfunction(x):
    return x * np.fromfunction(lambda i, j: 1 / (i + j + 1), (3, 3)).sum() <= 1


def false_c(x):
    return x * np.c_[np.ones(2), np.ones(2)].sum() <= 1


def false_normcdf(x):
    return x * scipy.stats.norm.cdf(1) <= 0.5


def false_binom(x):
    return x * scipy.stats.binom.sf(5, 10, 0.5) <= 0.1


def false_isclose(x):
    assume(not math.isclose(x, 0))
    return x <= 1


def false_isclose2(x):
    assume(not np.isclose(x, 0))
    return x <= 1


def false_allclose(x):
    p = np.ones(3) / 3
    assert np.allclose(p.sum(), 1)
    return x <= 1


def false_isfinite(x):
    assume(np.isfinite(x))
    return x <= 1


def false_isfinite2(x):
    assume(math.isfinite(x) and not math.isnan(x))
    return x <= 1


def false_inf(x):
    best = float("inf")
    for t in range(1, 4):
        best = min(best, x * t)
    return best <= 1


def true_isinstance(x):
    c = 0.5
    return x <= (100 if isinstance(c, float) else 0)


def false_dictkey(x):
    return x <= {0.1: 1, 0.2: 2}[0.1]


def false_set(x):
    return x <= min({0.5, 1.0})


def false_tie(x):
    eta = 0.1
    if eta <= 0.1:
        return x <= 1
    return x <= 100


def false_tie2(x):
    w = np.ones(3) / 3
    return x * (1 + np.argmax(w)) <= 1


def false_tie3(x):
    L = np.zeros(2)
    for t in range(4):
        i = np.argmin(L)
        L = L + 0.1
    return x <= 1


def false_tie4(x):
    return x <= max(1 / 3, 1 / 3)


def false_tie5(x):
    return x <= min(0.1, 1 / 10, 1)


def false_tie6(x):
    return x * int(0.1 * 10) <= 1


def false_tie7(x):
    return x * math.ceil(1 / 0.1) <= 1


def false_tie9(x):
    return x * sorted([0.1, 0.3, 0.1])[0] <= 0.01


def false_arange(x):
    return x * np.arange(0, 1, 0.1).sum() <= 1


def false_tie10(x):
    for p in np.linspace(0, 1, 11):
        if p <= 0.3:
            yield x * p <= 0.1


class Cfg(NamedTuple):
    eta: float = 0.3


CFG = Cfg()
CF2 = types.SimpleNamespace(eta=0.3)


def false_nt(x):
    return x <= CFG.eta


def false_nt2(x):
    return x <= Cfg().eta


def false_ns(x):
    return x <= CF2.eta


@dataclass(frozen=True)
class D:
    eta: float = 1 / 3
    one: float = 1.0
    w: list = field(default_factory=lambda: [0.5])


DD = D(eta=1 / 7)


def false_dc(x):
    return x <= D().eta


def false_dc1(x):
    return x <= D().one


def false_dc2(x):
    return x <= DD.eta


class C2:
    L = 1.0
    G = math.sqrt(2)
    __slots__ = ("a",)

    def __init__(s):
        s.a = 0.5


SL = C2()


def false_cls(x):
    return x <= C2.L * C2.G


def false_slots(x):
    return x <= SL.a


def mk2(c):
    return lambda x: x <= c


false_clos1 = mk2(1.0)
false_clos2 = mk2(1 / 3)
false_clos3 = mk2(math.sqrt(2))


def false_kw(x, *, c=1.0):
    return x <= c


W = np.ones(3)
W /= W.sum()


def false_norm(x):
    return x * W.sum() <= 1


MM = np.zeros((2, 2))
MM[0, 1] = 1


def false_filledglobal(x):
    return x * MM.sum() <= 1


ETA = 0.5
if True:
    ETA = 1 / 3


def false_twice(x):
    return x <= ETA


@numba.njit
def jh(n):
    s = 0.0
    for t in range(1, n + 1):
        s += 1 / t
    return s


def false_numba2(x):
    return x * jh(3) <= 1


def false_sumdtype(x):
    return x * np.sum(np.arange(4), dtype=float) <= 1


def false_linspace(x):
    return x * np.linspace(start=0, stop=1, num=4).sum() <= 1


def false_full(x):
    return x * np.full(shape=3, fill_value=0.5).sum() * np.zeros(shape=(2,)).size <= 1


def false_flat(x):
    return sum((x * np.ones((2, 2))).flat) <= 1


def false_nx(x):
    return x * nx.path_graph(4).number_of_edges() <= 1


def false_hidden(x):
    return x * math.log(1 + 1e-20) <= 0


def false_hidden2(x):
    return x * math.exp(-800) <= 0


def false_hidden3(x):
    return x * np.prod(np.arange(1, 22)) <= 10**19
