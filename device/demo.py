"""A rendered walk through the real loop."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from signcrf.console import printable

from .audio.sinks import Aplay
from .options import Options
from .session import Session
from .settingsfile import SettingsFile
from .simulation.corridor import RenderedCamera
from .simulation.street import STREET


def walk_the_street(options: Options) -> None:
    settings, _ = SettingsFile.usual().load()
    signs = ", ".join(" ".join(board.text.split()) for board in STREET.boards)
    print(f"Walking down a rendered street, past these signs: {signs}.", flush=True)
    reason = ""
    if options.audio_out is None and not Aplay(settings.sound_device).works():
        descriptor, name = tempfile.mkstemp(".wav", "signcrf-demo-")
        os.close(descriptor)
        options, reason = replace(options, audio_out=Path(name)), "No sound device was found. "
    Session(options, RenderedCamera(STREET)).run()
    if options.audio_out:
        print(printable(f"{reason}What you would have heard is in {options.audio_out}"))
