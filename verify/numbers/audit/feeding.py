"""Which statements of a function do nothing but compute what it hands to `estimate`."""

import ast
from typing import Any

from verify.numbers.audit.origins import own_nodes, root

_LEAVING = ast.Return | ast.Yield | ast.YieldFrom | ast.Raise | ast.Assert | ast.Global | ast.Nonlocal


def _calls(node: Any, *names: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in names


def _is_estimate(node: Any) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_estimate(node.body) and _is_estimate(node.orelse)
    return all(map(_is_estimate, node.elts)) if isinstance(node, ast.Tuple) else _calls(node, "estimate")


def _written(statement: ast.stmt) -> set[str | None]:
    """The names that it binds or changes. None stands for any other effect."""
    names: set[str | None] = {statement.name} if isinstance(statement, ast.FunctionDef) else set()
    for node in [] if names else [statement, *own_nodes(statement)]:
        jumps = isinstance(node, ast.Break | ast.Continue) and not isinstance(statement, ast.For | ast.While)
        if jumps or isinstance(node, _LEAVING) or _calls(node, "assume"):
            names.add(None)
        elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and not isinstance(
            node.ctx, ast.Load
        ):
            names.add(root(node))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names.add(root(node.value.func))
    return names


def feeders(function: ast.FunctionDef) -> list[ast.stmt]:
    """The user's error bound covers all that plain floats decide in these, and nothing else."""
    nodes = list(own_nodes(function))
    if not any(_calls(node, "estimate") for node in nodes):
        return []
    effects = (node for node in nodes if isinstance(node, _LEAVING) or _calls(node, "assume"))
    answers = [node for node in effects if not isinstance(node, ast.Raise | ast.Assert)]
    if answers and all(isinstance(node, ast.Return) and _is_estimate(node.value) for node in answers):
        return function.body
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    local |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    local -= {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    local -= {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    written = {node: _written(node) for node in nodes if isinstance(node, ast.stmt)}
    found = [statement for statement, names in written.items() if names and names <= local]
    vouched = [node for node in nodes if _calls(node, "estimate", "exact")]
    while True:
        covered = {inner for node in (*found, *vouched) for inner in ast.walk(node)}
        elsewhere = {
            node.id for node in ast.walk(function) if isinstance(node, ast.Name) and node not in covered
        }
        kept = [statement for statement in found if not written[statement] & elsewhere]
        if kept == found:
            return found
        found = kept
