"""Looking for a counterexample: enumerate or draw, polish, grow, and shrink whatever refutes."""

from collections.abc import Iterator
from typing import Any

from verify.claims.domain import Candidate, CheckDomain
from verify.claims.search.climb import climb
from verify.claims.search.draw import draws
from verify.claims.search.evidence import refutation, support
from verify.claims.search.shrink import smallest
from verify.claims.search.starts import given_starts
from verify.claims.search.steer import steer
from verify.claims.search.sweep import sweep
from verify.claims.search.tally import Tally
from verify.claims.settings import derived_seed, scaled
from verify.verdicts import Evidence


def search(domain: CheckDomain, examples: int, polish: int, title: str, starts: Any = ()) -> Evidence:
    tally = Tally(domain)
    for candidate in _candidates(tally, scaled(examples), scaled(polish), starts):
        if tally.witness or tally.visit(candidate).refutes:
            break
    if tally.witness:
        return refutation(smallest(tally, *tally.witness, scaled(polish)))
    return support(tally, title)


def _candidates(tally: Tally, examples: int, polish: int, starts: Any) -> Iterator[Candidate]:
    """Each is settled before the next is made, so a phase can build on what the tally has so far."""
    domain = tally.domain
    given = []
    for as_given, movable in given_starts(domain, starts):
        given.append(movable)
        yield as_given
    if not domain.searched:
        luck = derived_seed("listed")
        yield from (Candidate(inputs, luck=luck + index) for index, inputs in enumerate(domain.listed()))
        return
    rows = list(domain.listed())
    for index, listed in enumerate(rows):
        share, seed = max(4, examples // len(rows)), derived_seed(f"draw {index}")
        if not domain.strategies:
            yield from draws(tally, listed, share, seed)
        elif not tally.witness:
            steer(tally, listed, share, seed)
    if tally.leaders and polish and not tally.witness:
        yield from climb(tally, polish, given) if domain.spaces else sweep(tally, polish)
