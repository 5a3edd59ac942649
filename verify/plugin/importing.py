"""Imports a paper's folder as a package of its own, whatever it is called.

Inside it, `from _helper import f`, `from ._helper import f` and `from my_paper._helper import f` all reach
one module, and two papers may have modules of the same name.
"""

import builtins
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from verify.errors import VerifyError
from verify.folders import is_installed

_ROOTS: dict[str, Path] = {}
"""The folder of each package that was made here."""


def _places(name: str) -> list[Path]:
    """Where a top-level name is imported from, as things stand."""
    if name in sys.modules:
        spec = getattr(sys.modules[name], "__spec__", None) or ModuleSpec(name, None)
    elif (spec := find_spec(name)) is None:
        return []
    return [Path(place) for place in spec.submodule_search_locations or [spec.origin or name]]


@cache
def _is_library(name: str) -> bool:
    return name in ("verify", *sys.stdlib_module_names) or any(map(is_installed, _places(name)))


def _own_name(top: str, package: str) -> str | None:
    """The full name of the paper's module that `import top` means in `package`. A library comes first."""
    first, *inner = package.split(".")
    if first not in _ROOTS or (_is_library(top) and not top.startswith("_")):
        return None
    for depth in reversed(range(len(inner) + 1)):
        if PathFinder.find_spec(top, [str(_ROOTS[first].joinpath(*inner[:depth]))]):
            return ".".join([first, *inner[:depth], top])
    return first if top == _ROOTS[first].name else None


def _import(
    name: str,
    globals: Mapping[str, Any] | None = None,
    locals: Mapping[str, Any] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    top, dot, rest = name.partition(".")
    own = None if level else _own_name(top, (globals or {}).get("__package__") or "")
    module = builtins.__import__(own + dot + rest if own else name, globals, locals, fromlist or (), level)
    return sys.modules[own] if own and not fromlist else module


class _Loader:
    """Another loader, whose modules import through `_import`."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        self.inner.exec_module(module)


def _ours(spec: Any) -> Any:
    if spec and spec.loader:
        spec.loader = _Loader(spec.loader)
    return spec


class _Finder:
    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> Any:
        if name.partition(".")[0] not in _ROOTS:
            return None
        found = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not cls)
        return _ours(next(filter(None, found), None))


def _package(root: Path) -> str:
    """The folder's own name if that is free, and a numbered one if not."""
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    made = [name for name, folder in _ROOTS.items() if folder == root and name in sys.modules]
    if made:
        return made[0]
    stem = root.name if root.name.isidentifier() else "paper"
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    name = next(name for name in names if _places(name) in ([], [root]))
    if name == "verify":
        return name
    _ROOTS[name] = root
    initial = root / "__init__.py"
    # As pytest does, so that what lies beside a package can be imported.
    sys.path.append(str(root.parent if initial.is_file() else root))
    if name not in sys.modules:
        spec: Any = ModuleSpec(name, None)
        if initial.is_file():
            spec = _ours(spec_from_file_location(name, initial))
        spec.submodule_search_locations = [str(root)]
        sys.modules[name] = module = module_from_spec(spec)
        try:
            if initial.is_file():
                spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return name


def load(path: Path, folder: Path) -> ModuleType:
    """Import a module of the paper in `folder`."""
    root = folder
    while (root / "__init__.py").is_file() and (root.parent / "__init__.py").is_file():
        root = root.parent
    parts = path.relative_to(root).with_suffix("").parts
    parts = parts[:-1] if path.stem == "__init__" else parts
    name = ".".join([_package(root), *(part.replace(".", "-") for part in parts)])
    if name not in sys.modules and any("." in part for part in parts):
        # A file such as lemma_1.2.py has no name that an import could find.
        spec = _ours(spec_from_file_location(name, path))
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        sys.modules[name] = module
    module = import_module(name)
    if not (module.__file__ and path.samefile(module.__file__)):
        raise VerifyError(f"{path.name} is hidden by another file or folder of that name: rename one of them")
    return module
