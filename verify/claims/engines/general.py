"""Adapters for any engine that returns a value and an error."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from verify.claims.sampling import expectation
from verify.errors import VerifyError
from verify.numbers.real import Real, estimate, real
from verify.numbers.trial import confirming
from verify.online import Learner, simulate


def answer(value: Any, error: Any, inputs: Iterable[Real]) -> Real:
    """An estimate that is as much in doubt as the inputs are, so that no plain float is vouched for."""
    found = estimate(value, error)
    doubt = next((number.data.doubt for number in inputs if number.data.doubt), "")
    return Real(found.data.doubted(doubt)) if doubt else found


def between(one: Any, other: Any) -> Real:
    """A number that is known only to lie between the two."""
    a, b = real(one), real(other)
    return (a + b) / 2 + (a - b) / 2 * estimate(0, 1)


def monotone(engine: Callable[..., tuple[float, float]], *arguments: Any, **options: Any) -> Real:
    """`engine(*arguments, finer=...)`, for an engine that is monotone across its real argument's error."""
    places = [i for i, argument in enumerate(arguments) if isinstance(argument, Real | float | np.floating)]
    inputs = [real(arguments[i]) for i in places]
    if len(inputs) > 1 or any(number.shape for number in inputs):
        raise VerifyError("monotone() takes at most one real number; pass the others by keyword, as floats")

    def at(*point: float) -> Real:
        given = dict(enumerate(arguments)) | dict(zip(places, point, strict=True))
        return answer(*engine(*given.values(), **options, finer=confirming()), inputs)

    if not inputs:
        return at()
    middle, reach = float(inputs[0].value), float(inputs[0].error)
    if not reach:
        return at(middle)
    return between(*map(at, np.nextafter([middle - reach, middle + reach], [-np.inf, np.inf])))


def quadrature(
    function: Callable[[float], float], low: float, high: float, *, kinks: Iterable[float] = ()
) -> Real:
    """The integral of a function of floats, with the error that SciPy's `quad` estimates."""
    from scipy.integrate import quad

    if not -np.inf < (low := float(low)) <= (high := float(high)) < np.inf:
        raise VerifyError("quadrature() needs finite ends in order: quad can miss the mass of a half-line")
    inside = sorted(kink for kink in map(float, kinks) if low < kink < high)
    value, error, _, *trouble = quad(lambda x: float(function(x)), low, high, points=inside, full_output=1)
    return estimate(value, np.inf if trouble else error)


def simulated_regret(
    learner: Learner, losses: ArrayLike, *, within: tuple[float, float], samples: int = 2000
) -> Real:
    """For `sample`: the expected regret of any learner, whose regret in a run lies `within` the range."""

    def runs(rng: np.random.Generator, count: int) -> Any:
        return simulate(learner, losses, replicas=count, seed=int(rng.integers(2**63))).regrets

    return expectation(runs, within=within, samples=samples)
