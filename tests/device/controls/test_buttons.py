import os
import pty
import select
import signal
import termios
from contextlib import closing

import pytest
from gpiozero.pins.mock import MockFactory

from device.controls.actions import Action
from device.controls.buttons import MENU_PIN, QUIET_PIN, READ_PIN, Buttons
from device.controls.keyboard import Keyboard
from device.controls.signals import Signals
from signcrf.errors import SigncrfError


@pytest.fixture
def pins():
    with closing(MockFactory()) as factory:
        yield factory
        factory.reset()


@pytest.mark.parametrize(
    ("pin", "seconds", "while_down", "on_release"),
    [
        (QUIET_PIN, 0.0, [Action.MUTE], []),
        (QUIET_PIN, 9.0, [Action.MUTE], []),
        (READ_PIN, 0.2, [], [Action.REPEAT]),
        (READ_PIN, 1.0, [Action.HELD], [Action.READ_ALL]),
        (READ_PIN, 3.5, [Action.HELD, Action.END_SEARCH], []),
        (MENU_PIN, 0.2, [], [Action.MENU]),
        (MENU_PIN, 1.0, [Action.HELD], [Action.STATUS]),
        (MENU_PIN, 9.0, [Action.HELD, Action.SHUT_DOWN], []),
    ],
)
def test_presses_and_holds(pins, pin, seconds, while_down, on_release):
    now = 0.0
    with closing(Buttons(pins, lambda: now, bounce=None)) as buttons:
        pins.pin(pin).drive_low()
        asked = buttons.poll()
        while now < seconds:
            now += 0.1
            asked += buttons.poll()
        pins.pin(pin).drive_high()
        assert (asked, buttons.poll()) == (while_down, on_release)


def test_quick_presses_between_polls_are_not_lost(pins):
    with closing(Buttons(pins, lambda: 0.0, bounce=None)) as buttons:
        for pin in (MENU_PIN, MENU_PIN, READ_PIN):
            pins.pin(pin).drive_low()
            pins.pin(pin).drive_high()
        assert buttons.poll() == [Action.MENU, Action.MENU, Action.REPEAT]


def test_pins_in_use_are_named(pins):
    with closing(Buttons(pins)), pytest.raises(SigncrfError, match="buttons cannot be used"):
        Buttons(pins)


def test_keys_need_no_enter_and_the_terminal_is_restored():
    typist, terminal = pty.openpty()
    usual = termios.tcgetattr(terminal)
    with closing(Keyboard(terminal)) as keyboard:
        assert keyboard.poll() == []
        os.write(typist, b" S\x1b[15~\x1bOQ2z\x7f")
        select.select([terminal], [], [], 30)
        assert keyboard.poll() == [Action.MUTE, Action.STATUS, "2", Action.UNDO]
    assert termios.tcgetattr(terminal) == usual
    os.close(typist)
    os.close(terminal)


def test_a_stop_signal_becomes_a_shut_down():
    usual = signal.getsignal(signal.SIGTERM)
    with closing(Signals()) as signals:
        signal.raise_signal(signal.SIGTERM)
        assert (signals.poll(), signals.poll()) == ([Action.SHUT_DOWN], [])
    assert signal.getsignal(signal.SIGTERM) == usual
