"""Source code with every literal, operator and call routed through the hooks."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

from verify.numbers.audit.feeding import feeders

_HOOKS = "<the audit's hooks>"
CONSTANTS = ("pi", "e", "tau", "inf", "r_", "c_")
_ORDERINGS = ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Eq | ast.NotEq


def _hook(name: str, *arguments: ast.expr | str | bool) -> ast.expr:
    given = [part if isinstance(part, ast.expr) else ast.Constant(part) for part in arguments]
    return ast.Call(ast.Attribute(ast.Constant(_HOOKS), name, ast.Load()), given, [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, text: str) -> None:
        self.lines = text.encode().splitlines()
        self.testing = False
        self.feeders: set[ast.AST] = set()

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern):
            return node
        result = super().visit(node)
        if node in self.feeders and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            body = result if isinstance(result, list) else [result]
            result = ast.With([ast.withitem(_hook("answering"))], body)
        return result if isinstance(result, list) else ast.copy_location(result, node)

    def _tested(self, node: ast.expr) -> ast.expr:
        outer, self.testing = self.testing, True
        test = _hook("deciding", self.visit(node))
        self.testing = outer
        return test

    def _branch(self, node: Any) -> Any:
        test, node.test = self._tested(node.test), ast.Constant(None)
        self.generic_visit(node)
        node.test = test
        return node

    visit_If = visit_IfExp = visit_While = visit_Assert = _branch

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        node.iter, node.ifs = self.visit(node.iter), [self._tested(test) for test in node.ifs]
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        return ast.BoolOp(node.op, [_hook("deciding", self.visit(value)) for value in node.values])

    def visit_Constant(self, node: ast.Constant) -> Any:
        if type(node.value) is not float:
            return node
        line = b"".join(self.lines[node.lineno - 1 : node.lineno])
        spelt = line[node.col_offset : node.end_col_offset].decode(errors="ignore")
        with suppress(ValueError):
            if float(spelt) == node.value:
                return _hook("typed", spelt)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        self.generic_visit(node)
        return _hook("constant", node) if node.attr in CONSTANTS and isinstance(node.ctx, ast.Load) else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self._tested(node.operand))
        return (
            _hook("negative", self.visit(node.operand))
            if isinstance(node.op, ast.USub)
            else self.generic_visit(node)
        )

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return _hook("binary", type(node.op).__name__, self.visit(node.left), self.visit(node.right))

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        """The parts of the target are evaluated once, into names that no program can use."""
        steps: list[ast.stmt] = []
        target: Any = self.generic_visit(node.target)
        for field in ("value", "slice"):
            if hasattr(target, field):
                steps.append(ast.Assign([ast.Name(f"<{field}>", ast.Store())], getattr(target, field)))
                setattr(target, field, ast.Name(f"<{field}>", ast.Load()))
        old = type(target)(**(dict(ast.iter_fields(target)) | {"ctx": ast.Load()}))
        if isinstance(target, ast.Subscript):
            target.value = _hook("Target", target.value)
        steps.append(
            ast.Assign([target], _hook("updated", type(node.op).__name__, old, self.visit(node.value)))
        )
        return [ast.copy_location(step, node) for step in steps]

    def visit_Compare(self, node: ast.Compare) -> Any:
        """Each side is wrapped, so that a chain still stops at its first false link."""
        ordering = all(isinstance(sign, _ORDERINGS) for sign in node.ops)
        if all(isinstance(sign, ast.Is | ast.IsNot) for sign in node.ops):
            return self.generic_visit(node)
        sides = [self.visit(side) for side in (node.left, *node.comparators)]
        left, *rest = (
            _hook("Side", side, self.testing) if ordering else _hook("deciding", side) for side in sides
        )
        return ast.Compare(left, node.ops, rest)

    def visit_Set(self, node: ast.Set) -> Any:
        return _hook("deciding", ast.Set([self.visit(member) for member in node.elts]))

    def _keyed(self, node: Any) -> Any:
        """Whether two keys are the same is a comparison too, and so is a `match`."""
        self.generic_visit(node)
        for field in {"elt", "key", "slice", "subject"} & set(node._fields):
            setattr(node, field, _hook("keyed", getattr(node, field)))
        if isinstance(node, ast.Dict):
            node.keys = [key and _hook("deciding", key) for key in node.keys]
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            node.value = _hook("Target", node.value)
        return node

    visit_SetComp = visit_DictComp = visit_Dict = visit_Subscript = visit_Match = _keyed

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Any:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_hook("caught")))
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        node.func = _hook("called", node.func)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        self.feeders.update(feeders(node))
        return self.generic_visit(node)


def codes(code: CodeType) -> Iterator[CodeType]:
    """It and the functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def rewritten(tree: Any, text: str, filename: str, hooks: Any) -> CodeType:
    """Each code object ends its constants with the hooks, as a mark. The tree is used up."""

    def bound(code: CodeType) -> CodeType:
        constants = (
            bound(constant) if isinstance(constant, CodeType) else hooks if constant == _HOOKS else constant
            for constant in code.co_consts
        )
        return code.replace(co_consts=(*constants, hooks))

    return bound(
        compile(ast.fix_missing_locations(_Rewriter(text).visit(tree)), filename, "exec", dont_inherit=True)
    )
