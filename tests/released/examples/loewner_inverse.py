from verify import Statement
from verify.math import inv, loewner
from verify.strategies import positive_definite, sequences, vectors

lemma = Statement("Inverse reverses order", r"B^{-1} \succeq A^{-1}", assuming=r"A \succeq B \succ 0")
inputs = {"B": positive_definite(), "M": sequences(vectors(norm=100), length="d")}


@lemma.check(**inputs)
def inverses(B, M):
    A = B + M.T @ M
    return loewner(inv(A), inv(B))


@lemma.control(**inputs)
def squares(B, M):
    A = B + M.T @ M
    return loewner(B @ B, A @ A)
