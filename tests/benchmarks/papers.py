"""`verify check` on generated papers, and on real ones if their clones are at hand.

LEMMA_VERIFY_PAPERS names a folder with a git clone at OWNER/NAME for each source in papers.jsonl. That file
also has the places of slips in their histories, and a judgement of some findings. Both are model-labelled.
"""

import contextlib
import gc
import io
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import peak_megabytes, print_table, seconds
from tests.document.planting import is_false, planted
from verify.document.asking import answer, cores
from verify.document.cache import default_folder
from verify.document.checking import Selection, check
from verify.document.context.links import account_of
from verify.document.context.premises import Context
from verify.document.inquiry import Inquiry
from verify.document.judging.questions import STATUSES
from verify.document.source.files import open_paper
from verify.document.source.outline import outline
from verify.document.workers import spread

ROWS = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text().splitlines()]
HELD_OUT = "eleurent/phd-thesis"
GENERATED = [(500, "sections"), (5000, "sections"), (5000, "one proof")]
BOOK = 300  # displays, from which a source is in the table of times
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


def timed(root):
    """The review of a paper that is not in the cache, and the seconds to its faults and to its end."""
    marks = [time.perf_counter()]
    review = check(
        Path(root),
        cache_folder=default_folder(),
        jobs=cores(),
        early=lambda _: marks.append(time.perf_counter()),
    )
    return review, marks[1] - marks[0], time.perf_counter() - marks[0]


def edit(review):
    """Double the right side of an equation in the middle of the paper."""
    judged = [one.link for one in review.links if one.answer.status in ("proved", "undecided")]
    for link in judged[len(judged) // 2 :]:
        lines, at = Path(link.place.file).read_bytes().split(b"\n"), link.place.line - 1
        if link.clause.formula.display and link.sign == "=" and lines[at].count(b"=") == 1:
            lines[at] = lines[at].replace(b"=", b"= 2 ")
            Path(link.place.file).write_bytes(b"\n".join(lines))
            return
    raise LookupError("no equation to edit")


def pace(name, root, review, early, whole):
    """A row of the table of times. The paper is edited."""
    edit(review)
    command = [sys.executable, "-m", "verify", "check", root]

    def run():
        assert subprocess.run(command, capture_output=True).returncode in (0, 1)

    again = seconds(run, repeats=1)
    peak = peak_megabytes(f"from verify.cli import main; main({command[3:]})")
    return [name, f"{review.displays:,}", f"{early:.1f}", f"{whole:.0f}", f"{again:.1f}", f"{peak:.0f}"]


def generated(count, shape):
    steps = [STEPS[k % 4].format(k=k, square=(k + 1) ** 2) for k in range(2, count + 2)]
    if shape == "sections":
        lines = [rf"\section{{A}} {step}" for step in steps]
    else:
        lines = [r"\begin{proof}", *steps, r"\end{proof}"]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("main.tex").write_text("\n".join(lines))
        return pace(f"Generated, in {shape}", "main.tex", *timed("main.tex"))


def print_paces(table):
    print(
        "Speed. A generated paper has three claims to each definition. The last two columns are for the "
        "command, run again after one edit to an equation.\n"
    )
    columns = ["Paper", "Displays", "Findings of notation, s", "First run, s", "After one edit, s"]
    print_table([*columns, "Peak MB of the main process"], [*table, ["Target", "", "", "", 5, ""]])


def proved_questions(root, review):
    paper = outline(open_paper(Path(root)))
    account = account_of(paper)
    proved = {(one.link.place, one.link.latex) for one in review.links if one.answer.status == "proved"}
    links = [
        link for link in account.links if link.clause.formula.display and (link.place, link.latex) in proved
    ]
    return list(map(Inquiry(Context(paper, account, []), None, None).question, links))


def line_of(name, counts):
    links = sum(counts[status] for status in STATUSES)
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
    """The questions of the proved links, and rows for the table of times."""
    table, totals, places, questions, paces = [], Counter(), set(), [], []
    for row in rows("source"):
        counts, name = Counter(), row["repo"] + " (held out)" * (row["repo"] == HELD_OUT)
        with checkout(clones, row):
            for root in row["roots"]:
                review, early, whole = timed(root)
                counts.update(seconds=whole, displays=review.displays, findings=len(review.findings))
                counts.update(one.answer.status for one in review.links if one.link.clause.formula.display)
                places |= {(row["repo"], finding.file, finding.line) for finding in review.findings}
                questions += proved_questions(root, review)
            if review.displays >= BOOK:
                paces.append(pace(name, root, review, early, whole))
        table.append(line_of(name, counts))
        totals += counts
    print(
        "Every display of some real sources, with an empty cache. The rules were tuned on them, so expect "
        "less of other papers. The one that is held out had no part in the latest round of tuning, though it "
        "had in earlier ones. The share proved is of the links of displays that are not assumed.\n"
    )
    columns = ["Source", "Displays", "Links", "Read", "Proved", "Findings", "Displays a minute"]
    print_table(columns, [*table, line_of("All", totals), ["Target", "", "", "80%", "25%", "", 150]])
    judged = [row["real"] for row in rows("finding") if (row["repo"], row["path"], row["line"]) in places]
    print(
        f"Of these findings, {len(judged)} were read in context by a model, which took "
        f"{sum(judged)} for real slips (target: 2 in 3).\n"
    )
    return questions, paces


def on_all_cores(work, tasks):
    results = list(spread(work, tasks, cores()))
    assert all(result is not None for _, result in results), "a worker failed"
    return [result for _, result in results]


def found_in(clones, group):
    """Those of the slips of one commit that are found."""
    with checkout(clones, group[0]):
        only = [Selection(row["path"], row["line"] - 3, row["line"] + 3) for row in group]
        findings = check(Path(group[0]["root"]), only=only).findings
    return [
        row
        for row in group
        if any(f.file == row["path"] and f.line <= row["line"] <= f.end_line for f in findings)
    ]


def slips(clones):
    groups = defaultdict(list)
    for row in rows("slip"):
        groups[row["commit"], row["root"]].append(row)
    found = [row for some in on_all_cores(partial(found_in, clones), groups.values()) for row in some]

    def line(name, **wanted):
        return [name, *[sum(wanted.items() <= row.items() for row in some) for some in (rows("slip"), found)]]

    print(
        "Real slips, most of which their authors later mended. One is found if a finding covers its line.\n"
    )
    names = {"notation": "Of notation", "link": "False by themselves", "context": "False given nearby text"}
    table = [*[line(name, needs=needs) for needs, name in names.items()], line("All (target: 32)")]
    print_table(["Slips", "All", "Found"], [*table, line("Of those, in the source held out", repo=HELD_OUT)])


def fate(question):
    _, slipped = planted(question, random.Random(question.claim))
    return answer(slipped).status if is_false(slipped, question) else ""


def planting(questions):
    some = random.Random(0).sample(questions, min(PLANTED, len(questions)))
    fates = Counter(filter(None, on_all_cores(fate, some)))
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


def main():
    print("## Checking a paper\n")
    paces = []
    if clones := os.environ.get("LEMMA_VERIFY_PAPERS"):
        clones = Path(clones).resolve()
        proved, paces = sources(clones)
        slips(clones)
        planting(proved)
    else:
        print("The real sources were not measured: LEMMA_VERIFY_PAPERS names no folder of their clones.\n")
    print_paces([*paces, *[generated(*paper) for paper in GENERATED]])


@contextlib.contextmanager
def as_installed():
    """With an empty cache, and with compiled modules kept, as they are after an installation."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(XDG_CACHE_HOME=folder, PYTHONPYCACHEPREFIX=folder)
        warm = "import tqdm, verify.cli, verify.document.checking, verify.document.judging.judge"
        subprocess.run([sys.executable, "-c", warm], check=True)
        gc.set_threshold(50_000)  # as the command does
        yield


if __name__ == "__main__":
    with as_installed():
        main()
