"""An inequality between numbers, which the prover decides."""

from verify import Statement

lemma = Statement("Lemma 1", r"\log(1 + x) \le x", assuming="x > -1")
lemma.prove("log(1 + x) <= x", where="x > -1")
