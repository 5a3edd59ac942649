"""Every example in the manual runs, a page at a time, in a folder with only the sample paper."""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted((ROOT / "docs" / "examples").glob("*.py"))
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
VERDICTS = {
    "adagrad_sum": ["proved"],
    "bregman": ["proved"],
    "elliptical_potential": ["checked", "proved"],
    "exp3": ["sampled"],
    "freedman": ["checked", "sampled"],
    "loewner_inverse": ["checked"],
    "pinsker": ["checked", "proved"],
    "recursion": ["proved"],
}


def runnable(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in blocks if block[1] or block[0] in ("pycon", "console")]


def run_session(text):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        output = subprocess.run(
            command,
            shell=True,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # Whether a progress bar shows depends on the speed of the machine.
            env=os.environ | {"PATH": path, "COLUMNS": "80", "TQDM_DISABLE": "1"},
        ).stdout
        assert doctest.OutputChecker().check_output(expected, output, FLAGS), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, file, text in runnable(page):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "console":
            run_session(text)
        else:
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"\]\((?!http)([\w./-]+)(?:#[\w-]+)?\)", BLOCK.sub("", page.read_text(encoding="utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


def statement_of(example):
    (statement,) = runpy.run_path(str(example))["__statements__"]
    return statement


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_example_reaches_its_verdicts(example):
    assert len(example.read_text().splitlines()) <= 20
    result = statement_of(example).run()
    assert not result.failures
    assert [claim.verdict for claim in result.walk() if claim.role != "control"] == VERDICTS[example.stem]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_false_variant_is_refuted_on_ten_seeds(example):
    statement = statement_of(example)
    (control,) = (
        check.name for part in statement.plan()[0].parts if part.role == "control" for check in part.checks
    )
    for seed in range(1, 11):
        verdicts = [
            part.verdict for part in statement.run(control, seed=seed).parts if part.role == "control"
        ]
        assert verdicts == ["refuted"], seed
