"""`verify new`: a small paper folder that works as it is."""

import json
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from verify.errors import VerifyError

LEMMA = r'''"""A lemma, as the paper prints it."""

from verify import Statement

lemma = Statement("Lemma 1", r"\log(1 + x) \le x", assuming="x > -1")
lemma.decide()
'''

THEOREM = r'''"""A theorem with its proof, and a false variant that the run must refute."""

from verify import Statement

theorem = Statement(
    "Theorem 2", r"\prod_{t=1}^T (1 + a_t) \le e^{\sum_{t=1}^T a_t}", assuming=r"a_t \ge 0", uses="Lemma 1"
)
theorem.proof(r"\log \prod_{t=1}^T (1 + a_t) = \sum_{t=1}^T \log(1 + a_t) \le \sum_{t=1}^T a_t")
theorem.decide()
theorem.false_variant("Half the exponent", r"\prod_{t=1}^T (1 + a_t) \le e^{\sum_{t=1}^T a_t / 2}").decide()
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
