"""Trees as plain text. For a scalar formula, reading the text gives the same tree."""

from verify.formula.tree import Assertion, Node

LEVELS = {"implies": -4, "any": -3, "all": -2, "not": -1, "relation": 0, "sum": 1, "product": 2, "power": 3}
_WORDS = {"implies": " implies ", "any": " or ", "all": " and "}


def written(node: Node, level: int = -4, explicit: bool = False) -> str:
    """In brackets if it binds more loosely than `level`, and if `explicit` also where that could surprise."""

    def part(arg: Node, inner: int = -4) -> str:
        return written(arg, inner, explicit)

    match node.kind:
        case "number" | "constant" | "variable":
            return node.text
        case "all" | "any" if not node.args:
            text = "0 <= 0" if node.kind == "all" else "0 < 0"
        case "all" | "any" | "implies":
            text = _WORDS[node.kind].join(
                part(a, -1 if explicit else LEVELS[node.kind] + 1) for a in node.args
            )
        case "not":
            text = f"not {part(node.args[0], 1)}"
        case "relation":
            pairs = zip(node.signs, node.args[1:], strict=True)
            text = part(node.args[0], 1) + "".join(f" {sign} {part(arg, 1)}" for sign, arg in pairs)
        case "sum":
            negated_power = explicit and node.signs[0] == "-" and node.args[0].kind == "power"
            parts = [part(arg, 4 if negated_power and not i else 2) for i, arg in enumerate(node.args)]
            rest = "".join(f" {sign} {p}" for sign, p in zip(node.signs[1:], parts[1:], strict=True))
            text = node.signs[0].strip("+") + parts[0] + rest
        case "product":
            text = "" if node.signs[0] == "*" else "1"
            for index, (sign, arg) in enumerate(zip(node.signs, node.args, strict=True)):
                if explicit and index and node.signs[index - 1] == "/":  # a/b*c
                    text = f"({text})"
                divided = node.signs[index + 1 : index + 2] == ("/",)  # x^1/2
                risky = explicit and divided and arg.kind == "power" and node.args[index + 1].kind == "number"
                text += sign * bool(text) + part(arg, 4 if risky else 3)
        case "power":
            base = part(node.args[0], 4)
            base = f"({base})" if explicit and node.args[0].kind == "call" else base  # log(x)^2
            text = f"{base}^{part(node.args[1], 4)}"
        case "call" if node.text == "member" and node.args[1].text in ("reals", "integers"):
            text = f"{part(node.args[0], 1)} in {'R' if node.args[1].text == 'reals' else 'Z'}"
            return f"({text})" if level > 0 else text
        case "indexed":
            return f"{node.text}[{', '.join(map(part, node.args))}]"
        case _:
            name = "Gamma" if node.text == "gamma" else node.text  # apart from a variable named gamma
            return f"{name or node.kind}({', '.join(map(part, node.args))})"
    return f"({text})" if LEVELS[node.kind] < level else text


def reading(assertion: Assertion) -> str:
    """The claim, its conditions and its variables, so that a user can see how they were understood."""
    conditions = ", ".join(written(condition, -1, explicit=True) for condition in assertion.conditions)
    kinds = []
    for word, whole in (("real", False), ("integer", True)):
        if names := [x for x, node in assertion.symbols.items() if node.declared.whole == whole]:
            kinds.append(f"{word} {', '.join(names)}")
    scope = f", for all {' and '.join(kinds)}" * bool(kinds)
    return (
        written(assertion.claim, explicit=True)
        + scope
        + f"{' with' if kinds else ', given'} {conditions}" * bool(conditions)
    )
