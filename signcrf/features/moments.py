"""Mean, variance, skew and kurtosis, safe on flat input."""

from ..arrays import Array
from ..compiled import kernel

NEGLIGIBLE_VARIANCE = 1e-12
"""For grey levels in [0, 1]: above single-precision noise, below one pixel off by one level."""


@kernel("UniTuple(f8, 4)(f4[::1], f8)", fastmath=True)
def moments(values: Array, negligible: float) -> tuple[float, float, float, float]:
    """Mean, variance, skew and kurtosis; the last two are a Gaussian's at negligible variance."""
    count = len(values)
    total = 0.0
    for i in range(count):
        total += values[i]
    mean = total / count
    second = third = fourth = 0.0
    for i in range(count):
        deviation = values[i] - mean
        square = deviation * deviation
        second += square
        third += square * deviation
        fourth += square * square
    variance = second / count
    if variance <= negligible:
        return mean, variance, 0.0, 3.0
    return mean, variance, third / count / variance**1.5, fourth / count / variance**2
