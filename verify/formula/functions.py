"""The functions of numbers that a formula may call."""

# Each function's number of arguments: the least and the most.
FUNCTIONS = dict.fromkeys(
    """exp expm1 log1p log2 log10 sqrt abs erf erfc Phi sin cos tan cot sec csc asin acos atan sinh cosh tanh
    coth sech asinh acosh atanh gamma loggamma digamma factorial floor ceil""".split(),  # noqa: SIM905
    (1, 1),
) | {"log": (1, 2), "binomial": (2, 2), "min": (2, 20), "max": (2, 20)}
ALIASES = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **dict.fromkeys(("Φ", "normcdf", "normal_cdf", "ncdf"), "Phi"),
    **dict.fromkeys(("lgamma", "gammaln", "lngamma"), "loggamma"),
    **dict.fromkeys(("binom", "comb", "choose"), "binomial"),
    "ln": "log",
    "Γ": "gamma",
    "ceiling": "ceil",
}
