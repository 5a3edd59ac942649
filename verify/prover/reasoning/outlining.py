"""A proof as numbered lines that a person can follow. Signs and other side conditions are left out."""

from verify.formula.operations import type_of
from verify.formula.tree import TRUE, Assertion, Node, call, conjuncts, times
from verify.prover.kernel.statements import combining, functions, logic, sums, vectors
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import normal, rational
from verify.prover.kernel.statements.proofs import Proof, assumed, granted, step
from verify.prover.kernel.statements.trees import ZERO, is_binder, is_call
from verify.prover.reasoning.showing import Names, shown, tidied
from verify.prover.reasoning.terms import is_sure, is_value, key

MOST_LINES = 60
_SAME = (logic.extracted, logic.instance, logic.detached)  # they take a part of their first premise
_ROUTINE = (
    sums.last,
    sums.empty,
    sums.counted,
    sums.next_power,
    vectors.scaled,
    vectors.nonnegative_norm,
    logic.excluded_middle,
    logic.discrete,
)
References = tuple[int, ...]


def outline(proof: Proof, assertion: Assertion) -> list[str]:
    writer, wanted = _Writer(Names(_definitions(proof, set(granted(assertion))))), conjuncts(assertion.claim)
    joined = proof.claim.kind == "all" and proof.rule is logic.joined
    for part in [part for part in proof.parts if part.claim in wanted] if joined else [proof]:
        writer.cite(part, final=True)
    lines = writer.lines or [f"${shown(assertion.claim)}$ holds by the conditions."]
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 2], "...", lines[-1]]


def _source(proof: Proof) -> Proof:
    return _source(proof.parts[0]) if proof.rule in _SAME else proof


def _definitions(proof: Proof, conditions: set[Node]) -> list[Node]:
    """The instances of conditions that give a symbol its value."""
    seen, pending = dict[Proof, None](), [proof]
    while pending:
        if (part := pending.pop()) not in seen:
            seen[part] = None
            pending += part.parts
    equations = [p.claim for p in seen if p.claim.signs == ("==",) and _source(p).claim in conditions]
    return [f for f in equations if f.args[0].kind in ("variable", "indexed") and f.args[0] != f.args[1]]


def _is_minor(formula: Node) -> bool:
    """What a reader checks at a glance: a sign, a range, a declaration."""
    if is_sure(formula):
        return True
    if formula.kind in ("all", "any") or is_binder(formula, "forall"):
        return all(map(_is_minor, formula.args[2:] if formula.kind == "binder" else formula.args))
    if formula.kind != "relation" or formula == has_value(formula.args[0]) or formula.signs == ("!=",):
        return formula.kind != "implies" and not any(is_binder(a, "argmin", "argmax") for a in formula.args)
    if all(type_of(side).whole for side in formula.args):
        return not any(t.kind == "binder" for t in formula.walk())
    return (
        formula.signs != ("==",)
        and ZERO in map(tidied, formula.args)
        and all(map(_has_plain_sign, formula.args))
    )


def _has_plain_sign(term: Node) -> bool:
    if is_call(term, "abs", "norm", "norm1", "norminf", "sqrt", "exp", "entry") or term.kind in (
        "indexed",
        "power",
    ):
        return True
    if term.kind == "apply" or is_call(term, "inner", "expectation"):
        return False
    simple = "-" not in term.signs or all(arg.kind in ("number", "variable") for arg in term.args)
    return simple and all(map(_has_plain_sign, term.args[2:] if term.kind == "binder" else term.args))


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _numbers(references: References) -> str:
    return _listed([f"({n})" for n in sorted(set(references))])


def _larger(fact: Node) -> Node:
    """What a comparison says is not negative."""
    small, large = fact.args[:: -1 if fact.signs[0] in (">", ">=", "==") else 1]
    return large if is_value(small) and key(small) == ZERO else combining.gap(fact)


class _Writer:
    def __init__(self, names: Names) -> None:
        self.names, self.lines, self.indent, self.count = names, list[str](), "", 0
        self.hypotheses: dict[Node, str] = {}  # what is assumed for a while, and what to call it
        self.numbers: dict[Node, int] = {}
        self.cited: dict[Proof, References] = {}

    def say(self, words: str, formula: Node, verbatim: bool = False) -> References:
        formula = tidied(formula if verbatim or formula.signs == ("==",) else self.names.restored(formula))
        if formula not in self.numbers:
            self.count = self.numbers[formula] = self.count + 1
            self.lines.append(f"{self.indent}({self.count}) {words} ${shown(formula)}$.")
        return (self.numbers[formula],)

    def cite(self, proof: Proof, final: bool = False) -> References:
        """The line that states the proof's claim, and then the lines of the equations that rewrite it."""
        if proof not in self.cited or final:
            law = (
                proof.rule is combining.scalar and proof.claim.signs == ("==",) and not self._all(proof.parts)
            )
            minor = law or proof.rule in _ROUTINE or _is_minor(proof.claim)
            self.cited[proof] = () if minor and not final else self._told(proof, final)
        return self.cited[proof]

    def _all(self, proofs: tuple[Proof, ...]) -> References:
        return tuple(n for proof in proofs for n in self.cite(proof))

    def _told(self, proof: Proof, final: bool) -> References:
        rule, claim = proof.rule, proof.claim
        main = proof.parts[: len(step(rule, proof.args)[0].premises)]
        if rule is vectors.null and any(is_call(part, "gradient") for part in claim.args[0].args):
            return self.say("At a minimiser,", claim)
        if rule is assumed or rule in _SAME:
            return self._particular(proof)
        if rule is logic.rewritten:
            return self._rewriting(claim, main, final)
        if rule is combining.combined:
            return self._combination(proof, final, claim, ())
        if rule in (logic.joined, logic.chosen, logic.apart, logic.squeezed, logic.generalised):
            return tuple(n for part in main for n in self.cite(part, final))
        if rule in (logic.induction, logic.cases, logic.supposed):
            return self._branches(proof, main)
        references = () if rule is functions.optimal else self._all(main)
        if rule is sums.termwise and references:
            words = "Term by term, by {}," if claim.signs == ("==",) else "Summing {} gives"
            return self.say(words.format(_numbers(references)), claim)
        if rule is combining.scalar:
            return self.say(f"From {_numbers(references)}," if references else "For numbers,", claim, final)
        if rule is sums.termwise and not final and claim.signs == ("==",):
            return ()
        return self.say(
            f"By {_listed([rule.name, *[f'({n})' for n in sorted(set(references))]])},", claim, final
        )

    def _rewriting(self, claim: Node, main: tuple[Proof, ...], final: bool) -> References:
        if final and main[0].rule is combining.combined:
            return self._combination(main[0], True, claim, main[1:])
        source, equations = self.cite(main[0], final), self._all(main[1:])
        if final and equations:
            return self.say(f"By {_numbers(equations)}, this is", claim, True)
        return (*source, *equations)

    def _particular(self, proof: Proof) -> References:
        source = _source(proof)
        if source.rule is assumed:
            best = any(is_binder(arg, "argmin", "argmax") for arg in source.claim.walk())
            words = "By optimality," if best else "By assumption,"
            return self.say(self.hypotheses.get(source.claim, words), proof.claim)
        if source.claim.kind == "all" and source.rule is not logic.joined:  # only this part of a fact matters
            return self.say(f"By {source.rule.name},", proof.claim)
        references = self.cite(source)
        return self.say(f"By {_numbers(references)},", proof.claim) if references else ()

    def _branches(self, proof: Proof, main: tuple[Proof, ...]) -> References:
        premises = step(proof.rule, proof.args)[1][: len(main)]
        outer, k = self.indent, proof.args[1] if proof.rule is logic.induction else None
        if k:
            self.lines.append(f"{outer}We show ${shown(proof.claim.args[2])}$ by induction on ${shown(k)}$.")
        for premise, part in zip(premises, main, strict=True):
            if premise.assuming == TRUE and not k:
                self.cite(part)
                continue
            words = "By the induction hypothesis," if k else "In this case"
            self.hypotheses |= dict.fromkeys(conjuncts(premise.assuming), words)
            heading = "The step:" if premise.fresh else "The start:"
            self.lines.append(outer + (heading if k else f"Suppose that ${shown(premise.assuming)}$."))
            self.indent, before, earlier = outer + "  ", dict(self.numbers), dict(self.cited)
            self.cite(part, final=True)
            self.indent, self.numbers, self.cited = outer, before, earlier
        if k:
            return self.say("So it holds for every", call("member", k, proof.claim.args[1]))
        return self.say("So", proof.claim)

    def _combination(
        self, proof: Proof, final: bool, claim: Node, equations: tuple[Proof, ...]
    ) -> References:
        parts = {part.claim: part for part in proof.parts}
        added: list[tuple[int, str]] = []
        rests, used = list[str](), list[int]()
        for weight, facts in proof.args[1]:
            last, factors = parts[facts[-1]] if facts else None, [weight, *map(_larger, facts[:-1])]
            if last and last.rule is not combining.square and (references := self.cite(last)):
                used += references
                plain = rational(normal(times(*factors))) in (1, -1)
                added.append((references[0], "" if plain else f"${shown(times(*factors))}$"))
            elif last.claim.signs != ("==",) if last else weight.free:
                rests.append(f"${shown(self.names.restored(times(*factors, *map(_larger, facts[-1:]))))}$")
        used += self._all(equations)
        alone = len(added) == 1 and not added[0][1] and not rests
        if not final and (alone or not (added or (rests and ZERO not in claim.args))):
            return tuple(used)
        words = "Adding " + _listed([f"({n})" + f" times {factor}" * bool(factor) for n, factor in added])
        if len(added) < 2:
            words = next(
                (f"Multiplying ({n}) by {by}" if by else f"Taking ({n})" for n, by in added), "Expanding"
            )
        clauses = [words]
        if others := tuple(set(used).difference(n for n, _ in added)):
            clauses.append(f"with {_numbers(others)}")
        if rests:
            clauses.append(
                f"and dropping {_listed(rests)}, which {'are' if rests[1:] else 'is'} not negative"
            )
        if alone and not others:
            return self.say(f"By ({added[0][0]}),", claim, final)
        return self.say(", ".join(clauses) + "," * (len(clauses) > 1) + " gives", claim, final)
