"""Sources of timed frames: the Pi's camera, a webcam, a video or a folder."""
