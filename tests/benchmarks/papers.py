"""`verify check` on generated papers, and on real ones if their clones are at hand.

LEMMA_VERIFY_PAPERS names a folder with a git clone at OWNER/NAME for each source in papers.jsonl. That file
also has the places of slips in their histories, and a judgement of some findings. Both are model-labelled.
With LEMMA_VERIFY_EVERY=6 it judges a sixth of the displays, and takes minutes, not half an hour.
"""

import contextlib
import io
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from tests.document.planting import is_false, planted
from verify.document.asking import cores
from verify.document.checking import Selection, check
from verify.document.context.links import account_of
from verify.document.context.premises import Context
from verify.document.inquiry import Inquiry
from verify.document.judging.judge import judge
from verify.document.notation import notation_findings
from verify.document.source.files import open_paper
from verify.document.source.outline import outline

ROWS = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text().splitlines()]
EVERY, RUN = int(os.environ.get("LEMMA_VERIFY_EVERY", 1)), 10  # one in EVERY runs of displays is judged
PLANTED = 250  # proved links that get a slip
STEPS = [
    r"Let $b = {k}a$. Then \[ (a + b)^2 \le {square} a^2. \]",
    r"We have \[ \|x - {k}g\|^2 = \|x\|^2 - 2 \cdot {k} \langle x, g \rangle + {k}^2 \|g\|^2. \]",
    r"By the last lemma, \[ h(u) \le h(v) + {k} \epsilon. \]",
    r"Define \[ c_{{{k}}} = \frac{{u}}{{{k} + v}}. \]",
]


def rows(kind):
    return [row for row in ROWS if row["row"] == kind]


@contextlib.contextmanager
def checkout(clones, row):
    git = ["git", "-C", Path(clones, row["repo"])]
    names = (
        subprocess.check_output([*git, "ls-tree", "-rz", "--name-only", row["commit"]]).decode().split("\0")
    )
    wanted = [name for name in names if name.endswith((".tex", ".sty", ".cls"))]
    archive = subprocess.check_output([*git, "--literal-pathspecs", "archive", row["commit"], *wanted])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(filter="data")
        yield


def generated():
    table = []
    for count in (500, 5000):
        steps = [STEPS[k % 4].format(k=k, square=(k + 1) ** 2) for k in range(2, count + 2)]
        text = "".join(rf"\section{{A}} {step}" + "\n" for step in steps)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            Path("main.tex").write_text(text)
            command, settings = (
                [sys.executable, "-m", "verify", "check", "main.tex"],
                {"XDG_CACHE_HOME": folder},
            )

            def run(command=command, settings=settings):
                subprocess.run(command, env=os.environ | settings, capture_output=True, check=True)

            first = seconds(run, repeats=1)
            Path("main.tex").write_text(text.replace(r"\epsilon", r"\delta", 1))
            second = seconds(run, repeats=1)
            again = (
                f"import os; os.environ.update({settings}); from verify.cli import main; main({command[3:]})"
            )
            table.append([f"{count:,}", f"{first:.0f}", f"{second:.1f}", f"{peak_megabytes(again):.0f}"])
    print(
        "A generated paper: half its displays are provable, a quarter undecided, and a quarter definitions.\n"
    )
    print_table(["Displays", "First run, s", "After one edit, s", "Peak MB of the main process"], table)


def examined(root):
    """The review of a root, its time, the places of all its faults of notation, and its proved links."""
    paper = outline(open_paper(Path(root)))
    account, displays = account_of(paper), [formula for formula in paper.formulas if formula.display]
    runs = [displays[start : start + RUN] for start in range(0, len(displays), RUN * EVERY)]
    only = [
        Selection(file, (some := list(group))[0].first.line, some[-1].last.line)
        for run in runs
        for file, group in groupby(run, lambda formula: formula.first.file)
    ]
    start = time.perf_counter()
    review = check(Path(root), only=only if EVERY > 1 else (), jobs=cores())
    spent, inquiry = time.perf_counter() - start, Inquiry(Context(paper, account, []), None, None)
    proved = {(one.link.place, one.link.latex) for one in review.links if one.answer.status == "proved"}
    links = [
        link for link in account.links if link.clause.formula.display and (link.place, link.latex) in proved
    ]
    places = {
        (finding.file, finding.line) for finding in (*review.findings, *notation_findings(paper, account))
    }
    return review, spent, places, list(map(inquiry.question, links))


def line_of(name, counts):
    links = sum(
        counts[status] for status in ("proved", "suspect", "refuted", "undecided", "assumed", "unread")
    )
    read, proved = 1 - counts["unread"] / links, counts["proved"] / (links - counts["assumed"])
    speed = 60 * counts["displays"] / counts["seconds"]
    return [
        name,
        counts["displays"],
        links,
        f"{read:.0%}",
        f"{proved:.0%}",
        counts["findings"],
        f"{speed:.0f}",
    ]


def sources(clones):
    table, totals, places, questions = [], Counter(), set(), []
    for row in rows("source"):
        counts = Counter()
        with checkout(clones, row):
            for root in row["roots"]:
                review, spent, found, proved = examined(root)
                counts.update(seconds=spent, displays=review.displays, findings=len(found))
                counts.update(one.answer.status for one in review.links if one.link.clause.formula.display)
                places |= {(row["repo"], *place) for place in found}
                questions += proved
        table.append(line_of(row["repo"], counts))
        totals += counts
    print(
        "Real sources, without a cache. The rules were tuned on these sources, so expect less of other "
        "papers. The share proved is of the links of displays that are not assumed.\n"
    )
    if EVERY > 1:
        print(
            f"One in {EVERY} runs of {RUN} displays was judged. Notation was checked throughout. "
            "The speed is too low, as the premises of those displays were judged too.\n"
        )
    columns = ["Source", "Displays", "Links", "Read", "Proved", "Findings", "Displays a minute"]
    print_table(columns, [*table, line_of("All", totals), ["Target", "", "", "80%", "25%", "", 150]])
    judged = [row["real"] for row in rows("finding") if (row["repo"], row["path"], row["line"]) in places]
    print(
        f"Of these findings, {len(judged)} were read in context by a model, which took "
        f"{sum(judged)} for real slips (target: 2 in 3).\n"
    )
    return questions


def slips(clones):
    found, every = Counter(), Counter(row["needs"] for row in rows("slip"))
    for _, group in groupby(
        sorted(rows("slip"), key=lambda row: (row["commit"], row["root"])),
        lambda row: (row["commit"], row["root"]),
    ):
        group = list(group)
        with checkout(clones, group[0]):
            only = [Selection(row["path"], row["line"] - 3, row["line"] + 3) for row in group]
            findings = check(Path(group[0]["root"]), only=only, jobs=cores()).findings
        for row in group:
            found[row["needs"]] += any(
                f.file == row["path"] and f.line <= row["line"] <= f.end_line for f in findings
            )
    print(
        "Real slips, most of which their authors later mended. One is found if a finding covers its line.\n"
    )
    names = {"notation": "Of notation", "link": "False by themselves", "context": "False given nearby text"}
    table = [[name, every[needs], found[needs]] for needs, name in names.items()]
    print_table(["Slips", "All", "Found"], [*table, ["All (target: 32)", every.total(), found.total()]])


def fate(question):
    _, slipped = planted(question, random.Random(question.claim))
    return judge(slipped).status if is_false(slipped, question) else None


def planting(questions):
    with ProcessPoolExecutor(cores()) as pool:
        fates = Counter(
            filter(None, pool.map(fate, random.Random(0).sample(questions, min(PLANTED, len(questions)))))
        )
    print(
        "One random edit to the text of each of some proved links: a sign, a constant, an exponent, an "
        "index, a symbol, a factor or the relation. Those count that then have a confirmed counterexample. "
        "The rules of notation are not run on them.\n"
    )
    found = (fates["suspect"] + fates["refuted"]) / fates.total()
    print_table(
        ["Planted slips", "Proved (target: 0)", "Found (target: 70%)"],
        [[fates.total(), fates["proved"], f"{found:.0%}"]],
    )


if __name__ == "__main__":
    print("## Checking a paper\n")
    generated()
    if clones := os.environ.get("LEMMA_VERIFY_PAPERS"):
        clones = Path(clones).resolve()
        proved = sources(clones)
        slips(clones)
        planting(proved)
    else:
        print(
            "The real sources were not measured: LEMMA_VERIFY_PAPERS does not name a folder of their clones."
        )
