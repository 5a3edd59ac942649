"""The faults of notation in a long paper, on all cores."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from verify.document.context.records import Link
from verify.document.results import Finding
from verify.document.source.paper import Formula
from verify.document.workers import Worker, are_forked

SMALLEST_PART = 500  # formulas, for which a process pays
_Packed = tuple[Finding, int, list[int]]  # with the numbers of its formula and its links


def in_parts(
    examine: Callable[[Collection[Formula]], list[Finding]],
    formulas: Sequence[Formula],
    links: Sequence[Link],
    jobs: int,
    meanwhile: Callable[[], object],
) -> list[Finding]:
    """What `examine` finds in the formulas, in their order. If workers do that, `meanwhile` runs here."""
    count = min(jobs, len(formulas) // SMALLEST_PART)
    if jobs == 1 or not count or not are_forked():
        return examine(set(formulas))
    parts = [formulas[k * len(formulas) // count : (k + 1) * len(formulas) // count] for k in range(count)]
    numbers: dict[object, int] = {one: k for many in (formulas, links) for k, one in enumerate(many)}

    def packed(part: int) -> list[_Packed]:
        return [
            (
                replace(found, formula=None, links=()),
                numbers[found.formula],
                [numbers[x] for x in found.links],
            )
            for found in examine(set(parts[part]))
        ]

    with ExitStack() as stack:
        workers = [stack.enter_context(closing(Worker(packed))) for _ in parts]
        for part, worker in enumerate(workers):
            worker.give(part)
        meanwhile()
        results = [worker.result() for worker in workers]
    return [
        replace(found, formula=formulas[formula], links=tuple(links[k] for k in beside))
        for part, result in enumerate(results)
        for found, formula, beside in (packed(part) if result is None else result)
    ]
