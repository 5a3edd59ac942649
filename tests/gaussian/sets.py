"""Decision sets and a distance that the tests of the potential share."""

from itertools import combinations, product

import numpy as np


def cube(d):
    return np.array(list(product([0, 1], repeat=d)))


def k_sets(d, k):
    return np.array([[int(i in chosen) for i in range(d)] for chosen in combinations(range(d), k)])


def random_set(random, d, size):
    return random.choice(2**d, size, replace=False)[:, None] >> np.arange(d) & 1


def distance(p, q, eta):
    """The largest difference among the quantities that `.error` covers."""
    scales = {"value": 1 / eta, "gradient": 1, "hessian": eta, "probabilities": 1, "moments": 1}
    return max(
        scale * np.abs(np.subtract(getattr(p, name), getattr(q, name))).max()
        for name, scale in scales.items()
        if hasattr(p, name) and hasattr(q, name)
    )
