"""The comparator in the proof of Theorem 2.4: what it costs to move it inside, and the barrier there."""

from verify.math import Comparison, Real, exact, log, norm
from verify.online.bandit import Body, Polytope
from verify.papers.bandit_notes._bodies import BODIES, SEARCH, barrier, points
from verify.papers.bandit_notes.theorem_2_4 import theorem
from verify.papers.bandit_notes.theorem_2_4_proof import POINT
from verify.strategies import reals

moving = theorem.step(
    "Moving the comparator costs little", r"\sum_{t=1}^T (f_t(z) - f_t(x^*)) \le 2L\delta T"
)
moving.step(
    "For any affine loss, with the values $a$ at $x^*$ and $b$ at $x_1$",
    r"(1 - \delta) a + \delta b - a \le 2 L \delta",
    assuming=[r"|a| \le L", r"|b| \le L", r"\delta \ge 0"],
).decide(inherit=False)


@moving.check(w=POINT, best=POINT, first=POINT, delta=0.125, d=2, examples=40, polish=300)
def on_the_unit_ball(w: Real, best: Real, first: Real, delta: Real) -> Comparison:
    r"""On the unit ball, where $2L$ is the notes' $GD$"""
    return w @ ((1 - delta) * best + delta * first) - w @ best <= delta * norm(w) * 2


ranged = theorem.step("The range of the barrier", r"D_R \le \nu \log(1/\delta)")
ranged.note(
    "gap",
    r"The notes do not say which point $x^*_\delta$ is. Moving $x^*$ towards $x_1$ works. Moving it towards "
    "the origin, as in the section on FKM, need not.",
)


def barrier_rises_little(K: Body, shrunk: Real, delta: Real) -> Comparison:
    return barrier(K, shrunk) - barrier(K, exact(K.centre)) <= K.nu * log(1 / delta)


@ranged.check(points(BODIES), delta=reals(1e-6, 0.999), **SEARCH)
def towards_the_centre(K: Body, x: Real, delta: Real) -> Comparison:
    return barrier_rises_little(K, (1 - delta) * x + delta * exact(K.centre), delta)


@ranged.control(K=Polytope([[-1], [1]], [1, 100]), x=(-1.0,), delta=0.5)
def towards_the_origin(K: Body, x: Real, delta: Real) -> Comparison:
    """The same when the comparator moves towards the origin"""
    return barrier_rises_little(K, (1 - delta) * x, delta)


ranged.step(
    r"On a polytope, whose slacks are $a_i$ at $x^*$ and $b_i$ at $x_1$",
    r"\sum_{i=1}^m \log \frac{b_i}{(1 - \delta) a_i + \delta b_i} \le m \log(1/\delta)",
    assuming=[r"0 < \delta \le 1", r"a_i \ge 0", "b_i > 0"],
).decide(inherit=False)
ranged.step(
    "On the ball",
    r"-\log(1 - \|(1 - \delta) x^*\|^2) \le \log(1/\delta)",
    assuming=[r"0 < \delta \le 1", r"\|x^*\| \le 1"],
).decide(inherit=False)
