"""The prover beside z3, cvc5, triples, Codac and Hypothesis. An argument shortens each collection."""

import importlib.util
import json
import math
import multiprocessing
import resource
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from tests.benchmarks.prover_peers import PEERS, Unsupported
from tests.prover.oracle import problems
from verify.prover import prove
from verify.prover.posing import pose
from verify.prover.work import budget

LIMIT = 10
BATCH = 12  # problems for which a tool is imported once
OUTSIDE = Path(__file__).resolve().parents[3] / "shared" / "reference" / "outside.jsonl"
TARGETS = {"literature": "all", "fresh": "75%", "olympiad": "75%", "others": "all but 3"}
MODULES = {"ours": ["scipy.optimize", "verify.prover.search.squares.routes"]}


class Outcome(NamedTuple):
    right: bool
    wrong: bool
    seconds: float
    megabytes: float


def verdict_of(tool, problem):
    """A peer's verdict on a looser problem counts only when it is right."""
    claim, where, integer = problem["claim"], problem["where"], problem.get("integer") or ()
    if tool == "ours":
        return prove(claim, where, integer=integer, timeout=LIMIT).verdict
    with budget(None, 10**9):
        for goal in [goal for goal, node in pose(claim, where, integer).obligations if node is None]:
            verdict = PEERS[tool](goal, LIMIT)
            if verdict == "refuted" and goal.domain.integers and problem["truth"]:
                return "undecided"
            if verdict == "proved" and tool == "triples" and goal.strict and not problem["truth"]:
                return "undecided"
            if verdict != "proved":
                return verdict
    return "proved"


def attempt(tool, problem):
    start, verdict = time.perf_counter(), "undecided"
    try:
        verdict = verdict_of(tool, problem)
    except Unsupported:
        pass
    except Exception as error:
        print(f"{tool} failed on {problem['id']}: {error!r:.200}", file=sys.stderr)
    return verdict, time.perf_counter() - start


def run(job):
    """Each attempt has a process of its own, which is stopped at the limit: some tools overrun theirs."""
    tool, batch = job
    for module in MODULES.get(tool, [tool]):
        importlib.import_module(module)
    answers = []
    for problem in batch:
        with multiprocessing.get_context("fork").Pool(1) as pool:
            try:
                answers.append(pool.apply_async(attempt, (tool, problem)).get(LIMIT))
            except multiprocessing.TimeoutError:
                answers.append(("undecided", LIMIT))
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    right = ["proved" if problem["truth"] else "refuted" for problem in batch]
    return [
        Outcome(verdict == wanted, verdict not in (wanted, "undecided"), elapsed, memory)
        for (verdict, elapsed), wanted in zip(answers, right, strict=True)
    ]


def measured(pairs, collections):
    """The outcomes for each pair of a tool and a collection, two attempts at a time."""
    jobs = [(tool, name, k) for tool, name in pairs for k in range(0, len(collections[name]), BATCH)]
    results = {pair: [] for pair in pairs}
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        batches = pool.map(run, [(tool, collections[name][k : k + BATCH]) for tool, name, k in jobs])
        for (tool, name, _), outcomes in zip(jobs, batches, strict=True):
            results[tool, name] += outcomes
    return results


def decided(outcomes):
    count = sum(outcome.right for outcome in outcomes)
    return f"{count} of {len(outcomes)} ({count / len(outcomes):.0%})"


def credits(outside):
    """A source is a repository with a path in it, an address, or a name."""
    groups = {}
    for problem in outside:
        source = problem["source"].split()[0].rstrip(",")
        link = f"https://{source}" if "." in source.split("/")[0] else f"https://github.com/{source}"
        groups.setdefault(f"[{source}]({link})" if "/" in source else source, []).append(problem)
    return "; ".join(f"{source}, {len(group)}" for source, group in groups.items())


def compare(most):
    collections = {name: problems(name) for name in ("literature", "fresh")}
    outside = [json.loads(line) for line in OUTSIDE.read_text().splitlines()] if OUTSIDE.exists() else []
    for problem in outside:
        name = "olympiad" if problem["id"].startswith("olympiad") else "others"
        collections.setdefault(name, []).append(problem)
    collections = {name: found[:most] for name, found in collections.items()}
    shared = ["olympiad", "others"] if outside else ["literature"]
    peers = [tool for tool in PEERS if importlib.util.find_spec(tool)]
    pairs = [*[(tool, name) for tool in peers for name in shared], *[("ours", name) for name in collections]]
    results = measured(pairs, collections)

    print("The collections `literature` and `fresh` are model-labelled, and are among the prover's tests.")
    if outside:
        print(
            "The problems in `olympiad` and `others` are other people's, translated and checked in floats. "
            "They were at hand when the prover was developed, and are not in this repository. Their sources, "
            f"with the number from each: {credits(outside)}."
        )
    print()
    rows = []
    for name in collections:
        times = [outcome.seconds for outcome in results["ours", name]]
        wrong = sum(outcome.wrong for outcome in results["ours", name])
        spans = f"{statistics.median(times):.2f} s", f"{max(times):.1f} s"
        rows.append([name, decided(results["ours", name]), TARGETS[name], wrong, *spans])
    print_table(
        ["Collection", f"Decided in {LIMIT} s", "Target", "Wrong", "Median (target 0.3 s)", "Longest"], rows
    )

    print(
        f"Every tool has {LIMIT} s for a problem, after its imports, and two attempts run at a time. The "
        "peers get each problem parsed, and need not show that a claim is defined or that its domain has a "
        "point; a function that a peer lacks counts as undecided. `triples` only proves, and may take > for "
        ">=. Codac stops at a box too small to halve. Hypothesis only refutes, from 200 points in floats.\n"
    )
    rows = []
    for tool in ("ours", *peers):
        outcomes = [outcome for name in shared for outcome in results[tool, name]]
        median = statistics.median([outcome.seconds for outcome in outcomes if outcome.right] or [math.nan])
        costs = f"{1000 * median:.0f} ms", f"{max(outcome.megabytes for outcome in outcomes):.0f} MB"
        wrong = sum(outcome.wrong for outcome in outcomes)
        rows.append([tool, *[decided(results[tool, name]) for name in shared], wrong, *costs])
    print_table(
        ["Tool", *[f"Decided: {name}" for name in shared], "Wrong", "Median when decided", "Peak memory"],
        rows,
    )
    if missing := sorted(set(PEERS) - set(peers)):
        print(f"Not installed: {', '.join(missing)}.\n")


def sizes():
    rows = []
    for label, claim, where in [
        *[
            (
                f"sum of {n} logarithms",
                " + ".join(f"log(1 + {k}*x)" for k in range(1, n + 1)) + f" <= {n * (n + 1) // 2}*x",
                "x >= 0",
            )
            for n in (4, 40)
        ],
        *[
            (
                f"Taylor polynomial of degree {n}",
                "exp(x) >= " + " + ".join(f"x^{k}/{k}!" for k in range(n + 1)),
                "x >= 0",
            )
            for n in (3, 30)
        ],
        *[
            (
                f"Schur's inequality of degree {n + 2}",
                f"a^{n}*(a-b)*(a-c) + b^{n}*(b-c)*(b-a) + c^{n}*(c-a)*(c-b) >= 0",
                "a, b, c >= 0",
            )
            for n in (1, 28)
        ],
    ]:
        start = time.perf_counter()
        verdict = prove(claim, where).verdict
        elapsed = time.perf_counter() - start
        memory = peak_megabytes(f"from verify import prove; prove({claim!r}, {where!r})")
        rows.append([label, verdict, f"{elapsed:.2f} s", f"{memory:.0f} MB"])
    print_table(["Claim", "Verdict", "Time", "Peak memory"], rows)


def processes():
    rows = []
    for arguments, target in ((["--help"], 0.3), (["prove", "log(1+x) <= x", "--where", "x > -1"], 1.5)):
        command = [sys.executable, "-m", "verify", *arguments]
        elapsed = seconds(lambda command=command: subprocess.run(command, capture_output=True, check=True))
        rows.append([f"`verify {arguments[0]}`", f"{elapsed:.2f} s", f"{target} s"])
    print_table(["Whole process", "Time", "Target"], rows)


if __name__ == "__main__":
    print("## Prover\n")
    compare(int(sys.argv[1]) if sys.argv[1:] else None)
    sizes()
    processes()
