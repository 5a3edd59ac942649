"""A run that passes has run every check, and a run that ends badly keeps what it found."""

import json
import os
import signal
import subprocess
import sys

import pytest

from verify.cli import main

HEAD = "from verify import Figure, Series, Statement\n"
TRUE = ".check(x=[1.0])(lambda x: x > 0)\n"
FALSE = ".check(x=[1.0])(lambda x: x < 0)\n"


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(HEAD * name.endswith(".py") + text)


def verdicts(reports):
    found = json.loads((reports / "verification.json").read_text())["statements"]
    return {statement["id"].partition("/")[2]: statement["verdict"] for statement in found}


SCATTERED = {
    "_helper.py": "shared = Statement('In a helper')",
    "a.py": f"early = Statement('Early')\nearly{TRUE}bare = Statement('Bare')",
    "b.py": f"from _helper import shared\nfrom a import bare, early\nshared{FALSE}early{FALSE}bare{TRUE}",
    "c.py": "import runpy\nrunpy.run_path(__file__.replace('c.py', '_run.py'))",
    "_run.py": f"Statement('By path'){FALSE}",
    "extra/__init__.py": f"Statement('Package'){FALSE}",
    "lemma_1.2.py": f"Statement('Dotted'){FALSE}",
    "appendix/deep/c.py": f"Statement('Below'){FALSE}",
    "test_error_bound.py": "@Statement('Test').check(x=1)\ndef test_x(x): return x < 0\ndef test_y(): pass",
}


@pytest.mark.parametrize("extra", [{"verify.toml": ""}, {"verify.toml": "", "__init__.py": ""}, {}])
def test_a_check_runs_wherever_it_was_declared(pytester, extra):
    make(pytester.path / "paper", SCATTERED | extra)
    (pytester.path / "paper/appendix/script.py").write_text("raise SystemExit('imported')")
    pytester.runpytest_subprocess("paper").assert_outcomes(passed=3, failed=7)
    refuted = dict.fromkeys(
        ["in-a-helper", "early", "dotted", "below", "test", "by-path", "package"], "refuted"
    )
    assert verdicts(pytester.path / "paper/reports") == refuted | {"bare": "checked"}


def test_a_check_that_pytest_does_not_collect_fails_a_full_run(pytester):
    files = {"verify.toml": "", "a.py": f"Statement('A'){TRUE}", "dist/b.py": f"Statement('B'){FALSE}"}
    make(pytester.path / "paper", files)
    run = pytester.runpytest_subprocess("paper")
    run.assert_outcomes(passed=1, failed=1)
    run.stdout.fnmatch_lines(["*declared, but did not run*", "b: unnamed, in paper/dist/b.py"])


def test_a_check_that_is_declared_during_the_run_fails_it(pytester):
    files = {
        "verify.toml": "",
        "_late.py": f"Statement('Late'){FALSE}",
        "a.py": "@Statement('A').check(x=[1.0])\ndef f(x):\n import _late\n return x > 0",
        "b.py": f"b = Statement('B')\n@b.check(x=[1.0])\ndef f(x):\n b{FALSE} return x > 0",
    }
    make(pytester.path / "paper", files)
    run = pytester.runpytest_subprocess("paper")
    run.assert_outcomes(failed=2)
    run.stdout.fnmatch_lines(["late, in paper/_late.py", "Partial run*"])


def test_a_check_that_only_a_script_declares_fails_the_run(pytester):
    main = 'if __name__ == "__main__":\n '
    files = {
        "verify.toml": "",
        "a.py": f"a = Statement('A')\na{TRUE}{main}print(a.run())",
        "b.py": f"{main}Statement('B'){FALSE}",
        "c.py": f"from a import a\ndef main():\n @a.check(x=[1.0])\n def f(x): return x < 0\n{main}main()",
        "d.py": "import _used",
        "_used.py": f"Statement('Used'){TRUE}",
        "e.py": f"import verify\nfrom verify import prove\n{main}prove('1 < 2'), verify.prove('1 < 2')",
        "f.py": f"{main}Statement('F', '1 < 2').decide().run()",
        **dict.fromkeys(["_draft.py", "_drafts/g.py", ".hidden/g.py"], f"Statement('G'){FALSE}"),
    }
    make(pytester.path / "paper", files)
    run = pytester.runpytest_subprocess("paper")
    run.assert_outcomes(passed=2, failed=1)
    named = {line.split()[3] for line in run.outlines if line.startswith("line ")}
    assert named == {f"paper/{name}.py," for name in "bc"}
    run.stdout.fnmatch_lines(["Partial run*"])
    pytester.runpytest_subprocess("paper/b.py").assert_outcomes(failed=1)


def test_folders_may_have_any_name_and_import_their_helpers_in_any_way(pytester):
    places = ["code", "verify", "a/paper", "b/paper", "my paper"]
    for number, place in enumerate(places):
        lemma = (
            "import _random, random\nfrom ._random import marker\n"
            "assert marker is _random.marker and random.seed\n"
            f"@Statement('A').check(x=[1.0])\ndef late(x):\n from _random import n\n return x * n == {number}"
        )
        files = {"verify.toml": "", "_random.py": f"n, marker = {number}, []", "random.py": lemma}
        make(pytester.path / place, files)
    for place in ["a/paper", "b/paper"]:
        make(
            pytester.path / place,
            {"__init__.py": "", "b.py": "from paper._random import n\nimport _random\nassert n == _random.n"},
        )
    pytester.runpytest_subprocess(*places, "--verify-report", "all").assert_outcomes(passed=5)
    found = json.loads((pytester.path / "all/verification.json").read_text())["statements"]
    assert {s["id"] for s in found} == {"code/a", "verify/a", "a-paper/a", "b-paper/a", "my-paper/a"}


def test_twins_in_a_helper_are_refused(pytester):
    twins = f"Statement('A'){TRUE}Statement('A'){FALSE}"
    make(pytester.path / "paper", {"verify.toml": "", "_twins.py": twins, "a.py": "import _twins"})
    pytester.runpytest_subprocess("paper").stdout.fnmatch_lines(["*two statements have the id a*"])


def test_a_hidden_module_and_an_expected_failure_are_refused(pytester):
    files = {
        "verify.toml": "",
        "a.py": f"Statement('A'){FALSE}",
        "a/__init__.py": "",
        "b.py": f"import pytest\npytestmark = pytest.mark.xfail\nStatement('B'){FALSE}",
    }
    make(pytester.path / "paper", files)
    pytester.runpytest_subprocess("paper").stdout.fnmatch_lines(["*a.py is hidden*", "*xfail would let*"])


def test_a_skip_makes_the_run_partial(pytester):
    files = {
        "verify.toml": "",
        "a.py": f"Statement('A'){TRUE}",
        "b.py": f"import pytest\npytestmark = pytest.mark.skip\nStatement('B'){FALSE}",
        "c.py": "import pytest\npytest.importorskip('not_installed')",
        "d.py": "import pytest\n@Statement('D').check()\n@pytest.mark.skip(reason='slow')\ndef slow(): pass",
    }
    make(pytester.path / "paper", files)
    pytester.runpytest_subprocess("paper").assert_outcomes(passed=1, skipped=3)
    assert verdicts(pytester.path / "paper/reports/partial") == {"a": "checked"}


def test_a_killed_worker_loses_no_finished_verdict(pytester):
    code = f"import os\nStatement('A'){FALSE}Statement('B').check()(lambda: os._exit(1))"
    make(pytester.path / "paper", {"verify.toml": "", "a.py": code})
    pytester.runpytest_subprocess("paper", "-n", "1").assert_outcomes(failed=2)
    assert verdicts(pytester.path / "paper/reports/partial") == {"a": "refuted"}


@pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is sent to a process group")
def test_a_hung_check_names_its_input_and_an_interrupt_keeps_the_verdicts(tmp_path):
    code = (
        f"import time, verify.plugin.watch\nStatement('A'){FALSE}"
        "@Statement('B').check(n=[1.0, 7.0])\ndef hang(n):\n time.sleep(600 if n > 5 else 0)\n return n > 0\n"
        "verify.plugin.watch.QUIET_SECONDS = 1"
    )
    make(tmp_path / "paper", {"verify.toml": "", "a.py": code})
    command = [sys.executable, "-m", "pytest", "paper", "-n", "1"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        line = next(line for line in run.stderr if "n = 7" in line)
        os.killpg(run.pid, signal.SIGINT)
        run.communicate()
    assert "b, hang: still running" in line
    assert "line 6 of a.py" in line
    assert verdicts(tmp_path / "paper/reports/partial") == {"a": "refuted"}


def test_a_malformed_figure_fails_alone(pytester):
    code = (
        f"lemma = Statement('A')\nlemma{FALSE}"
        "lemma.exhibit(lambda: Figure('Ragged', [Series('s', [1, 2], [1])]))\n"
        "lemma.exhibit(lambda: Figure('Lazy', [Series('s', (x for x in [1]), [1])]))\n"
        "lemma.exhibit(lambda: Figure('Bars', [Series('s', [1], [1], error=[-1])]))\n"
    )
    make(pytester.path / "paper", {"verify.toml": "", "a.py": code})
    run = pytester.runpytest_subprocess("paper")
    run.stdout.fnmatch_lines(["*x has 2 entries and y has 1*", "FAILED: paper/a, *cannot draw 'Bars'*"])
    assert verdicts(pytester.path / "paper/reports") == {"a": "refuted"}


def test_verify_report_ignores_the_project_around_the_paper(tmp_path):
    (tmp_path / "conftest.py").write_text("import a_module_of_another_project")
    assert main(["new", str(tmp_path / "code")]) == 0
    subprocess.run([sys.executable, "-m", "verify", "report", "code"], cwd=tmp_path, check=True)
