"""Where in its source a value from before the run can have come from."""

import ast
from collections.abc import Iterator
from typing import Any

FOUND = "<found>"
_FUNCTIONS = ast.FunctionDef | ast.Lambda
_SCOPES = _FUNCTIONS | ast.ClassDef
_CHANGES = {"append", "extend", "insert", "update", "setdefault", "add", "sort", "reverse", "fill", "pop"}


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(scope):
        yield child
        if not isinstance(child, _SCOPES):
            yield from own_nodes(child)


def root(node: ast.AST) -> str | None:
    return root(node.value) if isinstance(node, ast.Attribute | ast.Subscript) else getattr(node, "id", None)


def _changes(node: ast.AST, name: str) -> bool:
    """Whether a node changes the value of a name in place."""
    if isinstance(node, ast.Attribute | ast.Subscript):
        writes = isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _CHANGES
        return writes and root(node) == name
    call = node.value if isinstance(node, ast.Expr) else None
    return isinstance(call, ast.Call) and "fill_diagonal" in ast.dump(call) and root(call.args[0]) == name


def _binds(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name


def _makes(statement: ast.stmt, name: str) -> bool:
    return not isinstance(statement, ast.AugAssign) and any(
        _binds(node, name) for node in own_nodes(statement)
    )


class Origins:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}

    def writers(self, scope: Any, name: str) -> list[ast.stmt]:
        """The statements of a module, class or function that give a name its value."""
        return [
            statement
            for statement in (scope.body if isinstance(scope.body, list) else [])
            if not isinstance(statement, _SCOPES)
            and any(_binds(node, name) or _changes(node, name) for node in (statement, *own_nodes(statement)))
        ]

    def changers(self, scope: ast.AST, name: str) -> list[ast.AST]:
        """The functions inside a scope that change the value of one of its names."""
        return [
            function
            for function in ast.walk(scope)
            if isinstance(function, _FUNCTIONS) and function is not scope
            for node in own_nodes(function)
            if _changes(node, name) or (isinstance(node, ast.Global | ast.Nonlocal) and name in node.names)
        ]

    def of_name(self, scope: Any, name: str) -> list[ast.Module]:
        """Programs, each of which leaves in `FOUND` a list of values that the name may have had."""
        writers = self.writers(scope, name)
        inner = [node for statement in writers for node in (statement, *own_nodes(statement))]
        loops = [node for node in inner if isinstance(node, ast.For | ast.While | ast.With | ast.If)]
        if any(
            isinstance(node, _SCOPES | ast.Return | ast.Yield) for loop in loops for node in ast.walk(loop)
        ):
            # Such a block makes checks, and must not run again. Its assignments are taken one by one.
            return [
                program for node in inner if _binds(node, name) for program in self._of_binding(node, name)
            ]
        arguments = self._arguments(scope, name) if isinstance(scope, _FUNCTIONS) else None
        if arguments is not None:
            return [] if writers else list(map(self.of_expression, arguments))
        # Unless they start by making the value, they would change the one that there is.
        if not (writers and _makes(writers[0], name)):
            return []
        return [_program(writers, ast.List([_load(name)], ast.Load()))]

    def of_expression(self, node: ast.expr, at: ast.AST | None = None) -> ast.Module:
        """A program for the values of an expression, in each turn of the loops that it stands in."""
        loops: list[Any] = []
        inner = at or node
        while (outer := self.parents.get(inner)) and not (
            isinstance(outer, _SCOPES) and (inner is outer.body or inner in _listed(outer.body))
        ):
            if isinstance(outer, ast.For) and inner is not outer.iter:
                loops.insert(0, ast.comprehension(outer.target, outer.iter, [], 0))
            if not isinstance(inner, ast.comprehension):
                loops[:0] = getattr(outer, "generators", [])
            inner = outer
        return _program([], ast.ListComp(node, loops) if loops else ast.List([node], ast.Load()))

    def _of_binding(self, target: ast.AST, name: str) -> list[ast.Module]:
        binder = self.parents[target]
        while isinstance(binder, ast.Tuple):
            binder = self.parents[binder]
        if isinstance(binder, ast.Assign) and target in binder.targets:
            return [self.of_expression(binder.value)]
        return [self.of_expression(_load(name), target)] if isinstance(binder, ast.For) else []

    def _arguments(self, function: Any, name: str) -> list[ast.expr] | None:
        """What the calls in this file pass for a parameter, and the defaults; None if it is no parameter."""
        signature = function.args
        positions = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
        if name not in (*positions, *(parameter.arg for parameter in signature.kwonlyargs)):
            return None
        found = defaults(function)
        for call in self.parents:
            if isinstance(call, ast.Call) and (
                call.func is function or getattr(call.func, "id", None) == getattr(function, "name", "")
            ):
                found += [word.value for word in call.keywords if word.arg == name]
                found += [given for given, own in zip(call.args, positions, strict=False) if own == name]
        return found


def defaults(scope: Any) -> list[ast.expr]:
    """Those of a function's parameters, or of a class's fields."""
    if isinstance(scope, _FUNCTIONS):
        return list(filter(None, [*scope.args.defaults, *scope.args.kw_defaults]))
    values = [node.value for node in scope.body if isinstance(node, ast.AnnAssign) and node.value]
    named = [word.value for node in values for word in getattr(node, "keywords", []) if word.arg == "default"]
    return values + named


def gives_a_result(function: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in own_nodes(function))


def _listed(body: Any) -> list[Any]:
    return body if isinstance(body, list) else []


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _program(statements: list[ast.stmt], values: ast.expr) -> ast.Module:
    return ast.Module([*statements, ast.Assign([ast.Name(FOUND, ast.Store())], values)], [])
