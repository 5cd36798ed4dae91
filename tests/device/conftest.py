import pytest

from signcrf.detector import Detector


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    """A private folder for settings."""
    monkeypatch.setenv("SIGNCRF_STATE", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture(scope="session")
def detector():
    return Detector.load()
