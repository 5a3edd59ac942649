"""Imports point one way, as docs/architecture.md draws them."""

import ast
import importlib
import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "verify"
MAY_IMPORT = {
    "errors": set(),
    "verdicts": set(),
    "plotting": {"verdicts"},
    "folders": set(),
    "arguments": set(),
    "formula": set(),
    "numbers": {"formula"},
    "optimise": set(),
    "models": {"formula", "numbers", "optimise"},
    "prover": {"plotting", "verdicts", "formula", "numbers", "models"},
    "document": {"formula", "numbers", "models", "prover"},
    "compiled": set(),
    "approximation": set(),
    "gaussian": {"approximation", "arguments", "compiled"},
    "logconcave": {"approximation", "arguments"},
    "online": {"arguments", "compiled", "logconcave"},
    "report": {"plotting", "verdicts", "formula", "numbers"},
    "claims": {
        "folders",
        "verdicts",
        "optimise",
        "formula",
        "numbers",
        "models",
        "prover",
        "gaussian",
        "online",
    },
    "engines": {"claims"},
    "math": {"formula", "numbers"},
    "strategies": {"claims"},
    "plugin": {"folders", "claims", "document", "report", "verdicts"},
    "commands": {"plotting", "verdicts", "formula", "numbers", "prover", "document", "online"},
    "cli": set(),
    "__main__": {"cli"},
}
PUBLIC = {
    "verify",
    *(f"verify.{name}" for name in ["math", "strategies", "engines", "gaussian", "logconcave", "online"]),
}
PUBLIC.add("verify.online.bandit")


def imports(path):
    """Each (module, name) of this package that a file imports."""
    package = ["verify", *path.relative_to(PACKAGE).parent.parts]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found = [(alias.name, "") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            found = [(".".join(filter(None, [*base, node.module])), alias.name) for alias in node.names]
        else:
            continue
        yield from ((module, name) for module, name in found if module.split(".")[0] == "verify")


def layer(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


FILES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


@pytest.mark.parametrize("name", sorted({layer(path) for path in FILES} - {"papers"}))
def test_layer(name):
    allowed = {name, "errors", *MAY_IMPORT[name]}
    for path in (path for path in FILES if layer(path) == name):
        assert {f"{module}.{item}".split(".")[1] for module, item in imports(path)} <= allowed, path


def test_papers_use_only_public_names():
    for path in (path for path in FILES if layer(path) == "papers"):
        for module, name in imports(path):
            if (
                not module.startswith(f"verify.papers.{path.parent.name}")
                and f"{module}.{name}" not in PUBLIC
            ):
                assert module in PUBLIC, path
                assert not name or name in importlib.import_module(module).__all__, path


def described(manual):
    """The names that have a span of code to themselves. One that an example merely uses is not described."""
    prose = re.sub(r"^```.*?^```", "", manual, flags=re.DOTALL | re.MULTILINE)
    spans = re.findall(r"`([^`]+)`", prose)
    return {match[1] for span in spans if (match := re.fullmatch(r"(?s)@?(?:\w*\.)*(\w+)(?:\(.*\))?", span))}


def test_a_name_that_is_only_used_is_not_described():
    assert described("`exp(e)`, `2 * pi` and `.step(title)`\n```python\nlog\n```\n") == {"exp", "step"}


def test_every_public_name_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (PACKAGE.parent / "docs").glob("*.md"))
    names = {name for module in PUBLIC for name in importlib.import_module(module).__all__}
    assert names - described(manual) == set()
