"""The search for proofs of algebraic inequalities. NumPy is loaded only when there is one to prove."""
