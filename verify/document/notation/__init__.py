"""Faults that show in the notation alone: of brackets, of binding, of type and of typing."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from verify.document.context.records import Account, Link
from verify.document.notation import (
    binding,
    brackets,
    copies,
    dress,
    extremes,
    idle,
    keystrokes,
    letters,
    scripts,
    shapes,
    squares,
    statements,
    strays,
    trivia,
)
from verify.document.notation.surroundings import Surroundings, is_examined
from verify.document.notation.written import Slip
from verify.document.results import Finding
from verify.document.source.paper import Formula, Paper

LONGEST_FINDING = 8  # lines after its first
RULES = (
    brackets.unmatched_brackets,
    brackets.misplaced_brackets,
    shapes.odd_inner_products,
    idle.idle_operators,
    binding.idle_sets,
    binding.passing_indices,
    binding.escaped_indices,
    binding.own_limits,
    binding.rebound_indices,
    binding.idle_differentials,
    letters.odd_letters,
    strays.stray_letters,
    strays.frozen_indices,
    statements.idle_quantifiers,
    statements.idle_parameters,
    copies.restatements,
    copies.passing_changes,
    keystrokes.doubled_signs,
    dress.undressed_names,
    letters.changed_letters,
    letters.stalled_recursions,
    scripts.moved_scripts,
    scripts.two_spellings,
    trivia.empty_intervals,
    trivia.idle_lists,
    trivia.twin_operands,
    letters.regrouped_arguments,
    extremes.points_and_values,
    shapes.mixed_shapes,
    shapes.missing_gradients,
    squares.missing_squares,
    keystrokes.mistyped,
    keystrokes.stray_digits,
    keystrokes.equations_as_indices,
    keystrokes.broken_chains,
)


def notation_findings(
    paper: Paper,
    account: Account,
    chosen: Callable[[Formula], bool] = lambda formula: True,
) -> list[Finding]:
    around, links = Surroundings(paper), defaultdict[Formula, list[Link]](list)
    for link in account.links:
        links[link.clause.formula].append(link)
    findings = []
    for formula in filter(is_examined, filter(chosen, paper.formulas)):
        chains = [around.chain(clause) for clause in formula.clauses]
        chains = [chain for chain in chains if chain.sides and len(chain.clause.whole.tokens) > 1]
        slips = [slip for chain in chains for rule in RULES for slip in rule(chain, around)]
        findings += _merged([_finding(slip, formula, links[formula]) for slip in slips])
    return findings


def _finding(slip: Slip, formula: Formula, links: list[Link]) -> Finding:
    excerpt, (start, stop) = slip.side.excerpt, slip.span
    first, last = excerpt.place(start), excerpt.place(max(stop - 1, start))
    end_line = (
        min(max(last.line, first.line), first.line + LONGEST_FINDING)
        if last.file == first.file
        else first.line
    )
    beside = tuple(link for link in links if excerpt in (link.left, link.right))
    return Finding(*first, end_line, slip.kind, slip.message, slip.certainty, "suspect", formula, beside)


def _merged(findings: list[Finding]) -> list[Finding]:
    """A line gets its surest finding, and a slip that is copied down the next rows is told once."""
    kept: list[Finding] = []
    for new in sorted(findings, key=lambda finding: (finding.file, finding.line, -finding.certainty)):
        for at, old in enumerate(kept):
            repeats = old.message == new.message and new.end_line <= old.line + LONGEST_FINDING
            if old.file == new.file and (repeats or old.line == new.line):
                end_line = max(old.end_line, new.end_line)
                kept[at] = replace(old, end_line=end_line, links=tuple(dict.fromkeys(old.links + new.links)))
                break
        else:
            kept.append(new)
    return kept
