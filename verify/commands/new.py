"""`verify new`: a small paper folder that works as it is."""

import json
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from verify.errors import VerifyError

LEMMA = r'''"""An inequality between numbers, which the prover decides."""

from verify import Statement

lemma = Statement("Lemma 1", r"\log(1 + x) \le x", assuming="x > -1")
lemma.prove("log(1 + x) <= x", where="x > -1")
'''

THEOREM = r'''"""An inequality on sequences, which the search attacks."""

from verify import Statement
from verify.math import log1p, minimum, sqrt
from verify.strategies import reals, sequences

theorem = Statement(
    "Theorem 2",
    r"\log\left(1 + \sum_{t=1}^T a_t\right) \le \sum_{t=1}^T \min(a_t, \sqrt{a_t})",
    assuming=r"a_t \ge 0",
    uses=["Lemma 1"],
)


@theorem.check(a=sequences(reals(0)))
def sum_is_bounded(a):
    return log1p(a.sum()) <= minimum(a, sqrt(a)).sum()


@theorem.control(a=sequences(reals(0)))
def with_half_the_bound(a):
    return log1p(a.sum()) <= minimum(a, sqrt(a)).sum() / 2
'''


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a folder that is new or empty")


def run(options: Namespace) -> int:
    folder: Path = options.folder
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise VerifyError(f"{folder} exists and is not an empty folder; nothing was written")
    title = json.dumps(folder.resolve().name, ensure_ascii=False)
    files = {
        "verify.toml": f'title = {title}\nmain = ["theorem-2"]\n',
        "lemma_1.py": LEMMA,
        "theorem_2.py": THEOREM,
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    print(f"Made {folder}. Check it with: pytest {shlex.quote(str(folder))}")
    return 0
