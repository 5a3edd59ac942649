"""Many arrays behind one pointer. Numba takes longer to unpack them at each call than a small round lasts."""

from typing import Any

from numba import types
from numba.experimental import structref

from verify.online.bandit.kernels.vectors import kernel


@structref.register
class _HeldType(types.StructRef):  # type: ignore[misc]
    pass


class Held(structref.StructRefProxy):  # type: ignore[misc]
    """What `hold` returns. A kernel finds the arrays in `records`, and Python gets them from `contents`."""

    records: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return hold, (contents(self),)


structref.define_proxy(Held, _HeldType, ["records"])


@kernel
def hold(records: tuple[Any, ...]) -> Held:
    """The arrays are shared, not copied."""
    return Held(records)


@kernel
def contents(held: Held) -> Any:
    return held.records
