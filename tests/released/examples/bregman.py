from verify import Statement

latex = r"D(x, y) + D(y, z) - D(x, z) = \langle \log z - \log y, x - y \rangle"
given = r"D(x, y) = \sum_i x_i \log (x_i / y_i) - x_i + y_i"
lemma = Statement("Three-point identity", latex, assuming=[given, "x, y, z > 0"])


def D(x, y):
    return f"({x}*log({x}/{y}) - {x} + {y})"


left, positive = f"{D('x', 'y')} + {D('y', 'z')} - {D('x', 'z')}", ["x > 0", "y > 0", "z > 0"]
lemma.termwise(f"{left} == (log(z) - log(y))*(x - y)", where=positive)
lemma.false_variant("One sign flipped").termwise(f"{left} == (log(z) + log(y))*(x - y)", where=positive)
