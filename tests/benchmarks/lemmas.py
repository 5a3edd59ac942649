"""Proofs for every size, beside PEPit and SymPy. With `all`, the cross-check tries every edit."""

import importlib.util
import statistics
import sys
import time
from unittest import mock

from tests.benchmarks.harness import print_table, seconds
from tests.benchmarks.lemmas_peers import ONE_STEP, by_pepit, by_sympy
from tests.prover.statements.collection import ALL, argued, assertion_of, fault, generated, lemmas, neighbours
from verify import VerifyError, prove

LIMIT = 10
EDITS, GENERATED = (10**6, 3000) if "all" in sys.argv else (3, 200)


def attempt(claim, where, limit=LIMIT):
    start = time.perf_counter()
    try:
        verdict = prove(claim, where, timeout=limit).verdict
    except VerifyError:
        verdict = "unread"
    return verdict, time.perf_counter() - start


def collection(title, name, limit):
    """Returns the lemmas that were proved."""
    true = [lemma for lemma in lemmas(name) if lemma["truth"]]
    answers = {lemma["id"]: attempt(lemma["claim"], lemma["where"], limit) for lemma in true}
    families = {lemma["family"]: [] for lemma in true} | {"all": list(answers.values())}
    for lemma in true:
        families[lemma["family"]].append(answers[lemma["id"]])
    rows = []
    for family, found in families.items():
        times = [elapsed for verdict, elapsed in found if verdict == "proved"] or [0]
        counts = [sum(verdict == wanted for verdict, _ in found) for wanted in ("proved", "refuted")]
        rows.append([family, len(found), *counts, f"{statistics.median(times):.2f}", f"{max(times):.2f}"])
    print(f"{title} Each gets {limit} s.\n")
    print_table(
        ["Family", "True lemmas", "Proved", "Wrongly refuted", "Median proof (s)", "Slowest proof (s)"], rows
    )
    return [name for name, (verdict, _) in answers.items() if verdict == "proved"]


def cross_check(proved):
    groups = {
        "False lemmas of the corpus": [
            assertion_of(name) for name, lemma in ALL.items() if not lemma["truth"]
        ],
        "One edit from a proved lemma": [a for name in proved for a in neighbours(assertion_of(name), EDITS)],
        "Generated": list(filter(None, map(generated, range(GENERATED)))),
    }
    rows = []
    for title, statements in groups.items():
        with mock.patch("verify.prover.reasoning.scope.looks_false", return_value=None):
            shown = [a for a in statements if argued(a, 120_000).proved]
        rows.append([title, len(statements), len(shown), sum(bool(fault(a, 50_000)) for a in shown)])
    print("The cross-check. Here the prover may not look for counterexamples before it tries.\n")
    print_table(["Statements", "Count", "Proved", "Both proved and refuted"], rows)


def beside_pepit():
    rows = []
    for name, (claim, where, kind, excess) in ONE_STEP.items():
        verdict, held = attempt(claim, where)[0], by_pepit(kind, excess)
        ours = seconds(lambda claim=claim, where=where: attempt(claim, where))
        theirs = seconds(lambda kind=kind, excess=excess: by_pepit(kind, excess), 1)
        rows.append([name, verdict, f"{ours:.2f}", "holds" if held else "fails", f"{theirs:.2f}"])
    print("One step of gradient descent. The target: all parameters in PEPit's time for ten values.\n")
    print_table(["Lemma", "Ours", "Seconds", "PEPit with Clarabel, in floats", "Seconds"], rows)


def beside_sympy(proved):
    rows = []
    for name in ("corpus", "fresh_true"):
        sums = [x["id"] for x in lemmas(name) if x["truth"] and x["family"] == "sums" and " = " in x["claim"]]
        readable = [
            x for x in sums if x in proved or attempt(ALL[x]["claim"], ALL[x]["where"], 0.1)[0] != "unread"
        ]
        equal = [x for x in readable if assertion_of(x).claim.signs == ("==",)]
        rows.append(
            [name, len(equal), sum(x in proved for x in equal), sum(by_sympy(assertion_of(x)) for x in equal)]
        )
    print("The identities among the sums. The target is twice as many as SymPy simplifies to 0.\n")
    print_table(["Collection", "Identities", "Ours", "SymPy"], rows)


def main():
    print("## Lemmas for every size\n")
    attempt(*ONE_STEP["contraction"][:2])  # imports the solvers
    proved = collection(
        "The corpus. The target is 75 proofs, and half of each family but matrices.", "corpus", LIMIT
    )
    proved += collection(
        "Further lemmas, model-labelled. The prover was improved after seeing them.",
        "fresh_true",
        2,
    )
    collection("Means, extrema and matrices, model-labelled and seen in the same way.", "fresh_chance", 2)
    cross_check(proved)
    if importlib.util.find_spec("PEPit"):
        beside_pepit()
    beside_sympy(proved)


if __name__ == "__main__":
    main()
