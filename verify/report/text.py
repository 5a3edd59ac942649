"""Verdicts in plain text, for the terminal and for the other renderers to build on."""

import re
import shlex
from contextlib import suppress
from fractions import Fraction
from typing import Any

from verify.numbers.formatting import apart, significant
from verify.verdicts import Case, Check, Exhibit, Run, Standing, Verdict


def status(claim: Standing) -> str:
    """The verdict, or the plainer word for why there is none."""
    if claim.verdict is not Verdict.UNDECIDED:
        return claim.verdict
    if not all(check.evidence for check in claim.checks):
        return "not run"
    return "cited" if claim.cited and all(check.stand_in for check in claim.checks) else claim.verdict


def subject(claim: Standing) -> str:
    """What the claim's checks are about."""
    found = {check.about for check in claim.checks if not check.stand_in}
    return " and ".join(sorted(found, reverse=True))


def tightness(claim: Standing) -> str:
    """The largest ratio of the two sides of an inequality that its checks met."""
    cases = [evidence.tightest for evidence in claim.evidence if evidence.tightest and evidence.verdict.holds]
    ratios = [case.ratio for case in cases if case.ratio is not None and case.relation != "=="]
    return significant(max(ratios), 4) if ratios else ""


def remark(claim: Standing) -> str:
    failed = [f"FAILED ({len(claim.failures)})"] * bool(claim.failures)
    own = [f"{claim.erratum.kind}, repair {status(claim.repair)}"] if claim.erratum and claim.repair else []
    inner = sum(printed is not claim for printed in claim.errata)
    steps = [f"{inner} step{'s' * (inner > 1)} corrected"] * bool(inner)
    return "; ".join([*failed, *own, *steps])


def _value(value: Any, brief: bool) -> str:
    if isinstance(value, list):
        entries = [_value(entry, brief) for entry in value]
        if brief and len(entries) > 2 and sum(map(len, entries)) > 60:
            entries = [*entries[: 1 if isinstance(value[0], list) else 4], f"… {len(value)} in all"]
        return "[" + ", ".join(entries) + "]"
    if isinstance(value, float):
        return significant(value) if brief else repr(value)
    return f"{value[:120]}…" if brief and len(str(value)) > 120 and isinstance(value, str) else str(value)


def inputs(case: Case, *, brief: bool = False) -> str:
    """In full, the text is Python's keyword arguments for the same case."""
    return ", ".join(f"{name} = {_value(value, brief)}" for name, value in case.inputs.items())


def sides(case: Case, *, distinct: bool = True) -> str:
    """Long decimals are cut to six digits or, if they must stay `distinct`, to as few as tell them apart."""
    left, right = case.left, case.right
    # An exponent of many digits would take for ever as a fraction.
    if re.search(r"\.\d{6}", f"{left} {right}") and not re.search(r"e[-+]?\d{4}", left + right):
        with suppress(ValueError):
            numbers = Fraction(left), Fraction(right)
            left, right = apart(*numbers) if distinct else map(significant, numbers)
    return f"left side {left}, right side {right}" if left else ""


def options(effort: str, seed: int) -> str:
    return f" --verify-effort {effort}" * (effort != "default") + f" --verify-seed {seed}" * bool(seed)


def failure(claim: Standing, check: Check | Exhibit, target: str, effort: str, seed: int) -> str:
    if isinstance(check, Exhibit):
        return f"{claim.title}: {claim.objection(check)}. {check.display.fault if check.display else ''}"
    evidence = check.evidence
    assert evidence
    lines = [f"{claim.title}: {claim.objection(check)}. {evidence.summary}", *evidence.details]
    if case := evidence.witness or evidence.tightest:
        lines += [f"{'Witness' if evidence.witness else 'At'}: {inputs(case) or 'no inputs'}", sides(case)]
    lines.append(f"Replay: pytest {shlex.quote(target)}{options(effort, seed)}")
    return "\n".join(filter(None, lines))


def late_failures(run: Run) -> list[str]:
    """Of checks that passed, but whose premises then did not."""
    return [
        f"FAILED: {entry.id}, {claim.title}: {claim.objection(check)}."
        for paper in run.papers
        for entry in paper.entries
        for claim, check in entry.result.all_checks()
        if check.evidence and check.evidence.premises and claim.objection(check)
    ]


def verdict_table(run: Run) -> list[str]:
    rows = [("result", "verdict", "ratio", "")] + [
        (entry.id, status(entry.result), tightness(entry.result), remark(entry.result))
        for paper in run.papers
        for entry in paper.entries
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows] if rows[1:] else []
    manuscripts = [paper.manuscript for paper in run.papers if paper.manuscript]
    return table + [f"{m.file}: {line}" for m in manuscripts for line in m.summary.split("\n")]
