"""The Raspberry Pi's camera, through picamera2."""

import math
from typing import Any

from signcrf.arrays import Image
from signcrf.errors import SigncrfError
from signcrf.signs import DEFAULT_FOV

LENS_FOV = {"imx219": 62.2, "imx708": 66.0, "imx708_wide": 102.0, "ov5647": 53.5}
"""Degrees across the whole sensor, by the model name that libcamera reports."""
WIDEST_MODE = 2600
FRAME_MICROSECONDS = 33_333
CAPTURE_SECONDS = 2.0
CONTINUOUS_FOCUS = 2  # libcamera's AfModeEnum.Continuous
SHORT_EXPOSURE = 1  # libcamera's AeExposureModeEnum.Short


class PiCamera:
    """`lens_fov` overrides the angle that the sensor's name implies."""

    def __init__(self, lens_fov: float | None = None) -> None:
        self._camera = _open()
        self._request: Any = None
        model = self._camera.camera_properties.get("Model", "").removesuffix("_noir")
        self._lens_fov = lens_fov or LENS_FOV.get(model, DEFAULT_FOV)
        try:
            self._start()
        except RuntimeError as error:
            self._camera.close()
            raise SigncrfError(f"the Pi's camera would not start: {error}") from None

    def wait(self) -> None:
        self._release()
        try:
            self._request = self._camera.capture_request(wait=CAPTURE_SECONDS)
        except TimeoutError:
            raise SigncrfError("the Pi's camera sends no frames; check its cable") from None

    def fetch(self) -> tuple[Image, float]:
        crop = self._request.get_metadata().get("ScalerCrop", self._mode_crop)
        half = math.tan(math.radians(self._lens_fov / 2)) * crop[2] / self._sensor_width
        return self._request.make_array("main"), 2 * math.degrees(math.atan(half))

    def close(self) -> None:
        self._release()
        self._camera.cancel_all_and_flush()  # Or stop() would queue behind a stuck capture.
        self._camera.stop()
        self._camera.close()

    def _start(self) -> None:
        modes = self._camera.sensor_modes
        mode = _full_view_mode(modes)
        self._mode_crop = mode["crop_limits"]
        self._sensor_width = max(each["crop_limits"][2] for each in modes)
        wanted = {
            "AfMode": CONTINUOUS_FOCUS,
            "AeExposureMode": SHORT_EXPOSURE,
            "FrameDurationLimits": (FRAME_MICROSECONDS, FRAME_MICROSECONDS),
        }
        configuration = self._camera.create_video_configuration(
            main={"size": mode["size"], "format": "RGB888"},  # Blue first, despite the name.
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            controls={k: v for k, v in wanted.items() if k in self._camera.camera_controls},
            buffer_count=3,
            queue=False,
        )
        self._camera.configure(configuration)
        self._camera.start()

    def _release(self) -> None:
        if self._request is not None:
            self._request.release()
            self._request = None


def _open() -> Any:
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:  # ValueError: built against another numpy.
        raise SigncrfError(
            f"picamera2 cannot be loaded ({error}); on a Pi install python3-picamera2 with apt, "
            "elsewhere choose a --source"
        ) from None
    try:
        return Picamera2()
    except (IndexError, RuntimeError):
        raise SigncrfError("the Pi's camera is missing, or another program is using it") from None


def _full_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The widest view, then the most pixels. Small modes crop, and the largest is too slow."""
    usable = [mode for mode in modes if mode["size"][0] <= WIDEST_MODE and mode["fps"] >= 25]
    return max(usable or modes, key=lambda mode: (mode["crop_limits"][2], math.prod(mode["size"])))
