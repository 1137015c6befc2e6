"""Names for the NumPy arrays that pass between layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]


def ratio(numerator: Any, denominator: Any) -> Floats:
    """Elementwise division, with NaN (undefined) where the denominator is zero."""
    top, bottom = np.broadcast_arrays(np.asarray(numerator, float), np.asarray(denominator, float))
    quotient: Floats = np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom != 0)
    return quotient


def defined(value: Any) -> float | None:
    """A number as JSON and the screen take it: None when it is undefined."""
    return float(value) if np.isfinite(value) else None
