"""Decide inequalities and identities. A proof is replayed by a small checker; a witness is exact."""

from verify.prover.answering import prove, sharpen
from verify.prover.printing import latex, substitute, variables
from verify.prover.results import Result
from verify.prover.sharpened import Sharpened
from verify.prover.work import DEFAULT_STEPS

__all__ = ["DEFAULT_STEPS", "Result", "Sharpened", "latex", "prove", "sharpen", "substitute", "variables"]
