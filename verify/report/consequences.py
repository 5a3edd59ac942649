"""What each result rests on, derived from the `uses` of the statements."""

from collections.abc import Mapping

from verify.verdicts import Entry, Run, reachable


def index(run: Run) -> dict[str, Entry]:
    return {entry.id: entry for paper in run.papers for entry in paper.entries}


def ancestors(entry: Entry, entries: Mapping[str, Entry]) -> list[str]:
    """The ids of all that the entry uses, directly or not, nearest first."""
    return reachable(entry.id, {id: other.uses for id, other in entries.items()})


def faults_in_uses(run: Run) -> list[str]:
    entries = index(run)
    unknown = [
        f"FAILED: {entry.id} uses {used}, which is not a statement of this report."
        for entry in entries.values()
        for used in entry.uses
        if used not in entries
    ]
    circular = [
        f"FAILED: {id} rests on itself." for id, entry in entries.items() if id in ancestors(entry, entries)
    ]
    return unknown + circular
