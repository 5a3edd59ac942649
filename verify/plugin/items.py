"""A verifier module as pytest sees it: one item per check."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from verify import folders
from verify.claims.task import Task
from verify.errors import VerifyError
from verify.plugin import TERMINAL
from verify.plugin.ledger import Ledger, fail_for
from verify.plugin.plans import Plan
from verify.plugin.watch import Watch
from verify.report.text import failure


def _allowed(mark: Any) -> Any:
    if mark.name == "xfail":
        advice = "use false_variant(), erratum() or undecided(), which the report shows"
        raise pytest.Collector.CollectError(f"xfail would let a run pass with a refuted claim: {advice}")
    return mark


class VerifierModule(pytest.Module):
    def __init__(self, *, folder: Path, **node: Any) -> None:
        super().__init__(**node)
        self.folder = folder

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        try:
            plan = Ledger.of(self.config).plan(self.folder, self.path, self.session)
        except VerifyError as error:
            raise self.CollectError(str(error)) from None
        if self.path in plan.errors:
            raise self._refusal(plan.errors[self.path]) from None
        self.obj = plan.modules[self.path]
        marks = getattr(self.obj, "pytestmark", [])
        for mark in marks if isinstance(marks, list | tuple) else [marks]:
            self.add_marker(_allowed(mark))
        tasks = plan.tasks[self.path]
        names = Counter(task.check.name for task in tasks)
        for task in tasks:
            name = task.check.name + f"[{task.statement}]" * (names[task.check.name] > 1)
            yield CheckItem.from_parent(self, name=name, task=task, plan=plan)
        if folders.is_test(self.path):
            checks = {getattr(task.function, "__name__", "") for task in tasks}
            yield from (test for test in super().collect() if test.name not in checks)

    def _refusal(self, error: BaseException) -> BaseException:
        """A mistake in using this package is told in a line, and any other with the user's own frames."""
        if isinstance(error, pytest.skip.Exception):
            return error
        found = pytest.ExceptionInfo.from_exception(error) if error.__traceback__ else None
        frames = [f for f in found.traceback if self.folder in Path(f.path).parents] if found else []
        places = [f"{Path(frame.path).name}, line {frame.lineno + 1}: " for frame in frames]
        if isinstance(error, VerifyError) or found is None:
            return self.CollectError("".join(places[-1:]) + str(error))
        lines = [place + str(frame.statement).strip() for place, frame in zip(places, frames, strict=True)]
        return self.CollectError("\n".join([*lines, found.exconly()]))


class CheckItem(pytest.Item):
    def __init__(self, *, task: Task, plan: Plan, **node: Any) -> None:
        super().__init__(**node)
        self.task = task
        self.plan = plan
        self.extra_keyword_matches.update([task.statement, task.statement.replace("-", "_")])
        for mark in getattr(task.function, "pytestmark", []):
            self.add_marker(_allowed(getattr(pytest.mark, mark.name).with_args(*mark.args, **mark.kwargs)))

    def runtest(self) -> None:
        task, settings = self.task, self.plan.settings
        watch = Watch(task, self.config.stash[TERMINAL])
        with watch.running():
            outcome = task.run(replace(settings, progress=watch.count))
        Ledger.of(self.config).record(self.plan.folder, task.statement, task.check.name, outcome)
        item = replace(task.check)
        item.fill(outcome)
        if task.claim.objection(item):
            target = f"{os.path.relpath(self.path)}::{self.name}"
            pytest.fail(failure(task.claim, item, target, settings.effort, settings.seed), pytrace=False)
        if late := self.plan.strays():
            fail_for(late)

    def reportinfo(self) -> tuple[Path, int, str]:
        code = getattr(self.task.function, "__code__", None)
        line = code.co_firstlineno - 1 if code and code.co_filename == str(self.path) else 0
        return self.path, line, f"{self.task.statement}: {self.name}"
