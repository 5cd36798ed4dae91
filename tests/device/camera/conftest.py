import sys
from pathlib import Path

import pytest


@pytest.fixture
def moods(tmp_path, monkeypatch):
    """Makes the fake picamera2 importable, in child processes too. Files here set its mood."""
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "fakes")
    monkeypatch.setenv("FAKE_CAMERA", str(tmp_path))
    yield tmp_path
    sys.modules.pop("picamera2", None)
