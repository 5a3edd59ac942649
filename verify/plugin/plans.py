"""All that a paper declares. Its modules are imported together, as one may add checks to another's claims."""

import copy
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType

import pytest

from verify import folders
from verify.claims.paper import claims_by_id, for_paper
from verify.claims.registry import REGISTRY
from verify.claims.settings import Settings, using
from verify.claims.statement import Statement
from verify.claims.task import Task
from verify.errors import VerifyError
from verify.plugin.importing import load
from verify.verdicts import Standing


@dataclass
class Declared:
    """A statement before it has evidence."""

    result: Standing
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
        self.made: list[Statement] = []
        self.settings = replace(for_paper(settings, folder), declare=self.made.append)
        self.holds = cache(self._holds)
        self.statements = self._import()
        declared: dict[str, Declared] = {}
        for statement, importer in self.statements.items():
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
        self.seen = Counter(self._declarations(self.statements))

    def _import(self) -> dict[Statement, Path]:
        """The paper's statements, each with the module that answers for it."""
        importers: dict[Statement, Path] = {}
        for path in self.tasks:
            try:
                with using(self.settings):
                    self.modules[path] = load(path, self.folder)
            except (Exception, SystemExit, pytest.skip.Exception, pytest.fail.Exception) as error:
                self.errors[path] = error
            else:
                importers |= dict.fromkeys(self.made, path)
            self.made.clear()
        found = {s: path for path, module in self.modules.items() for s in vars(module).get(REGISTRY, ())}
        for statement in [*importers, *_statements()] if self.modules else []:
            inside = list(filter(self.holds, statement.homes))
            # A module from outside that is no paper's has nobody else to run its checks.
            adopted = statement in importers and not folders.marked(statement.home)
            if (inside or adopted) and statement not in found and not any(map(statement.repeats, found)):
                default = importers.get(statement, next(iter(self.modules)))
                found[statement] = next((home for home in inside if home in self.modules), default)
        return found

    def _holds(self, path: Path) -> bool:
        """Whether what a file declares is this paper's. Without a `verify.toml`, a test's is not."""
        marked = folders.marked(path)
        unmarked = not marked and self.folder in path.parents and not folders.is_test(path)
        return path in self.tasks or marked == self.folder or unmarked

    @staticmethod
    def _declarations(statements: Iterable[Statement]) -> Iterator[tuple[Path, str]]:
        return ((home, statement.id) for statement in statements for home in statement.homes)

    def strays(self) -> list[str]:
        """What was declared since the last call, and so too late to be run. A second import adds nothing."""
        others = self._declarations({*self.made, *_statements()} - set(self.statements))
        now = Counter(self._declarations(self.statements)) | Counter({d for d in others if self.holds(d[0])})
        late, self.seen = now - self.seen, now | self.seen
        self.outline.whole &= not late
        return [id + f", in {os.path.relpath(home)}" * self.holds(home) for home, id in sorted(late)]
