"""Cases that the user gives the search to start from."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify.claims.domain import Candidate, CheckDomain, Inputs, label
from verify.claims.search.draw import drawn
from verify.claims.settings import random_stream
from verify.claims.spaces import Every
from verify.errors import VerifyError


def given_starts(domain: CheckDomain, starts: Any) -> Iterator[tuple[Candidate, Candidate]]:
    """Each start twice: with its own values, and in coordinates that the optimiser can move."""
    rng = random_stream("starts")
    for start in starts.produce() if isinstance(starts, Every) else _listed(starts):
        if not isinstance(start, dict):
            raise VerifyError("starting_from takes a list of dictionaries from names of inputs to values")
        if unknown := start.keys() - domain.sources.keys() - domain.parameters.keys():
            raise VerifyError(f"a start names {min(unknown)}, which is no input of the check")
        arrays = {name: np.asarray(start[name], dtype=float) for name in domain.spaces if name in start}
        fixed = _sizes(domain, arrays) | {name: start[name] for name in start if name not in arrays}
        for name, sizes in domain.sizes.items():
            if name in fixed and fixed[name] not in sizes.values:
                raise VerifyError(f"a start has {name} = {fixed[name]}, outside its range {sizes}")
        rows = [
            row
            for row in domain.listed()
            if all(label(row[n]) == label(fixed[n]) for n in row.keys() & fixed)
        ]
        if not rows:
            raise VerifyError("a start must agree with the values that the check lists")
        for row in rows:
            if missing := _unset(domain, {*row, *fixed}):
                raise VerifyError(f"a start must give {min(missing)}, which comes from a Hypothesis strategy")
            yield _placed(domain, drawn(domain, fixed | row, rng), arrays)


def _listed(starts: Any) -> list[Any]:
    return list(starts) if isinstance(starts, list | tuple) else [starts]


def _unset(domain: CheckDomain, names: set[str]) -> set[str]:
    required = {name for name, p in domain.parameters.items() if p.default is p.empty}
    return required - names - domain.spaces.keys() - domain.sizes.keys()


def _sizes(domain: CheckDomain, arrays: Inputs) -> Inputs:
    """The lengths that the shapes of the arrays imply."""
    return {
        length: size
        for name, array in arrays.items()
        for length, size in zip(domain.spaces[name].lengths, array.shape, strict=False)
        if isinstance(length, str) and length in domain.sources
    }


def _placed(domain: CheckDomain, blank: Candidate, arrays: Inputs) -> tuple[Candidate, Candidate]:
    coordinates, values = dict(blank.coordinates), {}
    for name, array in arrays.items():
        space = domain.spaces[name]
        if array.shape != coordinates[name].shape:
            raise VerifyError(f"a start has {name} of shape {array.shape}, not {coordinates[name].shape}")
        coordinates[name] = space.encode(array)
        # The float 0.1 lies just outside [0, 1/10], and stands for the nearest value inside.
        values[name] = array[()] if space.contains(array) else space.decode(coordinates[name])
        if not np.allclose(values[name], array, rtol=1e-9, atol=0):
            raise VerifyError(f"a start has {name} outside its space, {space}")
    rest = {name: z for name, z in coordinates.items() if name not in values}
    return Candidate(blank.fixed | values, rest, blank.luck), Candidate(blank.fixed, coordinates, blank.luck)
