"""Check the mathematics of learning-theory papers.

Names load on first use, because every pytest run on the machine imports this package for its plugin.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.errors import VerifyError as VerifyError
    from verify.gaussian import potential as potential
    from verify.prover import prove as prove
    from verify.prover import sharpen as sharpen

_HOMES = {
    "VerifyError": "errors",
    "potential": "gaussian",
    "prove": "prover",
    "sharpen": "prover",
}
__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        return getattr(import_module(f"verify.{_HOMES[name]}"), name)
