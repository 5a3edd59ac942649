"""Finding one instance of some conditions, however degenerate."""

from collections.abc import Iterator
from contextlib import suppress

from verify.formula.tree import Assertion, Node
from verify.models.confirming import confirmed
from verify.models.guessing.hunting import Hunt, Lead
from verify.models.guessing.tidying import tidied
from verify.models.guessing.trials import UNUSABLE
from verify.models.meaning.restating import steadied
from verify.models.meaning.unknowns import Prover
from verify.models.witness import Witness
from verify.models.work import Meter

FALSE = Node("any")


def instance(
    conditions: tuple[Node, ...], meter: Meter, steps: float, seed: int, prover: Prover | None
) -> Witness | None:
    """Whatever refutes a false claim is an instance. The hunts for one take turns."""
    assertion, limit = Assertion(FALSE, conditions), meter.spent + steps
    hunts = dict.fromkeys(
        (_leads(one, meter, seed) for one in dict.fromkeys([assertion, steadied(assertion)])), 0.0
    )
    while hunts and meter.spent < limit and not meter.late():
        leads, start = min(hunts, key=hunts.__getitem__), meter.spent
        lead = next(leads, False)
        if isinstance(lead, Lead) and (found := _confirmed(lead, prover)):
            return Witness(found.values, found.lines)
        hunts[leads] += meter.spent - start
        if lead is False:
            del hunts[leads]
    return None


def _leads(assertion: Assertion, meter: Meter, seed: int) -> Iterator[Lead | None]:
    yield from Hunt(assertion, meter, seed).leads()


def _confirmed(lead: Lead, prover: Prover | None) -> Witness | None:
    with suppress(*UNUSABLE):
        if found := confirmed(lead.setting, lead.arrays, {}, prover):
            return found
    with suppress(*UNUSABLE):
        arrays, pins = tidied(lead.setting, lead.arrays, lambda batch: batch.shortfall == 0, 40)
        return confirmed(lead.setting, arrays, pins, prover)
    return None
