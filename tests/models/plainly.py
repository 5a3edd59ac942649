"""A second evaluator, one number at a time and by brute force, that shares no code with the product's."""

import itertools
import math
import operator

import numpy as np

SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
SIGNS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": np.array_equal}
CALLS = {
    **{name: getattr(math, name) for name in ("sqrt", "log", "exp")},
    "abs": abs,
    "min": min,
    "max": max,
    "indicator": float,
    "inner": lambda u, v: np.sum(u * v),
    "norm": np.linalg.norm,
    "frobenius": np.linalg.norm,
    "matmul": np.matmul,
    "outer": np.outer,
    "trace": np.trace,
    "det": np.linalg.det,
    "inverse": np.linalg.inv,
    "transpose": np.transpose,
    "norm1": lambda v: np.abs(v).sum(),
    "norminf": lambda v: np.abs(v).max(),
    "spectral": lambda a: np.linalg.svd(a)[1][0],
    "weighted": lambda v, a: math.sqrt(v @ a @ v),
    "eigmax": lambda a: np.linalg.eigvalsh(a)[-1],
    "eigmin": lambda a: np.linalg.eigvalsh(a)[0],
    "entry": lambda x, *at: x[tuple(int(i) - 1 for i in at)],
    "identity": lambda d: np.eye(int(d)),
    "range": lambda a, b: range(int(a), int(b) + 1),
}
BINDERS = {"sum": sum, "prod": math.prod, "max": max, "min": min}


class Plainly:
    """It reads only the members and the probabilities of a model in floats, with one candidate."""

    def __init__(self, model):
        self.model, weights = model, model.chance.weights
        picks = itertools.product(*[range(w.size) for w in weights.values()])
        self.outcomes = [dict(zip(weights, pick, strict=True)) for pick in picks]
        self.chances = [math.prod(weights[axis].flat[k] for axis, k in one.items()) for one in self.outcomes]

    def member(self, node, indices, outcome):
        x = self.model.members[node.text, indices]
        if not isinstance(x, np.ndarray):
            raise NotImplementedError
        x = x[tuple(outcome[axis] if x.shape[axis] > 1 else 0 for axis in range(-x.ndim, -3))][..., 0]
        return {"matrix": x, "vector": x[:, 0], "number": x[0, 0], "truth": x[0, 0] > 0}[node.declared.kind]

    def mean(self, values, given, scope, outcome):
        if len(given) == 1 and (given[0].kind == "relation" or given[0].declared.kind == "truth"):
            kept = [bool(self.value(given[0], scope, one)) for one in self.outcomes]
        else:
            seen = [self.value(x, scope, outcome) for x in given]
            kept = [[self.value(x, scope, one) for x in given] == seen for one in self.outcomes]
        weights = np.multiply(self.chances, kept)
        return sum(w * x for w, x in zip(weights, values, strict=True)) / weights.sum()

    def value(self, node, scope, outcome):
        if node.kind == "binder" and node.text in BINDERS:
            bound, over, body = node.args
            points = self.value(over, scope, outcome)
            return BINDERS[node.text](self.value(body, scope | {bound.text: k}, outcome) for k in points)
        if node.kind == "call" and node.text in ("expectation", "probability", "variance"):
            values = [1.0 * self.value(node.args[0], scope, one) for one in self.outcomes]
            mean = self.mean(values, node.args[1:], scope, outcome)
            if node.text == "variance":
                return self.mean([(x - mean) ** 2 for x in values], node.args[1:], scope, outcome)
            return mean
        if node.kind in ("binder", "apply", "interval") or (node.kind == "call" and node.text not in CALLS):
            raise NotImplementedError
        args = [self.value(arg, scope, outcome) for arg in node.args]
        match node.kind:
            case "number":
                return float(node.text)
            case "constant":
                return getattr(math, node.text)
            case "variable" if node.text in (known := self.model.sizes | scope):
                return known[node.text]
            case "variable" | "indexed":
                return self.member(node, tuple(map(int, args)), outcome)
            case "sum" | "product":
                result = float(node.kind == "product")
                for sign, x in zip(node.signs, args, strict=True):
                    result = SIGNS[sign](result, x)
                return result
            case "power":
                return args[0] ** args[1]
            case "relation":
                return all(SIGNS[sign](a, b) for a, sign, b in zip(args, node.signs, args[1:], strict=False))
            case "all" | "any":
                return {"all": all, "any": any}[node.kind](args)
        return CALLS[node.text](*args)
