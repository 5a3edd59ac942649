"""Array types, and the compiler setting that the kernels share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.compiled import compiler

Floats = NDArray[np.float64]
Bits = NDArray[np.uint8]
Ints = NDArray[np.integer[Any]]

kernel = compiler(nogil=True, error_model="numpy")
