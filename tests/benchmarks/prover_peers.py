"""The prover's peers. Each takes a goal and a time limit, and gives a verdict or raises Unsupported."""

import collections
import functools
import math
import operator
import time

from verify.prover.kernel.terms import variable
from verify.prover.search.squares.systems import equations_of


class Unsupported(Exception):
    pass


def names(goal):
    return sorted(goal.term.variables.union(goal.domain.variables))


def smt(goal, transcendental):
    """SMT-LIB that is unsatisfiable if the goal holds. Roots and logarithms become new variables."""
    symbols = {x: f"v{k}" for k, x in enumerate(names(goal))}
    declared, assertions = list(symbols.values()), []

    def number(q):
        return f"(/ {abs(q.p)}.0 {q.q}.0)" if q >= 0 else f"(- {number(-q)})"

    def fresh(definition):
        declared.append(name := f"v{len(declared)}")
        assertions.append(definition(name))
        return name

    def power(base, q):
        if max(abs(q.p), q.q) > 100:
            raise Unsupported
        if q.q > 1:
            base = fresh(lambda y: f"(and (>= {y} 0.0) (= (* {f'{y} ' * int(q.q)}) {base}))")
        repeated = f"(* 1.0 {f'{base} ' * abs(int(q.p))})"
        return repeated if q > 0 else f"(/ 1.0 {repeated})"

    @functools.cache
    def write(term):
        args = [write(arg) for arg in term.args]
        pairs = zip(args, term.weights, strict=False)
        match term.op:
            case "number":
                return number(term.weights[0])
            case "variable":
                return symbols[term.name]
            case "sum":
                return f"(+ 0.0 {' '.join(f'(* {number(w)} {a})' for a, w in pairs)})"
            case "product":
                return f"(* 1.0 {' '.join(power(a, w) for a, w in pairs)})"
            case "max":
                return "(ite (>= {0} {1}) {0} {1})".format(*args)
            case "pi" if transcendental:
                return "real.pi"
            case "exp" | "sin" | "cos" | "atan" if transcendental:
                return f"({term.op.replace('atan', 'arctan')} {args[0]})"
            case "log" | "pow" if transcendental:
                logarithm = fresh(lambda y: f"(= (exp {y}) {args[0]})")
                return logarithm if term.op == "log" else f"(exp (* {args[1]} {logarithm}))"
        raise Unsupported

    facts = [f"({'>' if f.strict else '>='} {write(f.term)} 0.0)" for f in goal.domain.facts]
    facts.append(f"({'<=' if goal.strict else '<'} {write(goal.term)} 0.0)")
    lines = [f"(declare-const {v} Real)" for v in declared] + [f"(assert {a})" for a in assertions + facts]
    return "\n".join(lines)


def z3(goal, limit):
    import z3

    solver = z3.Solver()
    solver.set(timeout=int(1000 * limit))
    solver.from_string(smt(goal, transcendental=False))
    return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()), "undecided")


def cvc5(goal, limit):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(int(1000 * limit)))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, "(set-logic QF_NRAT)" + smt(goal, True), "goal")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() else "undecided"


def compute(term, leaves, library):
    """A term in another library, given its variables, its numbers and its functions."""
    args = [compute(arg, leaves, library) for arg in term.args]
    pairs = zip(args, term.weights, strict=False)
    match term.op:
        case "variable":
            return leaves[term.name]
        case "number":
            return library["number"](term.weights[0])
        case "sum":
            return functools.reduce(operator.add, [a * library["number"](w) for a, w in pairs])
        case "product":
            return functools.reduce(operator.mul, [library["power"](a, w) for a, w in pairs])
    if term.op not in library:
        raise Unsupported
    return library[term.op](*args)


def codac(goal, limit):
    """Branch and prune with Codac's contractors; a centre that certainly fails refutes.

    It goes breadth first for a tenth of the time, to find such a centre, and then depth first. The order does
    not change what it proves, and a box too small to halve shows that it never will.
    """
    import codac as c

    def number(q):
        return c.Interval(float(q.p)) / c.Interval(float(q.q))

    def power(a, w):
        if w.q > 1:
            return c.sqrt(a) ** int(w.p) if w.q == 2 else c.exp(c.log(a) * c.ScalarExpr(number(w)))
        return a if w == 1 else c.sqr(a) if w == 2 else 1 / power(a, -w) if w < 0 else a * power(a, w - 1)

    library = {name: getattr(c, name) for name in ("exp", "log", "sin", "cos", "atan", "max")}
    library["pow"] = lambda a, b: c.exp(b * c.log(a))
    library |= {
        "power": power,
        "number": lambda q: c.ScalarExpr(number(q)),
        "pi": lambda: c.ScalarExpr(c.Interval.pi()),
    }
    xs, deadline = c.VectorVar(max(len(names(goal)), 1)), time.perf_counter() + limit
    leaves = {x: c.ScalarExpr(xs[k]) for k, x in enumerate(names(goal))}
    terms = [-goal.term, *[fact.term for fact in goal.domain.facts]]
    functions = [c.AnalyticFunction([xs], compute(term, leaves, library)) for term in terms]
    contractors = [c.CtcInverse(f, c.Interval(0, c.oo)) for f in functions]
    boxes = collections.deque([c.IntervalVector(len(leaves)) if leaves else c.IntervalVector([0])])
    while boxes:
        box = boxes.popleft() if deadline - time.perf_counter() > 0.9 * limit else boxes.pop()
        for contractor in contractors:
            contractor.contract(box)
        if box.is_empty() or (not goal.strict and functions[0].eval(box).ub() <= 0):
            continue
        if all(f.eval(c.IntervalVector(box.mid())).lb() > 0 for f in functions):
            return "refuted"
        if time.perf_counter() > deadline or not box[box.max_diam_index()].is_bisectable():
            return "undecided"
        boxes += box.bisect_largest()
    return "proved"


def hypothesis(goal, limit):
    """Floats within the variables' ranges. It can only refute, and rounding can make it do so wrongly."""
    from hypothesis import HealthCheck, Phase, find, settings, strategies
    from hypothesis.errors import NoSuchExample

    library = {name: getattr(math, name) for name in ("exp", "log", "sin", "cos", "atan", "erfc", "pow")}
    library |= {"number": float, "max": max, "pi": lambda: math.pi, "psi": math.lgamma}
    library["power"] = lambda a, w: math.pow(a, float(w))

    def fails(point):
        try:
            inside = all(compute(fact.term, point, library) > 0 for fact in goal.domain.facts)
            return inside and compute(goal.term, point, library) < 0
        except (ArithmeticError, ValueError):
            return False

    reaches = {x: goal.domain.range(variable(x)) for x in names(goal)}
    floats = {
        x: strategies.floats(float(r.low), float(r.high), allow_infinity=False) for x, r in reaches.items()
    }
    options = settings(
        max_examples=200,
        database=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    try:
        find(strategies.fixed_dictionaries(floats), fails, settings=options)
    except NoSuchExample:
        return "undecided"
    return "refuted"


def triples(goal, limit):
    """It looks for a sum of squares, so it can only prove, and takes > for >=. It is stopped from outside."""
    import sympy
    from triples import sum_of_squares

    def number(q):
        return sympy.Rational(int(q.p), int(q.q))

    leaves = {x: sympy.Symbol(f"v{k}") for k, x in enumerate(names(goal))}
    library = {"number": number, "power": lambda a, w: a ** number(w), "max": sympy.Max}
    zeros = equations_of(goal.domain)
    signs = [f.term for f in goal.domain.facts if f.term not in zeros and -f.term not in zeros]
    claim, *conditions = [compute(term, leaves, library) for term in (goal.term, *signs, *zeros)]
    try:
        found = sum_of_squares(
            claim, ineq_constraints=conditions[: len(signs)], eq_constraints=conditions[len(signs) :]
        )
    except Exception as error:  # it has no one way to refuse an input
        raise Unsupported from error
    return "undecided" if found is None else "proved"


PEERS = {"cvc5": cvc5, "z3": z3, "triples": triples, "codac": codac, "hypothesis": hypothesis}
