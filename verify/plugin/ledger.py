"""Gathers what a session finds, across xdist's workers, and has the reports written at its end."""

import base64
import os
import pickle
from collections import defaultdict
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from verify import folders
from verify.claims.paper import for_paper
from verify.claims.settings import Settings
from verify.plugin import LEDGER, VERIFIERS, unrun
from verify.plugin.closing import Outcomes, close
from verify.plugin.plans import Outline, Plan
from verify.verdicts import Display, Evidence, Manuscript


class Ledger:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.settings = Settings(config.getoption("verify_effort"), config.getoption("verify_seed"))
        self.plans: dict[Path, Plan] = {}
        self.outlines: dict[Path, Outline] = {}
        self.outcomes: Outcomes = defaultdict(dict)
        self.manuscripts: dict[Path, Manuscript] = {}
        self.lines: list[str] = []

    @staticmethod
    def of(config: pytest.Config) -> "Ledger":
        if not config.pluginmanager.has_plugin(LEDGER):
            config.pluginmanager.register(Ledger(config), LEDGER)
        ledger = config.pluginmanager.get_plugin(LEDGER)
        assert isinstance(ledger, Ledger)
        return ledger

    def plan(self, folder: Path, path: Path, session: pytest.Session) -> Plan:
        if folder not in self.plans:
            for other in folders.companions(folder):
                for_paper(self.settings, other)
            paths = every = self.config.stash[VERIFIERS](folder)
            if not (folder / folders.MARKER).is_file() and not session.isinitpath(folder):
                # Without a verify.toml, a file that was not asked for may be any script.
                paths = list(filter(session.isinitpath, every))
            self.plans[folder] = Plan(folder, sorted({path, *paths}), paths == every, self.settings)
            self.outlines[folder] = self.plans[folder].outline
        self.plans[folder].visited.add(path)
        return self.plans[folder]

    def record(self, folder: Path, statement: str, check: str, outcome: Evidence | Display) -> None:
        self.outcomes[folder, statement][check] = outcome

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        """Before `-k` and its like have their say: a paper that was asked for whole must have every item."""
        narrowed = any(self.config.getoption(name, None) for name in ("ignore", "ignore_glob", "lf"))
        collected = {id(getattr(item, "task", None)) for item in items}
        for folder, plan in self.plans.items():
            planned = [
                task for path, tasks in plan.tasks.items() if path not in plan.errors for task in tasks
            ]
            missed = [
                f"{task.statement}: {task.check.name}, in {os.path.relpath(task.home)}"
                for task in planned
                if id(task) not in collected
            ]
            missed += plan.strays()
            missed += [f"all of {os.path.relpath(p)}" for p in plan.errors if p not in plan.visited]
            if narrowed or not any(map(session.isinitpath, [folder, *folder.parents])):
                missed = []
            missed += unrun.under_main(plan.visited)
            if missed:
                plan.outline.whole = False
                items.append(
                    Missed.from_parent(session, name=f"every_check_runs[{folder.name}]", lines=missed)
                )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, Any]:
        """A worker hands over what it has with each report, so that nothing is lost if it dies."""
        report = yield
        if hasattr(self.config, "workerinput") and any(
            found := (self.outlines, self.outcomes, self.manuscripts)
        ):
            report.verify = base64.b64encode(pickle.dumps(found)).decode()
            for part in found:
                part.clear()
        return report

    def absorb(self, packed: str) -> None:
        outlines, outcomes, manuscripts = pickle.loads(base64.b64decode(packed))
        self.outlines.update(outlines)
        self.manuscripts.update(manuscripts)
        for key, found in outcomes.items():
            self.outcomes[key].update(found)

    def finish(self, session: pytest.Session) -> None:
        here, chosen = self.config.invocation_params.dir, self.config.getoption("verify_report")
        reports: dict[Path, list[Path]] = defaultdict(list)
        for folder in sorted({folder for folder, _ in self.outcomes} | set(self.manuscripts)):
            target = here / chosen if chosen else folders.destination(folder)
            reports[target] += [other for other in folders.companions(folder) if other not in reports[target]]
        for target, places in reports.items():
            outlines = {
                folder: self.outlines.get(folder) or Outline([], whole=not folders.verifiers(folder))
                for folder in places
            }
            lines, sound = close(outlines, self.outcomes, self.manuscripts, self.settings, target, here)
            self.lines += lines
            if not sound and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.lines:
            terminalreporter.write_sep("=", "verdicts")
            for line in self.lines:
                terminalreporter.write_line(line)


def fail_for(missed: list[str]) -> None:
    advice = "Declare them while a module of the paper is imported, in a folder that pytest enters."
    pytest.fail("\n".join(["These checks were declared, but did not run:", *missed, advice]), pytrace=False)


class Missed(pytest.Item):
    """Fails in the place of checks that were declared, and that pytest did not collect."""

    def __init__(self, *, lines: list[str], **node: Any) -> None:
        super().__init__(**node)
        self.lines = lines

    def runtest(self) -> None:
        fail_for(self.lines)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
