"""Run as a script with FILE and RATE: saves standard input's text as speech, through pyttsx3."""

import sys
import threading


def save(text: str, file: str, rate: int) -> None:
    import pyttsx3

    finished = threading.Event()
    engine = pyttsx3.init()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.setProperty("rate", rate)
    engine.save_to_file(text, file)
    engine.runAndWait()
    finished.wait(10)  # The first runAndWait() returns before the file is written.


if __name__ == "__main__":
    save(sys.stdin.buffer.read().decode(), sys.argv[1], int(sys.argv[2]))
