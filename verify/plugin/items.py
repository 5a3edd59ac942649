"""A verifier module as pytest sees it: one item per check."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from verify.claims.settings import Settings, using
from verify.claims.statement import REGISTRY
from verify.claims.task import Task
from verify.errors import VerifyError
from verify.plugin import folders
from verify.plugin.ledger import Ledger
from verify.report.text import failure
from verify.verdicts import Entry

QUIET_SECONDS = 15


def _settings(config: pytest.Config) -> Settings:
    return Settings(config.getoption("verify_effort"), config.getoption("verify_seed"))


class VerifierModule(pytest.Module):
    def collect(self) -> Iterator[pytest.Item]:
        ledger = Ledger.of(self.config)
        try:
            for folder in folders.companions(self.path.parent):
                folders.settings(folder)
            with using(_settings(self.config)):
                statements = getattr(self.obj, REGISTRY, [])
        except VerifyError as error:
            line = self._line(error)
            raise self.CollectError(
                f"{self.path.name}, line {line}: {error}" if line else str(error)
            ) from None
        entries = ledger.entries[self.path] = []
        names: Counter[str] = Counter()
        for statement in statements:
            if ledger.has(self.path.parent, statement.id):
                raise self.CollectError(f"two statements have the id {statement.id}; give one of them id=...")
            outline, tasks = statement.plan()
            entries.append(Entry(statement.id, outline, statement.uses))
            names.update(task.check.name for task in tasks)
        for statement in statements:
            for task in statement.plan()[1]:
                name = task.check.name + f"[{statement.id}]" * (names[task.check.name] > 1)
                item = CheckItem.from_parent(self, name=name, task=task)
                item.extra_keyword_matches.update([statement.id, statement.id.replace("-", "_")])
                yield item

    def _line(self, error: Exception) -> int | None:
        frames = pytest.ExceptionInfo.from_exception(error).traceback
        return next((frame.lineno + 1 for frame in reversed(frames) if frame.path == self.path), None)


class CheckItem(pytest.Item):
    def __init__(self, *, task: Task, **node: Any) -> None:
        super().__init__(**node)
        self.task = task
        self._spoke = 0.0

    def runtest(self) -> None:
        self._spoke = time.monotonic()
        settings = replace(_settings(self.config), progress=self._progress)
        evidence = self.task.run(settings)
        Ledger.of(self.config).record(self.path, self.task.statement, self.task.check.name, evidence)
        check = replace(self.task.check, evidence=evidence)
        if self.task.claim.objection(check):
            target = f"{os.path.relpath(self.path)}::{self.name}"
            pytest.fail(
                failure(self.task.claim, check, target, settings.effort, settings.seed), pytrace=False
            )

    def _progress(self, cases: int) -> None:
        terminal = self.config.pluginmanager.get_plugin("terminalreporter")
        capture = self.config.pluginmanager.get_plugin("capturemanager")
        if terminal and capture and time.monotonic() - self._spoke > QUIET_SECONDS:
            self._spoke = time.monotonic()
            with capture.global_and_fixture_disabled():
                terminal.write_line(f"  {self.task.statement}, {self.name}: {cases:,} cases so far")

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.task.statement}: {self.name}"
