"""Looking for a counterexample: enumerate or draw, polish, grow, and shrink whatever refutes."""

from verify.claims.domain import Candidate, CheckDomain
from verify.claims.search.draw import explore
from verify.claims.search.polish import climb, scatter
from verify.claims.search.shrink import smallest
from verify.claims.search.sweep import sweep
from verify.claims.search.tally import Refuted, Tally
from verify.claims.settings import scaled
from verify.verdicts import Evidence


def search(domain: CheckDomain, examples: int, polish: int, title: str) -> Evidence:
    tally = Tally(domain)
    try:
        if domain.searched:
            explore(tally, scaled(examples))
            scatter(tally, scaled(polish) / 3)
            climb(tally, scaled(polish))
            sweep(tally, scaled(polish))
        else:
            for inputs in domain.listed():
                tally.visit(Candidate(inputs))
    except Refuted as refuted:
        return tally.refutation(smallest(domain, refuted, scaled(polish)))
    return tally.evidence(title)
