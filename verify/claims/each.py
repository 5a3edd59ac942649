"""One check on several domains."""

from collections.abc import Callable, Mapping
from typing import Any

from verify.claims.claim import Claim
from verify.claims.code_checks import Function


def on_each(claim: Claim, *domains: Mapping[str, Any], **shared: Any) -> Callable[[Function], Function]:
    """`claim.check` once for each dictionary of keywords. The `shared` keywords join each, and prevail."""

    def register(function: Function) -> Function:
        for inputs in domains:
            keywords = {**inputs, **shared}
            claim.check(keywords.pop("cases", None), **keywords)(function)
        return function

    return register
