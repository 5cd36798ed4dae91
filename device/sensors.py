"""The Pi's temperature and supply voltage, as the kernel reports them."""

from pathlib import Path

from .guidance.faults import Fault

HOT_MILLIDEGREES = 80_000
"""Where the Pi starts to slow itself down."""


class BoardSensors:
    """A board that lacks a sensor simply never reports its fault."""

    def __init__(self, sys_class: Path = Path("/sys/class")) -> None:
        self._temperature = sys_class / "thermal/thermal_zone0/temp"
        self._voltage_alarms = [
            name.with_name("in0_lcrit_alarm")
            for name in sys_class.glob("hwmon/*/name")
            if name.read_text().strip() == "rpi_volt"
        ]

    def __call__(self) -> list[Fault]:
        hot = _reading(self._temperature) >= HOT_MILLIDEGREES
        low = any(_reading(alarm) for alarm in self._voltage_alarms)
        return [fault for fault, present in ((Fault.POWER, low), (Fault.HOT, hot)) if present]


def _reading(path: Path) -> int:
    try:
        return int(path.read_text())
    except (OSError, ValueError):
        return 0
