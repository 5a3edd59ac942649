"""A proof as numbered lines that a person can follow. Signs and other side conditions are left out."""

import re
from dataclasses import replace

from verify.formula.latex.printing import latex
from verify.formula.operations import type_of
from verify.formula.tree import TRUE, Node, call, conjuncts, fresh, negated, substituted, times
from verify.prover.kernel.statements import combining, functions, logic, sums, vectors
from verify.prover.kernel.statements.definedness import has_value
from verify.prover.kernel.statements.normal import normal, rational
from verify.prover.kernel.statements.proofs import Proof, assumed, step
from verify.prover.kernel.statements.trees import ONE, ZERO, is_binder, is_call
from verify.prover.reasoning.terms import is_value, key

MOST_LINES = 60
_SAME = (logic.extracted, logic.instance, logic.detached)  # they take a part of their first premise
_ROUTINE = (sums.last, sums.empty, sums.counted, sums.next_power, vectors.scaled, vectors.nonnegative_norm)
_PLAIN = (combining.square, logic.excluded_middle, logic.discrete)
References = tuple[int, ...]


def shown(node: Node) -> str:
    """In the user's notation, with the indices worked out and letters for the search's own variables."""
    return re.sub(r"\\mathrm\{#(\\?\w+)\}|#(\\?\w+)", r"\\partial \1\2", latex(_tidied(node)))


def _tidied(node: Node) -> Node:
    if node.kind == "binder" and node.args[0].text.startswith("#"):
        bound, over, body = node.args
        taken = {part.text for part in node.walk()}
        letter = next(
            (x for x in ("stijkm" if bound.declared.whole else "zvw") if x not in taken), fresh("j", taken)
        )
        named = replace(bound, text=letter)
        node = replace(node, args=(named, over, substituted(body, {bound.text: named})))
    if node.kind == "sum" and type_of(node).whole:
        node = key(node)
    if node.kind == "sum" and len(node.args) > 1 and "+" in node.signs:  # a positive term comes first
        at = node.signs.index("+")
        args, signs = ((part[at], *part[:at], *part[at + 1 :]) for part in (node.args, node.signs))
        node = Node("sum", args=args, signs=signs)  # type: ignore[arg-type]
    node = replace(node, args=tuple(map(_tidied, node.args)))
    if node.kind == "sum" and len(node.args) > 1:
        terms = [(sign, arg) for sign, arg in zip(node.signs, node.args, strict=True) if arg != ZERO] or [
            ("+", ZERO)
        ]
        terms = [
            ("+-"[sign == "+"], arg.args[0]) if arg.signs == ("-",) else (sign, arg) for sign, arg in terms
        ]
        node = Node("sum", args=tuple(arg for _, arg in terms), signs=tuple(sign for sign, _ in terms))
    if node.kind == "product" and node.args[0].signs == ("-",) and node.signs[0] == "*":
        return negated(_tidied(replace(node, args=(node.args[0].args[0], *node.args[1:]))))
    if node.kind == "product":
        pairs = list(zip(node.signs, node.args, strict=True))
        if ("*", ZERO) in pairs and type_of(node).kind == "number":
            return ZERO
        if (kept := [pair for pair in pairs if pair[1] != ONE]) and kept[0][0] == "*":
            node = Node("product", args=tuple(arg for _, arg in kept), signs=tuple(sign for sign, _ in kept))
    return node.args[0] if node.signs in (("*",), ("+",)) else node


def outline(proof: Proof, claim: Node) -> list[str]:
    writer = _Writer()
    wanted = conjuncts(claim)
    parts = [part for part in proof.parts if part.claim in wanted] if proof.rule is logic.joined else []
    for part in parts if proof.claim.kind == "all" and proof.rule is logic.joined else [proof]:
        writer.cite(part, final=True)
    lines = writer.lines or [f"${shown(claim)}$ holds by the conditions."]
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 2], "...", lines[-1]]


def _is_minor(formula: Node) -> bool:
    """What a reader checks at a glance: a sign, a range, a declaration."""
    if formula.kind in ("all", "any") or is_binder(formula, "forall"):
        return all(map(_is_minor, formula.args[2:] if formula.kind == "binder" else formula.args))
    if formula.kind != "relation" or formula == has_value(formula.args[0]) or formula.signs == ("!=",):
        return formula.kind != "implies" and not any(is_binder(a, "argmin", "argmax") for a in formula.args)
    if all(type_of(side).whole for side in formula.args):
        return not any(t.kind == "binder" for t in formula.walk())
    if formula.signs == ("==",):
        return is_call(formula.args[0], "abs")
    terms = [t for t in formula.walk() if t.kind == "apply" or is_call(t, "inner", "log", "expectation")]
    subtracts = any(
        "-" in t.signs and any(a.kind not in ("number", "variable") for a in t.args) for t in formula.walk()
    )
    return ZERO in formula.args and not terms and not subtracts


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _numbers(references: References) -> str:
    return _listed([f"({n})" for n in dict.fromkeys(references)])


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.indent, self.count = "", 0
        self.hypotheses: dict[Node, str] = {}  # what is assumed for a while, and what to call it
        self.numbers: dict[Node, int] = {}
        self.cited: dict[Proof, References] = {}

    def say(self, words: str, formula: Node) -> References:
        formula = _tidied(formula)
        if formula not in self.numbers:
            self.count = self.numbers[formula] = self.count + 1
            self.lines.append(f"{self.indent}({self.count}) {words} ${shown(formula)}$.")
        return (self.numbers[formula],)

    def cite(self, proof: Proof, final: bool = False) -> References:
        """The line that states the proof's claim, and then the lines of the equations that rewrite it."""
        if proof not in self.cited or final:
            minor = proof.rule in _ROUTINE or _is_minor(proof.claim)
            self.cited[proof] = () if minor and not final else self._told(proof, final)
        return self.cited[proof]

    def _all(self, proofs: tuple[Proof, ...]) -> References:
        return tuple(n for proof in proofs for n in self.cite(proof))

    def _told(self, proof: Proof, final: bool) -> References:
        rule, claim = proof.rule, proof.claim
        main = proof.parts[: len(step(rule, proof.args)[0].premises)]
        if rule is vectors.null and is_call(
            claim.args[0].args[0] if claim.args[0].args else claim, "gradient"
        ):
            return self.say("At a minimiser,", claim)
        if rule is assumed or rule in _SAME:
            return self._particular(proof)
        if rule is logic.rewritten:
            equations = self._all(main[1:])
            if final and main[0].rule is combining.combined:
                return self._combination(main[0], True, claim, equations)
            source = self.cite(main[0], final)
            if final and equations:
                return self.say(f"By {_numbers(equations)}, this is", claim)
            return (*source, *equations)
        if rule is combining.combined:
            return self._combination(proof, final, claim, ())
        if rule in (logic.joined, logic.chosen, logic.apart, logic.squeezed):
            return tuple(n for part in main for n in self.cite(part, final and rule is not logic.chosen))
        if rule is logic.generalised:
            return self.cite(main[0], final)
        if rule in (logic.induction, logic.cases, logic.supposed):
            return self._branches(proof, main)
        references = () if rule is functions.optimal else self._all(main)
        if rule is sums.termwise and references:
            verb = "Summing, with" if claim.signs == ("==",) else "Summing"
            return self.say(f"{verb} {_numbers(references)}{',' * (',' in verb)} gives", claim)
        if rule in _PLAIN or (rule is combining.scalar and not references):
            return self.say("Plainly" if rule in _PLAIN else "For numbers,", claim)
        words = "From " + _numbers(references) + "," if rule is combining.scalar else ""
        return self.say(words or f"By {_listed([rule.name, *[f'({n})' for n in references]])},", claim)

    def _particular(self, proof: Proof) -> References:
        source = proof
        while source.rule in _SAME:
            source = source.parts[0]
        if source.rule is assumed:
            best = any(is_binder(arg, "argmin", "argmax") for arg in source.claim.walk())
            return self.say(
                self.hypotheses.get(source.claim, "By optimality," if best else "By assumption,"), proof.claim
            )
        references = self.cite(source)
        return self.say(f"By {_numbers(references)},", proof.claim) if references else ()

    def _branches(self, proof: Proof, main: tuple[Proof, ...]) -> References:
        premises = step(proof.rule, proof.args)[1][: len(main)]
        outer, inductive = self.indent, proof.rule is logic.induction
        if inductive:
            self.lines.append(
                f"{outer}We show ${shown(proof.claim.args[2])}$ by induction on ${shown(proof.args[1])}$."
            )
        for premise, part in zip(premises, main, strict=True):
            if premise.assuming == TRUE and not inductive:
                self.cite(part)
                continue
            assumptions = conjuncts(premise.assuming)
            self.hypotheses |= dict.fromkeys(
                assumptions, "By the induction hypothesis," if inductive else "In this case"
            )
            heading = (
                ("The step:" if premise.fresh else "The start:")
                if inductive
                else f"Suppose that ${shown(premise.assuming)}$."
            )
            self.lines.append(outer + heading)
            self.indent = outer + "  "
            before, earlier = dict(self.numbers), dict(self.cited)
            self.cite(part, final=True)
            self.indent, self.numbers, self.cited = outer, before, earlier
        if inductive:  # it has been stated above
            self.count += 1
            every = shown(call("member", proof.args[1], proof.claim.args[1]))
            self.lines.append(f"{outer}({self.count}) So it holds for every ${every}$.")
            return (self.count,)
        return self.say("So", proof.claim)

    def _combination(self, proof: Proof, final: bool, claim: Node, equations: References) -> References:
        parts = {part.claim: part for part in proof.parts}
        phrases, rests, used = [], [], list(equations)
        for weight, facts in proof.args[1]:
            last = parts[facts[-1]] if facts else None
            factors = [weight, *map(_larger, facts[:-1])]
            if last and last.rule is not combining.square and (references := self.cite(last)):
                used += references
                plain = rational(normal(times(*factors))) in (1, -1)
                phrases.append(f"({references[0]})" + ("" if plain else f" times ${shown(times(*factors))}$"))
            elif last.claim.signs != ("==",) if last else weight.free:
                rests.append(f"${shown(times(*factors, *[_larger(last.claim)] if last else []))}$")
        if len(phrases) == 1 and not rests and not final and " times " not in phrases[0]:
            return tuple(used)
        if not (phrases or final or rests):
            return ()
        others = tuple(n for n in used if not any(phrase.startswith(f"({n})") for phrase in phrases))
        words = (
            f"Adding {_listed(phrases)}"
            if len(phrases) > 1
            else f"Taking {phrases[0]}"
            if phrases
            else "Expanding"
        )
        words += f", with {_numbers(others)}," if others else ""
        if rests:
            words = (
                words.rstrip(",")
                + f", and dropping {_listed(rests)}, which {'are' if rests[1:] else 'is'} not negative,"
            )
        return self.say(words + " gives", claim)


def _larger(fact: Node) -> Node:
    """What a comparison says is not negative."""
    small, large = fact.args[:: -1 if fact.signs[0] in (">", ">=", "==") else 1]
    return large if is_value(small) and key(small) == ZERO else combining.gap(fact)
