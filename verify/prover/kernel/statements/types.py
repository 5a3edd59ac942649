"""Whether a tree means anything. The search builds trees too, so each is checked."""

import re
from dataclasses import replace

from verify.formula.functions import FUNCTIONS
from verify.formula.operations import LAWS, OPERATIONS, type_of
from verify.formula.tree import BINDERS, LOEWNER, RELATIONS, Node, Type
from verify.prover.kernel.statements.trees import is_finite_mean, is_infinite
from verify.prover.work import cached, spend

# A pattern for the arguments of each operation. A number is n, or i if whole. A vector is v and a letter for
# its dimension, and a matrix m and two. A truth is t, a set is S and then its element, and a function is F.
_N, _V, _M, _SQUARE, _ANY = "[ni]", "v.", "m..", r"m(.)\1", "([ni]|v.|m..)"
_SAME = r"([ni] {0}[ni]|(v.|m..) {0}\2)"
_ARGUMENTS = {
    **dict.fromkeys(["norm", "norm1", "norminf", "diag"], _V),
    **dict.fromkeys(["transpose", "frobenius", "spectral"], _M),
    **dict.fromkeys(["inverse", "trace", "det", "eigmax", "eigmin", "symmetric"], _SQUARE),
    **dict.fromkeys(["ones", "identity", "simplex"], "i"),
    **dict.fromkeys(["concave", "increasing", "decreasing", "differentiable", "gradient"], "F"),
    **dict.fromkeys(["smooth", "strongly_convex", "lipschitz"], f"F {_N}"),
    **dict.fromkeys(["reals", "integers"], ""),
    **dict.fromkeys(["size", "closed"], r"S\S+"),
    **dict.fromkeys(LAWS, ".*"),  # these come only from the conditions
    "entry": "v. i|m.. i i",
    "zeros": "i( i)?",
    "inner": r"(v.|m..) \1",
    "normp": f"v. {_N}",
    "weighted": r"v(.) m\1\1",
    "project": r"S[ni] [ni]|S(v.|m..) \1",
    "KL": r"(v.) \1",
    "matmul": r"m.(.) (v\1|m\1.)",
    "outer": "v. v.",
    "range": f"{_N} {_N}",
    "listed": r"[ni]( [ni])*|(v.|m..)( \2)*",
    "cube": f"S{_N} i( i)?",
    "expectation": f"{_ANY}( {_ANY}| t)*",
    "variance": f"{_N}( {_ANY}| t)*",
    "probability": f"t( {_ANY}| t)*",
    "indicator": "t",
    "member": _SAME.format("S"),
    "subset": "S" + _SAME.format("S"),
    "finite": rf"S\S+|{_ANY}",
    "convex": r"F|S\S+",
}
_FORMS = {
    "sum": r"[ni]( [ni])*|(v.|m..)( \2)*",
    "product": f"([ni] )*{_ANY}( [ni])*",
    "power": f"{_N} {_N}",
    "interval": f"{_N} {_N}",
    "indexed": "i( i)*",
    "all": "(t( t)*)?",
    "any": "(t( t)*)?",
    "not": "t",
    "implies": "t t",
    **dict.fromkeys(["number", "constant", "variable"], ""),
}
_SIGNS = {"sum": ("+", "-"), "product": ("*", "/"), "interval": ("<", "<="), "relation": RELATIONS + LOEWNER}


def _spelt(types: list[Type]) -> str:
    letters: dict[Node, str] = {}

    def word(t: Type) -> str:
        if t.kind == "set":
            return "S" + word(t.parts[0])
        head = {"number": "i" if t.whole else "n", "function": "F"}.get(t.kind, t.kind[0])
        return head + "".join(letters.setdefault(size, chr(48 + len(letters))) for size in t.shape)

    return " ".join(map(word, types))


def fits(value: Type, wanted: Type) -> bool:
    return replace(value, whole=wanted.whole, random=wanted.random) == wanted and value.whole >= wanted.whole


@cached
def well_typed(node: Node) -> bool:
    spend(15)
    if not (type(node) is Node and all(map(well_typed, node.args))):
        return False
    types = [type_of(arg) for arg in node.args]
    count = len(types) - (node.kind == "relation") if node.kind in _SIGNS else 0
    if len(node.signs) != count or not set(node.signs) <= set(_SIGNS.get(node.kind, ())):
        return False
    match node.kind:
        case "number" if not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?", node.text):
            return False
        case "constant":
            return node.text in ("pi", "e", "inf") and not types
        case "product" if any(
            s == "/" and t.kind != "number" for s, t in zip(node.signs, types, strict=True)
        ):
            return False
        case "apply":
            wanted = types[0].parts[:-1] if types and types[0].kind == "function" else None
            return wanted is not None and len(wanted) == len(types) - 1 and all(map(fits, types[1:], wanted))
        case "binder":
            return len(types) == 3 and _binds(node, *types)
        case "relation":
            pattern = r"[ni]( [ni])+" if set(node.signs) <= set(RELATIONS) else r"(m(.)\2)( \1)+"
            pattern += r"|(?P<a>v.|m..|S\S+)( (?P=a))+" * (set(node.signs) <= {"==", "!="})
            if set(node.signs) & set(LOEWNER) and not set(node.signs) <= {*LOEWNER, "=="}:
                return False
        case "call" if node.text in FUNCTIONS:
            least, most = FUNCTIONS[node.text].arity
            return least <= len(types) <= most and all(t.kind == "number" for t in types)
        case "call" if node.text == "range" and not all(
            t.whole or is_infinite(a) for a, t in zip(node.args, types, strict=True)
        ):
            return False
        case "call" if node.text == "finite" and not (types[0].kind == "set" or is_finite_mean(node)):
            return False
        case "call" if node.text == "gradient" and not (types and len(types[0].parts) == 2):
            return False
        case "call":
            pattern = _ARGUMENTS.get(node.text, "!") if node.text in OPERATIONS else "!"
    if node.kind not in ("call", "relation"):
        pattern = _FORMS.get(node.kind, "!")
    return re.fullmatch(pattern, _spelt(types)) is not None


def _binds(node: Node, own: Type, over: Type, value: Type) -> bool:
    bound, _, body = node.args
    if node.text not in BINDERS or bound.kind != "variable" or bound.declared.random or over.kind != "set":
        return False
    kinds = {"sum": ("number", "vector", "matrix"), "integral": ("number", "vector"), "each": (value.kind,)}
    wanted = ("truth",) if node.text in ("such", "forall", "exists") else kinds.get(node.text, ("number",))
    uses = {s for s in symbols(body) if s.text == bound.text}
    plain = own.kind in ("number", "vector", "matrix") and bound.text not in dimensions(body)
    return plain and fits(over.parts[0], own) and value.kind in wanted and uses <= {bound}


@cached
def dimensions(node: Node) -> frozenset[str]:
    """The names in the shapes of all symbols. Substitution does not reach them, so nothing may bind them."""
    shapes = [size.free for type_ in (node.declared, *node.declared.parts) for size in type_.shape]
    return frozenset[str]().union(*shapes, *map(dimensions, node.args))


@cached
def sizes(node: Node) -> frozenset[Node]:
    """The dimensions of all parts, but for positive integers that are written out."""
    own = [size for t in (type_of(node), *type_of(node).parts) for size in t.shape]
    return frozenset(s for s in own if not re.fullmatch(r"[1-9]\d*", s.text)).union(*map(sizes, node.args))


@cached
def symbols(node: Node) -> frozenset[Node]:
    """The free symbols with their types. A family stands without its indices."""
    if node.kind == "binder":
        return symbols(node.args[1]) | (symbols(node.args[2]) - {node.args[0]})
    own = [replace(node, args=())] if node.kind in ("variable", "indexed") else []
    return frozenset(own).union(*map(symbols, node.args))
