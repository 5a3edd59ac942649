import json
from pathlib import Path

from verify.formula.reading import read
from verify.models import Search
from verify.prover.weighing import holds
from verify.prover.work import budget


def lemmas(name):
    path = Path(__file__).parents[1] / "lemmas" / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def findings(claim, *where, steps=60_000):
    with budget(None, 10**9):
        return Search(read(claim, where), prover=holds).run(steps)


def instance(*where, steps=60_000):
    with budget(None, 10**9):
        return Search(read(r"0 \le 1", where), prover=holds).instance(steps)
