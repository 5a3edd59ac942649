"""Example 2.3: the barrier of the ball."""

import sympy

from verify import Statement

example = Statement(
    "Example 2.3",
    r"R(x) = -\log(1 - \|x\|^2) \text{ has } R'' > 0,\ (R''')^2 \le 4 (R'')^3 \text{ and } (R')^2 \le R''"
    r"\text{ on every line, and } R \to \infty \text{ at the sphere}",
    assuming=r"\|x\| < 1",
    uses="definition-2.1",
)
example.note(
    "remark",
    r"That is, $R$ is a self-concordant barrier with $\nu = 1$. With $s = 1 - \|x\|^2$, $p = \|h\|^2$ and "
    r"$q = \langle x, h\rangle$, the first proof gives $R(x + th) = -\log(s - 2qt - pt^2)$ in any dimension. "
    "The next three differentiate that.",
)

s, p, q, t = sympy.symbols("s p q t")
FIRST, SECOND, THIRD = (
    f"({sympy.factor(sympy.diff(-sympy.log(s - 2 * q * t - p * t**2), t, order).subs(t, 0))})"
    for order in (1, 2, 3)
)
LINE = ["s > 0", "p > 0"]

example.termwise("(x + t*h)**2 == x**2 + 2*t*x*h + t**2*h**2")
example.prove(f"{SECOND} > 0", LINE)
example.prove(f"{THIRD}**2 <= 4*{SECOND}**3", LINE)
example.prove(f"{FIRST}**2 <= {SECOND}", LINE)
example.prove("-log(s) > M", "0 < s < exp(-M)")

# A witness must come from a real x and h, so it obeys the Cauchy-Schwarz inequality.
INSIDE = ["s > 0", "p == 1", "q**2 <= 1 - s"]
example.false_variant(r"$\nu = 0.99$").prove(f"{FIRST}**2 <= 0.99*{SECOND}", INSIDE)
example.false_variant("The constant 1.99 in place of 2").prove(f"{THIRD}**2 <= 1.99**2*{SECOND}**3", INSIDE)
