"""Checks that a module declares only when it is run as a script, so that pytest would never see them."""

import ast
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

DECORATORS = {"check", "control", "sample", "on_each"}
METHODS = {"decide", "deduce", "proof", "prove", "sharpen", "termwise", "summation", "induction"}
GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


def under_main(paths: Iterable[Path]) -> Iterator[str]:
    """A script that calls `run` looks after its own checks."""
    for path in sorted(paths):
        if b"__main__" not in (code := path.read_bytes()):
            continue
        try:
            tree = ast.parse(code)
        except (SyntaxError, ValueError):
            continue  # It is for the import to say what is wrong.
        guarded = _reached(tree, as_script=True) - _reached(tree, as_script=False)
        lines = [node.lineno for node in guarded if _declares(node)]
        if lines and "run" not in map(_called, guarded):
            yield f'line {min(lines)} of {os.path.relpath(path)}, under `if __name__ == "__main__"`'


def _reached(tree: ast.Module, as_script: bool) -> set[Any]:
    """What runs with the module, through the functions of its own that it calls."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    nodes: list[Any] = list(tree.body)
    for node in nodes:
        if isinstance(node, ast.If) and ast.unparse(node.test) in GUARDS and not as_script:
            nodes += node.orelse
        elif not isinstance(node, ast.FunctionDef):
            nodes += ast.iter_child_nodes(node)
        if _called(node) in functions:
            nodes += functions.pop(_called(node)).body
    return set(nodes)


def _called(node: Any) -> str:
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def _declares(node: Any) -> bool:
    applied = [getattr(node, "func", None), *getattr(node, "decorator_list", [])]
    if _called(node) in METHODS and isinstance(node.func, ast.Attribute):
        return ast.unparse(node.func.value) != "verify"  # whose `prove` answers at once
    return _called(node) == "Statement" or any(_called(call) in DECORATORS for call in applied)
