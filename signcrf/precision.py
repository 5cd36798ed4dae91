"""Whether the networks compute in floating point or in 8-bit integers."""

import platform
from enum import StrEnum
from pathlib import Path

FAST_INTEGER_FLAGS = {"avx2", "asimddp"}
"""A Pi 5 has `asimddp`. A Pi 4 has not, and int8 can be slower there than float."""


class Precision(StrEnum):
    AUTO = "auto"
    FLOAT = "float"
    INT8 = "int8"

    def resolved(self, cpuinfo: Path = Path("/proc/cpuinfo")) -> "Precision":
        """FLOAT or INT8. AUTO takes int8 on processors with instructions that make it pay."""
        if self is not Precision.AUTO:
            return self
        flags = cpuinfo.read_text().split() if platform.system() == "Linux" else []
        return Precision.FLOAT if FAST_INTEGER_FLAGS.isdisjoint(flags) else Precision.INT8
