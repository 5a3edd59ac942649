"""Which files are verifier modules, and which folders share a report."""

import re
from pathlib import Path
from typing import Any

from verify.errors import VerifyError

MARKER = "verify.toml"
SETTINGS = {"title": str, "source": str, "report": str, "order": list, "main": list, "not_checked": list}


def is_verifier(path: Path) -> bool:
    """In a marked folder, every module but helpers and tests; elsewhere, one that makes a statement."""
    if path.name.startswith(("_", ".", "test_", "conftest")) or path.name.endswith("_test.py"):
        return False
    if (path.parent / MARKER).is_file():
        return True
    code = path.read_bytes()
    return bool(re.search(rb"\bfrom verify import\b|\bverify\.Statement\(", code)) and b"Statement(" in code


def verifiers(folder: Path) -> list[Path]:
    return sorted(filter(is_verifier, folder.glob("*.py")))


def settings(folder: Path) -> dict[str, Any]:
    import tomllib

    path = folder / MARKER
    try:
        found = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise VerifyError(f"{path}: {error}") from None
    for key, value in found.items():
        if key not in SETTINGS:
            raise VerifyError(f"{path}: unknown key {key!r}; the keys are {', '.join(SETTINGS)}")
        entries = value if isinstance(value, list) else [value]
        if not isinstance(value, SETTINGS[key]) or not all(isinstance(entry, str) for entry in entries):
            raise VerifyError(
                f"{path}: {key} must be {'text' if SETTINGS[key] is str else 'a list of texts'}"
            )
    return found


def destination(folder: Path) -> Path:
    """Where a folder's report goes. That of an installed paper goes under the working directory."""
    target = (folder / str(settings(folder).get("report", "reports"))).resolve()
    installed = target.parent.name in ("site-packages", "dist-packages")
    return Path("bundled-report").resolve() if installed else target


def companions(folder: Path) -> list[Path]:
    """The folder, and those beside it that name the same report."""
    if "report" not in settings(folder):
        return [folder]
    neighbours = (marker.parent for marker in sorted(folder.parent.glob(f"*/{MARKER}")))
    return [other for other in neighbours if destination(other) == destination(folder)]
