import importlib.util
import subprocess
import sys
import tempfile

import numpy as np
import pytest

from signcrf.cachefolder import cache_folder

SOURCE = """
import numpy as np
from signcrf.compiled import kernel

@kernel("float64(float64)", fastmath=True)
def double(x):
    return 2 * x

@kernel
def doubled(values):
    result = np.empty(len(values))
    for i in range(len(values)):
        result[i] = double(values[i])
    return result
"""


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Imports the kernels anew, as another run of the program would."""
    monkeypatch.setenv("SIGNCRF_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    (tmp_path / "kernels.py").write_text(SOURCE)

    def load():
        spec = importlib.util.spec_from_file_location("kernels", tmp_path / "kernels.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "kernels", module)
        spec.loader.exec_module(module)
        return module

    return load


def test_importing_compiles_and_writes_nothing(fresh):
    assert fresh().double.signatures == []
    assert not cache_folder().exists()


def test_a_signature_is_the_only_one(fresh):
    double = fresh().double
    assert (double(2), double(np.float32(1.5))) == (4.0, 3.0)
    with pytest.raises(TypeError):
        double(np.ones(2))
    assert len(double.signatures) == 1


def test_another_process_runs_from_the_cache_without_the_compiler(fresh, tmp_path):
    fresh().doubled(np.ones(2))
    script = (
        "import sys, numpy, kernels; print(kernels.doubled(numpy.ones(2)).sum(),"
        "len(kernels.doubled.stats.cache_hits), 'scipy.linalg' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == ["4.0", "1", "False"]


def zero_a_block(content):
    start = content.index(b"ELF") + 16
    return content[:start] + bytes(512) + content[start + 512 :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [("*.nbi", lambda _: b""), ("*.nbc", lambda content: content[:99]), ("*.nbc", zero_a_block)],
)
def test_a_damaged_cache_is_rebuilt(fresh, pattern, damage):
    fresh().double(1.0)
    (file,) = cache_folder().rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        double = fresh().double
        assert double(1.0) == 2.0
        assert len(double.stats.cache_hits) == hits


def test_kernels_run_where_nothing_can_be_written(fresh, monkeypatch):
    def refuse(**_):
        raise PermissionError

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    assert fresh().double(1.0) == 2.0
    assert not list(cache_folder().rglob("*.nbi"))


def test_numbas_own_setting_wins(fresh, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "chosen"))
    fresh().double(1.0)
    assert list((tmp_path / "chosen").rglob("*.nbi"))
