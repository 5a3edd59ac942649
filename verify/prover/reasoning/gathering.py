"""The facts that bear on a claim."""

from collections.abc import Iterable

from verify.formula.tree import Node
from verify.prover.kernel.statements.normal import tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.reasoning.instances import bindings
from verify.prover.reasoning.scope import DIRECT, Fact, Known, Scope, fact_of, is_comparison
from verify.prover.reasoning.terms import Pool, key, subterms
from verify.prover.reasoning.unfolding import defining, unfolded, unfolded_proof

MOST_FACTS = 250
ROUNDS = 3
MOST_STRANGERS = 2  # the new symbols that one fact may bring to a side condition


class Gathering:
    """Starts from the terms of some formulas, and adds the terms of the facts that it finds."""

    def __init__(self, scope: Scope, formulas: Iterable[Node], effort: int) -> None:
        self.scope, self.effort, self.pool = scope, effort, Pool()
        self.facts: list[Fact] = []
        self.symbols: set[str] = set()
        self._claims: set[Node] = set()
        self._gaps: set[tuple[object, str]] = set()
        self._signed: set[Node] = set()
        self._indices: set[Node] = set()
        for formula in formulas:
            self._mention(formula)
            self._mention(key(formula))
        for turn in range(ROUNDS):
            before = len(self.pool), len(self.symbols)
            self._round(turn)
            if before == (len(self.pool), len(self.symbols)):
                break
        self._sign()

    def _mention(self, formula: Node) -> None:
        self.pool.add(formula)
        self.symbols |= formula.free

    def _round(self, turn: int) -> None:
        found: list[Proof | None] = []
        indices = set()
        for known in self.scope.known:
            if not is_comparison(known.leaf) or not self._bears(known):
                continue
            if defining(self.scope, known) and _is_local(known):
                continue
            for binding in bindings(self.scope, known, self.pool) if known.variables else [{}]:
                # A recursion would lead on for ever, so later rounds keep to the indices of the first.
                whole = {binding[x.text] for x in known.variables if x.declared.whole}
                if turn == 0 or not self._indices or whole <= self._indices or _is_local(known):
                    found.append(self.scope.instance(known, binding))
                    indices |= whole
        self._indices |= indices
        self.extend(found)
        if self.effort >= DIRECT:
            for family in self.scope.inquiry.families:
                self.extend(family.facts(self.scope, self.pool))
        self._sign()

    def _bears(self, known: Known) -> bool:
        if known.symbols.isdisjoint(self.symbols) and known.symbols:
            return False
        if self.effort >= DIRECT:
            return True
        if len(known.symbols - self.symbols) > MOST_STRANGERS:
            return False
        heads = {(term.kind, term.text) for term in self.pool}
        heavy = [t for t in subterms(known.leaf) if t.kind in ("apply", "binder") or t.text in _HEAVY]
        return all((term.kind, term.text) in heads for term in heavy)

    def _sign(self) -> None:
        for term in self.pool:
            if term not in self._signed:
                self._signed.add(term)
                if term.kind not in ("variable", "indexed") and not unfolded(self.scope, term)[1]:
                    self.extend(signs(self.scope, term), False)

    def extend(self, proofs: Iterable[Proof | None], mention: bool = True) -> None:
        for proof in proofs:
            if proof is None or proof.claim in self._claims or len(self.facts) >= MOST_FACTS:
                continue
            self._claims.add(proof.claim)
            fact = fact_of(unfolded_proof(self.scope, proof))
            if not fact or not any(fact.gap) or (frozenset(fact.gap.items()), fact.sign) in self._gaps:
                continue
            self._gaps.add((frozenset(fact.gap.items()), fact.sign))
            self.facts.append(fact)
            if mention:
                for formula in (proof.claim, fact.proof.claim, tree(fact.gap)):
                    self._mention(formula)
            for family in self.scope.inquiry.families:
                self.extend(family.consequences(self.scope, fact), False)

    def widen(self) -> bool:
        """Add the families' further facts, and say whether there were any."""
        count = len(self.facts)
        found = [p for f in self.scope.inquiry.families for p in f.further(self.scope, self.pool, self.facts)]
        self.extend(found)
        self._round(ROUNDS)
        return len(self.facts) > count


_HEAVY = ("inner", "norm", "expectation", "probability", "variance")


def _is_local(known: Known) -> bool:
    """Whether the formula speaks of one moment only."""
    return all(index.kind != "sum" for t in known.leaf.walk() if t.kind == "indexed" for index in t.args)


def signs(scope: Scope, term: Node) -> list[Proof | None]:
    def compute() -> list[Proof | None]:
        return [proof for family in scope.inquiry.families for proof in family.signs(scope, term)]

    return scope.remembered(("signs", term), compute) or []
