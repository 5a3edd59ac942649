"""Replacing terms by their definitions, so that facts about one thing meet in one normal form."""

from verify.formula.operations import type_of
from verify.formula.tree import Node
from verify.prover.kernel.statements import logic
from verify.prover.kernel.statements.normal import normal, rational
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.kernel.statements.trees import equal, is_binder, is_call
from verify.prover.reasoning.scope import Known, Scope
from verify.prover.reasoning.terms import is_value, key, matched, offset, subterms
from verify.prover.work import cached, spend

MOST_STEPS = 60
LONGEST_UNROLLING = 6
LARGEST_FORMULA = 3000


def unfolded(scope: Scope, formula: Node) -> tuple[Node, list[Proof]]:
    """The formula after all replacements, and the equations in the order of their use."""
    equations: list[Proof] = []
    while len(equations) < MOST_STEPS and (equation := _next(scope, formula)):
        after = logic.replaced(formula, *equation.claim.args)
        if after == formula or _size(after) > LARGEST_FORMULA:
            break
        formula = after
        equations.append(equation)
    return formula, equations


@cached
def _size(node: Node) -> int:
    return 1 + sum(map(_size, node.args))


def carried(scope: Scope, claim: Node, proof: Proof | None, equations: list[Proof]) -> Proof | None:
    """The claim, from a formula that the equations make equal to it."""
    if proof is None or not equations:
        return proof
    stated = tuple(equation.claim for equation in equations)
    return scope.derive(logic.rewritten, claim, proof.claim, stated, using=[proof, *equations])


def unfolded_proof(scope: Scope, proof: Proof) -> Proof:
    def compute() -> Proof | None:
        formula, equations = unfolded(scope, proof.claim)
        return carried(scope, formula, proof, equations)

    return scope.remembered(("unfolded", proof.claim), compute) or proof


def _next(scope: Scope, formula: Node) -> Proof | None:
    memory = scope.memory.setdefault("equations", {})
    spend(len(subterms(formula)) // 2)
    for term in subterms(formula):
        if term not in memory:
            memory[term] = None
            if term.kind not in ("number", "sum", "product") and is_value(term):
                try:
                    memory[term] = _equation(scope, term)
                except BaseException:
                    del memory[term]
                    raise
        if equation := memory[term]:
            found: Proof = equation
            return found
    return None


def _equation(scope: Scope, term: Node) -> Proof | None:
    if scope.parent and (inherited := scope.parent.memory.get("equations", {}).get(term)):
        found: Proof = inherited
        return found
    for known, flipped in _definitions(scope).get((term.kind, term.text), ()):
        defined = known.leaf.args[flipped]
        binding = matched(defined, term, known.names, {})
        if (
            binding is None
            or len(binding) < len(known.variables)
            or not _descends(scope, known, flipped, term)
        ):
            continue
        if proof := scope.instance(known, binding):
            claim = equal(term, proof.claim.args[not flipped])
            if proof := proof if proof.claim == claim else scope.combine(claim, (_SIGNS[flipped], proof)):
                return proof
    for family in scope.inquiry.families:
        if proof := family.equation(scope, term):
            return proof
    # Linearity may bring a defined term to light, as the mean of a square does the mean itself.
    if (
        (is_binder(term, "sum") or is_call(term, "expectation", "variance", "entry"))
        and key(term) != term
        and (key(key(term)) == key(term))
        and _next(scope, key(term))
    ):
        return scope.combine(equal(term, key(term)))
    return None


_SIGNS = (Node("number", "1"), Node("sum", args=(Node("number", "1"),), signs=("-",)))


def _head(term: Node) -> Node:
    """The symbol that a definition of the term defines."""
    return _head(term.args[0]) if term.kind == "apply" or is_call(term, "entry", "gradient") else term


def _descends(scope: Scope, known: Known, flipped: bool, term: Node) -> bool:
    """A recursion is unfolded down to x_t, or to a first term that is near."""
    head = _head(term)
    if head.kind != "indexed" or not known.variables:
        return True
    pattern = _head(known.leaf.args[flipped]).args[0]
    if not (is_recursion(known, flipped) or (pattern.free and offset(pattern) > 0)):
        return True
    if (value := rational(normal(head.args[0]))) is not None:
        return value <= LONGEST_UNROLLING
    return offset(head.args[0]) > scope.inquiry.lowest.get(head.text, 0)


def is_recursion(known: Known, flipped: bool = False) -> bool:
    return _head(known.leaf.args[flipped]).text in known.leaf.args[not flipped].free


def _definitions(scope: Scope) -> dict[tuple[str, str], list[tuple[Known, bool]]]:
    """The equations that are used from one side to the other, by the outer operation of the first."""
    if "definitions" not in scope.memory:
        table: dict[tuple[str, str], list[tuple[Known, bool]]] = {}
        uses: dict[str, set[str]] = {}
        for known in scope.known:
            if known.leaf.signs == ("==",) and is_value(known.leaf.args[0]):
                for flipped in (False, True):
                    if _defines(known, flipped, uses, scope):
                        defined = known.leaf.args[flipped]
                        table.setdefault((defined.kind, defined.text), []).append((known, flipped))
                        break
        scope.memory["definitions"] = table
    found: dict[tuple[str, str], list[tuple[Known, bool]]] = scope.memory["definitions"]
    return found


def defined(scope: Scope) -> frozenset[str]:
    """The symbols that have definitions."""
    if "defined" not in scope.memory:
        pairs = [pair for pairs in _definitions(scope).values() for pair in pairs]
        scope.memory["defined"] = frozenset(_head(known.leaf.args[flipped]).text for known, flipped in pairs)
    return frozenset(scope.memory["defined"])


def defining(scope: Scope, known: Known) -> bool:
    return known.leaf.signs == ("==",) and any(
        known is k for ks in _definitions(scope).values() for k, _ in ks
    )


def _defines(known: Known, flipped: bool, uses: dict[str, set[str]], scope: Scope) -> bool:
    left, right = known.leaf.args[:: -1 if flipped else 1]
    head = _head(left)
    if type_of(left).whole > type_of(right).whole or left in subterms(right):
        return False
    if is_call(head, "expectation") or is_binder(head, "sum"):
        plain = not any(is_call(t, "expectation", "variance") or t.kind == "binder" for t in right.walk())
        return plain and (head.kind == "call" or not right.free)
    if head.kind not in ("variable", "indexed") or head.text in known.names:
        return False
    if flipped and (left.kind not in ("variable", "indexed") or type_of(left).kind == "number"):
        return False
    later = [t for t in right.walk() if t.text == head.text and t.kind == head.kind]
    if later and (head.kind == "variable" or any(offset(t.args[0]) >= offset(head.args[0]) for t in later)):
        return False
    # Only what is not earlier in time can close a circle.
    now = offset(head.args[0]) if head.args else 0
    needed = {
        t.text
        for t in right.walk()
        if t.kind == "variable" or (t.kind == "indexed" and offset(t.args[0]) >= now)
    }
    reached = needed.union(*[uses.get(name, ()) for name in needed])
    if head.text in reached:
        return False
    for names in uses.values():
        names |= reached if head.text in names else set()
    uses.setdefault(head.text, set()).update(reached)
    return True
