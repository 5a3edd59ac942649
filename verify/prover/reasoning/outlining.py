"""A proof as a few lines that a person can follow."""

from verify.formula.latex.printing import latex
from verify.prover.kernel.statements import combining, logic
from verify.prover.kernel.statements.proofs import Proof, assumed


def outline(proof: Proof) -> list[str]:
    lines: dict[str, None] = {}
    seen: set[Proof] = set()

    def visit(step: Proof) -> None:
        if step not in seen:
            seen.add(step)
            for part in step.parts:
                visit(part)
            if (
                step.rule not in (assumed, combining.combined, combining.scalar)
                and step.rule not in vars(logic).values()
            ):
                lines[f"By {step.rule.name}, ${latex(step.claim)}$."] = None

    visit(proof)
    return [*lines, "The claim follows by expanding and adding."]
