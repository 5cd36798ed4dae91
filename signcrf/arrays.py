"""Array types shared by the whole package."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[Any]
"""(height, width, 3) uint8, in OpenCV's blue, green, red order."""
