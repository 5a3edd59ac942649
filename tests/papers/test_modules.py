"""What every bundled verifier module owes its reader."""

import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from verify import papers

FOLDERS = sorted(path.parent for path in Path(papers.__file__).parent.glob("*/verify.toml"))


def statements(folder):
    for path in sorted(folder.glob("[!_]*.py")):
        yield from vars(import_module(f"verify.papers.{folder.name}.{path.stem}")).get("__statements__", ())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_report_orders_exactly_the_statements(folder):
    order = tomllib.loads((folder / "verify.toml").read_text(encoding="utf-8"))["order"]
    assert sorted(order) == sorted(statement.id for statement in statements(folder))


@pytest.mark.parametrize(
    "statement", [s for folder in FOLDERS for s in statements(folder)], ids=lambda s: s.id
)
def test_a_statement_has_a_control_and_no_claim_without_a_check(statement):
    claims = list(statement.plan()[0].walk())
    assert any(claim.role == "control" for claim in claims)
    assert not [claim.title for claim in claims if not claim.cited and any(c.stand_in for c in claim.checks)]
