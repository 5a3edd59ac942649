"""The laws that have names. `verify.online` draws its noise from this table too."""

from math import inf
from types import MappingProxyType

from verify.logconcave.laws import Gaussian, Gumbel, Logistic
from verify.logconcave.piecewise import piecewise

LAWS = MappingProxyType(
    {
        law.name.lower(): law
        for law in (
            Gaussian(),
            piecewise([0], [1, -1], name="Laplace"),
            piecewise([0, 1], [inf, 0, -inf], name="uniform"),
            piecewise([0], [inf, -1], name="exponential"),
            Logistic(),
            Gumbel(),
        )
    }
)
