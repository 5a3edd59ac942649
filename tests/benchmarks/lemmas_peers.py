"""Lemmas as PEPit and SymPy take them."""

from contextlib import suppress
from types import SimpleNamespace

import sympy

F = r"f : \mathbb{R}^d \to \mathbb{R}"
SMOOTH = [
    F,
    r"f \text{ is } L\text{-smooth}",
    "L > 0",
    r"x, y, x^* \in \mathbb{R}^d",
    r"x^* = \arg\min_z f(z)",
]
CONVEX = [*SMOOTH, r"f \text{ is convex}"]
STRONG = [*SMOOTH, r"f \text{ is } \mu\text{-strongly convex}", r"0 < \mu < L"]
STEP, SHORT = r"y = x - \eta \nabla f(x)", r"0 < \eta \le 1/L"

# The claim and its conditions; the class of f; and from the points, the left side less the right.
ONE_STEP = {
    "descent": (
        r"f(y) \le f(x) - \frac{\eta}{2} \|\nabla f(x)\|^2",
        [*SMOOTH, STEP, SHORT],
        "smooth",
        lambda v: v.fy - v.fx + v.eta / 2 * v.gx**2,
    ),
    "gradient and gap": (
        r"\|\nabla f(x)\|^2 \le 2 L (f(x) - f(x^*))",
        CONVEX,
        "convex",
        lambda v: v.gx**2 - 2 * v.L * (v.fx - v.fs),
    ),
    "co-coercivity": (
        r"\frac{1}{L} \|\nabla f(x) - \nabla f(y)\|^2 \le \langle \nabla f(x) - \nabla f(y), x - y \rangle",
        [*CONVEX, STEP],
        "convex",
        lambda v: (v.gx - v.gy) ** 2 / v.L - (v.gx - v.gy) * (v.x - v.y),
    ),
    "distance falls": (
        r"\|y - x^*\|^2 \le \|x - x^*\|^2",
        [*CONVEX, STEP, SHORT],
        "convex",
        lambda v: (v.y - v.s) ** 2 - (v.x - v.s) ** 2,
    ),
    "gradient falls": (
        r"\|\nabla f(y)\|^2 \le \|\nabla f(x)\|^2",
        [*CONVEX, STEP, SHORT],
        "convex",
        lambda v: v.gy**2 - v.gx**2,
    ),
    "gap and distance": (
        r"2 \eta (f(y) - f(x^*)) \le \|x - x^*\|^2 - \|y - x^*\|^2",
        [*CONVEX, STEP, SHORT],
        "convex",
        lambda v: 2 * v.eta * (v.fy - v.fs) - (v.x - v.s) ** 2 + (v.y - v.s) ** 2,
    ),
    "potential": (
        r"2 \eta (k + 1) (f(y) - f(x^*)) + \|y - x^*\|^2 \le 2 \eta k (f(x) - f(x^*)) + \|x - x^*\|^2",
        [*CONVEX, STEP, SHORT, r"k \ge 0"],
        "convex",
        lambda v: (
            2 * v.eta * ((v.k + 1) * (v.fy - v.fs) - v.k * (v.fx - v.fs))
            + (v.y - v.s) ** 2
            - (v.x - v.s) ** 2
        ),
    ),
    "Polyak-Łojasiewicz": (
        r"2 \mu (f(x) - f(x^*)) \le \|\nabla f(x)\|^2",
        STRONG,
        "strong",
        lambda v: 2 * v.mu * (v.fx - v.fs) - v.gx**2,
    ),
    "contraction": (
        r"\|y - x^*\|^2 \le (1 - \eta \mu) \|x - x^*\|^2",
        [*STRONG, STEP, SHORT],
        "strong",
        lambda v: (v.y - v.s) ** 2 - (1 - v.eta * v.mu) * (v.x - v.s) ** 2,
    ),
    "gap contracts": (
        r"f(y) - f(x^*) \le (1 - \eta \mu) (f(x) - f(x^*))",
        [*STRONG, STEP, SHORT],
        "strong",
        lambda v: v.fy - v.fs - (1 - v.eta * v.mu) * (v.fx - v.fs),
    ),
}


def by_pepit(kind, excess, count=10):
    """Whether the worst case of the excess is at most 0, at `count` values of the parameters."""
    from PEPit import PEP
    from PEPit.functions import SmoothConvexFunction, SmoothFunction, SmoothStronglyConvexFunction

    classes = {
        "smooth": SmoothFunction,
        "convex": SmoothConvexFunction,
        "strong": SmoothStronglyConvexFunction,
    }
    worst = []
    for n in range(1, count + 1):
        v, problem = SimpleNamespace(L=1 + n / 4, mu=1 / (n + 1), k=n), PEP()
        v.eta = n / count / v.L
        f = problem.declare_function(classes[kind], L=v.L, **({"mu": v.mu} if kind == "strong" else {}))
        v.s, v.x = f.stationary_point(), problem.set_initial_point()
        (v.gx, v.fx), v.fs = f.oracle(v.x), f(v.s)
        v.y = v.x - v.eta * v.gx
        v.gy, v.fy = f.oracle(v.y)
        problem.set_initial_condition((v.x - v.s) ** 2 <= 1)
        problem.set_performance_metric(excess(v))
        worst.append(problem.solve(wrapper="cvxpy", solver="CLARABEL", verbose=0))
    return max(worst) < 1e-5


def _expression(node, signs):
    args = [
        _expression(arg, signs) for arg in node.args if not (node.kind == "binder" and arg is node.args[1])
    ]
    facts = {"integer": True} if node.declared.whole else {"real": True}
    match node.kind, node.text:
        case "number", text:
            return sympy.Rational(text)
        case "constant", "e":
            return sympy.E
        case "variable", name:
            return sympy.Symbol(name, **facts, **signs.get(name, {}))
        case "indexed", name:
            return sympy.IndexedBase(name, **facts, **signs.get(name, {}))[tuple(args)]
        case "call", "entry":
            return sympy.IndexedBase(str(args[0]), real=True)[args[1]]
        case "sum", _:
            return sum(a if sign == "+" else -a for sign, a in zip(node.signs, args, strict=True))
        case "product", _:
            return sympy.prod(a if sign == "*" else 1 / a for sign, a in zip(node.signs, args, strict=True))
        case "power", _:
            return args[0] ** args[1]
        case "call", "log" | "exp" | "sqrt":
            return getattr(sympy, node.text)(*args)
        case "binder", "sum" | "prod":
            ends = [_expression(end, signs) for end in node.args[1].args]
            return (sympy.Sum if node.text == "sum" else sympy.Product)(args[1], (args[0], *ends))
    raise NotImplementedError(node.text or node.kind)


def by_sympy(assertion):
    """Whether SymPy brings the difference of the sides to 0. It is told the signs and the definitions."""
    signs, definitions = {}, []
    for condition in assertion.conditions:
        while condition.kind == "binder":
            condition = condition.args[2]
        if (
            condition.signs in ((">",), (">=",))
            and condition.args[1].text == "01"[condition.signs == (">=",)]
        ):
            signs[condition.args[0].text] = {"positive": True}
        elif condition.signs == ("==",) and condition.args[0].kind == "variable":
            definitions.append(condition.args)
    try:
        left, right = (_expression(side, signs) for side in assertion.claim.args)
        difference = (left - right).subs(
            [[_expression(side, signs) for side in pair] for pair in definitions]
        )
    except NotImplementedError:
        return False
    forms = (difference, difference.doit(), difference.expand(), difference.expand().doit())
    for form in forms:
        with suppress(StopIteration, RecursionError):  # `simplify` raises these on some products of sums
            if sympy.simplify(form) == 0:
                return True
    return False
