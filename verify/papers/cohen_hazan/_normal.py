"""Integrals against the standard normal density, derived in SymPy for the prover."""

from typing import Any

import sympy

z = sympy.Symbol("z", real=True)


def normal_integral(function: Any, low: Any = -sympy.oo, high: Any = sympy.oo) -> Any:
    """E[function 1(low < z < high)], for an expression in `z`."""
    return sympy.integrate(function * sympy.exp(-(z**2) / 2) / sympy.sqrt(2 * sympy.pi), (z, low, high))
