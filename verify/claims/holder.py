"""What every way of declaring a check shares: it enters a task for a claim, under a name of its own."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from verify.claims.registry import home
from verify.claims.task import Task
from verify.verdicts import Check, Display, Evidence, Exhibit, Standing

if TYPE_CHECKING:
    from verify.claims.statement import Statement

Texts = str | Sequence[str]


def listed(texts: Any) -> list[Any]:
    return list(texts) if isinstance(texts, list | tuple) else [texts]


class Holder:
    """A claim as the holder of checks and exhibits."""

    def __init__(self, statement: "Statement", result: Standing) -> None:
        self._statement = statement
        self._result = result

    @property
    def id(self) -> str:
        return self._result.id

    def _add(
        self,
        item: Check | Exhibit,
        work: Callable[[], Evidence | Display],
        function: Callable[..., Any] | None = None,
        inputs: Mapping[str, Any] | None = None,
    ) -> None:
        claim, tasks = self._result, self._statement._tasks
        if isinstance(item, Check):
            tasks[:] = [t for t in tasks if not (t.claim is claim and getattr(t.check, "stand_in", False))]
            claim.checks = [*(check for check in claim.checks if not check.stand_in), item]
        else:
            claim.exhibits.append(item)
        item.name = unused(item.name, "_", {task.check.name for task in tasks})
        tasks.append(Task(self._statement.id, claim, item, work, home(), function, inputs or {}))


def unused(stem: str, joint: str, taken: set[str]) -> str:
    names = (stem if number == 1 else f"{stem}{joint}{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def check_name(claim: Standing) -> str:
    return "_".join(re.findall(r"[^\W_]+", claim.title.lower())[:8]) or "claim"
