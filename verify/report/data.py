"""The report as JSON."""

import json
from dataclasses import asdict
from typing import Any

from verify.verdicts import Case, Check, Run, Standing

FORMAT = 1


def _case(case: Case | None) -> dict[str, Any] | None:
    return asdict(case) if case else None


def _check(check: Check) -> dict[str, Any]:
    data = {"name": check.name, "method": check.method, "domain": check.domain}
    data |= {} if check.stand_in else {"about": check.about}
    if (evidence := check.evidence) is None:
        return data | {"verdict": None}
    cases = {"tightest": _case(evidence.tightest), "witness": _case(evidence.witness)}
    premises = {"follows_from": list(map(asdict, evidence.premises))} if evidence.premises else {}
    return data | premises | {"verdict": evidence.verdict, "summary": evidence.summary} | cases


def _claim(claim: Standing, paper: str) -> dict[str, Any]:
    optional = {
        "latex": claim.latex,
        "assuming": claim.assuming,
        "cited": claim.cited,
        "known_undecided": claim.known_undecided,
        "notes": [asdict(note) for note in claim.notes],
        "checks": [_check(check) for check in claim.checks],
        "parts": [{"id": paper + part.id, "role": part.role} | _claim(part, paper) for part in claim.parts],
    }
    required = {"title": claim.title, "verdict": claim.verdict, "failed": bool(claim.failures)}
    return required | {key: value for key, value in optional.items() if value}


def _erratum(printed: Standing) -> dict[str, Any]:
    assert printed.erratum
    assert printed.repair
    return asdict(printed.erratum) | {
        "claim": printed.title,
        "verdict": printed.verdict,
        "witness": printed.witness.inputs if printed.witness else None,
        "repair": {"latex": printed.repair.latex, "verdict": printed.repair.verdict},
    }


def as_json(run: Run) -> str:
    statements = [
        {"id": entry.id, "uses": entry.uses, "errata": list(map(_erratum, entry.result.errata))}
        | _claim(entry.result, f"{paper.id}/")
        for paper in run.papers
        for entry in paper.entries
    ]
    head = {"format": FORMAT, "effort": run.effort, "seed": run.seed, "complete": run.complete}
    manuscripts = [{"paper": p.id} | asdict(p.manuscript) for p in run.papers if p.manuscript]
    sources = {"manuscripts": manuscripts} if manuscripts else {}
    return json.dumps(head | {"statements": statements} | sources, indent=1, ensure_ascii=False) + "\n"
