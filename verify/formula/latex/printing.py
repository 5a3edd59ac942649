"""Trees as LaTeX that reads back to the same tree."""

import re
from functools import lru_cache

from verify.formula.functions import FUNCTIONS
from verify.formula.latex.atoms import ITERATE, script
from verify.formula.latex.enumerations import enumeration
from verify.formula.latex.names import EVALUATION, FUNCTION_MARK, INDEX_MARK
from verify.formula.latex.spellings import GREEK, LETTERS
from verify.formula.operations import MEANS, TRUTHS, type_of, whole_space
from verify.formula.tree import INFINITY, Assertion, Node, number

# How tightly a formula holds together. One that is looser than its place allows gets brackets.
QUANTIFIED, JOINED, COMPARED, SUM, OPERATOR, PRODUCT, POWER, ATOM = range(8)
_SIGNS = {
    "<=": r"\le",
    ">=": r"\ge",
    "==": "=",
    "!=": r"\ne",
    "≺": r"\prec",
    "⪯": r"\preceq",
    "≻": r"\succ",
    "⪰": r"\succeq",
}
_CONSTANTS = {"pi": r"\pi", "e": "e", "inf": r"\infty"}
_CALLS = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\lvert %s \rvert",
    "size": r"\lvert %s \rvert",
    "floor": r"\lfloor %s \rfloor",
    "ceil": r"\lceil %s \rceil",
    "binomial": r"\binom{%s}{%s}",
    "inner": r"\langle %s, %s \rangle",
    "norm": r"\lVert %s \rVert",
    "norm1": r"\lVert %s \rVert_1",
    "norminf": r"\lVert %s \rVert_\infty",
    "normp": r"\lVert %s \rVert_{%s}",
    "weighted": r"\lVert %s \rVert_{%s}",
    "frobenius": r"\lVert %s \rVert_F",
    "spectral": r"\lVert %s \rVert_2",
    "project": r"\Pi_{%s}(%s)",
    "KL": r"\mathrm{KL}(%s \parallel %s)",
    "identity": "I_{%s}",
    "ones": r"\mathbf{1}_{%s}",
    "diag": r"\mathrm{diag}(%s)",
    "trace": r"\mathrm{tr}(%s)",
    "det": r"\det(%s)",
    "eigmax": r"\lambda_{\max}(%s)",
    "eigmin": r"\lambda_{\min}(%s)",
    "reals": r"\mathbb{R}",
    "integers": r"\mathbb{Z}",
    "range": r"\{%s, \dots, %s\}",
    "simplex": r"\Delta_{%s}",
    "indicator": r"\mathbf{1}\{%s\}",
    "member": r"%s \in %s",
    "subset": r"%s \subseteq %s",
    "smooth": r"%s \text{ is } %s\text{-smooth}",
    "lipschitz": r"%s \text{ is } %s\text{-Lipschitz}",
    "strongly_convex": r"%s \text{ is } %s\text{-strongly convex}",
    "normal": r"%s \sim \mathcal{N}(%s, %s)",
    "bernoulli": r"%s \sim \mathrm{Bernoulli}(%s)",
    "rademacher": r"%s \sim \mathrm{Rademacher}",
    "uniform": r"%s \sim \mathrm{Uniform}(%s)",
    "categorical": r"%s \sim %s",
}
_MEANS = {"expectation": r"\mathbb{E}[%s]", "variance": r"\mathrm{Var}(%s)", "probability": r"\mathbb{P}(%s)"}


def latex(node: Node, level: int = QUANTIFIED) -> str:
    text, own = _printed(node)
    return f"({text})" if own < level else text


def declarations(assertion: Assertion) -> list[str]:
    """What the types of the symbols say, for all but plain real numbers."""
    groups: dict[str, list[str]] = {}
    for node in assertion.symbols.values():
        written = [index.text for index in node.args if index.kind == "variable"]
        letters = [
            Node("variable", letter)
            for letter in dict.fromkeys([*written, *"tijklm"])
            if letter not in assertion.symbols or assertion.symbols[letter].declared.whole
        ]
        name, type_ = _name(node.text, tuple(letters[: len(node.args)])), node.declared
        spaces = [latex(whole_space(part)) for part in type_.parts]
        if type_.kind == "function":
            groups.setdefault(" : " + r" \times ".join(spaces[:-1]) + rf" \to {spaces[-1]}", []).append(name)
        elif type_.kind == "set":
            groups.setdefault(rf" \subseteq {spaces[0]}", []).append(name)
        elif type_.shape or type_.whole:
            groups.setdefault(rf" \in {latex(whole_space(type_))}", []).append(name)
        if type_.random:
            groups.setdefault(
                r" \text{ is an event}" if type_.kind == "truth" else r" \text{ is random}", []
            ).append(name)
    return [
        ", ".join(names)
        + (said.replace("is an event", "are events").replace(" is ", " are ") if names[1:] else said)
        for said, names in groups.items()
    ]


def reading(assertion: Assertion) -> str:
    """How a statement was understood: the claim, and after "where" all that is assumed."""
    conditions = [*declarations(assertion), *map(latex, assertion.conditions)]
    return latex(assertion.claim) + (" where " + "; ".join(conditions) if conditions else "")


@lru_cache(maxsize=4096)
def _printed(node: Node) -> tuple[str, int]:
    args = node.args
    match node.kind:
        case "number":
            text = re.sub(r"[eE]\+?(.*)", r" \\times 10^{\1}", node.text)
            return text, ATOM if text == node.text else PRODUCT
        case "constant":
            return _CONSTANTS[node.text], ATOM
        case "variable" | "indexed":
            return _name(node.text, args), ATOM
        case "sum":
            last = len(args) - 1
            parts = [
                f"{sign} {latex(arg, OPERATOR if at == last else PRODUCT)}"
                for at, (sign, arg) in enumerate(zip(node.signs, args, strict=True))
            ]
            return re.sub(r"^\+ |(?<=^-) ", "", " ".join(parts)), SUM
        case "product":
            return _product(node)
        case "power":
            base = latex(args[0], ATOM)
            clashes = (re.search(r"['^]", base) and args[0].kind in ("variable", "indexed")) or args[
                0
            ].text == "log"
            plain = args[1].signs == ("*", "/") and all(arg.kind == "number" for arg in args[1].args)
            return (f"({base})" if clashes else base) + script(
                "^", "/".join(map(latex, args[1].args)) if plain else latex(args[1])
            ), POWER
        case "apply":
            args = args[args[0].text.startswith(EVALUATION) :]
            return f"{latex(args[0])}({', '.join(map(latex, args[1:]))})", ATOM
        case "interval":
            brackets = "[("[node.signs[0] == "<"], "])"[node.signs[1] == "<"]
            return f"{brackets[0]}{latex(args[0])}, {latex(args[1])}{brackets[1]}", ATOM
        case "binder":
            return _binder(node)
        case "call":
            return _call(node)
        case "relation":
            rest = "".join(
                f" {_SIGNS.get(s, s)} {latex(arg)}" for s, arg in zip(node.signs, args[1:], strict=True)
            )
            return latex(args[0]) + rest, COMPARED
        case "all" | "any" if args:
            joint = r" \text{ and } " if node.kind == "all" else r" \text{ or } "
            return joint.join(latex(arg, COMPARED) for arg in args), JOINED
        case "all" | "any":
            return "0 = 0" if node.kind == "all" else "0 = 1", COMPARED
        case "not":
            return rf"\neg ({latex(args[0])})", COMPARED
        case "implies":
            return rf"{latex(args[0], JOINED)} \implies {latex(args[1], JOINED)}", QUANTIFIED
    raise ValueError(f"unknown kind of node: {node.kind}")


def _name(text: str, indices: tuple[Node, ...] = ()) -> str:
    name = text.rstrip(FUNCTION_MARK + INDEX_MARK) or text
    if not re.search(r"[\\{^']", name):  # a name of the text syntax
        stem, _, below = re.sub(r"^([^\W\d_]+)(\d+)$", r"\1_\2", name).partition("_")
        stem = GREEK.get(stem) or (
            "\\" + stem if "\\" + stem in LETTERS else stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
        )
        name = stem + (script("_", below if below.isdigit() else _name(below)) if below else "")
    below_parts = list(map(latex, indices))
    if ITERATE in name and below_parts:
        name = name.replace(ITERATE, f"^{{({below_parts.pop(0)})}}")
    if not below_parts:
        return name
    return (f"{{{name}}}" if "_" in name else name) + script(
        "_", ",".join(below_parts).replace(" + ", "+").replace(" - ", "-")
    )


def _row(parts: list[str]) -> str:
    """Factors side by side, with a dot where they would otherwise run together."""
    text = parts[0]
    for part in parts[1:]:
        dotted = (
            re.match(r"[0-9.]", part)
            or (part[0] == "(" and (not re.search(r"(\)|^[0-9.]+)$", text) or re.fullmatch(r"\(\d+\)", part)))
            or re.match(r"\\frac{\d+}{\d+}", part)
        )
        text += (r" \cdot " if dotted else " ") + part
    return text


def _factors(nodes: list[Node]) -> tuple[str, int]:
    if len(nodes) == 1:
        return _printed(nodes[0])
    nested = [node.kind == "product" and "/" not in node.signs for node in nodes]
    levels = [
        ATOM if n else OPERATOR if node is nodes[-1] and node.text == "sum" else PRODUCT
        for n, node in zip(nested, nodes, strict=True)
    ]
    return _row(list(map(latex, nodes, levels))), min(
        PRODUCT, max(levels[-1], _printed(nodes[-1])[1]) if levels[-1] == OPERATOR else PRODUCT
    )


def _product(node: Node) -> tuple[str, int]:
    cut = max((at + 1 for at, sign in enumerate(node.signs) if sign == "/"), default=0)
    if not cut:
        return _factors(list(node.args))
    top, bottom = (
        [a for s, a in zip(node.signs, node.args[:cut], strict=False) if s == sign] for sign in "*/"
    )
    fraction = rf"\frac{{{_factors(top or [number(1)])[0]}}}{{{_factors(bottom)[0]}}}"
    return _row([fraction, *[latex(arg, PRODUCT) for arg in node.args[cut:]]]), PRODUCT


def _call(node: Node) -> tuple[str, int]:
    name, args = node.text, node.args
    texts = tuple(map(latex, args))
    if name in ("smooth", "lipschitz", "strongly_convex"):
        texts = texts[0], latex(args[1], POWER)
    if name == "range" and args[1] == INFINITY:
        return rf"\{{j \in \mathbb{{Z}} : j \ge {texts[0]}\}}" if args[0] != number(
            1
        ) else r"\mathbb{N}", ATOM
    if name in _CALLS:
        return re.sub(r"_{(\w)}", r"_\1", _CALLS[name] % texts), COMPARED if name in TRUTHS else ATOM
    if name in MEANS:
        return _MEANS[name] % r" \mid ".join([texts[0], ", ".join(texts[1:])][: len(args)]), ATOM
    match name:
        case "entry" if args[0].kind in ("variable", "indexed"):
            return _name(args[0].text, args[0].args + args[1:]), ATOM
        case "entry":
            return f"({texts[0]})" + script("_", ",".join(texts[1:])), POWER
        case "zeros":
            return "0", ATOM
        case "matmul":
            return _row(
                [latex(args[0], POWER), latex(args[1], PRODUCT if args[1].text == "matmul" else POWER)]
            ), PRODUCT
        case "outer":
            return _row([latex(args[0], POWER), _raised(args[1], r"\top")]), PRODUCT
        case "transpose" | "inverse":
            return _raised(args[0], r"\top" if name == "transpose" else "{-1}"), POWER
        case "gradient" if type_of(args[0]).parts[0].shape:
            return rf"\nabla^2 {latex(args[0].args[0])}" if args[
                0
            ].text == name else rf"\nabla {texts[0]}", ATOM
        case "gradient":
            return texts[0] + "'", ATOM
        case "listed":
            return rf"\{{{', '.join(texts)}\}}", ATOM
        case "cube":
            return texts[0] + script("^", r" \times ".join(texts[1:])), ATOM
        case "factorial":
            return latex(args[0], ATOM) + "!", POWER
        case "independent" | "identical":
            return ", ".join(texts) + (
                r" \text{ are independent}"
                if name == "independent"
                else r" \text{ are identically distributed}"
            ), COMPARED
        case "log" if len(args) == 2:
            return rf"\log_{{{texts[1]}}}({texts[0]})", ATOM
    if name in TRUTHS:
        return rf"{texts[0]} \text{{ is {name}}}", COMPARED
    command = FUNCTIONS[name].latex.split()[0] if FUNCTIONS[name].latex else rf"\mathrm{{{name}}}"
    return f"{command}({', '.join(texts)})", ATOM


def _raised(node: Node, above: str) -> str:
    base = latex(node, ATOM)
    return (
        (f"({base})" if node.kind in ("variable", "indexed") and re.search("['^]", base) else base)
        + "^"
        + above
    )


def _limits(bound: Node, over: Node) -> str:
    name = latex(bound)
    if over.kind == "binder" and over.text == "such" and over.args[0] == bound:
        return f"{_limits(bound, over.args[1])}, {latex(over.args[2])}"
    if over.text == "range":
        low, high = map(latex, over.args)
        return rf"{name} \ge {low}" if over.args[1] == INFINITY else rf"{name} \in \{{{low}, \dots, {high}\}}"
    return rf"{name} \in {latex(over)}"


def _binder(node: Node) -> tuple[str, int]:
    bound, over, body = node.args
    if found := enumeration(bound, body, latex):
        measure = found.measure and rf" \, d{found.measure}"
        return f"{found.operator} {latex(found.term, PRODUCT)}{measure}", OPERATOR
    name, limits = node.text, _limits(bound, over)
    if name in ("forall", "exists"):
        return rf"\{name} {limits}: {latex(body)}", QUANTIFIED
    if name == "such":
        return rf"\{{{latex(bound)} \in {latex(over)} : {latex(body)}\}}", ATOM
    if name == "each":
        ends = [Node("variable", latex(end)) for end in over.args] if over.text == "range" else []
        if len(ends) == 2 and over.args[1] != INFINITY and body.kind == "indexed" and body.args == (bound,):
            return r", \dots, ".join(_name(body.text, (end,)) for end in over.args), ATOM
        return latex(body), ATOM
    if name == "integral":
        low, high = map(latex, over.args)
        return rf"\int_{{{low}}}^{{{high}}} {latex(body, PRODUCT)} \, d{latex(bound)}", OPERATOR
    command = "\\" + name.replace("arg", "arg\\")
    if name in ("sum", "prod") and over.text == "range":
        limits = f"{{{latex(bound)}={latex(over.args[0])}}}" + script("^", latex(over.args[1]))
    else:
        limits = f"{{{limits}}}"
    trailing = name != "sum" and body.kind == "product" and bound.text not in body.args[-1].free
    return f"{command}_{limits} {latex(body, ATOM if trailing else OPERATOR)}", OPERATOR
