"""The pytest plugin's hooks. Every pytest run imports this file, so the rest loads only for a verifier."""

from pathlib import Path
from typing import Any

import pytest

from verify.plugin.folders import MARKER, is_verifier


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "checking the mathematics of papers")
    efforts = ["quick", "default", "deep"]
    group.addoption("--verify-effort", choices=efforts, default="default", help="how hard to search")
    group.addoption("--verify-seed", type=int, default=0, help="the seed of every search and simulation")
    group.addoption("--verify-report", metavar="DIR", type=Path, help="write the report to DIR")


def _wanted(path: Path, session: pytest.Session) -> bool:
    if path.suffix != ".py":
        return False
    named = session.isinitpath(path) or session.isinitpath(path.parent)
    return (named or (path.parent / MARKER).is_file()) and is_verifier(path)


def _module(path: Path, parent: pytest.Collector) -> pytest.Module:
    from verify.plugin.items import VerifierModule

    return VerifierModule.from_parent(parent, path=path)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    # pytest itself collects a file that is named on the command line, through the next hook.
    if not parent.session.isinitpath(file_path) and _wanted(file_path, parent.session):
        return _module(file_path, parent)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    return _module(module_path, parent) if _wanted(module_path, parent.session) else None


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under xdist only the workers collect, so this is where the controller first hears of verifiers."""
    if packed := getattr(node, "workeroutput", {}).get("verify"):
        from verify.plugin.ledger import Ledger

        Ledger.of(node.config).absorb(packed)
