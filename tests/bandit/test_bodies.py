from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

from tests.bandit.cases import BODIES, grid, quick, random_polytope, untidy_paths
from verify import VerifyError
from verify.online import Graph, KSets, Paths
from verify.online.bandit import DECREMENT, Ball, Box, FlowPolytope, Polytope, strategies

SQUARE = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])


def faces(body, sizes):
    for size in sizes:
        for rows in map(list, combinations(range(len(body.b)), size)):
            if np.linalg.matrix_rank(body.A[rows]) == size:
                yield body.A[rows], body.b[rows]


def feasible(body, points):
    return np.array([x for x in points if np.all(body.A @ x <= body.b + 1e-8)])


@quick
@given(st.data(), strategies.polytopes(max_dim=3, max_cuts=4))
def test_projection_is_the_nearest_point_of_any_face(data, body):
    near = data.draw(strategies.points_near_boundary(body))
    point = body.centre + (near - body.centre) * data.draw(st.sampled_from([1, 1.01, 2, 50]))
    feet = [point - np.linalg.pinv(A) @ (A @ point - b) for A, b in faces(body, range(1, body.d + 1))]
    candidates = feasible(body, [point, *feet])
    nearest = candidates[np.linalg.norm(candidates - point, axis=1).argmin()]
    assert body.contains(body.project(point))
    np.testing.assert_allclose(body.project(point), nearest, atol=1e-7)


@quick
@given(strategies.polytopes(max_dim=3, max_cuts=4))
def test_oracle_and_radii_agree_with_the_vertices(body):
    vertices = feasible(body, [np.linalg.solve(A, b) for A, b in faces(body, [body.d])])
    weights = np.random.default_rng(0).integers(-2, 3, (12, body.d))
    least = (weights @ vertices.T).min(axis=1)
    np.testing.assert_allclose((body.oracle(weights) * weights).sum(axis=1), least, atol=1e-8)
    farthest = np.linalg.norm(vertices - body.centre, axis=1).max()
    assert farthest * (1 - 1e-9) <= body.outradius <= farthest * np.sqrt(body.d) * (1 + 1e-9)
    assert body.inradius == pytest.approx(
        min((body.b - body.A @ body.centre) / np.linalg.norm(body.A, axis=1))
    )


@pytest.mark.parametrize("distance", [3, 30, 1e4])
def test_projection_in_high_dimension_meets_the_optimality_conditions(distance):
    body, rng = random_polytope(30, 80), np.random.default_rng(1)
    for point in body.centre + distance * rng.normal(size=(10, 30)):
        nearest = body.project(point)
        tight = body.A[body.b - body.A @ nearest < 1e-7]
        assert body.contains(nearest)
        assert nnls(tight.T, point - nearest)[1] < 1e-9 * distance


@pytest.mark.parametrize("distance", [0.3, 3, 300])
def test_projection_on_flows_sees_every_path_at_an_obtuse_angle(distance):
    """The vertices of a flow polytope are highly degenerate."""
    body, rng = FlowPolytope(grid(5)), np.random.default_rng(2)
    for point in [*(distance * rng.normal(size=(20, body.d))), *(distance * body.paths.vectors[:10])]:
        nearest = body.project(point)
        assert body.contains(nearest)
        assert ((body.paths.vectors - nearest) @ (point - nearest)).max() < 1e-9 * distance**2


@pytest.mark.parametrize("name", BODIES)
def test_barrier_derivatives_match_differences_and_vanish_at_the_centre(name):
    body, rng = BODIES[name](), np.random.default_rng(3)
    x, other = (body.project(body.centre + rng.normal(size=body.d)) / 2 + body.centre / 2 for _ in range(2))
    h = 1e-4 * (other - x if name != "interval" else np.ones(1))
    here, ahead, behind = body.barrier(x), body.barrier(x + h), body.barrier(x - h)
    assert (ahead.value - behind.value) / 2 == pytest.approx(here.gradient @ h, rel=1e-5)
    assert (ahead.gradient - behind.gradient) @ h / 2 == pytest.approx(h @ here.hessian @ h, rel=1e-5)
    centre = body.barrier(body.centre)
    assert abs(centre.gradient @ h) <= DECREMENT * np.sqrt(h @ centre.hessian @ h)


def test_a_box_is_the_polytope_of_its_sides():
    box, polytope = Box([-1, 2], [3, 2.5]), Polytope(SQUARE, [3, 1, 2.5, -2])
    for ours, theirs in zip(box.barrier([0, 2.1]), polytope.barrier([0, 2.1]), strict=True):
        np.testing.assert_allclose(ours, theirs)
    for name in ["centre", "inradius", "outradius"]:
        np.testing.assert_allclose(getattr(box, name), getattr(polytope, name))
    for method in ["project", "oracle"]:
        np.testing.assert_allclose(getattr(box, method)([5, -1]), getattr(polytope, method)([5, -1]))


def test_the_ball():
    ball = Ball(2, 5, [1, 1])
    np.testing.assert_allclose([ball.project([7, 9]), ball.oracle([-3, -4])], [[4, 5], [4, 5]])
    assert ball.contains([[4, 5], [4, 5.001]]).tolist() == [True, False]


def test_flows_ignore_useless_edges():
    body = FlowPolytope(untidy_paths())
    assert (body.d, body.nu, body.dimension) == (10, 7, np.linalg.matrix_rank(body.paths.vectors) - 1)
    assert body.contains(body.paths.vectors).all()
    assert not body.contains(np.vstack([2 * body.centre, body.centre + np.eye(10)])).any()
    assert body.outradius == pytest.approx(np.linalg.norm(body.paths.vectors - body.centre, axis=1).max())


def test_a_deep_graph_has_a_centre():
    """A uniform walk reaches its last edge with chance 2^-100."""
    edges = [edge for i in range(100) for edge in [(i, i + 1), (i, "t")]]
    assert FlowPolytope(Paths(Graph([*edges, (100, "t")]), 0, "t")).centre.min() > 1 / 201


@pytest.mark.parametrize("size", [1e-30, 1e-9, 1, 1e12])
@pytest.mark.parametrize("place", [0, 1, 1e6])
def test_the_kind_of_fault_does_not_depend_on_units(size, place):
    turned = SQUARE @ [[0.6, 0.8], [-0.8, 0.6]] * np.array([[1], [1e-5], [1e7], [1]])

    def build(sides, rows=slice(None)):
        b = np.array(sides) * np.linalg.norm(turned, axis=1) + turned @ [place, place]
        return Polytope(turned[rows], size * b[rows])

    assert build([1, 0, 0.01, 0]).inradius == pytest.approx(0.005 * size, rel=1e-5, abs=0)
    for fault, sides, rows in [
        ("empty", [1, 0, -1e-6, 0], slice(None)),
        ("empty", [1, -2, 1, 1], slice(2)),
        ("flat", [1, 0, 0.3, -0.3], slice(None)),
        ("unbounded", [1, 1, 1, 1], slice(3)),
        ("unbounded", [1, 1, 1, 1], slice(2)),
    ]:
        with pytest.raises(VerifyError, match=f"is {fault}"):
            build(sides, rows)


def test_a_distant_redundant_inequality_is_harmless():
    body = Polytope([[-1, 0], [0, -1], [1, 1], [1, 0], [0, 0]], [0, 0, 1, 1e15, 2])
    np.testing.assert_allclose(body.centre, [1 / 3, 1 / 3], atol=1e-8)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Polytope(SQUARE, [0, 0, 0, 0]), "is flat"),
        (lambda: Polytope([[0, 0]], [-1]), "is empty"),
        (lambda: Polytope([[0, 0]], [1]), "is unbounded"),
        (lambda: Polytope(SQUARE, [1, 1, 1]), "4 rows, but b has 3"),
        (lambda: Polytope([1, -1], [1, 1]), "must be a list of rows"),
        (lambda: Polytope([[1, 0], [1]], [1, 1]), "equal length"),
        (lambda: Polytope(SQUARE, [1, 1, 1, np.nan]), "finite"),
        (lambda: Polytope(np.ones((2000, 1000)), np.ones(2000)), "too many"),
        (lambda: Box([0, 1], [1, 0]), "is empty.*coordinate 1"),
        (lambda: Box([0, 1], [1, 1]), "is flat"),
        (lambda: Box(0, 1), "list of real numbers"),
        (lambda: Ball(2, 0), "radius must be"),
        (lambda: Ball(1, 1e-3, [1e12]), "is flat"),
        (lambda: Ball(2).barrier([1, 0]), "strictly inside"),
        (lambda: Ball(2).project([1, 0, 0]), "shape"),
        (lambda: random_polytope(2, 4).project([1e100, 0]), "too far"),
        (lambda: FlowPolytope(KSets(3, 1)), "built from Paths"),
        (lambda: FlowPolytope(Paths(Graph(["sa", "at", "ax"]), "s", "t")), "only one path"),
        (lambda: FlowPolytope(Paths(Graph(["sa", "ab", "ba", "bt"]), "s", "t")), "form a cycle"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(VerifyError, match=message):
        build()


@pytest.mark.parametrize("name", BODIES)
@quick
@given(data=st.data())
def test_generated_points_and_losses_keep_their_promises(name, data):
    body = BODIES[name]()
    x = data.draw(strategies.points_near_boundary(body))
    assert np.isfinite(body.barrier(x).value)
    assert np.abs(data.draw(strategies.linear_losses(body, 5)) @ x).max() <= 1
    loss = data.draw(strategies.convex_losses(body.d))
    assert loss(body.centre) >= loss(x) + loss.gradient(x) @ (body.centre - x) - 1e-12
