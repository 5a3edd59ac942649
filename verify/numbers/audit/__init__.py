"""The run that may refute a check: one in which every number is accounted for.

A number is vouched for if it is an input, is typed in the source, comes from `exact` or `estimate`, or is
computed from such numbers by an operation that bounds its error. To see to that, the check and all of the
user's code that it can reach are compiled anew, with each literal, operator and call going through `hooks`.
Those compute in Arb what Python, NumPy or `math` would compute in floats. A plain float that still turns up
therefore has an unknown error. It casts a doubt on all that is computed from it, and on each branch that it
decides.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from verify.numbers.audit import hooks
from verify.numbers.audit.reach import Audit
from verify.numbers.trial import Trial, running


@contextmanager
def auditing(
    bits: int, *, claims: bool = False, budget: float = float("inf"), fractions: bool = False
) -> Iterator[Trial]:
    """A trial whose `audit` adopts the check. With `claims`, plain numbers too compare to a `Comparison`."""
    with running(bits) as state, ExitStack() as undo:
        state.fractions = fractions
        state.audit = Audit(hooks, undo, claims, budget)
        yield state
