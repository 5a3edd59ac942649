"""The prover beside z3, cvc5, Codac and Hypothesis."""

import contextlib
import importlib.util
import math
import multiprocessing
import resource
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from tests.benchmarks.prover_peers import PEERS, Unsupported
from tests.prover.oracle import problems
from verify.prover import prove
from verify.prover.posing import pose
from verify.prover.work import budget

SHORT, LONG = 1, 10


def attempt(tool, problem):
    """A verdict, and the time it took."""
    start = time.perf_counter()
    if tool == "ours":
        answer = prove(problem["claim"], problem["where"], integer=problem.get("integer"), timeout=LONG)
        return answer.verdict, time.perf_counter() - start
    with budget(None, 10**9), contextlib.suppress(Unsupported):
        goal = pose(problem["claim"], problem["where"], ()).obligations[-1].goal
        return PEERS[tool](goal, SHORT), time.perf_counter() - start
    return "undecided", 0


def supervised(tool, problem):
    """cvc5 can run far past its own limit, so it gets a process that can be stopped."""
    importlib.import_module(tool)
    with (
        multiprocessing.get_context("fork").Pool(1) as pool,
        contextlib.suppress(multiprocessing.TimeoutError),
    ):
        return pool.apply_async(attempt, (tool, problem)).get(SHORT)
    return "undecided", SHORT


def run(job):
    """The times of the right verdicts, the number of wrong ones, all the times, and the peak memory."""
    tool, name = job
    right, wrong, times = [], 0, []
    for problem in problems(name):
        verdict, elapsed = (supervised if tool == "cvc5" else attempt)(tool, problem)
        times.append(elapsed)
        if verdict == ("proved" if problem["truth"] else "refuted"):
            right.append(elapsed)
        else:
            wrong += verdict != "undecided"
    memory = max(
        resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return right, wrong, times, memory / 1024


def collections():
    peers = [tool for tool in PEERS if importlib.util.find_spec(tool)]
    jobs = [*[(tool, "literature") for tool in peers], ("ours", "literature"), ("ours", "fresh")]
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        results = dict(zip(jobs, pool.map(run, jobs), strict=True))
    rows = []
    for name, target in (("literature", 85), ("fresh", 75)):
        right, wrong, times, _ = results["ours", name]
        decided = f"{len(right)} of {len(times)} ({len(right) / len(times):.0%})"
        rows.append(
            [name, decided, f"{target}%", wrong, f"{statistics.median(times):.2f} s", f"{max(times):.1f} s"]
        )
    print_table(
        ["Collection", f"Decided in {LONG} s", "Target", "Wrong", "Median (target 0.3 s)", "Longest"], rows
    )
    quick = {tool: sum(t <= SHORT for t in results[tool, "literature"][0]) for tool in ("ours", *peers)}
    rows = []
    for tool, count in quick.items():
        right, wrong, _, memory = results[tool, "literature"]
        ratio = "" if tool == "ours" else f"{quick['ours'] / max(count, 1):.1f}"
        rows.append(
            [
                tool,
                count,
                ratio,
                wrong,
                f"{1000 * statistics.median(right or [math.nan]):.0f} ms",
                f"{memory:.0f} MB",
            ]
        )
    columns = [
        f"Decided in {SHORT} s",
        "Ours / theirs (target 2)",
        "Wrong",
        "Median when decided",
        "Peak memory",
    ]
    print_table(["Tool", *columns], rows)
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
    print(
        "## Prover\n\n"
        "Both collections are model-labelled, and both are among the prover's tests. The peers get the "
        "literature collection, already parsed, and need not show that a claim is defined; a function that a "
        "peer lacks counts as undecided. Hypothesis draws 200 points. Two tools run at a time.\n"
    )
    collections()
    sizes()
    processes()
