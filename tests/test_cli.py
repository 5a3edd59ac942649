import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from verify.cli import main


def test_a_new_folder_passes_and_gets_its_own_report(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --an-option-of-another-project")
    assert main(["new", str(tmp_path / "my paper")]) == 0
    subprocess.run([sys.executable, "-m", "verify", "report", "my paper"], cwd=tmp_path, check=True)
    report = json.loads((tmp_path / "my paper" / "reports" / "verification.json").read_text())
    assert [statement["verdict"] for statement in report["statements"]] == ["proved", "proved"]


def test_the_version_is_the_projects(capsys):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"lemma-verify {project['version']}\n"


def test_new_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "lemma_1.py").write_text("mine")
    assert main(["new", str(tmp_path)]) == 2
    assert "not an empty folder" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(("name", "message"), [("missing", "is not a folder"), (".", "has no module")])
def test_report_needs_a_paper(tmp_path, name, message):
    command = [sys.executable, "-m", "verify", "report", name]
    done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True)
    assert done.returncode == 2
    assert message in done.stderr
