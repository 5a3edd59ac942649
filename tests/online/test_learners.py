import time
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import brentq
from scipy.special import softmax

from tests.online.brute import KINDS, grid, seeded
from verify import logconcave
from verify.errors import VerifyError
from verify.online import (
    FTPL,
    ComponentHedge,
    Explicit,
    FollowTheLeader,
    Graph,
    Hedge,
    KSets,
    LowerBoundSet,
    NeuBartok,
    Noise,
    Oracle,
    Paths,
    Permutations,
    SpanningTrees,
    simulate,
    simulation,
)
from verify.online.streams import TAIL, Streams

CYCLIC = Paths(grid(3), (0, 0), (2, 2))
DAG = Paths(Graph(["sa", "sb", "ab", "at", "bt", "bt", "st", "ts"]), "s", "t")
LEARNERS = {
    "gaussian": lambda: FTPL(KSets(7, 3), 2.0, seed=5),
    "laplace": lambda: FTPL(Permutations(4, 2), 2.0, noise="laplace", seed=5),
    "gumbel": lambda: FTPL(SpanningTrees(grid(3)), 2.0, noise="gumbel", seed=5),
    "blocks": lambda: FTPL(LowerBoundSet(8), 2.0, noise=Noise(blocks=[0, 1, 2, 3, 4, 4, 5, 5]), seed=5),
    "neu": lambda: NeuBartok(CYCLIC, 2.0, seed=5),
    "leader": lambda: FollowTheLeader(DAG),
    "hedge": lambda: Hedge(CYCLIC, 0.3, seed=5),
    "component sets": lambda: ComponentHedge(KSets(7, 3), 0.3, seed=5),
    "component paths": lambda: ComponentHedge(CYCLIC, 0.3, seed=5),
}
LAWS = {
    "gaussian": stats.norm(),
    "laplace": stats.laplace(scale=0.5**0.5),
    "uniform": stats.uniform(-(3**0.5), 12**0.5),
    "exponential": stats.expon(-1),
    "logistic": stats.logistic(scale=3**0.5 / np.pi),
    "gumbel": stats.gumbel_l(np.euler_gamma * 6**0.5 / np.pi, 6**0.5 / np.pi),
}


@pytest.mark.parametrize("name", LEARNERS)
def test_stepping_is_replica_0_on_any_threads_and_blocks(name, monkeypatch):
    learner = LEARNERS[name]()
    losses = np.random.default_rng(0).random((50, learner.d))
    result, suffered = simulate(learner, losses, replicas=7, threads=1), 0.0
    for t, loss in enumerate(losses):
        if t % 2:
            learner.predict()  # asking twice draws once
        suffered += learner.predict() @ loss
        learner.update(loss)
    assert result.best_loss == pytest.approx((np.asarray(learner.decisions) @ losses.sum(axis=0)).min())
    assert result.regrets[0] == pytest.approx(suffered - result.best_loss)
    monkeypatch.setattr(simulation, "BLOCK_ENTRIES", 100)
    for threads in (1, 2, 5):
        assert (simulate(learner, losses, replicas=7, threads=threads).history == result.history).all()
    assert (simulate(learner, losses, replicas=3).history == result.history[:3]).all()
    if name != "leader":
        assert len({*result.regrets, *simulate(learner, losses, replicas=7, seed=6).regrets}) == 14


@pytest.mark.parametrize("law", LAWS)
def test_noise_has_its_law(law):
    draws = Noise(law).draw(Streams.from_seed(0, 100), 200, 10)
    assert LAWS[law].stats() == pytest.approx((0, 1))
    assert stats.kstest(draws.ravel(), LAWS[law].cdf).pvalue > 1e-3
    assert np.abs(np.corrcoef(draws.reshape(100, -1)) - np.eye(100)).max() < 0.12


@pytest.mark.parametrize(
    "law", [*logconcave.LAWS, *(logconcave.piecewise([0, 1, 3], [s, 0, -0.01, -20]) for s in (np.inf, 3))]
)
def test_both_engines_mean_the_same_law(law):
    exact = logconcave.LAWS.get(law, law)
    assert stats.kstest(Noise(law).draw(Streams.from_seed(2, 20), 100, 10).ravel(), exact.cdf).pvalue > 1e-3
    u = np.array([2.0**-53, 1e-9, *np.linspace(0.01, 0.99, 50), 1 - 2.0**-53])
    assert exact.cdf(exact.quantile(u)) == pytest.approx(u, abs=1e-14)
    assert np.isfinite(exact.quantile(u)).all()


def test_normal_draws_in_fine_bins_and_in_the_tail():
    draws = Streams.from_seed(1, 4).normal(2_000_000).ravel()
    assert stats.chisquare(np.bincount((stats.norm.cdf(draws) * 2000).astype(int))).pvalue > 1e-3
    tail = np.abs(draws[np.abs(draws) > TAIL])
    assert stats.binomtest(len(tail), len(draws), 2 * stats.norm.sf(TAIL)).pvalue > 1e-3
    assert stats.kstest(tail, stats.truncnorm(TAIL, np.inf).cdf).pvalue > 1e-3


def test_a_users_oracle_is_called_by_one_thread_at_a_time(monkeypatch):
    stored = np.zeros(4)

    def stateful(weights):
        stored[:] = weights
        time.sleep(1e-5)
        return stored == stored.min()

    monkeypatch.setattr(simulation, "BLOCK_ENTRIES", 100)
    losses = np.random.default_rng(0).random((20, 4))
    own, built_in = (
        simulate(FTPL(X, 1.0), losses, replicas=4, threads=4) for X in (Oracle(stateful, 4), KSets(4, 1))
    )
    assert (own.history == built_in.history).all()


def test_blocks_share_a_draw():
    draws = Noise("uniform", blocks=[7, 3, 7]).draw(Streams.from_seed(0, 2), 5, 3)
    assert (draws[..., 0] == draws[..., 2]).all()
    assert (draws[..., 0] != draws[..., 1]).all()


def test_ftpl_on_two_experts_has_its_exact_regret():
    result = simulate(FTPL([[1, 0], [0, 1]], 3.0), np.tile([1.0, 0.0], (30, 1)), replicas=20_000)
    low, high = result.interval
    assert result.mean_regret == pytest.approx(
        stats.norm.sf(np.arange(30) / 3 / 2**0.5).sum(), abs=high - low
    )
    assert (high - low) / 2 == pytest.approx(1.96 * stats.sem(result.regrets), rel=1e-3)


def test_neu_and_bartok_subtract_uncentred_exponential_noise():
    # The one coordinate is taken when its draw exceeds its summed loss.
    result = simulate(NeuBartok([[0], [1]], 2.0), [[1], [1]], replicas=50_000)
    assert result.mean_regret == pytest.approx(1 + np.exp(-1 / 2), abs=0.01)


@pytest.mark.parametrize(
    "X",
    [KSets(5, 2), CYCLIC, DAG, Explicit([[1, 1, 0], [0, 0, 0], [0, 1, 1], [1, 0, 0]]), Permutations(3, 2)],
)
def test_hedge_draws_from_the_exponential_weights(X):
    total = np.random.default_rng(0).random(X.d)
    plays = Hedge(X, 1.5).decide(total[None], Streams.from_seed(0, 20_000).uniform(X.k))
    counts = [(plays == member).all(axis=1).sum() for member in X.vectors]
    assert stats.chisquare(counts, len(plays) * softmax(-1.5 * X.vectors @ total)).pvalue > 1e-3


def test_hedge_survives_weights_that_underflow():
    assert simulate(Hedge(KSets(3, 1), 1e6), [[1, 0.5, 1]] * 3).history.max() <= 0.5


def stepped_component_hedge(X, eta, seed):
    learner, losses = ComponentHedge(X, eta), np.random.default_rng(seed).random((6, X.d))
    for loss in losses:
        before = learner.weights
        learner.update(loss)
    return learner, before * np.exp(-eta * losses[-1])


@seeded
@given(KINDS["k-sets"], st.floats(0.01, 20), st.integers(0, 100))
def test_component_hedge_on_k_sets(problem, eta, seed):
    X, members = problem
    learner, unprojected = stepped_component_hedge(X, eta, seed)
    shift = brentq(lambda s: np.minimum(unprojected * np.exp(s), 1).sum() - X.k * (1 - 1e-14), -1, 300)
    assert learner.weights == pytest.approx(np.minimum(unprojected * np.exp(shift), 1), abs=1e-7)
    shares, decisions = learner.decomposition()
    assert set(map(tuple, decisions.tolist())) <= set(members)
    assert len(shares) <= X.d
    assert shares @ decisions == pytest.approx(learner.weights, abs=1e-12)


@pytest.mark.parametrize("kind", ["dag", "directed cycles", "undirected"])
@seeded
@given(data=st.data(), eta=st.floats(0.01, 50), seed=st.integers(0, 100))
def test_component_hedge_on_paths(kind, data, eta, seed):
    X, members = data.draw(KINDS[kind])
    learner, unprojected = stepped_component_hedge(X, eta, seed)
    shares, decisions = learner.decomposition()
    assert set(map(tuple, decisions.tolist())) <= set(members)
    assert (shares.min() > 0, shares.sum()) == (True, pytest.approx(1))
    assert (shares @ decisions <= learner.weights + 1e-8).all()
    if X.order is not None:
        assert shares @ decisions == pytest.approx(learner.weights, abs=1e-8)
    if X.graph.directed:
        # A unit flow is the projection if it differs by a potential: then all paths change alike.
        incidence = np.eye(len(X.graph.nodes))
        outflow = learner.weights @ (incidence[X.graph.tails] - incidence[X.graph.heads])
        assert outflow == pytest.approx(incidence[X.source] - incidence[X.target], abs=1e-9)
        change = [np.log(learner.weights[x == 1] / unprojected[x == 1]).sum() for x in np.array(members)]
        assert np.ptp(change) < 1e-8


@pytest.mark.parametrize("kind", [FTPL, NeuBartok, Hedge, ComponentHedge])
@pytest.mark.parametrize("X", [KSets(6, 2), KSets(3, 3), DAG])
def test_regret_is_below_a_bound_that_bites(kind, X):
    T, learner = 1000, kind(X, horizon=1000)
    losses = np.broadcast_to(1.0 - X.vectors[-1], (T, X.d))
    assert simulate(learner, losses, replicas=10).mean_regret <= learner.bound(T) + 1e-9
    assert learner.bound(T) < 0.6 * T * X.k


def test_theorem_1_is_the_default_and_covers_gaussian_noise_only():
    learner = FTPL(KSets(6, 2), horizon=50)
    assert (learner.eta, learner.bound(50)) == pytest.approx((10, 4 * np.sqrt(100 * np.log(15))))
    assert FTPL(KSets(6, 2), 1.0, noise="laplace").bound(50) is None


def test_memory_does_not_grow_with_rounds_times_replicas():
    learner, peaks, done = FTPL(KSets(2, 1), 1.0), [], []
    simulate(learner, [[0.0, 1.0]])
    for rounds in (4000, 40_000):
        tracemalloc.start()
        simulate(learner, np.broadcast_to([0.0, 1.0], (rounds, 2)), threads=1, progress=done.append)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
    assert done[-1] == 1


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: FTPL(DAG), "give eta, or the horizon"),
        (lambda: FTPL(DAG, -1), "eta must be a positive"),
        (lambda: FTPL(DAG, float("nan")), "eta must be a positive"),
        (lambda: FTPL(DAG, 1, noise="cauchy"), "unknown noise"),
        (lambda: FTPL(DAG, 1, noise=Noise(blocks=[0])).predict(), "8 labels"),
        (lambda: simulate(FTPL(DAG, 1, noise=Noise(lambda u: u * np.inf)), np.zeros((9999, 8))), "finite"),
        (lambda: FTPL(DAG, 1).update([1, 0]), "shape"),
        (lambda: ComponentHedge(Permutations(3, 2), 1), "k-sets and paths"),
        (lambda: Hedge(Permutations(30, 10), 1).predict(), "too many to list"),
        (lambda: simulate(FTPL(DAG, 1), np.zeros((0, 8))), "at least one round"),
        (lambda: simulate(FTPL(DAG, 1), np.zeros((1, 8)), replicas=0), "replicas"),
        (lambda: simulate(FTPL(DAG, 1), np.zeros((1, 8)), replicas=10**12), "from 1 to 4,000,000"),
        (lambda: simulate(FTPL(DAG, 1), np.zeros((1, 8)), seed=-1), "seed"),
    ],
)
def test_bad_input(run, message):
    with pytest.raises(VerifyError, match=message):
        run()


@pytest.mark.parametrize("eta", [1e14, 1e20, 1e100])
@pytest.mark.parametrize("X", [KSets(6, 3), CYCLIC, Explicit(KSets(5, 2).vectors)])
def test_hedge_with_a_huge_eta_follows_the_leader(X, eta):
    losses = np.random.default_rng(0).random((50, X.d))
    losses[0] = 0  # nothing to lose in the two rounds in which all members tie
    losses[1] = 1e-6 * losses[1]
    leader = simulate(FollowTheLeader(X), losses, replicas=1).mean_regret
    assert simulate(Hedge(X, eta), losses, replicas=20).regrets == pytest.approx([leader] * 20, abs=1e-4)


def test_hedge_with_a_huge_eta_splits_ties_evenly():
    plays = Hedge(KSets(3, 1), 1e20).decide(np.ones((1, 3)), Streams.from_seed(0, 3000).uniform(1))
    assert stats.chisquare(plays.sum(axis=0, dtype=int)).pvalue > 1e-3


@pytest.mark.parametrize("eta", [1e10, 1e20, 1e100])
def test_component_hedge_with_a_huge_eta_stays_in_its_polytope(eta):
    learner = ComponentHedge(KSets(6, 3), eta)
    for loss in np.random.default_rng(0).random((50, 6)):
        learner.update(loss)
        assert learner.weights.sum() == pytest.approx(3, abs=1e-12)


@pytest.mark.parametrize("noise", ["gaussian", "laplace", Noise(blocks=np.arange(300) // 2)])
def test_stepping_matches_simulation_across_draws_of_noise(noise):
    learner, suffered = FTPL(KSets(300, 7), 2, noise=noise), 0.0
    losses = np.random.default_rng(0).integers(0, 5, (40, 300)) / 4
    for loss in losses:
        suffered += learner.predict() @ loss
        learner.update(loss)
    result = simulate(learner, losses, replicas=1)
    assert result.regrets[0] == suffered - result.best_loss


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulate(FTPL(KSets(2, 1), 1), np.ma.masked_equal([[0, 9]], 9)), "masked"),
        (lambda: simulate(FTPL(KSets(2, 1), 1), [[0, 10**400]]), "too large"),
        (lambda: simulate([[0, 1]], FTPL(KSets(2, 1), 1)), "takes a learner"),
        (lambda: FTPL(KSets(2, 1), 10**400), "eta must be a positive number"),
        (lambda: FTPL(KSets(2, 1), 1, noise=[1]), "unknown noise law"),
    ],
)
def test_odd_arguments(call, message):
    with pytest.raises(VerifyError, match=message):
        call()
