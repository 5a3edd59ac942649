"""FKM and SCRiBLe beside the per-round loops that one would write with NumPy or cvxpy."""

import warnings
from functools import partial
from importlib.util import find_spec

import numpy as np

from tests.bandit.cases import grid, random_polytope
from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from verify.online import simulate
from verify.online.bandit import DECREMENT, FKM, Ball, GradientDescent, SCRiBLe

HORIZON = 10_000


def losses_on(body, rounds):
    """A fixed direction with noise, scaled to at most 1 on the body."""
    rng = np.random.default_rng(0)
    ends = rng.normal(size=body.d) + 0.5 * rng.normal(size=(2, body.d))
    both = np.vstack([ends, -ends])
    return rng.dirichlet([1, 1], rounds) @ ends / np.abs((body.oracle(both) * both).sum(axis=1)).max()


def newton(A, b):
    def argmin(slope, x):
        while True:
            scaled = A / (b - A @ x)[:, None]
            gradient = slope + scaled.sum(axis=0)
            step = np.linalg.solve(scaled.T @ scaled, gradient)
            decrement = np.sqrt(gradient @ step)
            if decrement <= DECREMENT:
                return x
            x = x - (step / (1 + decrement) if decrement > 0.25 else step)

    return argmin


def conic(A, b):
    import cvxpy

    warnings.filterwarnings("ignore", "Solution may be inaccurate")  # the table shows how inaccurate

    x, parameter = cvxpy.Variable(A.shape[1]), cvxpy.Parameter(A.shape[1])
    problem = cvxpy.Problem(cvxpy.Minimize(parameter @ x - cvxpy.sum(cvxpy.log(b - A @ x))))

    def argmin(slope, _):
        parameter.value = slope
        problem.solve(solver="CLARABEL")
        return x.value

    return argmin


def scrible_loop(learner, losses, argmin):
    A, b, n, rng = learner.body.A, learner.body.b, learner.d, np.random.default_rng(0)
    x, slope = learner.body.centre, np.zeros(n)
    for loss in losses:
        scaled = A / (b - A @ x)[:, None]
        root = np.linalg.cholesky(scaled.T @ scaled)
        u = rng.standard_normal(n)
        u /= np.linalg.norm(u)
        slope = slope + learner.eta * n * (loss @ (x + np.linalg.solve(root.T, u))) * (root @ u)
        x = argmin(slope, x)
    return x, slope


def fkm_loop(learner, losses):
    n, delta, eta, rng = learner.d, learner.delta, learner.eta, np.random.default_rng(0)
    x = np.zeros(n)
    for loss in losses:
        u = rng.standard_normal(n)
        u /= np.linalg.norm(u)
        x = x - eta * n / delta * (loss @ (x + delta * u)) * u
        length = np.linalg.norm(x)
        if length > 1 - delta:
            x *= (1 - delta) / length


def decrement(body, x, slope):
    _, gradient, hessian = body.barrier(x)
    return f"{np.sqrt((gradient + slope) @ np.linalg.solve(hessian, gradient + slope)):.0e}"


def our_decrement(learner, losses):
    *earlier, last = learner.rounds(lambda t, plays: plays @ losses[t], len(losses))
    return decrement(learner.body, last.points[0], learner.eta * sum(past.estimates[0] for past in earlier))


def rate(learner, rounds, replicas, repeats=2):
    losses = losses_on(learner.body, rounds)
    simulate(learner, losses[:2], replicas=1)
    return (
        rounds * replicas / seconds(lambda: simulate(learner, losses, replicas=replicas, threads=2), repeats)
    )


def compared(name, ours, loop, target):
    verdict = f"{target}x, {'met' if ours >= target * loop else 'MISSED'}" if target else ""
    return [name, f"{ours:,.0f}", f"{loop:,.0f}", f"{ours / loop:.1f}x", verdict]


def scrible_row(n, m, replicas, target, rounds=HORIZON):
    body = random_polytope(n, m)
    learner, losses = SCRiBLe(body, horizon=HORIZON), losses_on(body, 1000 if target else 100)
    exact = newton(body.A, body.b)
    loop = len(losses) / seconds(lambda: scrible_loop(learner, losses, exact))
    row = compared(f"SCRiBLe, n = {n}, {m} constraints", rate(learner, rounds, replicas), loop, target)
    errors = [our_decrement(learner, losses), decrement(body, *scrible_loop(learner, losses, exact))]
    if not find_spec("cvxpy"):
        return [*row, "not installed", " / ".join(errors)]
    solver, few = conic(body.A, body.b), losses[: 50 if target else 5]
    errors.append(decrement(body, *scrible_loop(learner, few, solver)))
    return [
        *row,
        f"{len(few) / seconds(lambda: scrible_loop(learner, few, solver), 1):,.0f}",
        " / ".join(errors),
    ]


def fkm_row(n, replicas, target):
    learner = FKM(Ball(n), horizon=HORIZON)
    losses = losses_on(learner.body, HORIZON)
    loop = HORIZON / seconds(lambda: fkm_loop(learner, losses))
    return [*compared(f"FKM, ball, n = {n}", rate(learner, HORIZON, replicas), loop, target), "", ""]


def by_hand(name, learner, loop):
    losses = losses_on(learner.body, 2000)

    def run():
        for loss in losses:
            learner.update(loss @ learner.predict())

    return compared(
        name, len(losses) / seconds(run, 5), len(losses) / seconds(lambda: loop(learner, losses), 5), 1
    )


def memory(rounds):
    return peak_megabytes(
        "import numpy as np; from verify.online import simulate; from verify.online.bandit import *\n"
        f"simulate(SCRiBLe(Ball(5), horizon={rounds}), np.full(({rounds}, 5), 0.4), replicas=20)"
    )


def main():
    print("## Bandit learners\n")
    print(
        f"Rounds per second over all replicas, through `simulate` on two threads, tuned for T = {HORIZON:,}. "
        "Our time includes finding the best fixed point at 200 checkpoints. The NumPy loop runs one "
        "replica and solves each argmin to the same Newton decrement; cvxpy uses Clarabel's defaults.\n"
    )
    columns = [
        "Problem",
        "Ours",
        "NumPy loop",
        "Ratio",
        "Target",
        "cvxpy",
        "Last decrement: ours / loop / cvxpy",
    ]
    rows = [
        scrible_row(5, 12, 100, 30),
        scrible_row(30, 80, 20, 8),
        scrible_row(50, 120, 20, None, rounds=2000),
        fkm_row(5, 1000, 50),
        fkm_row(50, 200, None),
    ]
    print_table(columns, rows)
    small, polytope = SCRiBLe(random_polytope(5, 12), horizon=HORIZON), random_polytope(30, 80)
    others = {
        "SCRiBLe, paths of a 3x3 grid": rate(SCRiBLe(grid(3), horizon=HORIZON), HORIZON, 40, 1),
        "SCRiBLe, paths of an 8x8 grid": rate(SCRiBLe(grid(8), horizon=HORIZON), 1000, 20, 1),
        "FKM, paths of an 8x8 grid": rate(FKM(grid(8), horizon=HORIZON), HORIZON, 20, 1),
        "FKM, n = 30, 80 constraints": rate(FKM(polytope, horizon=HORIZON), HORIZON, 20, 1),
        "Gradient descent, n = 30, 80 constraints": rate(GradientDescent(polytope, 0.01), HORIZON, 1, 1),
    }
    print_table(
        ["Other uses", "Rounds per second"], [[name, f"{value:,.0f}"] for name, value in others.items()]
    )
    exact = partial(scrible_loop, argmin=newton(small.body.A, small.body.b))
    rows = [
        by_hand("SCRiBLe, n = 5, 12 constraints", small, exact),
        *(by_hand(f"FKM, ball, n = {n}", FKM(Ball(n), horizon=HORIZON), fkm_loop) for n in (5, 50)),
    ]
    print_table(["By `predict` and `update`", *columns[1:5]], rows)
    peaks = [[f"{rounds:,}", f"{memory(rounds):.0f}"] for rounds in (10**5, 10**6)]
    print_table(["Rounds of SCRiBLe, 20 replicas", "Peak memory (MB), with the losses"], peaks)


if __name__ == "__main__":
    main()
