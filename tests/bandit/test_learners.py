import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import null_space
from scipy.stats import chisquare, kstest

from tests.bandit.cases import BODIES, grid, quick, random_polytope, untidy_paths
from verify import VerifyError
from verify.online import Graph, KSets, Paths, simulate
from verify.online.bandit import DECREMENT, FKM, Ball, Box, GradientDescent, Polytope, SCRiBLe, strategies
from verify.online.streams import Streams

both = pytest.mark.parametrize("kind", [FKM, SCRiBLe])


def drifting(body, rounds):
    losses = np.random.default_rng(0).normal(1, 1, (rounds, body.d))
    return losses / (np.abs(losses @ body.centre) + np.linalg.norm(losses, axis=1) * body.outradius)[:, None]


def history(learner, losses, replicas=1):
    rounds = learner.rounds(lambda t, plays: plays @ losses[t], len(losses), replicas=replicas)
    return [np.array(column) for column in zip(*rounds, strict=True)]


@both
@pytest.mark.parametrize("name", BODIES)
def test_stepping_is_replica_zero_on_any_number_of_threads(kind, name):
    body = BODIES[name]()
    learner, losses, total = kind(body, horizon=50, seed=4), drifting(body, 50), 0
    for loss in losses:
        total += loss @ learner.predict()
        learner.update(loss @ learner.predict())
    one, three = (simulate(learner, losses, replicas=5, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.history, three.history)
    assert one.regrets[0] + one.best_loss == pytest.approx(total)


@pytest.mark.parametrize("name", BODIES)
@pytest.mark.parametrize("strength", [1, 4])
def test_scrible_plays_the_argmin_to_the_stated_decrement(name, strength):
    body = BODIES[name]()
    learner = SCRiBLe(body, strength * 0.5 / body.dimension)
    points, plays, losses, estimates = (column[:, 0] for column in history(learner, drifting(body, 25)))
    span = np.eye(body.d)
    if name == "flows":
        span = null_space(null_space(body.paths.vectors - body.centre, 1e-9).T)
    for t, x in enumerate(points):
        _, gradient, hessian = body.barrier(body.centre + (x - body.centre) / (1 - body.margin))
        residual = (gradient + learner.eta * estimates[:t].sum(axis=0) * (1 - body.margin)) @ span
        assert residual @ np.linalg.solve(span.T @ hessian @ span, residual) <= (1.5 * DECREMENT) ** 2
        if name != "flows":
            step = plays[t] - x
            assert step @ hessian @ step == pytest.approx(1, rel=1e-5)
            expected = body.dimension * losses[t] * hessian @ step
            assert np.linalg.norm(estimates[t] - expected) <= 1e-5 * np.linalg.norm(expected)


@quick
@given(st.data(), strategies.polytopes() | st.sampled_from(["ball", "box"]).map(lambda name: BODIES[name]()))
def test_fkm_takes_projected_steps_on_convex_losses(data, body):
    loss, delta = data.draw(strategies.convex_losses(body.d)), body.inradius / 4
    learner = FKM(body, 0.01, delta=delta, loss_bound=1e6)
    expected = body.centre
    for (x,), (y,), (value,), (g,) in learner.rounds(lambda _, plays: loss(plays), 8):
        assert body.contains(y)
        np.testing.assert_allclose(x, expected, atol=1e-4 * body.inradius)
        assert np.linalg.norm(y - x) == pytest.approx(delta)
        np.testing.assert_allclose(g, body.d * value * (y - x) / delta**2, atol=1e-6 * abs(value) / delta)
        wide = body.project(body.centre + (x - 0.01 * g - body.centre) / 0.75)
        expected = body.centre + 0.75 * (wide - body.centre)


@both
def test_exploration_is_uniform_on_the_ellipsoid(kind):
    """Archimedes: each coordinate of a uniform point on the sphere of R^3 is uniform."""
    body = random_polytope(3, 8)
    learner = kind(body, horizon=100, loss_bound=10)
    (x,), (y,), _, _ = history(learner, np.ones((1, 3)), replicas=5000)
    root = (
        np.linalg.cholesky(body.barrier(body.centre).hessian)
        if kind is SCRiBLe
        else np.eye(3) / learner.delta
    )
    assert min(kstest(column, "uniform", (-1, 2)).pvalue for column in ((y - x) @ root).T) > 1e-3


@both
@pytest.mark.parametrize("name", ["interval", "ball", "box", "needle"])
def test_no_play_leaves_in_a_million_rounds_against_the_boundary(kind, name):
    body = BODIES[name]()
    normal, offset = {"ball": (np.eye(3)[0], 1.3), "box": (np.eye(3)[1], 0.2)}.get(name) or (
        body.A[0],
        body.b[0],
    )
    bound = float(np.abs(body.oracle([normal, -normal]) @ normal).max())
    options = {"eta": 0.5 / (body.dimension * bound)} if kind is SCRiBLe else {"horizon": 10**6}
    learner = kind(body, loss_bound=bound, **options)
    players = learner.start(Streams.from_seed(0, 1))
    heights = -players.play(np.tile(-normal, (10**6, 1)))
    assert offset - (offset - normal @ body.centre) / 2 < heights.max() <= offset
    assert body.contains(players.predict()).all()


def test_scrible_goes_on_where_floats_cannot_reach_the_decrement():
    """A slack of 1e-11 has five digits. Long runs with the largest eta do stray so near a facet."""
    body = random_polytope(3, 8)
    players = SCRiBLe(body, 0.01, loss_bound=10).start(Streams.from_seed(0, 200))
    players.state.sums[:] = -1e11 * players.shape.normals[:, 0]
    players.play(np.zeros((1, 3)))
    for _ in range(50):
        plays = players.predict()
        assert body.contains(plays).all()
        assert (body.b[0] - plays @ body.A[0]).max() < 1e-9
        players.update(plays[:, 0])


@both
def test_paths_are_real_and_drawn_in_proportion_to_the_flow(kind):
    paths = untidy_paths()
    learner = kind(paths, horizon=1000)
    points, plays, _, _ = history(learner, np.tile(np.arange(10) / 10, (30, 1)), replicas=2000)
    assert plays.dtype.kind == "i"
    assert {*map(tuple, plays[::10].reshape(-1, 10))} == {*map(tuple, paths.vectors)}
    assert np.abs((plays - points).mean(axis=(0, 1))).max() < 5 * 0.5 / np.sqrt(60_000)


def test_parallel_edges_are_drawn_evenly():
    learner = SCRiBLe(Paths(Graph(["st"] * 5), "s", "t"), horizon=10)
    assert chisquare(history(learner, np.ones((1, 5)), replicas=5000)[1].sum(axis=(0, 1))).pvalue > 1e-3


@pytest.mark.parametrize("kind", [GradientDescent, FKM, SCRiBLe])
def test_regret_is_within_a_bound_that_bites(kind):
    learner = kind(Ball(2), horizon=10_000)
    regret = simulate(learner, np.tile([0.6, 0.8], (10_000, 1)), replicas=20).mean_regret
    assert learner.bound(10_000) / 5 < regret < learner.bound(10_000) < 5000


def test_scrible_learns_the_shortest_path():
    paths = grid(3)
    loss = 1.0 - paths.vectors[2]
    result = simulate(SCRiBLe(paths, horizon=30_000), np.tile(loss, (30_000, 1)), replicas=4)
    assert result.best_decision.tolist() == paths.vectors[2].tolist()
    assert result.mean_regret < 30_000 * (paths.vectors @ loss).mean() / 3


def test_defaults_are_the_theorems():
    T, box = 10**6, Box([-3, -4], [3, 4])
    fkm = FKM(box, horizon=T, loss_bound=2, lipschitz=0.5)
    assert fkm.bound(T) == pytest.approx(2 * np.sqrt(5 * 2 * 2 * 0.5 * (1 + 5 / 3)) * T**0.75)
    scrible = SCRiBLe(random_polytope(3, 7), horizon=T, loss_bound=2)
    assert scrible.bound(T) == pytest.approx(2 * 3 * 2 * np.sqrt(7 * T * np.log(T)) + 2 * 2)
    assert GradientDescent(box, horizon=T, lipschitz=2).bound(T) == pytest.approx(5 * 2 * np.sqrt(T))


@pytest.mark.parametrize("horizon", [1, 2, 5])
def test_short_horizons_are_clamped(horizon):
    assert FKM(Ball(3, 2), horizon=horizon).delta == 1
    learner = SCRiBLe(Box([0] * 3, [1] * 3), horizon=horizon, loss_bound=7)
    assert learner.eta * 3 * 7 == pytest.approx(0.5)
    assert learner.bound(horizon) >= 14
    assert SCRiBLe(learner.body, 1.01 * learner.eta, loss_bound=7).bound(horizon) is None


def test_gradient_descent_by_hand():
    learner, played = GradientDescent(Box([0, 0], [2, 2]), 0.5), []
    for gradient in [[1, -1], [4, 0], [-1, -4], [0, 0]]:
        played.append(learner.predict().tolist())
        learner.update(gradient)
    assert played == [[1, 1], [0.5, 1.5], [0, 1.5], [0.5, 2]]


@pytest.mark.parametrize("name", BODIES)
def test_gradient_descent_is_a_loop_of_projections(name):
    body = BODIES[name]()
    losses, x, total = drifting(body, 40), body.centre, 0
    for loss in losses:
        x, total = body.project(x - 3 * loss), total + loss @ x
    result = simulate(GradientDescent(body, 3), losses, replicas=2)
    assert result.mean_regret + result.best_loss == pytest.approx(total)


@both
def test_a_refused_loss_loses_nothing(kind):
    learner, twin = (kind(Ball(2), horizon=9) for _ in range(2))
    with pytest.raises(VerifyError, match="call predict"):
        learner.update(0.5)
    learner.predict(), twin.predict()
    for loss, message in [
        (2, "round 1 is 2.*loss_bound"),
        ([1, 0], "one number"),
        (np.nan, "finite"),
        ("a", "real"),
    ]:
        with pytest.raises(VerifyError, match=message):
            learner.update(loss)
    learner.update(0.5), twin.update(0.5)
    assert np.array_equal(learner.predict(), twin.predict())


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: FKM(Ball(2)), "give delta, or the horizon"),
        (lambda: SCRiBLe(Ball(2)), "give eta, or the horizon"),
        (lambda: FKM(Ball(2), 0.1, delta=1), "less than the body's inradius"),
        (lambda: SCRiBLe(KSets(4, 2), horizon=5), "needs a convex body"),
        (lambda: simulate(FKM(Ball(1), horizon=9), [[0], [0], [1e9]]), "round 3"),
        (lambda: simulate(SCRiBLe(Polytope([[1], [-1]], [1, 1]), 50), np.ones((999, 1))), "precision"),
        (lambda: simulate(SCRiBLe(Ball(1), 50), np.ones((999, 1))), "precision"),
    ],
)
def test_misuse_is_named(run, message):
    with pytest.raises(VerifyError, match=message):
        run()


def test_a_step_that_overflows_is_refused():
    with pytest.raises(VerifyError, match="beyond the precision"):
        simulate(GradientDescent(Ball(2), 1e149), np.full((5, 2), 1e100), replicas=1)
