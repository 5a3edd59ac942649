"""The search for proofs about sums, vectors, functions, extrema and chance. It only guesses."""

from verify.prover.reasoning.arguing import Argument, argue

__all__ = ["Argument", "argue"]
