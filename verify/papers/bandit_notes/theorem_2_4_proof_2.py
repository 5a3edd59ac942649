"""Why the bound for RFTL holds for short steps."""

from verify import assume
from verify.math import Comparison, Real, exact, log, sqrt
from verify.online.bandit import Body
from verify.papers.bandit_notes import _printed
from verify.papers.bandit_notes._bodies import BODIES, SEARCH, barrier, derivatives, points
from verify.papers.bandit_notes.theorem_2_4_proof import on_the_interval, rftl
from verify.strategies import reals, sequences

growth = rftl.step(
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


rftl.step(
    r"So a step of local size $\lambda$ gains at most $\lambda^2$",
    r"\lambda r - r + \log(1 + r) \le -\lambda - \log(1 - \lambda) \le \lambda^2",
    assuming=[r"r \ge 0", r"0 \le \lambda \le 0.68"],
).decide(inherit=False)
rftl.false_variant(
    r"The same up to $\lambda = 0.69$",
    r"-\lambda - \log(1 - \lambda) \le \lambda^2",
    assuming=r"0 \le \lambda \le 0.69",
).decide(inherit=False)


@rftl.control(a=8, g=(0.5, -2.0), z=7.36, eta=1.0)
def with_the_hessian_for_its_inverse(a: int, g: Real, z: Real, eta: Real) -> Comparison:
    """The bound with the Hessian in place of its inverse"""
    # The same two steps on [-a, a], with R = -log(a^2 - x^2).
    x, H = map(exact, _printed.leader(a * eta * (g.cumsum() - g)))
    return (g * (a * x - z)).sum() <= -log(1 - (z / a) ** 2) / eta + eta * (g**2 * H / a**2).sum()


first = rftl.step(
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
