from verify import Statement

lemma = Statement("Lemma 3", r"e^x \le 1 + x + x^2", assuming=r"x \le 1")
lemma.prove("exp(x) <= 1 + x + x^2", where="x <= 1")
