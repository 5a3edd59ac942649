import pytest

from verify import Figure, Series, Table
from verify.report import markup, write
from verify.verdicts import Check, Display, Entry, Evidence, Exhibit, Note, Paper, Result, Run, Verdict

HOSTILE = '<script>a|b</script> [x](y) *z* `c` "]; $\\bad{'


def run_with(exhibit):
    shown = Exhibit("picture", Display([exhibit]))
    check = Check("check", "search", "def f():\n    '```'", evidence=Evidence(Verdict.CHECKED, HOSTILE))
    result = Result(HOSTILE, "a < b\n```", checks=[check], notes=[Note("gap", HOSTILE)], exhibits=[shown])
    return Run([Paper("p", HOSTILE, HOSTILE, entries=[Entry("p/../s", result)])], "default", 0, True)


@pytest.mark.parametrize(
    "exhibit",
    [Table(HOSTILE, [HOSTILE], [[HOSTILE]]), Figure("$\\bad{$", [Series("$\\bad{$", [1], [1])], "$^$")],
)
def test_a_users_text_stays_text(tmp_path, exhibit):
    page = write(run_with(exhibit), tmp_path)[0].read_text()
    assert "<script>" not in page
    assert "[x](y)" not in page
    (node,) = (line for line in page.splitlines() if line.startswith("  n0["))
    assert node.count('"') == 2
    assert "```math\na \\lt b '''\n```" in page
    assert "````python" in page


def test_prose_tells_mathematics_from_prices():
    assert markup.prose("so $|x| < 1$ costs $5 or $6") == r"so $`\vert x\vert \lt 1`$ costs \$5 or \$6"
