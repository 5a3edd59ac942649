"""The verdict that a search amounts to, and the words and figures that go with it."""

from verify.claims.judge import ADVICE, PRECISIONS, Finding, evaluate
from verify.claims.search.tally import TIE, Tally
from verify.claims.settings import same_luck
from verify.verdicts import Evidence, Figure, Series, Verdict

FEW = 10
"""Too few cases remain if they are fewer than this, and this many were lost for each."""


def refutation(witness: Finding) -> Evidence:
    how = "in interval arithmetic" + ", beyond the error of its estimates" * witness.trial.estimated
    return Evidence(Verdict.REFUTED, f"A witness was found and confirmed {how}.", witness=witness.case())


def support(tally: Tally, title: str) -> Evidence:
    """The evidence of a search that found no witness."""
    if tally.suspect:
        cause = tally.suspect.trial.untracked
        reason = f"The claim seems to fail, but rounding may be the cause: {cause}. {ADVICE}"
        return Evidence(Verdict.UNDECIDED, reason, tightest=tally.suspect.case())
    if tally.unrepeatable:
        return _unrepeatable(tally.unrepeatable)
    if tally.strict_tie:
        reason = "The sides are equal within their error, which cannot establish a strict inequality."
        return Evidence(Verdict.UNDECIDED, reason, tightest=tally.strict_tie.case())
    if not tally.leaders:
        tried = tally.counts["zero"] + tally.counts["unclear"] + tally.counts["dropped"]
        return Evidence(Verdict.UNDECIDED, _why_empty(tally), broken=not tried)
    # The tightest case runs once more, in Arb, where plain floats give themselves away.
    tightest, candidate = tally.leaders[0]
    with same_luck(candidate.luck):
        again = evaluate(tally.domain, tightest.inputs, tightest.trial.bits or PRECISIONS[0])
    if again.refutes:
        # Plain floats or integers hid this violation, unless the check differs from run to run.
        with same_luck(candidate.luck):
            if evaluate(tally.domain, again.inputs, again.trial.bits).refutes:
                return refutation(again)
    if again.violated:
        return _unrepeatable(again)
    tally.untracked = tally.untracked or again.trial.untracked
    tightest = again if again.informative else tightest
    if reason := _why_too_few(tally):
        return Evidence(Verdict.UNDECIDED, reason, tightest=tightest.case())
    summary = _summary(tally)
    ratio = tightest.outcome and tightest.outcome.ratio
    if tally.ordinary and tally.is_degenerate_tie(tightest):
        tightest = tally.ordinary[0]
        if ratio and tightest.outcome and (tightest.outcome.ratio or 0) < 1 - TIE:
            summary += " The sides meet in degenerate cases; the tightest of the others is shown."
    return Evidence(Verdict.CHECKED, summary, tightest=tightest.case(), exhibits=_figures(tally, title))


def _unrepeatable(violation: Finding) -> Evidence:
    reason = (
        "The claim failed once, but the check does not compute the same thing each time, so that could not "
        "be confirmed. Make whatever is random an input, or use .sample() for a claim about chances."
    )
    return Evidence(Verdict.UNDECIDED, reason, tightest=violation.case(), broken=True)


def _why_empty(tally: Tally) -> str:
    counts = tally.counts
    if counts["dropped"]:
        return (
            "No case counts: the check branches on sides that are equal within their error. "
            "Write & for `and` and for a chain, and maximum() for max()."
        )
    if counts["zero"] + counts["unclear"]:
        return (
            f"In all {counts['zero'] + counts['unclear']:,} cases the error is too large to compare the "
            "sides. If one side is 0, move some terms over to it."
        )
    return "No instance was tried" + (
        ": assume() rejected them all, or they compared nothing." if counts["excluded"] else "."
    )


def _why_too_few(tally: Tally) -> str:
    """An equation in assume() is met by special cases alone, so it is the typical ones that count."""
    kept, lost, counts = tally.typical[True], tally.typical[False], tally.counts
    what = "hardly any, or only special ones," if len(kept) < min(FEW, len(lost) // FEW) else ""
    for name, sizes in tally.domain.sizes.items():
        largest = max((case[name] for case in kept), default=sizes.values[0])
        tiny = sizes.values.index(largest) + 1 <= len(sizes.safe) ** 0.25
        if not what and tiny and sum(case[name] > largest for case in lost) >= FEW / 2:
            what = f"only the smallest, with {name} up to {largest},"
    if not what:
        return ""
    causes = [f"assume() excluded {counts['excluded']:,}"] * bool(counts["excluded"])
    causes += [f"{counts['dropped']:,} branched on a tie"] * bool(counts["dropped"])
    return (
        f"Of the cases tried, {' and '.join(causes)}, and {what} remain ({counts['cases']:,}). Narrow the "
        "inputs, or build ones that meet the hypothesis, as x / norm(x) for a unit vector."
    )


def _summary(tally: Tally) -> str:
    counts = tally.counts
    how = "searched" if tally.domain.searched else "listed"
    text = f"Holds in {counts['cases']:,} {how} case{'s' * (counts['cases'] > 1)}"
    if counts["comparisons"] > counts["cases"]:
        text += f" ({counts['comparisons']:,} comparisons)"
    if counts["equal"]:
        share = "all" if counts["equal"] == counts["comparisons"] else f"{counts['equal']:,}"
        within = f"within a relative error of {tally.tie_error:.0e}" if tally.tie_error else "exactly"
        text += f", {share} equal {within}"
    for name, found in tally.by_size.items():
        if max(found) < max(tally.domain.sizes[name].values[-1] / 1.5, 0):
            text += f", with {name} up to {max(found):,}"
    remarks = {
        "excluded": "assume() excluded {:,} more",
        "zero": "in {:,} more both sides are 0, within their error",
        "unclear": "in {:,} more the error is too large to compare the sides",
        "open": "comparisons left out as too close to call: {:,}",
        "dropped": "cases dropped, as they branch on a tie: {:,}",
    }
    text = "; ".join([text, *(words.format(counts[kind]) for kind, words in remarks.items() if counts[kind])])
    return text + (f". Rounding is not bounded: {tally.untracked}." if tally.untracked else ".")


def _figures(tally: Tally, title: str) -> list[Figure]:
    domain, figures = tally.domain, []
    exhaustive = not (domain.spaces or domain.strategies or domain.lists) and len(domain.sizes) == 1
    for name, tightest in tally.by_size.items():
        ratios = {
            size: found.outcome.ratio
            for size, found in sorted(tightest.items())
            if found.outcome and found.outcome.ratio and found.outcome.relation != "=="
            # A size that was only drawn, and not polished, would read as a dip.
            if size in tally.climbed[name] or not domain.spaces
        }
        x, y = list(ratios), list(ratios.values())
        if len(x) > 2 and x[0] > 0 and max(y) - min(y) > 10 * TIE and (exhaustive or _rises(y)):
            series = [
                Series("worst ratio found", x, y, "points"),
                Series("the bound", x, [1] * len(x), "dashed"),
            ]
            figures.append(Figure(f"Worst ratio against {name}: {title}", series, name, "ratio", log_x=True))
    return figures


def _rises(ratios: list[float]) -> bool:
    """A search finds lower bounds on the worst ratio. A rise is the claim's, but a fall may be its own."""
    fall = max(max(ratios[: index + 1]) - ratio for index, ratio in enumerate(ratios))
    return fall <= (max(ratios) - min(ratios)) / 10
