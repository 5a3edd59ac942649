"""What a verifier module declares is kept in its own globals."""

import re
import sys
from pathlib import Path
from typing import Any

REGISTRY, DEFINITIONS = "__statements__", "__definitions__"


def slug(title: str) -> str:
    return re.sub(r"[^\w./]+|_", "-", title.lower()).strip("-.")


def importing() -> dict[str, Any]:
    """The globals of the module that is being imported, even if a helper or a loop is at work for it."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals


def home() -> Path:
    return Path(importing().get("__file__") or "notebook").absolute()


def define(*definitions: str) -> None:
    """Definitions in LaTeX for the statements of this module. Each statement takes those that it needs."""
    importing().setdefault(DEFINITIONS, []).extend(definitions)
