"""A call under the audit. What its result is worth depends on whose function it is."""

import math
import operator
import random
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from inspect import isclass, isroutine
from itertools import accumulate, starmap
from numbers import Integral
from types import FunctionType, MethodType
from typing import Any

import numpy as np
from scipy import special

from verify.formula.functions import ALIASES, FUNCTIONS
from verify.numbers import functions, linear
from verify.numbers.arrays import converted
from verify.numbers.audit.arithmetic import LARGEST, OPERATORS, binary, compared, computed, deciding, fraction
from verify.numbers.audit.kinds import Kind, kinds
from verify.numbers.audit.reach import Abandoned
from verify.numbers.counterparts import COUNTERPARTS, WRITERS, counterpart, in_floats
from verify.numbers.real import Real, arithmetic, estimate, exact, real, rounded
from verify.numbers.trial import trial

# Modules whose functions do no arithmetic, but for those in REPLACED; then those that only move values.
_PYTHON = """
    builtins itertools functools _functools collections _collections operator _operator _heapq heapq
    _bisect copy dataclasses typing
"""
_MOVERS = """
    len list tuple dict zip enumerate reversed iter next map isinstance type getattr setattr hasattr
    print str repr format abs append extend insert pop copy deepcopy get items keys values setdefault
    update reverse clear chain product partial replace cast super
"""
_EFFECTS = """
    open input print next exec eval
"""
_INDEXING = """
    flatnonzero argwhere unique bincount searchsorted indices ix_ meshgrid triu_indices tril_indices
    diag_indices ravel_multi_index unravel_index isin split array_split insert pad gcd bitwise_and
    bitwise_or bitwise_xor
"""


def typed(text: str) -> Any:
    """A float as it was typed. One of 15 digits or more stands for what it was rounded from."""
    if not trial().audit:
        return float(text)
    number = Decimal(text)
    if not number.is_finite() or len(number.normalize().as_tuple().digits) > 14:
        return rounded(float(text))
    return Real(arithmetic().rational(Fraction(number)))


@contextmanager
def answering() -> Iterator[None]:
    """The user answers for the branches that plain floats decide in here."""
    before = trial().untracked
    try:
        yield
    finally:
        trial().untracked = before


def _float(value: Any = 0) -> Any:
    return (
        typed(value)
        if isinstance(value, str)
        else value
        if Kind.PLAIN in kinds(value)
        else real(value).item()
    )


def _sum(terms: Any, start: Any = 0) -> Any:
    return reduce(partial(binary, "Add"), terms, start)


def _tracking(function: Callable[..., Any], ours: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        def tracked() -> Any:
            return ours(*arguments, **options)

        result = computed(lambda: function(*arguments, **options), tracked, (arguments, options))
        return _opaque(function, *arguments, **options) if result is NotImplemented else result

    return call


def _unless_exact(ours: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, **options: NotImplemented if options or len(arguments) > 2 else ours(*arguments)


REPLACED: dict[Any, Callable[..., Any]] = {
    **{
        getattr(math, name): _tracking(
            getattr(math, name), getattr(functions.SCALAR, ALIASES.get(name, name))
        )
        for name in {*FUNCTIONS, "lgamma"} & vars(math).keys() - {"floor", "ceil"}
    },
    **{plain: partial(binary, name) for name, (plain, _) in OPERATORS.items()},
    **{
        sign: partial(compared, sign)
        for sign in map(vars(operator).get, ("lt", "le", "gt", "ge", "eq", "ne"))
        if sign
    },
    **{
        whole: partial(lambda whole, x: whole(deciding(x)), whole)
        for whole in (math.floor, math.ceil, math.trunc)
    },
    float: _float,
    np.float64: _float,
    Fraction: fraction,
    Decimal: fraction,
    sum: _sum,
    pow: lambda base, exp, mod=None: binary("Pow", base, exp) if mod is None else pow(base, exp, mod),
    divmod: lambda top, bottom: (binary("FloorDiv", top, bottom), binary("Mod", top, bottom)),
    accumulate: lambda terms, func=operator.add, **options: accumulate(terms, called(func), **options),
    math.fsum: _sum,
    math.prod: lambda factors, start=1: reduce(partial(binary, "Mult"), factors, start),
    math.pow: _tracking(math.pow, functions.power),
    math.fabs: lambda x: abs(_float(x)),
    math.hypot: _tracking(math.hypot, lambda *sides: linear.norm(sides)),
    special.comb: _tracking(special.comb, _unless_exact(functions.SCALAR.binomial)),
    special.factorial: _tracking(special.factorial, _unless_exact(functions.SCALAR.factorial)),
    special.logsumexp: _tracking(special.logsumexp, _unless_exact(functions.logsumexp)),
}


def called(function: Any) -> Any:
    """What the check calls in place of a function."""
    audit = trial().audit
    if not audit:
        return function
    if function is exact or function is estimate:
        return partial(_theirs, function, trial().untracked)
    if isinstance(function, partial):
        return partial(called(function.func), *function.args, **function.keywords)
    owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
    home = getattr(function, "__module__", None) or type(owner if owner is not None else function).__module__
    inner: Any = function.__func__ if isinstance(function, MethodType) else function
    if hasattr(inner, "cache_info") and audit.owns(inner.__wrapped__):
        audit.adopt(inner)
        return partial(_remembered, inner.__wrapped__, *[owner] * (inner is not function))
    if audit.owns(inner if isinstance(inner, FunctionType | type) else type(inner)):
        audit.adopt(function)
        return function
    if isinstance(function, Hashable) and function in REPLACED:
        return REPLACED[function]
    if isinstance(function, Hashable) and function in COUNTERPARTS:
        return partial(_numpy, function)
    if isinstance(function, type) and issubclass(function, np.integer):
        return _tracking(function, lambda x: converted(x, function))
    if isinstance(owner, np.ndarray | np.generic):
        ours = partial(_method, owner, name)
        return partial(_tracking(lambda _, *rest, **options: function(*rest, **options), ours), owner)
    if home.startswith(("verify.numbers", "verify.claims", "hypothesis")):
        return function
    if (
        audit.repeating
        and (home not in _PYTHON.split() or name in _EFFECTS.split())
        and home not in ("math", "fractions")
    ):
        raise Abandoned
    if isinstance(owner, np.random.Generator | np.random.RandomState | random.Random):
        return partial(_drawn, function)
    if function in (map, filter, reduce, starmap):
        return lambda each, *rest: function(_steering(each) if function is filter else called(each), *rest)
    if home in _PYTHON.split() and not isinstance(owner, float):
        return function if name in _MOVERS.split() else partial(_choosing, function, owner)
    return partial(_opaque, function)


def _theirs(function: Callable[..., Real], doubt: str, *arguments: Any, **options: Any) -> Real:
    """The user vouches for the arguments, so a doubt that arose in computing them is dropped."""
    result = function(*arguments, **options)
    trial().untracked = doubt
    return result


def _remembered(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    memory, key = trial().audit.memory, (function, arguments, *options.items())
    with suppress(TypeError, KeyError):
        return memory[key]
    result = function(*arguments, **options)
    with suppress(TypeError):  # A Real is no key.
        memory[key] = result
    return result


def _numpy(function: Any, *arguments: Any, **options: Any) -> Any:
    if function is np.arange and not options and all(isinstance(x, Integral) for x in arguments):
        return function(*arguments)
    writes = function in WRITERS or "out" in options
    if writes and not isinstance(options.get("out", arguments[0]), Real):
        return _opaque(function, *arguments, **options)
    return _tracking(function, lambda *_, **__: counterpart(function, arguments, options))(
        *arguments, **options
    )


def _method(owner: Any, name: str, _: Any, *arguments: Any, **options: Any) -> Any:
    if name in ("fill", "put", "sort") or "dtype" in options or not hasattr(real(0), name):
        return NotImplemented
    return getattr(real(owner), name)(*arguments, **options)


def _drawn(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Whatever comes out of a random generator is an instance, as an input is."""
    if function.__name__ == "shuffle":
        return function(*arguments, **options)
    result = in_floats(function, arguments, options)
    if Kind.PLAIN not in kinds(result):
        return result
    return (
        result if Kind.PLAIN in kinds((arguments, options)) or np.size(result) > LARGEST else rounded(result)
    )


def _steering(function: Any) -> Any:
    return deciding if function is None else lambda *arguments: deciding(called(function)(*arguments))


def _choosing(function: Callable[..., Any], owner: Any, *arguments: Any, **options: Any) -> Any:
    """Python's own `max`, `sorted`, `int` and the like may compare or round what they are given."""
    if options.get("key"):
        options["key"] = _steering(options["key"])
    deciding((owner, options))
    return function(
        *(map(deciding, x) if isinstance(x, Iterator) else deciding(x) for x in arguments), **options
    )


def _opaque(function: Any, *arguments: Any, **options: Any) -> Any:
    """A library's floats stay plain. Its integers count only if no float can have gone into them."""
    if trial().audit.repeating and getattr(function, "__module__", "") not in ("math", "fractions"):
        raise Abandoned
    given = kinds((arguments, options, getattr(function, "__self__", None)))
    result = in_floats(function, arguments, options)
    found, name = kinds(result), getattr(function, "__name__", type(function).__name__)
    indexing = name in _INDEXING.split() and function is getattr(np, name)
    python = Kind.FIXED not in found and (isroutine(function) or isclass(function))
    if found & (Kind.EXACT | Kind.FIXED) and (
        given & (Kind.PLAIN | Kind.TRACKED) or not (indexing or python)
    ):
        trial().doubt(f"{name}() gave an integer or a truth that nothing vouches for")
    return result
