"""Example 2.3: the barrier of the ball."""

import sympy

from verify import Statement

s, p, q, t = sympy.symbols("s p q t")
R = -sympy.log(s - 2 * q * t - p * t**2)
DERIVATIVES = [
    f"{name} = {sympy.latex(sympy.factor(R.diff(t, order).subs(t, 0)))}"
    for order, name in enumerate("ABC", 1)
]
LINE = [r"\|x\| < 1", r"\|h\| > 0", r"s = 1 - \|x\|^2", r"p = \|h\|^2", r"q = \langle x, h \rangle"]

example = Statement(
    "Example 2.3",
    r"B > 0 \text{ and } C^2 \le 4 B^3 \text{ and } A^2 \le B",
    assuming=[*LINE, *DERIVATIVES],
    uses="definition-2.1",
).decide()
example.note(
    "remark",
    r"$A$, $B$ and $C$ are the first three derivatives of $R(x + th)$ at $t = 0$, for "
    r"$R(x) = -\log(1 - \|x\|^2)$. So $R$ is a self-concordant barrier with $\nu = 1$, in any dimension.",
)
example.step("The barrier along a line", r"1 - \|x + t h\|^2 = s - 2 q t - p t^2").decide()
example.step("It grows without bound at the sphere", r"-\log s > M", assuming=r"0 < s < e^{-M}").decide(
    inherit=False
)
example.step(
    "The bound on the third derivative, in numbers", r"C^2 \le 4 B^3", assuming=["s, p > 0", *DERIVATIVES]
).decide(inherit=False)

example.false_variant(r"$\nu = 0.99$", r"A^2 \le 0.99 B").decide()
example.false_variant("The constant 1.99 in place of 2", r"C^2 \le 1.99^2 B^3").decide()
