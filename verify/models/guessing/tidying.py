"""Rounding the choices of a candidate for as long as it still seems to refute the claim."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from verify.models.guessing.genes import SCALE, Choices
from verify.models.guessing.trials import Batch, Setting, single
from verify.models.meaning.arithmetic import Array
from verify.optimise import Arrays, roundings

_ONE_BY_ONE = 16  # choices; past that, the members of a family are rounded together


def tidied(
    setting: Setting, arrays: Arrays, is_good: Callable[[Batch], Array], rounds: int
) -> tuple[Arrays, Choices]:
    """Pins for as many choices as `rounds` trials allow. Later choices follow the earlier ones that move."""
    arrays, pins = _moderated(setting, arrays, is_good), Choices()

    def choices() -> Choices:
        batch = setting.batch(single(arrays), pins)
        batch.shortfall  # noqa: B018
        return batch.builder.genes.choices

    current, groups = choices(), defaultdict(list)
    for key in current:
        groups[key if len(current) <= _ONE_BY_ONE else key[:2]].append(key)
    for keys in list(groups.values())[:rounds]:
        keys = [key for key in keys if key in current]
        flat = np.concatenate([np.zeros(0), *[current[key].ravel() for key in keys]])
        if not flat.size or not np.isfinite(flat).all():
            continue
        options = np.transpose(_simpler(flat))
        ends = np.cumsum([current[key].size for key in keys])
        trial = {
            key: part.reshape(*current[key].shape[:-1], -1)
            for key, part in zip(keys, np.split(options, ends[:-1]), strict=True)
        }
        batch = setting.batch(single(arrays), pins | trial, options.shape[1])
        if (good := np.flatnonzero(is_good(batch))).size:
            pins |= {key: x[..., good[0], None] for key, x in trial.items()}
            current = {
                key: x[..., min(good[0], x.shape[-1] - 1), None]
                for key, x in batch.builder.genes.choices.items()
            }
    return arrays, pins


def _moderated(setting: Setting, arrays: Arrays, is_good: Callable[[Batch], Array]) -> Arrays:
    """With the scales nearer to 1."""
    count, rng = 48, np.random.default_rng(0)
    options = {slot: np.repeat(z[None], count, 0) for slot, z in arrays.items()}
    cost = np.zeros(count)
    for slot, z in options.items():
        if slot.purpose == SCALE:
            factors = np.concatenate([[0, 0.2, 0.4, 0.6, 0.8, 1], rng.choice([0, 0, 0.5, 1], count - 6)])
            z *= factors.reshape(-1, 1, 1, 1)
            cost += np.abs(z).ravel()
    if not cost.any():
        return arrays
    row = np.argmin(np.where(good := is_good(setting.batch(options)), cost, np.inf))
    return {slot: z[row] for slot, z in options.items()} if good[row] else arrays


def _simpler(x: Array) -> list[Array]:
    top = max(np.abs(x).max(), 1e-300)
    plain = [0 * x, 0 * x + 1, np.sign(x) * (np.abs(x) > top / 3), 2 * np.sign(x), np.sign(x) / 2]
    plain += [
        np.sign(x) * np.where(np.abs(x) > 0.5, a, b)
        for a, b in ((3, 0.2), (0.8, 0.2), (0.9, 0.1), (10, 0.1), (0.99, 0.01), (100, 0.01))
    ]
    plain += [0 * x + 1 / len(x)]
    relative = [np.round(x, digits - int(np.floor(np.log10(top)))) for digits in (0, 1, 2) if top > 1e-30]
    options = [*plain, *relative, *roundings(x)]
    return sorted(
        (option + 0.0 for option in options), key=lambda option: sum(len(f"{v:.12g}") for v in option[:50])
    )
