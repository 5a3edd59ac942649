"""Fail unless two JSON reports are complete and give every claim the same verdict."""

import json
import sys
from pathlib import Path


def verdicts(claim, path):
    yield f"{path}: {claim['verdict']}{', failed' * claim['failed']}"
    for part in claim.get("parts", []):
        yield from verdicts(part, f"{path} > {part['title']}")


def read(name):
    report = json.loads(Path(name).read_text(encoding="utf-8"))
    if not report["complete"]:
        sys.exit(f"{name} is from a partial run")
    return {line for statement in report["statements"] for line in verdicts(statement, statement["id"])}


old, new = map(read, sys.argv[1:])
if old != new:
    changes = [f"- {line}" for line in sorted(old - new)] + [f"+ {line}" for line in sorted(new - old)]
    sys.exit("\n".join(["The committed report is out of date; run `pytest verify` and commit it.", *changes]))
print(f"The verdicts of all {len(new)} claims are current.")
