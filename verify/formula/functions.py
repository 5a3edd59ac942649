"""The functions of numbers that a formula may call: one record each, for the readers and the numerics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import e, inf
from typing import Any


@dataclass(frozen=True)
class Function:
    """A function is computed from a `formula` if it has one, and otherwise by `floats` and `arb`."""

    name: str
    aliases: str = ""
    """Its other names in text, with spaces between."""
    latex: str = ""
    """Its LaTeX commands, the one to print first. Without any, it is written by name."""
    sympy: str = ""
    """The name of its SymPy class, where that differs."""
    arity: tuple[int, int] = (1, 1)
    """The least and the most arguments."""

    formula: Callable[..., Any] | None = None
    """Its value, from a namespace `f` of all the functions and then its arguments."""
    floats: str | Callable[..., Any] = ""
    """Its name in NumPy or scipy.special, where that differs; or its value, from scipy.special."""
    arb: str | Callable[..., Any] = ""
    """Its method on an Arb ball, where that differs; or its value on balls."""
    domain: tuple[float, float] = (-inf, inf)
    closed: bool = False
    """The domain includes its ends."""
    ulps: int = 4
    """The error allowed to `floats`, in units of the last place of the value."""
    cancels: bool = False
    """Near its zeros, `floats` is only as accurate as it is at a value of 1."""
    shape: str = "simple"
    """How far an error in the argument can move the value. A `simple` function is monotone, convex or
    concave. One with `poles` is so between the integers below 1. A `wave` has a slope of at most 1."""

    # The prover needs no more than these for an analytic function, if Arb has it for power series too.
    trend: int = 0
    """1 if it increases strictly, and -1 if it decreases."""
    least: int = 0
    """Its greatest lower bound, which it takes only if the domain is `closed`."""
    inverse: Callable[[Any, Any], Any] | None = None
    """Its inverse, from a namespace with exp and log. The domain then starts at the inverse of `least`."""
    bounds: Callable[[Any, Any, Any], tuple[Any, ...]] | None = None
    """Numbers that are always positive, from that namespace, the argument and the value."""


def _binomial(n: Any, k: Any) -> Any:
    if not k.is_integer():
        return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()
    return (n - k + 1).rising(k) / (k + 1).gamma() if k >= 0 else 0 * n


def _logarithm(f: Any, x: Any, *base: Any) -> Any:
    return f.ln(x) / f.ln(*base) if base else f.ln(x)


def _zeta_bounds(f: Any, s: Any, value: Any) -> tuple[Any, ...]:
    """From comparing the series, or its tail, with an integral."""
    second = f.exp(-s * f.log(2))
    return (
        *(2 * value - (s + 1) / (s - 1), s / (s - 1) - value),
        *(value - 1 - second, 1 + second * (s + 1) / (s - 1) - value),
    )


_POSITIVE = (0, inf)
NATURAL_LOG = Function("ln", floats="log", arb="log", domain=_POSITIVE)
"""What `log` is computed from. It is no function of the language, where ln is an alias."""
_RECORDS = [
    Function("exp", latex=r"\exp"),
    Function("expm1"),
    Function("log", "ln", r"\log \ln", arity=(1, 2), formula=_logarithm),
    Function("log1p", domain=(-1, inf)),
    Function("log2", arb=lambda x: x.log_base(2), domain=_POSITIVE),
    Function("log10", arb=lambda x: x.log_base(10), domain=_POSITIVE),
    Function("sqrt", domain=_POSITIVE, closed=True, ulps=1),
    Function("abs", sympy="Abs", floats="absolute", formula=lambda f, x: abs(x)),
    Function("floor"),
    Function("ceil", "ceiling", sympy="ceiling", formula=lambda f, x: -f.floor(-x)),
    Function("max", "", r"\max", "Max", (2, 20), lambda f, *xs: reduce(f.maximum, xs), "maximum"),
    Function("min", "", r"\min", "Min", (2, 20), lambda f, *xs: -f.max(*(-x for x in xs)), "minimum"),
    Function("sin", latex=r"\sin", shape="wave"),
    Function("cos", latex=r"\cos", shape="wave"),
    Function("tan", latex=r"\tan", formula=lambda f, x: f.sin(x) / f.cos(x)),
    Function("cot", latex=r"\cot", formula=lambda f, x: f.cos(x) / f.sin(x)),
    Function("sec", latex=r"\sec", formula=lambda f, x: 1 / f.cos(x)),
    Function("csc", latex=r"\csc", formula=lambda f, x: 1 / f.sin(x)),
    Function("asin", "arcsin", r"\arcsin", floats="arcsin", domain=(-1, 1), closed=True),
    Function("acos", "arccos", r"\arccos", floats="arccos", domain=(-1, 1), closed=True),
    Function("atan", "arctan", r"\arctan", floats="arctan"),
    Function("sinh", latex=r"\sinh"),
    Function("cosh", latex=r"\cosh"),
    Function("tanh", latex=r"\tanh"),
    Function("coth", latex=r"\coth", formula=lambda f, x: 1 / f.tanh(x)),
    Function("sech", formula=lambda f, x: 1 / f.cosh(x)),
    Function("asinh", "arcsinh", floats="arcsinh"),
    Function("acosh", "arccosh", floats="arccosh", domain=(1, inf), closed=True),
    Function("atanh", "arctanh", floats="arctanh", domain=(-1, 1)),
    Function("erf", ulps=16),
    Function("erfc", ulps=1024),
    Function(
        "Phi",
        "Φ normcdf normal_cdf ncdf",
        r"\Phi",
        floats="ndtr",
        formula=lambda f, x: f.erfc(-x / f.sqrt(2)) / 2,
    ),
    Function("gamma", "Γ", r"\Gamma", ulps=1024, shape="poles"),
    Function("factorial", formula=lambda f, x: f.gamma(x + 1)),
    Function(
        "loggamma",
        "lgamma gammaln lngamma",
        floats="gammaln",
        arb="lgamma",
        domain=_POSITIVE,
        ulps=16,
        cancels=True,
    ),
    Function("digamma", domain=_POSITIVE, ulps=16, cancels=True),
    Function(
        "trigamma",
        floats=lambda special, x: special.zeta(2, x),
        arb=lambda x: type(x)(2).zeta(x),
        domain=_POSITIVE,
        ulps=64,
    ),
    Function(
        "lambertw",
        "lambert_w productlog",
        sympy="LambertW",
        floats=lambda special, x: special.lambertw(x, tol=1e-15).real,
        domain=(-1 / e, inf),
        closed=True,
        ulps=1024,
        trend=1,
        least=-1,
        inverse=lambda f, w: w * f.exp(w),
    ),
    Function("zeta", "ζ", r"\zeta", domain=(1, inf), ulps=64, trend=-1, least=1, bounds=_zeta_bounds),
    Function("binomial", "binom comb choose", arity=(2, 2), floats="binom", arb=_binomial, ulps=2**24),
]

FUNCTIONS = {function.name: function for function in _RECORDS}
ALIASES = {alias: function.name for function in _RECORDS for alias in function.aliases.split()}
COMMANDS = {command: function.name for function in _RECORDS for command in function.latex.split()}
SYMPY_CLASSES = {function.sympy or function.name: function.name for function in _RECORDS}
