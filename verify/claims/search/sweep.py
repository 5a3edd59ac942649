"""The last phase for a check whose only searched inputs are sizes, which no optimiser can move."""

from collections.abc import Iterator
from itertools import product

from verify.claims.domain import Candidate, Inputs
from verify.claims.search.tally import Tally, cost


def _candidates(tally: Tally) -> Iterator[Inputs]:
    """Ever shorter steps from the tightest case so far, then every combination from the smallest up."""
    ranges = {name: sizes.values for name, sizes in tally.domain.sizes.items()}
    for name, values in ranges.items():
        for power in reversed(range(len(values).bit_length())):
            for stride in (2**power, -(2**power)):
                fixed = tally.leaders[0][1].fixed
                if (size := fixed[name] + stride * values.step) in values:
                    yield fixed | {name: size}
    fixed = tally.leaders[0][1].fixed
    for row in product(*(values[:10_000] for values in ranges.values())):
        yield fixed | dict(zip(ranges, row, strict=True))


def sweep(tally: Tally, work: float) -> Iterator[Candidate]:
    for inputs in _candidates(tally) if tally.domain.sizes else ():
        yield Candidate(inputs, luck=int(tally.rng.integers(2**32)))
        # The work behind an estimate is not counted in operands, and is seldom small.
        work -= cost(tally.last) + 50 * tally.last.trial.estimated
        if work <= 0:
            return
