"""The one place where a formula has a value although a part of it has none: p*log(p) is 0 at p = 0."""

from dataclasses import replace

from verify.formula.tree import Node, times

_LOGARITHMS = ("log", "log2", "log10")


def vanishing(node: Node) -> list[tuple[Node, Node]]:
    """Pairs (p, rest): where p is 0 and `rest` is defined, the node is 0.

    The node must be a product with the factors p and log(u), where u is p, or has p as a factor or divisor.
    So p*log(p/q) and p*log(1/p) count, and x*log(y) does not. The limit is then 0 as well.
    """
    if node.kind != "product":
        return []
    parts = _factors(node)
    logarithms = [a for sign, a in parts if sign == "*" and a.kind == "call" and a.text in _LOGARITHMS]
    found = []
    for p in dict.fromkeys(arg for sign, arg in parts if sign == "*") if logarithms else ():
        tamed = {a: rest for a in logarithms if (rest := _without(a, p))}
        if tamed:
            args = tuple(tamed.get(arg, arg) if sign == "*" else arg for sign, arg in parts)
            found.append((p, Node("product", args=args, signs=tuple(sign for sign, _ in parts))))
    return found


def _factors(node: Node, sign: str = "*") -> list[tuple[str, Node]]:
    """A divisor stays whole, since a/(b/c) needs c to be nonzero and a*c/b does not."""
    if node.kind != "product" or sign == "/":
        return [(sign, node)]
    return [pair for s, arg in zip(node.signs, node.args, strict=True) for pair in _factors(arg, s)]


def _without(logarithm: Node, p: Node) -> Node | None:
    """The logarithm with 1 for p, if p is a factor or a divisor of its argument."""
    parts, one = _factors(logarithm.args[0]), Node("number", "1")
    if all(arg != p for _, arg in parts):
        return None
    inner = replace(times(*[one if arg == p else arg for _, arg in parts]), signs=tuple(s for s, _ in parts))
    return replace(logarithm, args=(inner, *logarithm.args[1:]))
