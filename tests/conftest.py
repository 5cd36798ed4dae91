import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real photographs and clips."""
    if not os.environ.get("SIGNCRF_DATA"):
        pytest.skip("SIGNCRF_DATA does not name the folder of real photographs and clips")
    return Path(os.environ["SIGNCRF_DATA"])
