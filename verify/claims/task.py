"""One runnable piece of a statement."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from verify.claims.judge import Broken
from verify.claims.settings import Settings, seeded_globals, using
from verify.errors import VerifyError
from verify.verdicts import Check, Display, Evidence, Exhibit, Standing, Verdict


@dataclass
class Task:
    statement: str
    claim: Standing
    check: Check | Exhibit
    work: Callable[[], Evidence | Display]
    home: Path
    """The module whose import declared it."""
    function: Callable[..., Any] | None = None
    inputs: Mapping[str, Any] = field(default_factory=dict)

    def run(self, settings: Settings) -> Evidence | Display:
        """A fault in the check is an outcome too, so that it reaches the report."""
        try:
            with using(replace(settings, check=f"{self.statement}/{self.check.name}")), seeded_globals():
                return self.work()
        except Broken as fault:
            failed = _broken(str(fault), fault.__cause__, fault)
        except VerifyError as error:
            failed = _broken(str(error))
        except (Exception, SystemExit) as error:
            failed = _broken(f"the check raised {type(error).__name__}: {error}", error)
        if isinstance(self.check, Exhibit):
            return Display(fault=" ".join([failed.summary, *failed.details[-1:]]))
        return failed


def _broken(reason: str, cause: BaseException | None = None, fault: Broken | None = None) -> Evidence:
    frames = traceback.extract_tb(cause.__traceback__) if cause else []
    lines = [
        f"in {frame.name}, line {frame.lineno}: {frame.line}"
        for frame in frames
        if not any(part in frame.filename.replace("\\", "/") for part in ("/verify/claims/", "/numpy/"))
    ]
    summary = reason[:1].upper() + reason[1:].rstrip(".") + "."
    return Evidence(
        Verdict.UNDECIDED, summary, tightest=fault.case if fault else None, details=lines[-5:], broken=True
    )
