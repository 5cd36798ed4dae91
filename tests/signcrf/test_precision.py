import sys

import pytest

from signcrf.precision import Precision


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists the processor's features")
@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("Features\t: fp asimd evtstrm crc32 cpuid", Precision.FLOAT),
        ("Features\t: fp asimd aes crc32 atomics asimdhp asimdrdm asimddp", Precision.INT8),
        ("flags\t: sse4_2 avx avx2", Precision.INT8),
    ],
    ids=["pi4", "pi5", "pc"],
)
def test_auto_takes_int8_only_where_it_pays(tmp_path, features, expected):
    (cpuinfo := tmp_path / "cpuinfo").write_text(features)
    assert Precision.AUTO.resolved(cpuinfo) is expected
    assert Precision.FLOAT.resolved(cpuinfo) is Precision.FLOAT
