from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def references():
    """What pyrtools and plenoptic computed; make_references.py regenerates it."""
    with np.load(Path(__file__).with_name("references.npz")) as arrays:
        return dict(arrays)
