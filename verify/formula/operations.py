"""The calls that are not functions of numbers, and the type of any tree."""

from dataclasses import replace

from verify.formula.tree import INTEGER, NUMBER, TRUTH, Node, Type, call, kept

# What each means. Entries count from 1. The last groups hold or fail.
OPERATIONS = {
    # Vectors and matrices
    "entry": "v, i: an entry of a vector; or A, i, j: an entry of a matrix. Undefined outside the shape",
    "zeros": "d: the zero vector; or m, n: the zero matrix",
    "ones": "d: the vector of ones",
    "inner": "u, v: the sum of the products of entries, of two vectors or two matrices",
    "norm": "v: the Euclidean norm",
    "norm1": "v: the sum of the absolute entries",
    "norminf": "v: the largest absolute entry",
    "normp": "v, p: the p-norm, for p >= 1",
    "weighted": "v, A: the square root of the inner product of v and A v",
    "project": "K, y: the point of K that is nearest to y. Undefined unless there is exactly one",
    "KL": "p, q: the sum of p_i log(p_i / q_i), where a term with p_i = 0 is 0",
    "matmul": "A, B: a matrix times a matrix or a vector",
    "outer": "u, v: the matrix of the products u_i v_j",
    "identity": "d: the identity matrix",
    "diag": "v: the diagonal matrix",
    "transpose": "A",
    "inverse": "A",
    "trace": "A",
    "det": "A",
    "eigmax": "A: the largest eigenvalue. Undefined unless A is symmetric",
    "eigmin": "A: the least eigenvalue. Undefined unless A is symmetric",
    "frobenius": "A: the square root of the sum of the squared entries",
    "spectral": "A: the largest singular value",
    # Functions
    "gradient": "f: the derivative, gradient or, of a gradient, Hessian, as a function. It exists everywhere",
    # Sets
    "reals": "the real line",
    "integers": "all integers",
    "range": "a, b: the integers from a to b. It is empty if b < a, and b may be inf",
    "listed": "a, b, ...: the set of these",
    "cube": "S, d: the vectors with entries in S; or S, m, n: the matrices",
    "simplex": "d: the probability vectors",
    "size": "S: the number of elements of a finite set",
    # Chance. The later arguments are what is given: random variables, or one event.
    "expectation": "X, ...: the mean, which is finite",
    "variance": "X, ...: the variance of a number, which is finite",
    "probability": "A, ...: the probability that A holds",
    "indicator": "A: 1 if A holds, and otherwise 0",
    # Truths about sets and matrices
    "member": "x, S",
    "subset": "S, R: each element of S is in R",
    "closed": "K",
    "finite": "K",
    "symmetric": "A",
    # Truths about functions, on their whole space
    "convex": "f, or a set K",
    "concave": "f",
    "increasing": "f: x <= y gives f(x) <= f(y)",
    "decreasing": "f: x <= y gives f(x) >= f(y)",
    "differentiable": "f",
    "smooth": "f, L: the gradient is L-Lipschitz. f need not be convex",
    "strongly_convex": "f, mu: f less mu/2 times the squared norm is convex",
    "lipschitz": "f, G: in the Euclidean norm",
    # Truths about laws
    "independent": "X, Y, ...: mutually",
    "identical": "X, Y, ...: they have one law",
    "normal": "X, mean, variance: of a number, or of a vector with its covariance matrix",
    "bernoulli": "X, p",
    "rademacher": "X: it is -1 or 1, with equal chances",
    "uniform": "X, S: on a bounded interval or a finite set",
    "categorical": "I, p: the integer I is i with probability p_i",
}
TRUTHS = frozenset(list(OPERATIONS)[list(OPERATIONS).index("member") :])
MEANS = ("expectation", "variance", "probability")
NAMED_LAWS = ("normal", "bernoulli", "rademacher", "uniform", "categorical")
LAWS = ("independent", "identical", *NAMED_LAWS)
REALS, INTEGERS = call("reals"), call("integers")
_WHOLE_ALWAYS = ("floor", "ceil", "size", "indicator")
_WHOLE_IF_ARGUMENTS_ARE = ("abs", "min", "max")


def vector(dimension: Node) -> Type:
    return Type("vector", (dimension,))


def array(shape: tuple[Node, ...]) -> Type:
    return Type(("number", "vector", "matrix")[len(shape)], shape)


def whole_space(type_: Type) -> Node:
    return call("cube", REALS, *type_.shape) if type_.shape else INTEGERS if type_.whole else REALS


def set_of(element: Type) -> Type:
    return Type("set", parts=(element,))


@kept
def type_of(node: Node) -> Type:
    """The type of a well-typed tree. `whole` is set only where the form shows it, and `random` never."""
    match node.kind:
        case "variable" | "indexed":
            return replace(node.declared, random=False) if node.declared.random else node.declared
        case "number":
            return INTEGER if node.text.isdigit() else NUMBER
        case "constant":
            return NUMBER
        case "sum" | "product":
            types = [type_of(arg) for arg in node.args]
            whole = "/" not in node.signs and all(t.whole for t in types)
            return next((t for t in types if t.kind != "number"), INTEGER if whole else NUMBER)
        case "power":
            return INTEGER if type_of(node.args[0]).whole and _is_count(node.args[1]) else NUMBER
        case "interval":
            return set_of(NUMBER)
        case "apply":
            return type_of(node.args[0]).parts[-1]
        case "binder" if node.text in ("argmin", "argmax", "such"):
            return set_of(type_of(node.args[0]))
        case "binder":
            return replace(type_of(node.args[2]), whole=False)
        case "call":
            return _type_of_call(node)
        case "relation" | "all" | "any" | "not" | "implies":
            return TRUTH
    raise ValueError(f"unknown kind of node: {node.kind}")


def _is_count(node: Node) -> bool:
    return node.kind == "number" and node.text.isdigit()


def _type_of_call(node: Node) -> Type:
    name, args = node.text, node.args
    match name:
        case "zeros" | "ones":
            return array(args)
        case "identity":
            return array(args * 2)
        case "diag":
            return array(type_of(args[0]).shape * 2)
        case "outer":
            return array(type_of(args[0]).shape + type_of(args[1]).shape)
        case "matmul":
            return array(type_of(args[0]).shape[:1] + type_of(args[1]).shape[1:])
        case "transpose" | "inverse":
            return array(type_of(args[0]).shape[::-1])
        case "project":
            return array(type_of(args[1]).shape)
        case "expectation":
            return array(type_of(args[0]).shape)
        case "gradient":
            argument, value = type_of(args[0]).parts
            return Type("function", parts=(argument, array(value.shape + argument.shape)))
        case "reals":
            return set_of(NUMBER)
        case "integers" | "range":
            return set_of(INTEGER)
        case "listed":
            types = [type_of(arg) for arg in args]
            return set_of(replace(types[0], whole=all(t.whole for t in types)))
        case "cube":
            return set_of(array(args[1:]))
        case "simplex":
            return set_of(array(args))
    if name in _WHOLE_ALWAYS or (name in _WHOLE_IF_ARGUMENTS_ARE and all(type_of(a).whole for a in args)):
        return INTEGER
    return TRUTH if name in TRUTHS else NUMBER


@kept
def is_random(node: Node) -> bool:
    """Whether the value may differ between outcomes."""
    if node.kind == "call" and node.text in MEANS:
        return any(is_random(given) and type_of(given).kind != "truth" for given in node.args[1:])
    return node.declared.random or any(map(is_random, node.args))


def averaged(node: Node) -> frozenset[str]:
    """The names under a mean. Nothing random may take their place: P(X <= x) at X is not P(X <= X)."""
    return frozenset[str]().union(*[n.free for n in node.walk() if n.kind == "call" and n.text in MEANS])
