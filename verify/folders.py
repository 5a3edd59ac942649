"""Paper folders: their settings, their modules, and where their reports go. Nothing here runs a module."""

import ast
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path

from verify.errors import VerifyError

MARKER = "verify.toml"


@dataclass(frozen=True)
class Description:
    """The keys of `verify.toml`."""

    title: str = ""
    source: str = ""
    summary: str = ""
    caveat: str = ""
    report: str = ""
    macros: str = ""
    tex: str = ""
    definitions: list[str] = field(default_factory=list)
    order: list[str] = field(default_factory=list)
    main: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)


def description(folder: Path) -> Description:
    import tomllib

    path = folder / MARKER
    try:
        found = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        advice = "Put LaTeX in 'single quotes', which keep backslashes." * ("\\" in str(error))
        raise VerifyError(f"{path}: {error}. {advice}".strip()) from None
    kinds = {key.name: str if key.type is str else list for key in fields(Description)}
    for key, value in found.items():
        if key not in kinds:
            raise VerifyError(f"{path}: unknown key {key!r}; the keys are {', '.join(kinds)}")
        entries = value if isinstance(value, list) else [value]
        if not isinstance(value, kinds[key]) or not all(isinstance(entry, str) for entry in entries):
            raise VerifyError(f"{path}: {key} must be {'text' if kinds[key] is str else 'a list of texts'}")
        # In double quotes TOML turns \beta, \frac, \rho, \theta and \nabla into control characters.
        if key == "definitions" and any(letter in "\b\f\r\t\n" for letter in "".join(entries)):
            raise VerifyError(f"{path}: put each definition on one line, in 'single quotes'")
    return Description(**found)


def marked(path: Path) -> Path | None:
    """The nearest folder around a file that has a `verify.toml`."""
    return next((folder for folder in path.parents if (folder / MARKER).is_file()), None)


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def is_test(path: Path) -> bool:
    return path.name.startswith("test_") or path.name.endswith("_test.py")


def is_helper(path: Path) -> bool:
    return path.name.startswith(("_", ".")) or path.name == "conftest.py"


def _python_files(folder: Path) -> Iterator[Path]:
    """Here and below, but not in another paper, a virtual environment or a folder that is set aside."""
    seen = set()
    for place, below, names in os.walk(folder, followlinks=True):
        seen.add(os.path.realpath(place))
        below[:] = [
            name
            for name in below
            if not name.startswith(("_", "."))
            and os.path.realpath(Path(place, name)) not in seen
            and not any(Path(place, name, sign).exists() for sign in (MARKER, "pyvenv.cfg", "conda-meta"))
        ]
        yield from (path for name in names if name.endswith(".py") and (path := Path(place, name)).is_file())


def _imported(path: Path) -> set[str]:
    """Every word of a file's imports, with `Statement` only if it is this package's."""
    code = path.read_bytes()
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        # It is for the import to say what is wrong.
        return {"Statement"} if b"verify" in code and b"Statement" in code else set()
    names = [alias.name for n in nodes if isinstance(n, ast.Import | ast.ImportFrom) for alias in n.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    words = {word for name in names for word in name.split(".")}
    spelt = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes} | words
    return words - {"Statement"} | ({"Statement"} & spelt if "verify" in words else set())


def makes_statements(path: Path) -> bool:
    """For a file that no `verify.toml` vouches for. A test that calls `run` looks after its own."""
    code = path.read_bytes()
    if b"Statement" not in code or (is_test(path) and b".run(" in code):
        return False
    return "Statement" in _imported(path)


def verifiers(folder: Path) -> list[Path]:
    """The modules beside a `verify.toml`, and any that imports `Statement` or a module that does."""
    has_marker = (folder / MARKER).is_file()
    if not has_marker and not any(map(makes_statements, filter(Path.is_file, folder.glob("*.py")))):
        return []
    files = sorted(_python_files(folder))
    found = {path for path in files if path.parent == folder and has_marker and not is_test(path)}
    others = [path for path in files if path not in found]
    if not has_marker:
        found = set(filter(makes_statements, others))
        others = [path for path in others if not is_test(path)]
    words = {path: _imported(path) for path in others}
    while True:
        telling = {"Statement", *(path.stem for path in found)}
        if not (more := {path for path in others if words[path] & telling} - found):
            packages = {path for path in found if path.stem == "__init__" and makes_statements(path)}
            return sorted(path for path in found if path in packages or not is_helper(path))
        found |= more


def destination(folder: Path) -> Path:
    """Where a folder's report goes. That of an installed paper goes under the working directory."""
    target = (folder / (description(folder).report or "reports")).resolve()
    installed = target.parent.name in ("site-packages", "dist-packages")
    return Path("bundled-report").resolve() if installed else target


def companions(folder: Path) -> list[Path]:
    """The folder, and those beside it that name the same report."""
    if not description(folder).report:
        return [folder]
    neighbours = (marker.parent for marker in sorted(folder.parent.glob(f"*/{MARKER}")))
    return [other for other in neighbours if destination(other) == destination(folder)]
