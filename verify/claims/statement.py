"""A theorem or lemma: the claim at the top, which plans and runs all checks below it."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from verify import folders
from verify.claims.claim import Claim
from verify.claims.holder import Holder, Texts, check_name, listed
from verify.claims.paper import claims_by_id, for_paper
from verify.claims.registry import DEFINITIONS, REGISTRY, home, importing, slug
from verify.claims.settings import Settings, current
from verify.claims.sources import helpers
from verify.claims.task import Task
from verify.errors import VerifyError
from verify.verdicts import (
    Check,
    Evidence,
    Standing,
    Verdict,
    derive,
)


class Statement(Claim):
    """A theorem or lemma. Its id is `id`, or else its title in lower case with hyphens."""

    def __init__(
        self, title: str, latex: str = "", *, assuming: Texts = (), uses: Texts = (), id: str = ""
    ) -> None:
        super().__init__(self, Standing(title, latex, listed(assuming), id=slug(id or title)))
        self.uses = [slug(name) for name in listed(uses)]
        self.home = home()
        self._result.definitions = importing().setdefault(DEFINITIONS, [])
        self._tasks: list[Task] = []
        self._unapplied: dict[Callable[..., Any], Holder] = {}  # decorators that have met no function yet
        self._neighbours: list[Statement] = importing().setdefault(REGISTRY, [])
        self._neighbours.append(self)
        current().declare(self)

    def repeats(self, other: "Statement") -> bool:
        """Whether the two come from one line of a module that was run twice."""
        return (self.home, self.id) == (other.home, other.id) and self._neighbours is not other._neighbours

    @property
    def homes(self) -> list[Path]:
        """The modules that declared it and its checks."""
        return [self.home, *(task.home for task in self._tasks)]

    def plan(self) -> tuple[Standing, list[Task]]:
        """The empty result, and the tasks that fill it in. A claim with no check gets one that says so."""
        while self._unapplied:
            fault = "A check was declared without a function. Is the @ before it missing?"
            broken = partial(Evidence, Verdict.UNDECIDED, fault, broken=True)
            self._unapplied.popitem()[1]._add(Check("no_function", "none"), broken)
            self._tasks[-1].home = self.home
        for claim in self._result.walk():
            if not claim.checks:
                check = Check(check_name(claim), "citation" if claim.cited else "none", stand_in=True)
                Claim(self, claim)._add(check, partial(_no_evidence, claim))
                self._tasks[-1].home = self.home
        for task in self._tasks:
            if task.function and isinstance(task.check, Check):
                task.check.helpers = helpers(task.function, task.inputs.values())
        return self._result, self._tasks

    def run(self, *only: str, effort: str = "default", seed: int = 0) -> Standing:
        """Run the checks named, or all, without pytest. What they follow from in this module runs too."""
        if unknown := set(only) - {task.check.name for task in self.plan()[1]}:
            raise VerifyError(f"{self._result.title} has no check named {min(unknown)}")
        known = {statement.id: statement for statement in [*self._neighbours, self]}
        settings = for_paper(Settings(effort, seed), folders.marked(self.home))
        settings = replace(settings, claims=claims_by_id(statement._result for statement in known.values()))
        results: dict[str, Standing] = {}
        waiting = [self.id]
        for id in waiting:
            if id in known and id not in results:
                outline, tasks = known[id].plan()
                chosen = [task for task in tasks if id != self.id or not only or task.check.name in only]
                results[id] = result = copy.deepcopy(outline)
                result.fill({task.check.name: task.run(settings) for task in chosen})
                found = [evidence for claim in result.walk() for evidence in claim.evidence]
                waiting += [used.partition("#")[0] for evidence in found for used in evidence.follows_from]
        derive(results, complete=False)
        return results[self.id]


def _no_evidence(claim: Standing) -> Evidence:
    excuse = f"Cited, not checked: {claim.cited}" if claim.cited else claim.known_undecided
    advice = "It has no check. Add one, or call .cite(source) or .undecided(reason)."
    return Evidence(Verdict.UNDECIDED, excuse or advice)
