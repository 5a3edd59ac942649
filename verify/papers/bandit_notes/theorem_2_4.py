"""Theorem 2.4: the regret of SCRiBLe, with each line of its proof."""

from bisect import bisect_left

import numpy as np

from verify import Figure, Series, Statement, Table, assume, random_stream
from verify.math import Comparison, Real, exact, log, norm, solve, sqrt, stack
from verify.online import simulate
from verify.online.bandit import Ball, Body, Box, Polytope, SCRiBLe
from verify.papers.bandit_notes import _printed, _runs
from verify.papers.bandit_notes._bodies import BODIES, SEARCH, barrier, derivatives, points
from verify.papers.bandit_notes._means import axes, scrible_means
from verify.papers.bandit_notes._runs import (
    HORIZONS,
    LONG_HORIZONS,
    expected_regret,
    first_axis,
    fresh_seed,
    scrible_bound,
)
from verify.strategies import positive_definite, reals, sequences, sizes, vectors

theorem = Statement(
    "Theorem 2.4",
    r"\mathbb{E}\,\mathrm{Regret} \le \frac{\nu \log(1/\delta)}{\eta} + \eta n^2 L^2 T + 2L\delta T"
    r" = 2nL\sqrt{\nu T \log T} + 2L",
    assuming=[
        r"\text{Algorithm 2 as repaired, with the exact argmin}",
        r"R \text{ a self-concordant barrier with parameter } \nu",
        r"f_t \text{ affine}, \ |f_t| \le L",
        r"\delta = 1/T",
        r"\eta = \frac{1}{nL}\sqrt{\nu \log T / T}",
        r"T \ge 4\nu \log T > 0",
    ],
    uses=["algorithm-2", "definition-2.1", "example-2.2", "example-2.3"],
)
theorem.note(
    "remark",
    r"The notes claim $O(\sqrt{T} \log T)$, which holds once Algorithm 2 is repaired. The constants are our "
    r"reading; the inequality holds for every $\delta \in (0, 1]$ and every $\eta \le 1/(2nL)$.",
)
theorem.note(
    "slip", r"$\eta = O(1/\sqrt{T})$ and $\delta = O(1/T)$ must be read as orders, not as upper bounds."
)
theorem.note(
    "gap",
    r"The notes do not define $D_R$. As the range of $R$ over $K$ it is infinite, so the comparator must be "
    "moved inside before the bound for RFTL is used, not after.",
)
TRIANGLE = Polytope([[-1, 0], [1, 1], [1, -1]], [1, 1, 1])


@theorem.sample(K=[Ball(2), Box([-1, -1], [1, 1])], T=LONG_HORIZONS)
def constant_linear_loss(K: Body, T: int) -> Comparison:
    return expected_regret(SCRiBLe(K, horizon=T), first_axis(K.d, T), 2, 900) <= scrible_bound(K.d, T, K.nu)


@theorem.sample(K=TRIANGLE, T=3000)
def on_a_polytope(K: Body, T: int) -> Comparison:
    return expected_regret(SCRiBLe(K, horizon=T), first_axis(K.d, T), 2, 400) <= scrible_bound(K.d, T, K.nu)


@theorem.false_variant("A fifth of the bound").sample(T=1000)
def a_fifth(T: int) -> Comparison:
    return expected_regret(SCRiBLe(Ball(2), horizon=T), first_axis(2, T), 2, 400) <= scrible_bound(2, T) / 5


linear = theorem.step(
    "Lines 1 to 3: the regret is that of RFTL on the estimates",
    r"\mathbb{E}[f(y_t) - f(z)] = \mathbb{E} \langle \tilde\nabla_t, x_t - z \rangle",
)
POINT = vectors(norm=1)


@linear.check(
    d=sizes(1, 4), A=positive_definite(condition=100), w=POINT, x=POINT, z=POINT, examples=40, polish=0
)
def one_round(A: Real, w: Real, x: Real, z: Real) -> Comparison:
    loss, g = scrible_means(A, x, w)
    return loss - w @ z == g @ (x - z)


RFTL = (
    r"\sum_t \langle g_t, x_t - z\rangle \le \frac{R(z) - R(x_1)}{\eta}"
    r" + \eta \sum_t g_t^\top \nabla^2 R(x_t)^{-1} g_t"
)
rftl = theorem.step("Line 4: the bound for RFTL", RFTL)
rftl.note(
    "remark",
    r"This lecture does not define $\|\cdot\|_t$. We read it as the dual local norm, which RFTL needs, while "
    r"line 5 expands it as the local norm. The second check refutes the bound in that reading too.",
)


def on_the_interval(g: Real, z: Real, eta: Real | int, start: Real | int = 0) -> Comparison:
    """RFTL with R = -log(1 - x^2), whose bound subtracts R at `start`."""
    x, H = map(exact, _printed.leader(eta * (g.cumsum() - g)))
    return (g * (x - z)).sum() <= log((1 - start**2) / (1 - z**2)) / eta + eta * (g**2 / H).sum()


@rftl.check(g=(4.0, -16.0), z=0.92, eta=1.0)
def two_long_steps(g: Real, z: Real, eta: Real) -> Comparison:
    return on_the_interval(g, z, eta)


@rftl.check(a=8, g=(0.5, -2.0), z=7.36, eta=1.0)
def with_the_hessian_for_its_inverse(a: int, g: Real, z: Real, eta: Real) -> Comparison:
    # The same two steps on [-a, a], with R = -log(a^2 - x^2).
    x, H = map(exact, _printed.leader(a * eta * (g.cumsum() - g)))
    return (g * (a * x - z)).sum() <= -log(1 - (z / a) ** 2) / eta + eta * (g**2 * H / a**2).sum()


short = rftl.erratum(
    "missing hypothesis",
    "The bound for RFTL needs steps that are short in the local dual norm.",
    repair=r"\text{the same bound, if every } \eta \|g_t\|^*_t \le 0.68",
)


@short.check(T=sizes(1, 6), steps=sequences(reals(-0.68, 0.68)), examples=60, polish=100)
def short_steps(steps: Real) -> Comparison:
    g, total = [], exact(0)
    for step in steps:
        g.append(step * sqrt(_printed.leader(total)[1]))
        total = total + g[-1]
    # The next leader is the comparator that comes closest to the bound.
    return on_the_interval(stack(g), _printed.leader(total)[0], 1)


@short.step("It holds in every run of our SCRiBLe").check(K=[Ball(1), Ball(4), TRIANGLE], T=[100, 2000])
def runs_of_scrible(K: Body, T: int) -> Comparison:
    learner = SCRiBLe(K, horizon=T, seed=fresh_seed())
    eta, (x, _, f, g) = exact(learner.eta), _runs.run(learner, first_axis(K.d, T))
    z = x[-1]
    return (g * (x - z)).sum() <= (barrier(K, z) - barrier(K, x[0])) / eta + eta * ((K.d * f) ** 2).sum()


growth = short.step(
    "A self-concordant barrier rises at least this fast",
    r"R(z) - R(x) - \langle \nabla R(x), z - x\rangle \ge r - \log(1 + r)",
    assuming=r"r^2 = (z - x)^\top \nabla^2 R(x)\, (z - x)",
)


@growth.check(points(BODIES), share=reals(0.001, 1), **SEARCH)
def between_a_point_and_the_centre(K: Body, x: Real, share: Real) -> list[Comparison]:
    def rises(x: Real, z: Real) -> Comparison:
        gradient, hessian = derivatives(K, x)
        r = sqrt((z - x) @ hessian @ (z - x))
        return barrier(K, z) - barrier(K, x) - gradient @ (z - x) >= r - log(1 + r)

    x = exact(x.value)
    z = x + share * (exact(K.centre) - x)
    assume((z - x).value.any())
    return [rises(x, z), rises(z, x)]


short.step(
    r"So a step of local size $\lambda$ gains at most $-\lambda - \log(1 - \lambda)$",
    r"\lambda r - r + \log(1 + r) \le -\lambda - \log(1 - \lambda)",
    assuming=[r"r \ge 0", r"0 \le \lambda < 1"],
).prove("lam*r - r + log(1 + r) <= -lam - log(1 - lam)", ["r >= 0", "lam >= 0", "lam < 1"])
GAIN = "-lam - log(1 - lam) <= lam**2"
short.step(
    r"That is at most $\lambda^2$", r"-\lambda - \log(1-\lambda) \le \lambda^2 \text{ on } [0, 0.68]"
).prove(GAIN, ["lam >= 0", "lam <= 0.68"])
short.false_variant(r"The same up to $\lambda = 0.69$").prove(GAIN, ["lam >= 0", "lam <= 0.69"])

expanded = theorem.step(
    "Line 5: the norm of the estimate, read as the dual norm",
    r"(\|\tilde\nabla_t\|^*_t)^2 = (n f_t(y_t))^2\, u^\top A_t^{-1} \nabla^2 R(x_t) A_t^{-1} u",
)
dual = expanded.erratum(
    "error",
    "The norm is expanded with the Hessian; the bound for RFTL needs its inverse.",
    repair=r"\tilde\nabla_t^\top \nabla^2 R(x_t)^{-1} \tilde\nabla_t = n^2 f_t(y_t)^2",
)


@expanded.check(x=(0.0,))
def at_the_centre_of_the_ball(x: Real) -> Comparison:
    H = derivatives(Ball(1), x)[1]
    direction = sqrt(H[0])  # A^-1 u
    return direction @ solve(H, direction) == direction @ H @ direction


def squared_norms(K: Body, w: Real, seed: int) -> tuple[Real, Real]:
    """In each round of a run: from the Hessian, and from the loss."""
    x, _, f, g = _runs.run(SCRiBLe(K, horizon=100, seed=seed), w)
    return stack([g[t] @ solve(derivatives(K, x[t])[1], g[t]) for t in range(len(x))]), (K.d * f) ** 2


@dual.check(_runs.games(BODIES, 6), examples=20)
def dual_norms_in_runs(K: Body, w: Real, seed: int) -> Comparison:
    norms, losses = squared_norms(K, w, seed)
    return norms == losses


summed = theorem.step("Line 5: the sum over rounds", r"\sum_t (\|\tilde\nabla_t\|^*_t)^2 = (n f_t(y_t))^2")


@summed.check(n=1, f=(1.0, 1.0))
def two_rounds(n: int, f: Real) -> Comparison:
    return ((n * f) ** 2).sum() == (n * f[-1]) ** 2


@summed.erratum(
    "typo",
    "In our copy line 5 drops the sum over rounds.",
    repair=r"\sum_t (\|\tilde\nabla_t\|^*_t)^2 = \sum_t (n f_t(y_t))^2",
).check(K=[Ball(3), TRIANGLE])
def summed_over_a_run(K: Body) -> Comparison:
    norms, losses = squared_norms(K, exact(first_axis(K.d, 20)), fresh_seed())
    return norms.sum() == losses.sum()


variance = theorem.step(
    "Line 6: the total of the squared norms", r"\mathbb{E}\, n^2 f_t(y_t)^2 \le n", assuming=r"|f_t| \le 1"
)


@variance.check(x=(-0.75, 0.0))
def on_the_disc(x: Real) -> Comparison:
    # f(y) = y_1. At this x the Hessian is diagonal, and so is its root.
    n, H = len(x), derivatives(Ball(2), x)[1]
    return ((n * (x[0] + axes(n)[:, 0] / sqrt(H[0, 0]))) ** 2).mean() <= n


variance.erratum(
    "error",
    r"The term $\eta n T$ should be $\eta n^2 L^2 T$, where $L$ bounds the losses.",
    repair=r"\sum_t n^2 f_t(y_t)^2 \le n^2 L^2 T",
    assuming=r"|f_t| \le L",
).termwise("n**2 * f**2 <= n**2 * L**2", ["f <= L", "f >= -L"])


@variance.exhibit
def the_printed_bound_is_exceeded() -> Table:
    n, T, runs = 10, 100_000, 32
    eta = np.sqrt(np.log(T) / (n * T))
    result = simulate(SCRiBLe(Ball(n), eta), first_axis(n, T), replicas=runs, seed=fresh_seed())
    low, high = result.interval or (np.nan, np.nan)
    printed, repaired = (np.log(T) / eta + eta * factor * T + 2 for factor in (n, n**2))
    return Table(
        "Simulated regret beside the printed and the repaired bound",
        ["Mean regret", "95% interval", r"Bound with $\eta n T$", r"Bound with $\eta n^2 T$"],
        [[f"{result.mean_regret:.0f}", f"{low:.0f} to {high:.0f}", f"{printed:.0f}", f"{repaired:.0f}"]],
        rf"An illustration: {runs} runs on the ball, $n = {n}$, $f_t(x) = x_1$, $T = {T}$, $\delta = 1/T$ "
        r"and the $\eta$ that minimises the printed bound.",
    )


theorem.step(
    "Moving the comparator costs little",
    r"f(x^*_\delta) - f(x^*) \le 2L\delta",
    assuming=r"x^*_\delta = (1 - \delta)\, x^* + \delta x_1",
).prove("(1 - delta)*best + delta*first - best <= 2*L*delta", ["first <= L", "best >= -L", "delta >= 0"])


@theorem.step(
    "The printed form of that cost",
    r"f(x^*_\delta) - f(x^*) \le \delta G D",
    assuming=r"G = \|\nabla f\|,\ D \text{ the diameter of } K",
).check(w=POINT, best=POINT, first=POINT, delta=0.125, d=2, examples=40, polish=300)
def on_the_unit_ball(w: Real, best: Real, first: Real, delta: Real) -> Comparison:
    return w @ ((1 - delta) * best + delta * first) - w @ best <= delta * norm(w) * 2


first = theorem.step(
    "The bound for RFTL subtracts $R(y_1)$", r"\text{Line 4 holds with } D_R = R(x^*_\delta) - R(y_1)"
)


@first.check(g=(0.25,), z=-0.5, eta=1.0)
def from_the_first_play(g: Real, z: Real, eta: Real) -> Comparison:
    return on_the_interval(g, z, eta, start=1 / sqrt(_printed.leader(exact(0))[1]))


@first.erratum(
    "typo", r"In our copy $R(y_1)$ stands for $R(x_1)$.", repair=r"D_R = R(x^*_\delta) - R(x_1)"
).check(g=sequences(reals(-0.25, 0.25), 3), z=reals(-0.999, 0.999), eta=1.0, examples=60, polish=100)
def from_the_first_centre(g: Real, z: Real, eta: Real) -> Comparison:
    return on_the_interval(g, z, eta)


RANGE = r"R(x^*_\delta) - R(x_1) \le \nu \log(1/\delta)"
ranged = theorem.step(
    "The range of the barrier", RANGE, assuming=r"x^*_\delta = (1 - \delta)\, x^* \in K_\delta"
)


def barrier_rises_little(K: Body, shrunk: Real, delta: Real) -> Comparison:
    return barrier(K, shrunk) - barrier(K, exact(K.centre)) <= K.nu * log(1 / delta)


@ranged.check(K=Polytope([[-1], [1]], [1, 100]), x=(-1.0,), delta=0.5)
def towards_the_origin(K: Body, x: Real, delta: Real) -> Comparison:
    return barrier_rises_little(K, (1 - delta) * x, delta)


centred = ranged.erratum(
    "error",
    r"The comparator must shrink towards $x_1$, not towards the origin as in $K_\delta$.",
    repair=r"x^*_\delta = (1 - \delta)\, x^* + \delta x_1",
)


@centred.check(points(BODIES), delta=reals(1e-6, 0.999), **SEARCH)
def towards_the_centre(K: Body, x: Real, delta: Real) -> Comparison:
    return barrier_rises_little(K, (1 - delta) * x + delta * exact(K.centre), delta)


SHARE = ["delta > 0", "delta <= 1"]
centred.step(
    r"Each slack of a polytope keeps at least the share $\delta$",
    r"b_i - A_i x^*_\delta \ge \delta\, (b_i - A_i x_1)",
).prove("((1 - delta)*best + delta*first) / first >= delta", [*SHARE, "best >= 0", "first > 0"])
centred.step(r"So does $1 - \|x\|^2$ on the ball", r"1 - (1 - \delta)^2 \|x^*\|^2 \ge \delta").prove(
    "1 - (1 - delta)**2 * square >= delta", [*SHARE, "square >= 0", "square <= 1"]
)

# In the formulas, M = nL and l = log T.
SIZES = ["nu >= 1", "M > 0", "l > 0", "T > 0"]
ETA = "(sqrt(nu*l/T)/M)"
tuning = theorem.step(
    r"The stated $\eta$ and $\delta$ give the rate, with $M = nL$ and $l = \log T$",
    r"\frac{\nu l}{\eta} + \eta M^2 T = 2M\sqrt{\nu T l}, \qquad \eta M \le 1/2",
)
tuning.prove(f"nu*l/{ETA} + {ETA}*M**2*T == 2*M*sqrt(nu*T*l)", SIZES)
tuning.prove(f"{ETA}*M <= 1/2", [*SIZES, "T >= 4*nu*l"])
theorem.variant(r"No other $\eta$ makes the bound smaller").prove(
    "nu*l/eta + eta*M**2*T >= 2*M*sqrt(nu*T*l)", [*SIZES, "eta > 0"]
)
theorem.step(
    r"The notes' choice $\eta = 1/\sqrt{T}$ gives their rate",
    r"\nu \sqrt{T} \log T + M^2 \sqrt{T} + 2L \le (\nu + M^2 + 2L) \sqrt{T} \log T",
    assuming=["M = nL", r"T \ge 3"],
).prove("nu*sqrt(T)*log(T) + M**2*sqrt(T) + 2*L <= (nu + M**2 + 2*L)*sqrt(T)*log(T)", ["T >= 3", "L >= 0"])


@theorem.exhibit
def regret_against_the_horizon() -> list[Figure | Table]:
    series = [
        _runs.regret_curve(
            "as printed, from x₁ = 1 − 10⁻⁹",
            lambda T: _printed.scrible_regrets(T, 1 - 1e-9, random_stream(str(T)), 200),
            HORIZONS[:6],
        ),
        _runs.regret_curve("repaired, from x₁ = 0", lambda T: _runs.tuned_regrets(SCRiBLe, Ball(1), T)),
        Series("bound of Theorem 2.4", HORIZONS, [scrible_bound(1, T).value for T in HORIZONS], "dashed"),
    ]
    caption = (
        r"$K = [-1, 1]$ and $f_t(x) = x$, tuned for each horizon. The two differ only in their start: "
        "the typo in line 7 is corrected in both. Bars are two standard errors."
    )

    def bites(n: int, nu: int, c: int) -> int:
        def holds(T: int) -> bool:
            return bool(T >= 4 * nu * np.log(T) and scrible_bound(n, T, nu).value < c * T)

        return bisect_left(range(10**9), True, lo=3, key=holds)

    shapes = [(1, 1), (5, 1), (5, 12), (30, 80)]
    return [
        Figure(
            "Regret of SCRiBLe on [−1, 1]",
            series,
            "rounds T",
            "expected regret",
            log_x=True,
            log_y=True,
            caption=caption,
        ),
        Table(
            "From which horizon the bound says something",
            ["$n$", r"$\nu$", "Below $2LT$, the largest regret", "Below $LT$"],
            [[n, nu, bites(n, nu, 2), bites(n, nu, 1)] for n, nu in shapes],
        ),
    ]
