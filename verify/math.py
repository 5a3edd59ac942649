"""Mathematics for checks. Each function runs in floats while searching, and in Arb to settle a case."""

from collections.abc import Callable

from verify.formula.functions import FUNCTIONS
from verify.numbers.comparison import Comparison
from verify.numbers.functions import (
    SCALAR,
    at_most,
    concatenate,
    cumsum,
    e,
    logsumexp,
    maximum,
    minimum,
    pi,
    prod,
    sort,
    stack,
    sum,
    where,
    xlogy,
)
from verify.numbers.linear import (
    cholesky,
    det,
    diag,
    dot,
    eigvalsh,
    einsum,
    eye,
    inv,
    loewner,
    logdet,
    norm,
    outer,
    solve,
    svdvals,
    trace,
)
from verify.numbers.real import Real, estimate, exact
from verify.numbers.trial import confirming

normal_cdf: Callable[..., Real] = SCALAR.Phi

__all__ = [
    "Comparison",
    "Real",
    "at_most",
    "cholesky",
    "concatenate",
    "confirming",
    "cumsum",
    "det",
    "diag",
    "dot",
    "e",
    "eigvalsh",
    "einsum",
    "estimate",
    "exact",
    "eye",
    "inv",
    "loewner",
    "logdet",
    "logsumexp",
    "maximum",
    "minimum",
    "norm",
    "normal_cdf",
    "outer",
    "pi",
    "prod",
    "solve",
    "sort",
    "stack",
    "sum",
    "svdvals",
    "trace",
    "where",
    "xlogy",
]
# Python's own abs, max and min work on a Real, and `import *` should not hide them.
__all__ += sorted(FUNCTIONS.keys() - {"abs", "max", "min"})


def __getattr__(name: str) -> Callable[..., Real]:
    """The functions that a formula may call, under the same names."""
    if name not in FUNCTIONS:
        raise AttributeError(f"verify.math has no {name}")
    function: Callable[..., Real] = getattr(SCALAR, name)
    return function


def __dir__() -> list[str]:
    return __all__
