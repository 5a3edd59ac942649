import json
from math import log, sqrt
from pathlib import Path

import pytest

from verify.cli import main
from verify.commands import _simulate_output, simulate

PATHS = "--graph net.txt --source A --target C --losses delays.csv"
FILES = {
    "net.txt": "A B\nB C\nA C\n",
    "delays.csv": "A->C,A->B,B->C\n" + "0.5,0.25,0.125\n" * 8,
    "ms.csv": "A->C,A->B,B->C\n" + "150,100,100\n" * 8,
    "signed.csv": "A->C,A->B,B->C\n" + "-1,1,3\n" * 8,
    "ranks.csv": "0,0.5,0.25,1\n",
    "rows.csv": "B->C,A->C,A->B\n0,1,0\n1,1,0\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def run(arguments, status=0):
        assert main(["simulate", *arguments.split()]) == status
        out, error = capsys.readouterr()
        return error if status else json.loads(out) if "--json" in arguments else out + error

    return run


def test_paths(run):
    result = run(f"{PATHS} --json")
    assert (result["best_loss"], result["best_path"], result["eta"]) == (3, ["A", "B", "C"], 4)
    assert result["bound"] == pytest.approx(4 * sqrt(16 * log(2)))
    assert 0 < result["interval"][0] < result["mean_regret"] < result["interval"][1] < 1
    assert result == run(f"{PATHS} --json") != run(f"{PATHS} --json --seed 1")
    assert "A -> B -> C" in run(PATHS)
    assert run(f"{PATHS} --json --replicas 1")["interval"] is None


@pytest.mark.parametrize("learner", simulate.LEARNERS)
def test_every_learner(run, learner):
    result = run(f"{PATHS} --json --learner {learner}")
    assert result["best_loss"] == pytest.approx(3)
    assert 0 <= result["mean_regret"] <= 1


@pytest.mark.parametrize(
    ("arguments", "best_loss"),
    [
        ("--k-sets 1 --losses delays.csv", 1),
        ("--permutations 2 --losses ranks.csv", 0.75),
        ("--vectors rows.csv --losses delays.csv", 4),
        ("--graph net.txt --spanning-trees --losses delays.csv", 3),
        ("--graph net.txt --undirected --source C --target B --losses delays.csv", 1),
        ("--k-sets 2 --losses signed.csv --rescale", 4),
    ],
)
def test_other_decision_sets(run, arguments, best_loss):
    assert run(f"{arguments} --json")["best_loss"] == best_loss


def test_rescaling_keeps_the_best_path(run):
    # Subtracting the least delay would make the way through B free.
    result = run(f"{PATHS} --losses ms.csv --rescale --json")
    assert (result["best_path"], result["rescaled"]) == (["A", "C"], {"offset": 0, "scale": 150})


def test_plot(run):
    run(f"{PATHS} --plot regret.png")
    assert Path("regret.png").read_bytes().startswith(b"\x89PNG")
    Path("link.png").hardlink_to("delays.csv")
    for name in ("delays.csv", "./net.txt", "link.png"):
        assert "would overwrite the input" in run(f"{PATHS} --plot {name}", status=2)
    assert all(Path(name).read_text() == text for name, text in FILES.items())


def test_only_a_long_run_shows_progress(run, monkeypatch):
    monkeypatch.setattr(_simulate_output, "QUIET_SECONDS", 1e9)
    assert "simulating" not in run(PATHS)
    monkeypatch.setattr(_simulate_output, "QUIET_SECONDS", 0)
    assert "simulating: 100%" in run(PATHS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{PATHS} --losses ms.csv", "ms.csv, line 2, column 1 ('A->C'): the loss 150.0 is outside [0, 1]"),
        (f"{PATHS} --losses signed.csv --rescale", "a shift would change which is best"),
        (f"{PATHS} --losses ranks.csv", "4 columns, but the graph has 3 edges"),
        (f"{PATHS} --losses nothing.csv", "nothing.csv"),
        (f"{PATHS} --source C --target A", "'A' is unreachable"),
        (f"{PATHS} --source a", "did you mean 'A'?"),
        (f"{PATHS} --eta 0", "eta must be a positive"),
        (f"{PATHS} --learner hedge --noise laplace", "--noise is for"),
        (f"{PATHS} --plot regret", "must end in"),
        (f"{PATHS} --plot no/regret.png", "no folder"),
        ("--graph net.txt --source A --losses delays.csv", "needs either"),
        ("--k-sets 4 --losses delays.csv", "from 1 to 3"),
        ("--permutations 2 --losses delays.csv", "2 times n columns"),
        ("--vectors delays.csv --losses delays.csv", "neither 0 nor 1"),
    ],
)
def test_bad_input(run, arguments, message):
    assert message in run(arguments, status=2)
