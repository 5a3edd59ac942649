"""One check on several domains."""

from collections.abc import Callable
from typing import Any, TypeVar

from verify import Claim

Check = TypeVar("Check", bound=Callable[..., Any])


def on_each(claim: Claim, *domains: dict[str, Any]) -> Callable[[Check], Check]:
    """`claim.check` once for each set of keywords."""

    def register(check: Check) -> Check:
        for inputs in domains:
            claim.check(**inputs)(check)
        return check

    return register
