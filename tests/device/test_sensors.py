from device.guidance.faults import Fault
from device.sensors import BoardSensors


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n")


def test_heat_and_low_voltage_are_read_from_the_right_files(tmp_path):
    for number, name in enumerate(["cpu_thermal", "rpi_volt"]):
        write(tmp_path / f"hwmon/hwmon{number}/name", name)
        write(tmp_path / f"hwmon/hwmon{number}/in0_lcrit_alarm", 1 - number)
    write(tmp_path / "thermal/thermal_zone0/temp", 79_000)
    sensors = BoardSensors(tmp_path)
    assert sensors() == []
    write(tmp_path / "hwmon/hwmon1/in0_lcrit_alarm", 1)
    write(tmp_path / "thermal/thermal_zone0/temp", 81_000)
    assert sensors() == [Fault.POWER, Fault.HOT]


def test_a_board_without_sensors_reports_nothing(tmp_path):
    assert BoardSensors(tmp_path)() == []
