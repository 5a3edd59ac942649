"""The plugin as its users meet it, through pytest in another process."""

import json

import pytest

HEAD = """
from verify import Figure, Series, Statement, Table
from verify.strategies import reals
"""
GOOD = (
    HEAD
    + """
lemma = Statement("Lemma 1", "x^2 <= x")

@lemma.check(x=reals(0, 1), examples=20, polish=50)
def square(x):
    return x * x <= x

@lemma.control(x=[0.5])
def halved(x):
    return x * x <= x / 4
"""
)
ERRATUM = (
    HEAD
    + """
lemma = Statement("Lemma 2", "2x <= x", uses=["Lemma 1", "Folklore"])
lemma.check(x=[1.0])(lambda x: 2 * x <= x)
lemma.erratum("error", "The 2 is misplaced.", repair="x <= 2x").check(x=[1.0])(lambda x: x <= 2 * x)

Statement("Folklore").cite("a textbook")
Statement("Open").undecided("too hard")
Statement("Theorem 3", uses="Lemma 2").check(x=[1.0])(lambda x: x <= 3)
"""
)


@pytest.fixture
def paper(pytester):
    folder = pytester.mkdir("my_paper")
    (folder / "verify.toml").write_text('main = ["theorem-3"]')
    (folder / "lemma_1.py").write_text(GOOD)
    (folder / "lemma_2.py").write_text(ERRATUM)
    return folder


def report(folder, name="verification.md"):
    return (folder / "reports" / name).read_text(encoding="utf-8")


def statements(folder):
    return {s["id"]: s for s in json.loads(report(folder, "verification.json"))["statements"]}


def test_a_full_run_writes_the_same_report_with_and_without_xdist(pytester, paper):
    run = pytester.runpytest_subprocess("my_paper")
    run.assert_outcomes(passed=7)
    run.stdout.re_match_lines(
        [r"my-paper/lemma-1 +checked", r"my-paper/lemma-2 +refuted +error, repair checked"]
    )
    found = statements(paper)
    (erratum,) = found["my-paper/lemma-2"]["errata"]
    assert (erratum["kind"], erratum["witness"], erratum["repair"]["verdict"]) == (
        "error",
        {"x": 1.0},
        "checked",
    )
    assert found["my-paper/folklore"]["verdict"] == "undecided"
    page = report(paper)
    (standing,) = (line for line in page.splitlines() if line.startswith("- [Theorem 3]"))
    for words in ["stands** with the repairs", "Lemma 2", "false as printed", "repair checked", "cited"]:
        assert words in standing
    (paper / "reports" / "verification.md").unlink()
    pytester.runpytest_subprocess("my_paper", "-n", "2").assert_outcomes(passed=7)
    assert (report(paper), statements(paper)) == (page, found)


@pytest.mark.parametrize(
    ("arguments", "extra", "passed"),
    [
        (["my_paper", "-k", "lemma_1"], "", 2),
        (["my_paper/lemma_1.py"], "", 2),
        (["my_paper/lemma_1.py::square"], "", 1),
        (["my_paper", "-x"], "Statement('A').check(x=[1.0])(lambda x: x < 0)", 0),
        (["my_paper", "--continue-on-collection-errors"], "syntax error", 7),
        (["my_paper"], "@Statement('A').check()\ndef stop(): raise KeyboardInterrupt", 0),
        (["my_paper", "-n", "1"], "import os\nStatement('A').check()(lambda: os._exit(1))", 7),
    ],
)
def test_a_partial_run_leaves_the_full_report_alone(pytester, paper, arguments, extra, passed):
    (paper / "reports").mkdir()
    (paper / "reports" / "verification.md").write_text("the last full report")
    if extra:
        (paper / "a.py").write_text(HEAD + extra)
    assert pytester.runpytest_subprocess(*arguments).parseoutcomes().get("passed", 0) == passed
    assert report(paper) == "the last full report"


def test_every_kind_of_failure_fails_the_run_and_reaches_the_report(pytester, paper):
    (paper / "faults.py").write_text(
        HEAD
        + """
Statement("False").check(x=reals(0, 9))(lambda x: x <= 2)
Statement("Unchecked")
Statement("Excused").undecided("hard").check(x=[1.0])(lambda x: x < 0)
weak = Statement("Weak control")
weak.control(x=[1.0])(weak.check(x=[1.0])(lambda x: x > 0))
true = Statement("No erratum")
true.erratum("typo", "Not so.", repair="x").check(x=[1.0])(true.check(x=[1.0])(lambda x: x > 0))
bad = Statement("Bad repair")
bad.erratum("typo", "So.", repair="x").check(x=[1.0])(bad.check(x=[1.0])(lambda x: x < 0))
"""
    )
    run = pytester.runpytest_subprocess("my_paper", "--verify-seed", "3")
    assert run.parseoutcomes()["failed"] == 6
    run.stdout.re_match_lines([r"Witness: x = \d\.0$", r"Replay: pytest .*faults.py::.* --verify-seed 3"])
    assert sum(statement["failed"] for statement in statements(paper).values()) == 6
    assert report(paper).split("## Results")[0].count("**FAILED:**") == 6


def test_unknown_and_circular_uses_fail_the_run(pytester, paper):
    (paper / "loop.py").write_text(HEAD + "Statement('A', uses=['A', 'B']).cite('someone')")
    run = pytester.runpytest_subprocess("my_paper")
    assert run.ret == pytest.ExitCode.TESTS_FAILED
    run.stdout.fnmatch_lines(["*uses my-paper/b, which is not a statement*", "*my-paper/a rests on itself*"])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("verify.toml", "titel = 'x'", "*unknown key 'titel'*"),
        ("twin.py", HEAD + "Statement('Lemma 1')", "*two statements have the id lemma-1*"),
        ("empty.py", HEAD + "reals(1, 0)", "*empty.py, line 4: the range*is empty*"),
    ],
)
def test_a_mistake_in_the_folder_is_named_without_a_traceback(pytester, paper, name, text, message):
    (paper / name).write_text(text)
    run = pytester.runpytest_subprocess("my_paper")
    run.stdout.fnmatch_lines([message])
    run.stdout.no_fnmatch_line("*site-packages*")


def test_a_folder_needs_no_settings_when_it_is_named(pytester, paper):
    (paper / "verify.toml").unlink()
    pytester.runpytest_subprocess("my_paper").assert_outcomes(passed=7)
    assert len(statements(paper)) == 5


def test_unrelated_projects_are_left_alone(pytester):
    pytester.makepyfile(
        script="raise SystemExit('imported')",
        test_plain="""
        import sys

        def test_nothing_heavy_is_loaded():
            assert not {"numpy", "scipy", "sympy", "numba", "flint", "verify.claims"} & set(sys.modules)
        """,
    )
    run = pytester.runpytest_subprocess(".")
    run.assert_outcomes(passed=1)
    run.stdout.no_fnmatch_line("*verdicts*")
    assert not (pytester.path / "reports").exists()
