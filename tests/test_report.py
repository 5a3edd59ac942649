import pytest

from verify import Figure, Series, Table, VerifyError
from verify.report import markup, write
from verify.verdicts import Check, Entry, Evidence, Note, Paper, Result, Run, Verdict

HOSTILE = '<script>a|b</script> [x](y) *z* `c` "]; $\\bad{'


def run_with(exhibit):
    shown = Check("picture", "exhibit", evidence=Evidence(Verdict.UNDECIDED, "", exhibits=[exhibit]))
    check = Check("check", "search", "def f():\n    '```'", evidence=Evidence(Verdict.CHECKED, HOSTILE))
    result = Result(HOSTILE, "a < b\n```", checks=[check], notes=[Note("gap", HOSTILE)], exhibits=[shown])
    return Run([Paper("p", HOSTILE, HOSTILE, entries=[Entry("p/../s", result)])], "default", 0, True)


@pytest.mark.parametrize(
    "exhibit",
    [Table(HOSTILE, [HOSTILE], [[HOSTILE]]), Figure("$\\bad{$", [Series("$\\bad{$", [1], [1])], "$^$")],
)
def test_a_users_text_stays_text(tmp_path, exhibit):
    page = write(run_with(exhibit), tmp_path).read_text()
    assert "<script>" not in page
    assert "[x](y)" not in page
    (node,) = (line for line in page.splitlines() if line.startswith("  n0["))
    assert node.count('"') == 2
    assert "```math\na \\lt b '''\n```" in page
    assert "````python" in page


def test_prose_tells_mathematics_from_prices():
    assert markup.prose("so $|x| < 1$ costs $5 or $6") == r"so $`\vert x\vert \lt 1`$ costs \$5 or \$6"


def test_a_figure_that_cannot_be_drawn_leaves_the_last_report(tmp_path):
    write(run_with(Figure("Fine", [Series("a", [1], [1])])), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(VerifyError, match="cannot draw"):
        write(run_with(Figure("Ragged", [Series("a", [1, 2], [1])])), tmp_path)
    assert len(before) == 3
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
