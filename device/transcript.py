"""What was said, for the terminal and as JSON lines."""

import json
from typing import TextIO

from signcrf.console import printable

from .app import Observer
from .audio.speaker import Speech


class Printer(Observer):
    def began(self, speech: Speech) -> None:
        if speech.utterance.text:
            print(f"{speech.start:6.1f} s  {printable(speech.utterance.text)}", flush=True)


class EventWriter(Observer):
    """One line for each utterance, written when it ends. Bare cues get none."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def ended(self, speech: Speech) -> None:
        utterance = speech.utterance
        if not utterance.text:
            return
        event = {
            "event": "say",
            "t": round(speech.start, 2),
            "duration": round(speech.duration, 2),
            "kind": utterance.kind,
            "text": utterance.text,
        }
        if utterance.bearing is not None:
            event["bearing"] = round(utterance.bearing, 1)
        print(json.dumps(event), file=self._file, flush=True)
