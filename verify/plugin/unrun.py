"""Checks that stand in a paper's source, but that importing its modules does not declare."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from verify import folders

DECORATORS = {"check", "control", "sample", "on_each"}
DECLARERS = {
    "Statement",
    "decide",
    "deduce",
    "proof",
    "prove",
    "sharpen",
    "termwise",
    "summation",
    "induction",
}


def _name(call: Any) -> str:
    return getattr(call.func, "id", getattr(call.func, "attr", "")) if isinstance(call, ast.Call) else ""


def _declares(node: ast.AST) -> bool:
    applied = [getattr(node, "func", None), *getattr(node, "decorator_list", [])]
    return _name(node) in DECLARERS or any(_name(call) in DECORATORS for call in applied)


def _is_main(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) in (
        "__name__ == '__main__'",
        "'__main__' == __name__",
    )


def _lines(tree: ast.Module, as_script: bool) -> set[int]:
    """Those that declare something when the module runs, with the functions of its own that it calls."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    nodes: list[Any] = list(tree.body)
    for node in nodes:
        if _is_main(node) and not as_script:
            nodes += node.orelse
        elif not isinstance(node, ast.FunctionDef):
            nodes += ast.iter_child_nodes(node)
        if _name(node) in functions:
            nodes += functions.pop(_name(node)).body
    return {node.lineno for node in nodes if _declares(node)}


def _unrun(path: Path, imported: bool) -> Iterator[str]:
    code = path.read_bytes()
    if imported and b"__main__" not in code:
        return
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return
    if lines := _lines(tree, as_script=True) - (_lines(tree, as_script=False) if imported else set()):
        why = 'under `if __name__ == "__main__"`' if imported else "which no module imports"
        yield f"line {min(lines)} of {os.path.relpath(path)}, {why}"


def under_main(paths: Iterable[Path]) -> list[str]:
    return [place for path in sorted(paths) for place in _unrun(path, imported=True)]


def in_helpers(folder: Path, modules: Sequence[Path], homes: Iterable[Path]) -> list[str]:
    """In the files that pytest does not collect. `homes` are files that are known to have run."""
    helpers = folders.helpers(folder, modules)
    spaces = [vars(module) for module in list(sys.modules.values()) if type(module) is type(sys)]
    files = [*(space.get("__file__") or "" for space in spaces), *homes] if helpers else []
    names = {path.name for path in helpers}
    loaded = {os.path.realpath(file) for file in files if os.path.basename(file) in names}
    return [place for path in helpers for place in _unrun(path, os.path.realpath(path) in loaded)]
