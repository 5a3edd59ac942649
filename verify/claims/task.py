"""One runnable piece of a statement."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace

from verify.claims.judge import Broken
from verify.claims.settings import Settings, seeded_globals, using
from verify.errors import VerifyError
from verify.verdicts import Check, Evidence, Result, Verdict


@dataclass
class Task:
    statement: str
    claim: Result
    check: Check
    work: Callable[[], Evidence]

    def run(self, settings: Settings) -> Evidence:
        """A fault in the check is evidence too, so that it reaches the report."""
        try:
            with using(replace(settings, check=f"{self.statement}/{self.check.name}")), seeded_globals():
                return self.work()
        except Broken as fault:
            return _broken(str(fault), fault.__cause__, fault)
        except VerifyError as error:
            return _broken(str(error))
        except Exception as error:
            return _broken(f"the check raised {type(error).__name__}: {error}", error)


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
