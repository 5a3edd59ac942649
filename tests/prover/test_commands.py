"""`verify prove` and `verify sharpen`."""

import json
import subprocess
import sys

import pytest

from verify.cli import main


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        (["prove", "-x<=abs(x)"], 0, "proved"),
        (["prove", "x<=1", "--where", "-1<=x<=2"], 1, "at x = 2\n  2 <= 1 is false"),
        (["prove", "x^1/2 <= x", "--where", "x>1"], 0, "read as: (x^1)/2 <= x, for all real x with x > 1"),
        (["prove", "0 <= x^2 <= x", "--where", "x>0"], 1, "the false link is x^2 <= x"),
        (["sharpen", "x <= c", "--constant", "c", "--where", "x<3"], 0, "read as: x <= c, for all"),
        (["prove", "n^2 >= n", "--integer", "n"], 0, "proved"),
        (["prove", "x/x >= 1", "--where", "-1 <= x <= 1"], 3, "undefined at x = 0"),
        (["prove", "x >= "], 2, "column 6"),
        (["prove", "x >= 0", "--timeout", "-1"], 2, "positive"),
        (["prove", "x >= 0", "--plot", "figure.txt"], 2, ".png"),
        (["prove", "x < 1e400", "--plot", "figure.png"], 2, "too far out"),
        (["prove", "erf(x) <= erf(10^6)", "--where", "x >= 10^7"], 1, "1 + "),
        (["prove", "exp(x) >= 1 + x", "--explain"], 0, "\n    exp(x) >= "),
        (["sharpen", "x <= c", "--constant", "c", "--where", "0 <= x <= 3"], 0, "proved at c = 3"),
        (["sharpen", "log(x) <= c", "--constant", "c", "--where", "x > 0"], 1, "No finite c"),
    ],
)
def test_exit_codes_and_text(arguments, code, text, capsys):
    assert main(arguments) == code
    assert text in "".join(capsys.readouterr())


def test_json(capsys):
    main(["prove", "x^2 >= x", "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert (answer["verdict"], answer["witness"], answer["sides"]) == (
        "refuted",
        {"x": "1/2"},
        ["0.25", "0.5"],
    )
    main(["sharpen", "x <= c", "--constant", "c", "--where", "0 <= x <= 1/3", "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert (answer["upper"], answer["certified"]) == ("1/3", ["lower", "upper"])


@pytest.mark.parametrize("claim", ["log(1+x) >= x - x^2", "x*y <= 1e50"])
def test_plot(claim, tmp_path):
    main(["prove", claim, "--where", "x > -1", "--plot", str(tmp_path / "figure.svg")])
    assert "witness" in (tmp_path / "figure.svg").read_text()


def test_text_needs_no_heavy_library():
    code = "import sys; from verify.cli import main; main(['prove', 'exp(x) > x']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded[0] == "proved"
    assert not {"sympy", "numpy", "matplotlib", "numba"}.intersection(loaded)
