"""The pages: a user's text stays text, formulas keep their meaning, and GitHub can show every page."""

import json
import re

import pytest

from verify import Figure, Series, Statement, Table
from verify.report import write
from verify.report.formulas import renderable
from verify.report.markup import Writer
from verify.verdicts import (
    Case,
    Check,
    Display,
    Entry,
    Erratum,
    Evidence,
    Exhibit,
    Note,
    Paper,
    Run,
    Standing,
    Verdict,
    derive,
)

HOSTILE = '<script>a|b</script> [x](y) *z* `c` "]; $\\bad{'


def pages_of(folder, *results, **paper):
    entries = [
        Entry(f"p/{result.id or number}", result, ["p/0"] * bool(number))
        for number, result in enumerate(results)
    ]
    derive({entry.id: entry.result for entry in entries}, complete=True)
    assert (
        write(Run([Paper("p", **{"title": "P"} | paper, entries=entries)], "default", 0, True), folder)[1]
        == []
    )
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.md")}


def claim(title, latex="", verdict="checked", **more):
    witness = (
        Case({"x": 0.1 + 0.2}, "0.707106781187", "<=", "0.264911064071") if verdict == "refuted" else None
    )
    check = Check("a_function_2", "search", evidence=Evidence(Verdict(verdict), "Found.", witness=witness))
    return Standing(title, latex, checks=[check, check], **more)


def wrong(title, kind, latex="x", **more):
    repair = claim("Repair", latex, role="repair")
    return claim(title, latex, "refuted", erratum=Erratum(kind, "So."), parts=[repair], **more)


def github_costs(page):
    formulas = re.findall(r"```math\n(.*?)\n```", page, re.DOTALL) + re.findall(r"\$`(.*?)`\$", page)
    return [1 + formula.count("{") for formula in formulas]


@pytest.mark.parametrize(
    "exhibit",
    [Table(HOSTILE, [HOSTILE], [[HOSTILE]]), Figure("$\\bad{$", [Series("$\\bad{$", [1], [1])], "$^$")],
)
def test_a_users_text_stays_text(tmp_path, exhibit):
    evidence = Evidence(Verdict.CHECKED, HOSTILE)
    check = Check("check", "search", "def f():\n    '```'", evidence=evidence, title=HOSTILE)
    shown = Exhibit("picture", Display([exhibit]))
    result = Standing(
        HOSTILE, "a < b\n```", checks=[check], notes=[Note("gap", HOSTILE)], exhibits=[shown], id="../s"
    )
    texts = dict.fromkeys(["title", "source", "summary", "caveat"], HOSTILE)
    whole = "".join(pages_of(tmp_path, claim("A"), result, **texts).values())
    assert "<script>" not in whole
    assert "[x](y)" not in whole
    (node,) = (line for line in whole.splitlines() if line.startswith("  n1["))
    assert node.count('"') == 2
    assert "```math\na \\lt b '''\n```" in whole
    assert "````python" in whole


def test_prose_tells_mathematics_from_prices():
    assert Writer(str).prose("so $|x| < 1$ costs $5 or $6") == r"so $`\vert x\vert \lt 1`$ costs \$5 or \$6"


def test_mathematics_stands_outside_emphasis_and_links():
    assert Writer(str).strong("At $x$ only") == "**At** $`x`$ **only**"
    assert Writer(str).linked("$k$-sets", "a.md") == r"$`k`$[\-sets](a.md)"
    assert Writer(str).inline("$f$ is convex") == "$`f`$ is convex"


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\text{if x < 1}", r"{\text{if x }{\lt }\text{ 1}}"),
        (r"\text{if $x > 1$}", r"{\text{if }{x \gt 1}}"),
        (r"a \> b", r"a \: b"),
        (r"\begin{array}{c|c} a & |b| \end{array}", r"\begin{array}{c|c} a & \vert b\vert \end{array}"),
        ("a % not {this\n + 5\\%", r"a + 5\%"),
        (r"\begin{matrix} a \\|b| \end{matrix}", r"\begin{matrix} a \\\vert b\vert \end{matrix}"),
        (
            r"\operatorname*{arg\,min}_x \operatorname{{tr}}A",
            r"\mathop{\mathrm{arg\,min}}_x \mathop{\mathrm{{tr}}}\nolimits A",
        ),
        (
            r"a &= b \label{eq:1} \\ &\phantom{=} + c \nonumber",
            r"\begin{aligned}a &= b \\ & + c\end{aligned}",
        ),
        (r"\frac{a}{b", None),
    ],
)
def test_latex_keeps_its_meaning(latex, shown):
    assert renderable(latex) == shown


def test_every_page_is_within_the_limits_and_nothing_is_lost(tmp_path):
    heavy = " + ".join([r"\frac{a}{b}"] * 40)
    steps = [claim(f"Step {n}.", heavy, role="step") for n in range(60)]
    table = Exhibit("table", Display([Table("Many", ["$x$"], [[f"${heavy}$"]] * 60)]))
    huge = claim(
        "Huge", "{x}" * 1500, parts=steps, exhibits=[table], notes=[Note("remark", f"${heavy}$ " * 40)]
    )
    pages = pages_of(tmp_path, huge, *(wrong(f"Lemma {n}", "typo", heavy) for n in range(300)))
    for name, page in pages.items():
        assert sum(github_costs(page)) <= 2000
        assert max(github_costs(page), default=0) <= 1000
        assert "/" in name or len(page.splitlines()) <= 250
        assert all(((tmp_path / name).parent / link).is_file() for link in re.findall(r"\]\((.+?)\)", page))
    own = "".join(page for name, page in pages.items() if "/p-0." in name)
    assert all(f"| Step {n}.: $`" in own for n in range(60))
    assert own.count(r"| $`\frac") == 60
    assert "{x}" * 1500 in own
    assert sum(page.count("**typo**") for name, page in pages.items() if "/" not in name) == 300


def test_faults_are_told_apart_in_plain_words_beside_the_caveat(tmp_path):
    steps = [wrong("S", kind, role="step") for kind in ["typo", "gap", "typo"]]
    results = [wrong("A", "wrong constant"), wrong("B", "loose phrase"), claim("T", parts=steps, id="t")]
    pages = pages_of(tmp_path, *results, main=["p/t"], summary="It stands.", caveat="Ours is a copy.")
    front = pages["verification.md"]
    for words in ["It stands.", "has a wrong constant", "is loosely phrased", "has 1 gap and 2 typos"]:
        assert words in front.split("## What is wrong")[0]
    assert front.index("Ours is a copy.") < front.index("**wrong constant**") < front.index("## Results")
    page = pages["verification-results/p-0.md"]
    assert "Ours is a copy." in page
    assert "`x = 0.3` gives left side 0.707107, right side 0.264911. The inputs are shortened" in page
    assert "function" not in page


def test_the_report_says_what_follows_from_what(tmp_path):
    evidence = Evidence(Verdict.PROVED, "", follows_from=["a"])
    theorem = Standing("T", id="t", checks=[Check("c", "proof", evidence=evidence, about="formula")])
    page = pages_of(tmp_path, claim("A", id="a"), theorem)["verification-results/p-t.md"]
    assert "on the printed formula.** It follows from [A](p-a.md) (checked)." in page
    (check,) = json.loads((tmp_path / "verification.json").read_text())["statements"][1]["checks"]
    assert (check["verdict"], check["about"], check["follows_from"][0]["id"]) == ("checked", "formula", "p/a")


def inner(x):
    return 2 * x


class Bound:
    def at(self, x):
        return inner(x)


def test_a_check_knows_the_helpers_that_it_reaches():
    lemma = Statement("With helpers")
    lemma.check(x=[1.0], f=[github_costs])(lambda x, f: json.dumps and x <= Bound().at(x))
    (check,) = lemma.plan()[0].checks
    names = [re.search(r"\w+ (\w+)", code)[1] for code in check.helpers]
    assert names == ["Bound", "github_costs", "inner"]


def test_macros_and_definitions_reach_the_checks_and_the_pages(pytester):
    folder = pytester.mkdir("paper")
    (folder / "verify.toml").write_text("macros = 'macros.tex'\ndefinitions = ['f(x) = \\half x']")
    (folder / "macros.tex").write_text(
        "\ufeff\\newcommand{\\half}{\\frac12}\r\n\\DeclareMathOperator{\\tr}{tr}", "utf-8"
    )
    (folder / "a.py").write_text(
        r"""
from verify import Statement
from verify.claims.settings import current

@Statement("A", r"\half \tr A \le 1").note("remark", r"See $\half$.").check(x=[1.0])
def reads(x):
    assert r"\frac" in current().expand(*current().definitions)
    return x > 0
"""
    )
    pytester.runpytest_subprocess("paper").assert_outcomes(passed=1)
    page = (folder / "reports/verification-results/paper-a.md").read_text("utf-8")
    assert r"\mathrm{tr}" in page
    assert not re.search(r"\\half|\\tr|operatorname", page.split("## How")[0])
