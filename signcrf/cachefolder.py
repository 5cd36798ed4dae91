"""Where files that can be rebuilt are kept."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """SIGNCRF_CACHE, or `signcrf` in the user's cache folder. It may not exist yet."""
    if chosen := os.environ.get("SIGNCRF_CACHE"):
        return Path(chosen)
    # Path.home() raises for a service account that has no home; expanduser does not.
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(base) / "signcrf"
