"""What the search reports. The whole corpora are in tests/benchmarks/refuting.py."""

import subprocess
import sys
import time
import tracemalloc
from fractions import Fraction

import pytest

from tests.models.common import findings, instance, lemmas
from verify.formula.reading import read
from verify.models import Search, looks_false, samples
from verify.prover.weighing import holds
from verify.prover.work import budget

CORPUS = lemmas("corpus")


def test_nearly_all_false_lemmas_of_the_corpus_fall_quickly():
    false = [lemma for lemma in CORPUS if not lemma["truth"]]
    missed = [x["id"] for x in false if not findings(x["claim"], *x["where"], steps=300_000).witness]
    assert len(missed) <= 3, missed


def test_no_true_lemma_is_refuted_or_looks_false():
    for lemma in (lemma for lemma in CORPUS if lemma["truth"]):
        assertion = read(lemma["claim"], lemma["where"])
        assert not findings(lemma["claim"], *lemma["where"], steps=15_000).witness, lemma["id"]
        assert not looks_false(assertion, 5_000), lemma["id"]


def test_a_witness_is_small_round_and_right():
    witness = findings(r"\|x\|_1 \le 2 \|x\|_2").witness
    x = witness.values["x"]
    assert len(x) == witness.values["d"] == 5
    assert sum(map(abs, x)) ** 2 > 4 * sum(entry**2 for entry in x)
    assert all(entry.denominator <= 10 for entry in x)


def test_a_function_is_given_by_its_formula():
    where = r"f \text{ is convex}", r"f \text{ is } L\text{-smooth}", r"\forall y: f(y) \ge 0"
    assert findings(r"\|\nabla f(x)\|^2 \le L f(x)", *where).witness.values["f"].startswith("0.5 x^2")


def test_the_first_failing_horizon_is_found():
    first = next(n for n in range(1, 999) if sum(t**-0.5 for t in range(1, n + 1)) > 1.9 * n**0.5)
    assert findings(r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le 1.9\sqrt{T}").witness.values == {
        "T": Fraction(first)
    }


def test_the_false_link_of_a_chain_is_named():
    assertion = read(r"0 \le \|x\| \le \|x\|_\infty \le \|x\|_1", [])
    assert Search(assertion).run(50_000).witness.link.args == assertion.claim.args[1:3]


@pytest.mark.parametrize(
    "lemma",
    [
        (r"\sum_{t=1}^T (0.1 + 0.2) a_t = 0.3 \sum_{t=1}^T a_t",),
        (r"\sqrt{\|x\|^2 + 10^{-30}} > \|x\|",),
        (r"\mathbb{P}(Z \ge t) > 0", r"Z \sim N(0,1)"),
        (r"\mathbb{P}(Z \ge 0) = 1/2", r"Z \sim N(0, \sigma^2)"),
        (r"\delta_1 \le 1/c", "c > 0", r"\delta_t \ge 0", r"\delta_{t+1} \le \delta_t - c\delta_t^2"),
        (r"a_1 \le 0", r"a_{t+1} \ge 2 a_t", r"a_t \le 1"),
        (r"a_1 = 0", r"a_t \in \mathbb{Z}", r"a_t = 2 a_{t+1}"),
        (r"|f(x) - f(y)| \ne 1/2", r"f : \mathbb{R} \to \mathbb{Z}"),
        (r"c \le 0", r"a_{t+1} = a_t - c", r"a_t \ge 0"),
        (
            r"\mathbb{E}[X] \le 0",
            r"X \text{ is a random variable}",
            r"\forall s > 0: \mathbb{E}[e^{s X}] \le e^{s^2}",
        ),
        (r"f(x) = f(y)", r"f \text{ is convex}", r"\forall z \in \mathbb{R}^d: f(z) \le 1"),
    ],
)
def test_rounding_or_a_finite_part_of_an_infinite_condition_refutes_nothing(lemma):
    assert not findings(*lemma).witness


@pytest.mark.parametrize(
    "lemma",
    [
        (r"\|x - y\|^2 \le 1.999999 (\|x\|^2 + \|y\|^2)",),
        (r"\|x\| < \|x\|_1", r"x \ne 0", r"x \in \mathbb{R}^d", r"d \ge 2"),
        (r"\sum_{t=0}^\infty t \gamma^t \le \frac{1}{1-\gamma}", r"0 < \gamma < 1"),
        (
            r"\mathbb{E}[XYZ] = \mathbb{E}[X]\mathbb{E}[YZ]",
            *[rf"{x} \text{{ are independent}}" for x in ("X, Y", "Y, Z", "X, Z")],
        ),
        (
            r"\mathbb{E}[\min_{1 \le i \le n} X_i] \ge \mathbb{E}[X_1] - 1/2",
            r"X_1, \dots, X_n \text{ are i.i.d.}",
            r"0 \le X_i \le 1",
        ),
        (
            r"\|P v\|_1 \le \|v\|_1",
            r"P \in \mathbb{R}^{n \times n}",
            r"P_{i,j} \ge 0",
            r"\forall i: \sum_{j=1}^n P_{i,j} = 1",
        ),
        (r"|f(x) - f(y)| \le \|x - y\|_\infty", r"\forall u, v: |f(u) - f(v)| \le \|u - v\|"),
    ],
)
def test_ties_equations_and_dependence_are_found(lemma):
    assert findings(*lemma, steps=300_000).witness


def test_an_undefined_claim_is_neither_refuted_nor_checked():
    found = findings(r"\sum_{t=1}^T a_t / \sqrt{a_t} \ge 0", r"a_t \ge 0")
    assert (found.witness, found.checked) == (None, False)
    assert 0 in found.undefined.values["a"]


def test_checked_needs_instances_that_say_something():
    assert findings(r"\|x + y\| \le \|x\| + \|y\|").checked
    assert not findings(r"\|x\| \le \|y\|", r"\|x\| + \|y\| \le 0").checked
    impossible = findings(r"\|x\| \le 1", r"\|x\| < 0")
    assert not impossible.checked
    assert "no instance" in impossible.summary


def test_the_conditions_of_every_lemma_have_an_instance():
    for lemma in CORPUS:
        with budget(None, 10**9):
            assert Search(read(lemma["claim"], lemma["where"]), prover=holds).instance(), lemma["id"]


@pytest.mark.parametrize(
    "where",
    [
        (r"f \text{ is } \mu\text{-strongly convex}", r"f \text{ is } G\text{-Lipschitz}", r"\mu > 0"),
        (r"\forall t \ge 1: a_{t+1} \le a_t - 1", r"\forall t \ge 1: a_t \ge 0"),
        (r"\forall t \ge 1: \eta_t = 1/t", r"\forall t \ge 1: \eta_t \ge 10^{-9}"),
        (r"\forall t \ge 1: a_{t+1} = a_t - 1", r"a_1 = 50", r"\forall t \ge 1: b_t = \sum_{s=1}^t 1/a_s"),
        (
            r"X_t \text{ are independent}",
            r"\forall t \ge 1: X_t \sim \mathrm{Rademacher}",
            r"\forall t \ge 1: (\sum_{s=1}^t X_s)^2 \ge t^2 - 100 t",
        ),
        (r"A \succ 0", r"\operatorname{tr}(A) \le 0"),
        (r"X \text{ is a random variable}", r"\mathbb{E}[X^2] < \mathbb{E}[X]^2"),
        (r"X \sim N(0, 1)", r"X \le 100"),
        (r"x \in \mathbb{R}^d", r"\|x\|^2 \le -10^{-30}"),
        (r"x^* = \arg\min_{x > 0} x",),
    ],
)
def test_impossible_conditions_have_no_instance(where):
    assert instance(*where) is None


def test_a_search_is_repeatable_and_resumes():
    assertion = read(r"\sum_{t=1}^T a_t^2 \le (\sum_{t=1}^T |a_t|)^2", [])
    whole, halves = Search(assertion), Search(assertion)
    halves.run(20_000)
    assert halves.run(20_000).summary == whole.run(40_000).summary


def test_a_deadline_ends_the_search():
    search = Search(read(r"\|x + y\| \le \|x\| + \|y\|", []))
    assert not search.run(10**12, time.monotonic() - 1).checked


def test_samples_meet_the_conditions_and_tell_claims_apart():
    where = [r"x_{t+1} = x_t - \eta g_t", r"\|g_t\| \le G", r"\eta > 0"]
    true, false = (read(rf"\|x_{{T+1}} - x_1\| \le {c} \eta G T", where) for c in ("1", "0.01"))
    batches = list(samples(true))
    assert all(batch.holds(true.claim).all() for batch in batches)
    assert not all(batch.holds(false.claim).all() for batch in batches)


def test_the_search_starts_without_scipy_or_sympy():
    code = "import sys, verify.models; sys.exit(bool({'scipy', 'sympy'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_confirmation_that_runs_out_of_work_is_finished_by_a_longer_run(monkeypatch):
    monkeypatch.setattr("verify.models.search.LEEWAY", 20_000)
    search = Search(read(r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le 1.98\sqrt{T}", []))
    first = search.run(60_000)
    assert (first.witness, first.checked) == (None, False)
    assert search.run(2_000_000).witness


def test_a_model_that_is_too_large_takes_no_memory():
    tracemalloc.start()
    for claim in r"\|\Pi_{\Delta_d}(x)\| \le 1", r"\|x x^\top\|_F \ge 0":
        assert not findings(claim, r"x \in \mathbb{R}^d", r"d \ge 9000").checked
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e8
