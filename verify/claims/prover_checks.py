"""The checks that hand the prover a formula which is written beside the claim's own."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

from verify.claims import lengths, proofs
from verify.claims.holder import Holder, Texts, check_name, listed
from verify.claims.sources import source
from verify.verdicts import Check, Evidence


class ProverChecks(Holder):
    def prove(self, claim: Any, where: Any = (), *, integer: Texts = ()) -> Self:
        """Hand a formula to the prover: text, a SymPy relation, or a function that derives one."""
        derived = inspect.isfunction(claim)
        conditions, whole = listed(where), listed(integer)

        def work() -> Evidence:
            return proofs.proof(claim() if derived else claim, conditions, whole, self._result.latex)

        if derived:
            return self._formal("proof", source(claim), conditions, whole, work, function=claim)
        return self._formal("proof", str(claim), conditions, whole, work)

    def sharpen(self, claim: str, constant: str, where: Texts = (), *, integer: Texts = ()) -> Self:
        """Enclose the best value of a constant. It is `proved` once both ends are certified."""
        return self._formal(
            "best constant",
            f"the best {constant} in {claim}",
            listed(where),
            listed(integer),
            lambda: proofs.best_constant(claim, constant, listed(where), listed(integer)),
            measures=True,
        )

    def termwise(self, claim: str, where: Texts = ()) -> Self:
        """Prove a relation between two sums of any length, from the same relation between their terms."""
        work = partial(lengths.termwise, claim, listed(where))
        return self._formal("term by term", f"both sides summed: {claim}", listed(where), (), work)

    def summation(
        self, term: str, relation: str, total: str, *, sums: Mapping[str, str], where: Texts = ()
    ) -> Self:
        """Prove `sum of term_t  relation  total_T` for every T. `sums` maps names to their increments."""
        running = [f"{name} is the sum of {increment} up to the round" for name, increment in sums.items()]
        facts = [*listed(where), *running, "whatever else the right side names is constant"]
        return self._formal(
            "summation",
            f"the sum over rounds of {term} {relation} {total} at the last round",
            facts,
            (),
            lambda: lengths.summation(term, relation, total, sums, listed(where)),
        )

    def induction(
        self,
        claim: str,
        *,
        initial: Texts,
        step: Texts,
        where: Texts = (),
        index: str = "",
        start: int = 1,
        integer: Texts = (),
    ) -> Self:
        """Prove a claim at each index (`t` unless named) from `start`. In `step`, `a_next` follows `a`."""
        name = index or "t"
        texts = {"initial": listed(initial), "step": listed(step), "where": listed(where)}
        facts = [
            *texts["where"],
            *(f"at {name} = {start}: {text}" for text in listed(initial)),
            *listed(step),
        ]
        return self._formal(
            "induction",
            f"{claim} for every {name} >= {start}",
            [*facts, f"whatever the claim names, but for {name}, is constant unless it has a next value"],
            listed(integer),
            lambda: lengths.induction(claim, texts, index, start, listed(integer)),
        )

    def _formal(
        self,
        method: str,
        text: str,
        where: Sequence[Any],
        integer: Sequence[str],
        work: Callable[[], Evidence],
        *,
        function: Callable[..., Any] | None = None,
        measures: bool = False,
    ) -> Self:
        domain = [*map(str, where), *(f"{name} is an integer" for name in integer)]
        self._add(Check(check_name(self._result), method, text, domain, measures=measures), work, function)
        return self
