"""All that a paper declares. Its modules are imported together, as one may add checks to another's claims."""

import copy
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

import pytest

from verify import folders
from verify.claims.paper import claims_by_id, for_paper
from verify.claims.settings import Settings, using
from verify.claims.statement import REGISTRY, Statement
from verify.claims.task import Task
from verify.errors import VerifyError
from verify.plugin.importing import load
from verify.verdicts import Result


@dataclass
class Declared:
    """A statement before it has evidence."""

    result: Result
    uses: Sequence[str]
    modules: list[Path]
    """Those that hold its items."""


@dataclass
class Outline:
    statements: list[Declared]
    whole: bool
    """Every module of the paper was imported, and every check that was declared is in here."""


def _statements() -> Iterator[Statement]:
    """Of every module that is loaded, however it came to be."""
    for module in list(sys.modules.values()):
        if issubclass(type(module), ModuleType):
            yield from object.__getattribute__(module, "__dict__").get(REGISTRY, ())


class Plan:
    def __init__(self, folder: Path, paths: Sequence[Path], whole: bool, settings: Settings) -> None:
        self.folder = folder
        self.modules: dict[Path, ModuleType] = {}
        self.errors: dict[Path, BaseException] = {}
        self.visited: set[Path] = set()
        """The modules that pytest has collected."""
        self.tasks: dict[Path, list[Task]] = {path: [] for path in paths}
        self.settings = for_paper(settings, folder)
        declared: dict[str, Declared] = {}
        for statement, importer in self._import().items():
            result, tasks = statement.plan()
            if statement.id in declared:
                fault = f"two statements have the id {statement.id}; give one of them id=..."
                self.errors.setdefault(importer, VerifyError(fault))
                continue
            # A check belongs to the module that declared it, and a helper's to the first that imported it.
            owners = [task.home if task.home in self.modules else importer for task in tasks]
            for owner, task in zip(owners, tasks, strict=True):
                self.tasks[owner].append(task)
            declared[statement.id] = Declared(copy.deepcopy(result), statement.uses, sorted(set(owners)))
        self.outline = Outline(list(declared.values()), whole and not self.errors)
        claims = claims_by_id(statement.result for statement in declared.values())
        self.settings = replace(self.settings, claims=claims)

    def _import(self) -> dict[Statement, Path]:
        """The paper's statements, each with the module that answers for it."""
        earlier = set(_statements())
        importers: dict[Statement, Path] = {}
        for path in self.tasks:
            try:
                with using(self.settings):
                    self.modules[path] = load(path, self.folder)
            except (Exception, SystemExit, pytest.skip.Exception, pytest.fail.Exception) as error:
                self.errors[path] = error
            else:
                importers = dict.fromkeys(set(_statements()) - earlier, path) | importers
        found = {s: path for path, module in self.modules.items() for s in vars(module).get(REGISTRY, ())}
        copies = {(statement.home, statement.id) for statement in found}
        for statement in _statements():
            inside = list(filter(self.holds, dict.fromkeys(statement.homes)))
            # A module from outside that is no paper's has nobody else to run its checks.
            adopted = statement in importers and not folders.marked(statement.home)
            if self.modules and (inside or adopted) and (statement.home, statement.id) not in copies:
                copies.add((statement.home, statement.id))
                default = importers.get(statement, next(iter(self.modules)))
                found[statement] = next((home for home in inside if home in self.modules), default)
        return found

    def holds(self, path: Path) -> bool:
        """Whether what a file declares is this paper's. Without a `verify.toml`, a test's is not."""
        marked = folders.marked(path)
        unmarked = not marked and self.folder in path.parents and not folders.is_test(path)
        return path in self.tasks or marked == self.folder or unmarked

    def strays(self) -> list[Task]:
        """Checks that were declared in the paper's files, but not by importing its modules."""
        planned = {(task.home, task.statement) for tasks in self.tasks.values() for task in tasks}
        ours = (statement for statement in _statements() if any(map(self.holds, set(statement.homes))))
        tasks = (task for statement in ours for task in statement.plan()[1])
        return [
            task for task in tasks if (task.home, task.statement) not in planned and self.holds(task.home)
        ]
