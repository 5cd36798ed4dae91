"""Times a whole process that reads one photograph, beside RapidOCR doing the same."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from .peers import RAPIDOCR_OPTIONS
from .report import markdown

RUNS = 5
# A child inherits its parent's peak memory, so a small go-between starts it and reports.
GO_BETWEEN = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
RAPIDOCR = f"import sys, rapidocr; rapidocr.RapidOCR(params={RAPIDOCR_OPTIONS})(sys.argv[1])"


def cold_start_table(photograph: Path) -> str:
    """The median of several runs in turn, after one that builds the caches."""
    commands = {
        "signcrf detect": [str(Path(sys.executable).with_name("signcrf")), "detect"],
        "RapidOCR": [sys.executable, "-c", RAPIDOCR],
    }
    rounds = [[_measure([*c, str(photograph)]) for c in commands.values()] for _ in range(RUNS + 1)]
    runs = list(zip(*rounds[1:], strict=True))
    medians = [statistics.median(seconds for seconds, _ in system) for system in runs]
    rows = (
        [name, f"{median:.2f}", f"{median / medians[-1]:.2f}", f"{max(mb for _, mb in system):.0f}"]
        for name, median, system in zip(commands, medians, runs, strict=True)
    )
    return markdown(["Cold start, one photograph", "Seconds", "Time ratio", "Peak MB"], rows)


def _measure(command: list[str]) -> tuple[float, float]:
    start = time.perf_counter()
    kibibytes = subprocess.check_output([sys.executable, "-S", "-c", GO_BETWEEN, *command])
    return time.perf_counter() - start, int(kibibytes) * 1024 / 1e6
