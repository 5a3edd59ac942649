"""A call under the audit. What its result is worth depends on whose function it is."""

import math
import operator
import random
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate, islice, starmap
from numbers import Integral
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from verify.formula.functions import ALIASES, FUNCTIONS
from verify.numbers import functions
from verify.numbers.arrays import converted
from verify.numbers.audit.arithmetic import (
    LARGEST,
    OPERATORS,
    binary,
    compared,
    computed,
    deciding,
    fraction,
    updated,
)
from verify.numbers.audit.kinds import Kind, is_numeric, kinds
from verify.numbers.audit.libraries import stand_in
from verify.numbers.audit.reach import Abandoned
from verify.numbers.counterparts import COUNTERPARTS, WRITERS, counterpart, in_floats
from verify.numbers.real import Real, arithmetic, estimate, exact, plain, real, rounded
from verify.numbers.trial import Unsettled, running, trial

# Modules whose functions do no arithmetic, but for those in REPLACED; then those that only move values.
_PYTHON = """
    types builtins itertools functools _functools collections _collections operator _operator _heapq heapq
    _bisect copy dataclasses typing
"""
_MOVERS = """
    len list tuple dict zip enumerate reversed iter next map type getattr setattr hasattr
    print str repr format abs append extend insert pop copy deepcopy get items keys values setdefault
    update reverse clear chain product partial replace cast super
"""
_EFFECTS = """
    open input print next exec eval
"""
_INDEXING = """
    flatnonzero argwhere unique bincount searchsorted indices ix_ meshgrid triu_indices tril_indices
    diag_indices ravel_multi_index unravel_index isin split array_split insert pad gcd bitwise_and
    bitwise_or bitwise_xor resize rot90 lexsort setdiff1d intersect1d union1d select choose compress digitize
    partition argpartition dstack hsplit vsplit trim_zeros broadcast_arrays broadcast_shapes unpackbits
"""
UNVOUCHED = "that nothing vouches for"


def typed(text: str) -> Any:
    """A float as it was typed."""
    if not trial().audit:
        return float(text)
    number = Decimal(text)
    # Digits that Python prints for a float stand for whatever it was rounded from.
    printed = len(number.normalize().as_tuple().digits) > 14 and number == Decimal(repr(float(text)))
    if not number.is_finite() or printed:
        return rounded(float(text))
    return Real(arithmetic().rational(Fraction(number)))


@contextmanager
def answering() -> Iterator[None]:
    """These lines only feed an `estimate`, so its error bound answers for what plain floats decide here."""
    before = trial().untracked
    yield
    trial().untracked = before


def _float(value: Any = 0) -> Any:
    if isinstance(value, str):  # It may have been printed from any float.
        return exact(float(value)) if "inf" in value.lower() else float(value)
    return value if Kind.PLAIN in kinds(value) else real(value).item()


def _extreme(choose: Callable[..., Any], ours: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Python's `max` or `min`. Between tracked numbers a tie needs no deciding."""
    entries = list(arguments[0] if len(arguments) == 1 else arguments)
    scalars = all(is_numeric(entry) and not np.ndim(entry) for entry in entries)
    if scalars and not options and kinds(entries) & (Kind.TRACKED | Kind.PLAIN) is Kind.TRACKED:
        with suppress(Unsettled), running(trial().bits):
            chosen = choose(entries)
            if not any(real(entry).data.doubt for entry in entries):
                return chosen
        return reduce(ours, entries)
    return _choosing(choose, None, entries, **options)


def _isinstance(thing: Any, kind: Any) -> bool:
    """What would have been a float or an array is a `Real` here, and could take another branch."""
    if isinstance(thing, Real) and not isinstance(thing, kind) and isinstance(plain(thing), kind):
        raise Abandoned
    return isinstance(thing, kind)


def _sum(terms: Any, start: Any = 0) -> Any:
    return reduce(partial(binary, "Add"), terms, start)


def _tracking(function: Callable[..., Any], ours: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        def tracked() -> Any:
            return ours(*arguments, **options)

        result = computed(lambda: function(*arguments, **options), tracked, (arguments, options))
        return _opaque(function, *arguments, **options) if result is NotImplemented else result

    return call


def _entrywise(function: Callable[..., Any], *arrays: Any) -> Any:
    shape = np.broadcast_shapes(*map(np.shape, arrays))
    columns = [called(np.broadcast_to)(array, shape).reshape(-1).tolist() for array in arrays]
    results = list(map(called(function), *columns))
    if results and Kind.TRACKED not in kinds(results[0]) and Kind.TRACKED in kinds(results):
        raise Abandoned  # NumPy would round them all to the type of the first.
    return called(np.array)(results).reshape(shape)


REPLACED: dict[Any, Callable[..., Any]] = {
    **{
        getattr(math, name): _tracking(
            getattr(math, name), getattr(functions.SCALAR, ALIASES.get(name, name))
        )
        for name in {*FUNCTIONS, "lgamma"} & vars(math).keys() - {"floor", "ceil"}
    },
    **{operation: partial(binary, name) for name, (operation, _) in OPERATORS.items()},
    **{
        sign: partial(compared, sign)
        for sign in map(vars(operator).get, ("lt", "le", "gt", "ge", "eq", "ne"))
        if sign
    },
    **{
        whole: partial(lambda whole, x: whole(deciding(x)), whole)
        for whole in (math.floor, math.ceil, math.trunc)
    },
    **{in_place: partial(updated, name) for name, (_, in_place) in OPERATORS.items()},
    max: partial(_extreme, max, functions.maximum),
    min: partial(_extreme, min, functions.minimum),
    isinstance: _isinstance,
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
    np.vectorize: lambda function, **_: partial(_entrywise, function),
    np.fromiter: lambda entries, dtype, count=-1: called(np.array)(
        list(islice(entries, None if count < 0 else count)), dtype
    ),
    np.fromfunction: lambda function, shape, dtype=float: called(function)(
        *(called(np.array)(index, dtype) for index in np.indices(shape))
    ),
}


def called(function: Any) -> Any:
    """What the check calls in place of a function."""
    audit = trial().audit
    if not audit:
        return function
    if function is exact or function is estimate:
        return partial(_theirs, function, trial().untracked)
    if isinstance(getattr(function, "py_func", None), FunctionType) and audit.owns(function.py_func):
        return called(function.py_func)  # Numba's integers overflow.
    if getattr(function, "__objclass__", None) is np.ndarray and not hasattr(function, "__self__"):
        return lambda array, *rest, **options: called(getattr(array, function.__name__))(*rest, **options)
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
    if ours := stand_in(function):
        return _tracking(function, ours)
    if isinstance(function, Hashable) and function in COUNTERPARTS:
        return partial(_numpy, function)
    if isinstance(function, type) and issubclass(function, np.integer):
        return _tracking(function, lambda x: converted(x, function))
    if isinstance(owner, np.ndarray | np.generic):
        ours = partial(_method, owner, name)
        return partial(_tracking(lambda _, *rest, **options: function(*rest, **options), ours), owner)
    if home.startswith("verify.claims.engines") and name == "quadrature" and not audit.repeating:
        return partial(_theirs, function, trial().untracked)
    if home.startswith(("verify.numbers", "hypothesis")) or (
        home.startswith("verify.claims") and not audit.repeating
    ):
        return function
    if function in (eval, exec) or home.startswith(("concurrent", "multiprocessing", "threading", "joblib")):
        trial().doubt(f"what {name}() runs cannot be watched")
    if (
        audit.repeating
        and (home not in _PYTHON.split() or name in _EFFECTS.split())
        and home not in ("math", "fractions")
    ):
        raise Abandoned
    if isinstance(owner, np.random.Generator | np.random.RandomState | random.Random) or (
        name == "rvs" and home.startswith("scipy.stats")
    ):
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
    if Kind.TRACKED in kinds(key):
        return function(*arguments, **options)
    with suppress(TypeError, KeyError):
        return memory[key]
    result = function(*arguments, **options)
    with suppress(TypeError):
        memory[key] = result
    return result


def _numpy(function: Any, *arguments: Any, **options: Any) -> Any:
    if function is np.arange and not options and all(isinstance(x, Integral) for x in arguments):
        return function(*arguments)
    if not arguments and options:
        arguments, options = _positional(options)
    if function in (np.sum, np.cumsum, np.prod, np.mean) and options.get("dtype") in (float, np.float64):
        arguments = (real(arguments[0]), *arguments[1:])
        del options["dtype"]
    writes = function in WRITERS or "out" in options
    if writes and not isinstance(options.get("out", arguments[0]), Real):
        return _opaque(function, *arguments, **options)
    return _tracking(function, lambda *_, **__: counterpart(function, arguments, options))(
        *arguments, **options
    )


def _positional(options: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A counterpart takes its first argument by position."""
    first = next((name for name in ("shape", "start", "a", "x", "N", "n") if name in options), None)
    rest = {name: option for name, option in options.items() if name != first}
    return (options[first],) if first else (), rest


def _method(owner: Any, name: str, _: Any, *arguments: Any, **options: Any) -> Any:
    if name in ("fill", "put", "sort") or "dtype" in options or not hasattr(real(0), name):
        return NotImplemented
    return getattr(real(owner), name)(*arguments, **options)


def _drawn(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Whatever comes out of a random generator is an instance, as an input is."""
    name, pythons = function.__name__, isinstance(getattr(function, "__self__", None), random.Random)
    if name == "shuffle" and not pythons and isinstance(arguments[0], Real):
        function(order := np.arange(len(arguments[0])), *arguments[1:], **options)
        arguments[0][...] = arguments[0][order]
        return None
    if name == "shuffle" or (pythons and name in ("choice", "sample")):
        return function(*arguments, **options)
    if name in ("choice", "choices", "permutation", "permuted") and Kind.TRACKED in kinds(arguments[:1]):
        if name == "permuted" or "axis" in options:
            raise Abandoned
        population = real(arguments[0])
        places = range(len(population)) if pythons else len(population)
        chosen = population[in_floats(function, (places, *arguments[1:]), options)]
        return list(chosen) if pythons else chosen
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
    things = (*arguments, *options.values(), getattr(function, "__self__", None))
    inside = [getattr(x, "__dict__", None) for x in things if not (callable(x) or isinstance(x, ModuleType))]
    given = kinds((things, inside))
    before = trial().untracked
    result = in_floats(function, arguments, options)
    if kinds(result) & (Kind.PLAIN | Kind.TRACKED) is Kind.PLAIN:
        # What a callback did matters only through these floats, which are in doubt already.
        trial().untracked = before
    found, name = kinds(result), getattr(function, "__name__", type(function).__name__)
    moves = function in WRITERS or name in ("fill", "put", "sort")
    if result is None and Kind.FIXED in given and (given & (Kind.PLAIN | Kind.TRACKED) or not moves):
        trial().doubt(f"{name}() may have written integers {UNVOUCHED}")
    indexing = name in _INDEXING.split() and function is getattr(np, name)
    python = Kind.FIXED not in found and isinstance(
        function, FunctionType | MethodType | BuiltinFunctionType | type
    )
    if found & (Kind.EXACT | Kind.FIXED) and (
        given & (Kind.PLAIN | Kind.TRACKED) or not (indexing or python)
    ):
        trial().doubt(f"{name}() gave an integer or a truth {UNVOUCHED}")
    return result
