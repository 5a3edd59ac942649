"""Example 2.3: the barrier of the ball."""

import sympy

from verify import Statement

example = Statement(
    "Example 2.3",
    r"R(x) = -\log(1 - \|x\|^2) \text{ has } R'' > 0,\ (R''')^2 \le 4 (R'')^3 \text{ and } (R')^2 \le R''"
    r"\text{ on every line}",
    assuming=r"\|x\| < 1",
    uses="definition-2.1",
)
example.note(
    "remark",
    r"That is, $R$ is a self-concordant barrier with $\nu = 1$. With $\|h\| = 1$, $s = 1 - \|x\|^2$ and "
    r"$q = \langle x, h\rangle$, we have $R(x + th) = -\log(s - 2qt - t^2)$, so the proof "
    "covers every dimension.",
)

s, q, t = sympy.symbols("s q t")
FIRST, SECOND, THIRD = (
    f"({sympy.factor(sympy.diff(-sympy.log(s - 2 * q * t - t**2), t, order).subs(t, 0))})"
    for order in (1, 2, 3)
)
INSIDE = ["s > 0", "q**2 <= 1 - s"]

example.prove(f"{SECOND} > 0", INSIDE)
example.prove(f"{THIRD}**2 <= 4*{SECOND}**3", INSIDE)
example.prove(f"{FIRST}**2 <= {SECOND}", INSIDE)

example.step("It grows without bound at the sphere", r"s < e^{-M} \implies R > M").prove(
    "-log(exp(-M)*share) > M", ["share > 0", "share < 1"]
)
example.step(
    "The restriction to a line", r"\|x + th\|^2 = \|x\|^2 + 2t \langle x, h\rangle + t^2 \|h\|^2"
).termwise("(x + t*h)**2 == x**2 + 2*t*x*h + t**2*h**2")

example.false_variant(r"$\nu = 0.99$").prove(f"{FIRST}**2 <= 0.99*{SECOND}", INSIDE)
example.false_variant("The constant 1.99 in place of 2").prove(f"{THIRD}**2 <= 1.99**2*{SECOND}**3", INSIDE)
