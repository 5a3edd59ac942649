"""The tutorial and the examples of version 0.1.0, unchanged, beside the reports that it wrote for them."""

import json
import shutil
from pathlib import Path

import pytest


def verdicts(claim):
    return claim["title"], claim["verdict"], claim["failed"], [*map(verdicts, claim.get("parts", []))]


def read(folder):
    report = json.loads((folder / "reports/verification.json").read_text(encoding="utf-8"))
    return report["format"], report["complete"], {s["id"]: verdicts(s) for s in report["statements"]}


@pytest.mark.parametrize("name", ["my_paper", "examples"])
def test_every_claim_keeps_its_verdict_and_the_old_report_is_replaced(pytester, name):
    old = Path(__file__).with_name(name)
    new = shutil.copytree(old, pytester.path / name)
    assert pytester.runpytest_subprocess(name).ret == 0
    assert read(new) == read(old)
    assert "verification-results/" in (new / "reports/verification.md").read_text(encoding="utf-8")
