"""The facts that bear on a claim."""

from collections.abc import Iterable

from verify.formula.tree import Node
from verify.prover.kernel.statements.normal import tree
from verify.prover.kernel.statements.proofs import Proof
from verify.prover.reasoning.instances import bindings
from verify.prover.reasoning.scope import DIRECT, Fact, Known, Scope, fact_of, is_comparison
from verify.prover.reasoning.terms import Binding, Pool, distinct, key, moved, offset, subterms
from verify.prover.reasoning.unfolding import defined, defining, unfolded, unfolded_proof
from verify.prover.work import spend

MOST_FACTS, MOST_TIMES = 250, 4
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
            after, _ = unfolded(scope, formula)
            for form in (formula, after, key(after)):
                self._mention(form)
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
        spend(3 * len(self.scope.known))
        for known in self.scope.known:
            if not is_comparison(known.leaf) or not self._bears(known):
                continue
            if defining(self.scope, known) and _is_local(known):
                continue
            for binding in self._bindings(known):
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

    def _bindings(self, known: Known) -> list[Binding]:
        if not known.variables:
            return [{}]
        found = bindings(self.scope, known, self.pool)
        (t, *others) = known.variables
        if (
            t.declared.whole
            and not others
            and _is_local(known)
            and (hidden := known.symbols & defined(self.scope))
        ):
            # A definition may have replaced the very term that the formula speaks of.
            times = distinct(term.args[0] for term in self.pool if term.kind == "indexed")
            times += [moved(time, 1) for time in times if hidden & self.symbols and offset(time) <= 0]
            found += [{t.text: key(time)} for time in times[:MOST_TIMES] if {t.text: key(time)} not in found]
        return found

    def _bears(self, known: Known) -> bool:
        if (
            known.symbols
            and known.symbols.isdisjoint(self.symbols)
            and known.symbols.isdisjoint(defined(self.scope))
        ):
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
                if term.kind != "indexed" and not unfolded(self.scope, term)[1]:
                    self.extend(signs(self.scope, term), False)

    def extend(self, proofs: Iterable[Proof | None], mention: bool = True) -> None:
        for proof in proofs:
            spend(2)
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
