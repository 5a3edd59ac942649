"""The pytest plugin's hooks. Every pytest run imports this file, so the rest loads only for a verifier."""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import pytest

from verify import folders

TERMINAL = pytest.StashKey[int]()
LEDGER = "verify-ledger"
PACKETS = pytest.StashKey[list[str]]()
VERIFIERS = pytest.StashKey[Callable[[Path], list[Path]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "checking the mathematics of papers")
    efforts = ["quick", "default", "deep"]
    group.addoption("--verify-effort", choices=efforts, default="default", help="how hard to search")
    group.addoption("--verify-seed", type=int, default=0, help="the seed of every search and simulation")
    group.addoption("--verify-report", metavar="DIR", type=Path, help="write the report to DIR")


def pytest_configure(config: pytest.Config) -> None:
    verifiers: Callable[[Path], list[Path]] = cache(folders.verifiers)
    config.stash[VERIFIERS] = verifiers
    # Nothing is captured yet, so this copy of standard error reaches the user even from an xdist worker.
    config.stash[TERMINAL] = terminal = os.dup(2)
    config.add_cleanup(lambda: os.close(terminal))


def _paper_of(path: Path, session: pytest.Session) -> Path | None:
    """The folder of the paper that a file is a verifier module of, if any."""
    if path.suffix != ".py" or (folders.is_helper(path) and path.stem != "__init__"):
        return None
    marked = folders.marked(path)
    named = [folder for folder in path.parents if session.isinitpath(folder)]
    for folder in [marked] if marked else reversed(named):
        if path in session.config.stash[VERIFIERS](folder):
            return folder
    alone = session.isinitpath(path) or session.isinitpath(path.parent)
    return path.parent if alone and not folders.is_helper(path) and folders.makes_statements(path) else None


def _module(path: Path, parent: pytest.Collector) -> pytest.Module | None:
    if (folder := _paper_of(path, parent.session)) is None:
        return None
    from verify.plugin.items import VerifierModule

    return VerifierModule.from_parent(parent, path=path, folder=folder)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.name == folders.MARKER and re.search(rb"(?m)^\W*tex\W*=", file_path.read_bytes()):
        from verify.plugin.manuscripts import MarkerFile

        return MarkerFile.from_parent(parent, path=file_path)
    # pytest itself collects a test file, and one that is named on the command line, through the next hook.
    is_test = any(file_path.match(pattern) for pattern in parent.config.getini("python_files"))
    return None if is_test or parent.session.isinitpath(file_path) else _module(file_path, parent)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    return _module(module_path, parent)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    """Under xdist only the workers collect, so this is where the controller hears of verifiers."""
    if hasattr(report, "verify") and hasattr(report, "node"):
        report.node.config.stash.setdefault(PACKETS, []).append(report.verify)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    if (PACKETS in config.stash or config.pluginmanager.has_plugin(LEDGER)) and not hasattr(
        config, "workerinput"
    ):
        from verify.plugin.ledger import Ledger

        ledger = Ledger.of(config)
        for packet in config.stash.get(PACKETS, []):
            ledger.absorb(packet)
        ledger.finish(session)
