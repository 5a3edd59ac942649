"""Answers from earlier runs. An answer is filed under its whole question and the code that gave it.

The cache is in the user's home, and never in the paper's folder, where a paper could bring its own.
"""

import contextlib
import json
import os
import platform
import sys
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]
_LAYERS = ("formula", "numbers", "optimise", "models", "prover", "document", "errors")
_LIBRARIES = ("numpy", "scipy", "python-flint", "clarabel")


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lemma-verify"


@cache
def _fingerprint() -> str:
    digest = sha256(repr([sys.version, platform.machine(), *map(version, _LIBRARIES)]).encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        if path.relative_to(_PACKAGE).parts[0].removesuffix(".py") in _LAYERS:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:20]


class Cache:
    """One file of lines for each paper. A damaged line is passed over, as is a locked folder."""

    def __init__(self, folder: Path | None, root: Path) -> None:
        name = sha256(os.fsencode(root.resolve())).hexdigest()[:20]
        self._path = folder / f"{name}-{_fingerprint()}.txt" if folder else None
        self._entries: dict[str, str] = {}
        self._unsaved: list[str] = []
        if self._path:
            with contextlib.suppress(OSError):
                for line in self._path.read_text(encoding="ascii", errors="replace").splitlines():
                    if line[:16] == _digest(line[16:])[:16]:
                        self._entries[line[16:80]] = line[80:]

    def get(self, question: object) -> Any:
        """`question` and its answer are anything that JSON can hold. None says that there is no answer."""
        return json.loads(self._entries.get(_digest(json.dumps(question)), "null"))

    def put(self, question: object, answer: object) -> Any:
        """The answer, as a later run will get it."""
        key = _digest(json.dumps(question))
        self._entries[key] = json.dumps(answer)
        self._unsaved.append(key + self._entries[key])
        if len(self._unsaved) >= 50:
            self.save()
        return json.loads(self._entries[key])

    def save(self) -> None:
        lines, self._unsaved = self._unsaved, []
        if self._path and lines:
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                if not self._path.exists():
                    for outdated in self._path.parent.glob(self._path.name[:21] + "*.txt"):
                        outdated.unlink()
                with self._path.open("a", encoding="ascii") as file:
                    file.write("".join(f"\n{_digest(line)[:16]}{line}" for line in lines))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
