"""Gathers what a session found, across xdist's workers, and writes the reports at its end."""

import os
import pickle
from collections import defaultdict
from pathlib import Path

import pytest

from verify.claims.statement import slug
from verify.errors import VerifyError
from verify.plugin import folders
from verify.report import write
from verify.report.consequences import faults_in_uses
from verify.report.text import verdict_table
from verify.verdicts import Entry, Evidence, Paper, Run

NAME = "verify-ledger"


class Ledger:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.entries: dict[Path, list[Entry]] = {}
        self.evidence: dict[tuple[Path, str], dict[str, Evidence]] = defaultdict(dict)
        self.lines: list[str] = []

    @staticmethod
    def of(config: pytest.Config) -> "Ledger":
        if not config.pluginmanager.has_plugin(NAME):
            config.pluginmanager.register(Ledger(config), NAME)
        ledger = config.pluginmanager.get_plugin(NAME)
        assert isinstance(ledger, Ledger)
        return ledger

    def has(self, folder: Path, statement: str) -> bool:
        return any(
            path.parent == folder and e.id == statement for path, es in self.entries.items() for e in es
        )

    def record(self, path: Path, statement: str, check: str, evidence: Evidence) -> None:
        self.evidence[path, statement][check] = evidence

    def absorb(self, packed: bytes) -> None:
        entries, evidence = pickle.loads(packed)
        self.entries.update(entries)
        for key, found in evidence.items():
            self.evidence[key].update(found)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["verify"] = pickle.dumps((self.entries, self.evidence))
            return
        reports: dict[Path, list[Path]] = defaultdict(list)
        chosen = self.config.getoption("verify_report")
        for folder in sorted({path.parent for path, _ in self.evidence}):
            target = self.config.invocation_params.dir / chosen if chosen else folders.destination(folder)
            reports[target] += [other for other in folders.companions(folder) if other not in reports[target]]
        for target, papers in reports.items():
            if not self._report(papers, target) and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _report(self, places: list[Path], target: Path) -> bool:
        """Write one report. False if something other than a check is wrong with it."""
        papers = sorted(
            (self._paper(folder, target) for folder in places), key=lambda paper: -len(paper.entries)
        )
        collected = all(path in self.entries for folder in places for path in folders.verifiers(folder))
        complete = collected and all(entry.result.complete for paper in papers for entry in paper.entries)
        for paper in papers:
            paper.entries = [entry for entry in paper.entries if entry.result.started]
        run = Run(
            [paper for paper in papers if paper.entries],
            self.config.getoption("verify_effort"),
            self.config.getoption("verify_seed"),
            complete,
        )
        faults = faults_in_uses(run) if complete else []
        self.lines += [*verdict_table(run), *faults]
        try:
            page = os.path.relpath(write(run, target if complete else target / "partial"))
        except (OSError, VerifyError) as error:
            self.lines.append(f"The report could not be written: {error}")
            return False
        self.lines.append(
            f"Report: {page}" if complete else f"Partial run, so the full report is untouched: {page}"
        )
        return not faults

    def _paper(self, folder: Path, target: Path) -> Paper:
        settings = folders.settings(folder)
        name = slug(folder.name)
        entries = []
        for path in sorted(path for path in self.entries if path.parent == folder):
            for entry in self.entries[path]:
                entry.result.fill(self.evidence.get((path, entry.id), {}))
                uses = [used if "/" in used else f"{name}/{used}" for used in entry.uses]
                entries.append(Entry(f"{name}/{entry.id}", entry.result, uses, self._address(path)))
        order = [f"{name}/{id}" for id in settings.get("order", [])]
        entries.sort(key=lambda entry: order.index(entry.id) if entry.id in order else len(order))
        main = [f"{name}/{id}" for id in settings.get("main", [])]
        title = settings.get("title", folder.name)
        return Paper(name, title, settings.get("source", ""), main, settings.get("not_checked", []), entries)

    def _address(self, path: Path) -> str:
        """How pytest is told of a module, in words that hold on another machine."""
        here, package = self.config.invocation_params.dir, Path(__file__).parents[1]
        if package in path.parents and package.parent != here:
            return "--pyargs " + ".".join(path.relative_to(package.parent).with_suffix("").parts)
        return path.relative_to(here if here in path.parent.parents else path.parents[1]).as_posix()

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.lines:
            terminalreporter.write_sep("=", "verdicts")
            for line in self.lines:
                terminalreporter.write_line(line)
