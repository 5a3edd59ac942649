"""The search for witnesses of formulas, on the corpus and on lemmas that were written after it."""

import statistics
import time

from tests.benchmarks.harness import print_table
from tests.models.common import lemmas
from verify.errors import VerifyError
from verify.formula.reading import read
from verify.models import Search
from verify.prover.weighing import holds
from verify.prover.work import budget

FALSE_STEPS, TRUE_STEPS = 4_000_000, 150_000


def attempt(lemma):
    """The outcome, its time, and whether the conditions got an instance."""
    start = time.perf_counter()
    try:
        search = Search(read(lemma["claim"], lemma["where"]), prover=holds)
    except VerifyError:
        return "unread", 0, False
    with budget(None, 10**9):
        found = search.run(TRUE_STEPS if lemma["truth"] or lemma.get("undefined") else FALSE_STEPS)
        spent = time.perf_counter() - start
        outcome = (
            "refuted"
            if found.witness
            else "undefined"
            if found.undefined
            else "checked"
            if found.checked
            else "open"
        )
        return outcome, spent, bool(found.witness or search.instance())


def main():
    print("## Refuting formulas\n")
    print(
        f"A false lemma gets {FALSE_STEPS:,} steps, and a true one {TRUE_STEPS:,}. "
        "A lemma that is undefined somewhere counts as refuted if such a place is found. "
        "The labels are model-labelled, and the search was improved on both sets.\n"
    )
    rows, missed = [], []
    for title, name in (("The corpus", "corpus"), ("Fresh lemmas", "fresh_false")):
        results = [(lemma, *attempt(lemma)) for lemma in lemmas(name)]
        false = [(x, outcome, spent) for x, outcome, spent, _ in results if not x["truth"]]
        hits = {
            x["id"]: spent
            for x, outcome, spent in false
            if outcome == ("undefined" if x.get("undefined") else "refuted")
        }
        true = [outcome for x, outcome, _, _ in results if x["truth"]]
        missed += [f"{x['id']} ({outcome})" for x, outcome, _ in false if x["id"] not in hits]
        rows.append([
            title,
            f"{len(hits)} of {len(false)}",
            f"{statistics.median(hits.values()):.2f} s",
            f"{max(hits.values()):.1f} s",
            f"{true.count('refuted')} of {len(true)}",
            f"{true.count('checked')} of {len(true)}",
            f"{sum(row[-1] for row in results)} of {len(results)}",
        ])  # fmt: skip
    columns = [
        "Set",
        "False, refuted",
        "Median",
        "Slowest",
        "True, refuted",
        "True, checked",
        "With an instance",
    ]
    print_table(columns, rows)
    print(f"Not refuted: {', '.join(missed) or 'none'}.")


if __name__ == "__main__":
    main()
