"""`verify check` as its users meet it: output, options, the cache, the page and the pytest run."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.document.papers import write
from verify.cli import main
from verify.document.cache import default_folder

TRUE, SLIP = r"\[(a+b)^2 = a^2 + 2ab + b^2\]", r"\[(a-b)^2 = a^2 + 2ab + b^2\]"
HOSTILE = (
    "\\[x \\text{<script>document.title='run'</script>\x1b[2J} = \\href{javascript:alert(1)}{y} (\\]\n"
    "\\[ \\mathrm{</math><img src=x onerror=alert(1)>} \\le 1 \\quad\\text{if <b>bold</b>} \\]"
)


def run(capsys, *arguments):
    return main(["check", "main.tex", *arguments]), *capsys.readouterr()


def test_exit_codes_and_lines(capsys):
    write(TRUE)
    assert run(capsys)[:2] == (0, "1 link in 1 display: 1 proved\n")
    write(f"{TRUE}\n{SLIP}")
    code, out, _ = run(capsys)
    assert code == 1
    assert out.startswith("main.tex:3: suspect: the link fails at a = ")
    assert "main.tex:2: proved" in run(capsys, "--all")[1]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--only", "other.tex"],
        ["--only", "main.tex:9-3"],
        ["--assume", r"\frac{"],
        ["--assume", "x + 1"],
        ["--jobs", "0"],
        ["--html", "main.tex"],
        ["--html", "missing/page.html"],
    ],
)
def test_bad_options_are_refused(capsys, arguments):
    before = write(TRUE).read_bytes()
    code, out, err = run(capsys, *arguments)
    assert (code, out, bool(err)) == (2, "", True)
    assert Path("main.tex").read_bytes() == before


def test_it_says_when_nothing_was_checked(capsys):
    write(TRUE)
    assert not run(capsys)[2]
    assert "nothing was checked" in run(capsys, "--only", "main.tex:500")[2]
    write("Words alone.")
    assert "nothing was checked" in run(capsys)[2]


def test_json_and_only(capsys):
    write(f"{TRUE}\n{SLIP}\nSo $1 + 1 = 2$.")
    found = json.loads(run(capsys, "--json", "--only", "main.tex:3-4")[1])
    assert (found["format"], found["displays"]) == (1, 1)
    assert [(link["line"], link["status"], link.get("inline")) for link in found["links"]] == [
        (3, "suspect", None),
        (4, "proved", True),
    ]
    assert [(f["file"], f["line"], f["end_line"]) for f in found["findings"]] == [("main.tex", 3, 3)]


def test_the_cache_and_the_number_of_processes_change_nothing(capsys):
    write("\n".join([SLIP, *[rf"\[{k}a + a = {k + 1}a\]" for k in range(2, 12)]]))
    fresh = run(capsys, "--json", "--no-cache", "--jobs", "2")
    assert not default_folder().exists()
    assert run(capsys, "--json", "--jobs", "1") == run(capsys, "--json") == fresh
    (stored,) = default_folder().iterdir()
    stored.write_text(stored.read_text().replace('"suspect"', '"proved"')[:-20])
    assert run(capsys, "--json") == fresh
    assert [path.name for path in Path().iterdir()] == ["main.tex"]


def test_an_edit_to_a_premise_is_not_hidden_by_the_cache(capsys):
    write(r"Let $x > 1$. Then \[x^2 > x\]")
    assert "1 proved" in run(capsys)[1]
    write(r"Let $x > 0$. Then \[x^2 > x\]")
    assert "1 undecided" in run(capsys)[1]


def test_a_papers_text_stays_text(capsys):
    write(HOSTILE)
    _, out, _ = run(capsys, "--all", "--html", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "\x1b" not in out
    assert page.count("<script") == 1
    assert not re.search(r"<img|<b>bold|href=\"(?!#)", page)


DRIVER = """<script>
const seen = [document.title, document.querySelector("section msup") instanceof MathMLElement];
const details = document.querySelector("dl.suspect");
seen.push(details.checkVisibility());
document.querySelector("button.suspect").click();
seen.push(details.checkVisibility());
document.querySelector("nav input[value=proved]").click();
seen.push([...document.querySelectorAll("section")].slice(0, 2).map((section) => section.hidden));
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_in_a_browser(capsys, tmp_path):
    write(f"{TRUE}\n{SLIP}\n{HOSTILE}")
    run(capsys, "--html", "page.html")
    from verify.document.page import _digest

    allowed = f"script-src 'sha256-{_digest(DRIVER[8:-9])}'"
    page = Path("page.html").read_text(encoding="utf-8").replace("script-src", allowed)
    Path("page.html").write_text(page.replace("</body>", f"{DRIVER}</body>"), encoding="utf-8")
    options = [
        "--headless",
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        "--disable-background-networking",
        f"--user-data-dir={tmp_path}/user",
    ]
    command = ["chromium", *options, "--dump-dom", Path("page.html").resolve().as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    seen = json.loads(re.search(r"<body>(.*?)\s*</body>", shown, re.DOTALL)[1])
    assert seen == ["main.tex, checked", True, False, True, [True, False]]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_runaway_input_ends_under_a_cap_on_memory():
    towers = (
        r"\[9^{9^{9^{9}}} = 1 + 1\] \[(10^{10})! \le 2 + \sum_{k=1}^{10^{12}} k^k\] \[(a+b+c+d)^{4000} = a\]"
    )
    towers += r"\[a_{1000000000} + b \le \sum_{i=1}^{n} a_{i^{9}}\]"
    write(towers + rf"\[{'(' * 3000}x{')' * 3000} = x\] \[x = {'x + ' * 20_000}x\]")
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))"
    code = f"{cap}; from verify.cli import main; main(['check', 'main.tex', '--jobs=1', '--html=page.html'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    assert "6 links in 6 displays" in done.stdout


@pytest.mark.parametrize("workers", [[], ["-n", "1"]])
def test_the_source_is_part_of_the_run_and_the_report(pytester, workers):
    write(f"{TRUE}\n{SLIP}", name=pytester.path / "draft/tex/main.tex")
    (pytester.path / "draft/verify.toml").write_text('tex = "tex/main.tex"')
    pytester.runpytest("draft", *workers).assert_outcomes(failed=1)
    reports = pytester.path / "draft/reports"
    (manuscript,) = json.loads((reports / "verification.json").read_text())["manuscripts"]
    assert manuscript["links"] == {"proved": 1, "suspect": 1}
    assert "- tex/main.tex, line 3: **suspect**" in (reports / "verification.md").read_text()


def test_a_run_without_the_source_is_partial(pytester):
    write(TRUE, name=pytester.path / "draft/main.tex")
    (pytester.path / "draft/verify.toml").write_text('tex = "main.tex"')
    (pytester.path / "draft/a.py").write_text(
        "from verify import Statement\nStatement('A').check(x=[1.0])(lambda x: x > 0)"
    )
    pytester.runpytest("draft/a.py").stdout.fnmatch_lines(["Partial run*"])
    pytester.runpytest("draft").assert_outcomes(passed=2)
    assert (pytester.path / "draft/reports/verification.md").exists()
