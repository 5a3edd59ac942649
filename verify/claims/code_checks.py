"""The decorators that make a check or an exhibit of a Python function."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from verify.claims import exhibits
from verify.claims.domain import CheckDomain
from verify.claims.holder import Holder
from verify.claims.sampling import sample
from verify.claims.search import search
from verify.claims.sources import source
from verify.errors import VerifyError
from verify.verdicts import Check, Exhibit

Function = TypeVar("Function", bound=Callable[..., Any])


class CodeChecks(Holder):
    def check(
        self,
        cases: Any = None,
        /,
        *,
        examples: int = 200,
        polish: int = 2000,
        starting_from: Any = (),
        **inputs: Any,
    ) -> Callable[[Function], Function]:
        """Decorate a function that returns a comparison. Lists are enumerated, and spaces searched."""

        def register(function: Function) -> Function:
            domain = CheckDomain(function, cases, inputs)
            method = "search" if domain.searched else "enumeration"
            check = _written(function, method, domain.describe())
            self._add(
                check,
                lambda: search(domain, examples, polish, self._result.title, starting_from),
                function,
                inputs,
            )
            return function

        return self._decorator(cases, register)

    def sample(self, cases: Any = None, /, **inputs: Any) -> Callable[[Function], Function]:
        """Decorate a function that compares an `expectation` or `probability`. Its inputs stay plain."""

        def register(function: Function) -> Function:
            domain = CheckDomain(function, cases, inputs)
            if domain.strategies:
                raise VerifyError("a simulation takes lists, sizes and spaces, not Hypothesis strategies")
            check = _written(function, "simulation", domain.describe())
            self._add(check, lambda: sample(domain), function, inputs)
            return function

        return self._decorator(cases, register)

    def exhibit(self, function: Function) -> Function:
        """Decorate a function that returns a `Figure`, a `Table` or a list of them, for the report."""
        self._add(Exhibit(function_name(function)), lambda: exhibits.display(function()), function)
        return function

    def _decorator(
        self, cases: Any, register: Callable[[Function], Function]
    ) -> Callable[[Function], Function]:
        if inspect.isfunction(cases):
            raise VerifyError(f"the decorator of {cases.__name__}() needs brackets, as in @lemma.check()")
        self._statement._unapplied[register] = self

        def apply(function: Function) -> Function:
            self._statement._unapplied.pop(register, None)
            return register(function)

        return apply


def function_name(function: Callable[..., Any]) -> str:
    name: str = getattr(function, "__name__", "")
    return name if name.isidentifier() else "unnamed"


def _written(function: Callable[..., Any], method: str, domain: Sequence[str]) -> Check:
    title = (inspect.getdoc(function) or "").partition("\n\n")[0] if inspect.isfunction(function) else ""
    return Check(function_name(function), method, source(function), domain, title=title)
