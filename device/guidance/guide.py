"""Decides what the wearer hears next.

Faults and answers interrupt. Warnings and finds go next. Everything else waits for a pause and
for the speech budget. The loop reports what happens, and asks `next` whenever it likes.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..controls.actions import Action, Press
from ..controls.menu import STEPS, Menu, Outcome
from ..settings import Settings
from ..vision.geometry import Pose
from ..vision.sightings import View
from . import answers
from .answers import Identity
from .faults import SIGHT, Fault, Faults
from .language import Language
from .narrator import Narrator
from .phrasing import Phrasing
from .remarks import Rank, Remark
from .utterances import Cue, Kind, Utterance

MENU_SECONDS = 10.0
TICK_SECONDS = 60.0
BREATH_SECONDS = 0.3
RETRY_SECONDS = 2.0
SURVEY_LOOKS = 2
"""Reading everything takes two thorough looks, so that readings can agree."""


def _nothing() -> None:
    pass


@dataclass(frozen=True)
class _Turn:
    """An utterance under way, and how to take it back if it is not heard."""

    utterance: Utterance
    unheard: Callable[[], None] = _nothing
    remark: Remark | None = None
    requested: bool = False


class Guide:
    def __init__(self, settings: Settings, language: Language, identity: Identity) -> None:
        self.settings = settings
        self.language = language
        self.faults = Faults()
        self.muted = False
        self.leaving = False
        self._identity = identity
        self._phrasing = Phrasing(language)
        self._narrator = Narrator(language, reads=identity.reads)
        self._narrator.search_for(settings.find)
        self._menu = Menu(self._phrasing)
        self._script: deque[Utterance | Remark] = deque()
        self._notices: deque[Utterance] = deque()
        self._interrupting = False
        self._touring = False
        self._turn: _Turn | None = None
        self._last_sign: Remark | None = None
        self._survey: tuple[float, int] | None = None
        self._quiet_since = -math.inf
        self._asked_at = 0.0
        self._retry_at: float | None = None

    @property
    def surveying(self) -> bool:
        """Whether the wearer is waiting for everything in view."""
        return self._survey is not None

    @property
    def has_finished(self) -> bool:
        return self.leaving and not self._script and self._turn is None

    def greet(self) -> None:
        self._script.append(self._phrasing.phrase("ready", Cue.START))
        if self.settings.find:
            self._script.append(self._phrasing.about_target("finding", self.settings.find))
        if self.settings.tour and self._identity.controls:
            self._script += self._tour()
        self._interrupting = True

    def notify(self, problem: str) -> None:
        """Say once, as a fault, something that has no end to announce."""
        self._notices.append(self._phrasing.fault(problem))

    def see(self, view: View) -> None:
        self._narrator.see(view)
        if self._survey and view.thorough and view.time >= self._survey[0]:
            asked, looks = self._survey
            self._survey = asked, looks + 1
            if looks + 1 >= SURVEY_LOOKS or not view.unsettled:
                self._survey = None
                found = answers.everything(view, self._phrasing)
                self._script += found or [self._phrasing.phrase("nothing_seen")]

    def act(self, press: Press, now: float) -> None:
        """Every press ends whatever was being said. The loop silences the speaker first."""
        if self.leaving:
            return
        self._script.clear()
        self._survey, self._asked_at = None, now
        self._end_tour()
        if press == Action.MUTE:
            self.muted = True
            self._menu.close()
        else:
            self._script += self._answer(press, now)
        self._interrupting = bool(self._script)

    def next(self, now: float, pose: Pose) -> Utterance | None:
        """What to say now. If something is being said, it is to be cut off for this."""
        self._time_out(now)
        turn = self._interruption(now, pose)
        if turn is None and self._turn is None:
            turn = self._in_turn(now, pose) if self._retry_at is None else self._probe(now)
        if turn is None:
            return None
        self.ended(now, heard=False)
        self._turn = turn
        return turn.utterance

    def started(self, now: float, duration: float) -> None:
        if self._turn and (remark := self._turn.remark):
            self._narrator.said(remark, now, duration)
            if remark.rank not in (Rank.UNREAD, Rank.HOLD):
                self._last_sign = remark

    def ended(self, now: float, *, heard: bool) -> None:
        if self._turn:
            if not heard:
                self._turn.unheard()
            self._turn, self._quiet_since = None, now

    def sound_failed(self, now: float) -> None:
        """Nobody heard it. Everything waits until the headset is back."""
        self.ended(now, heard=False)
        self._retry_at = now + RETRY_SECONDS

    def _probe(self, now: float) -> _Turn | None:
        """If this plays, it tells the wearer that sound is back. If not, it fails again."""
        if self._retry_at is None or now < self._retry_at:
            return None
        self._retry_at = None
        return _Turn(Utterance(Kind.STATUS, cue=Cue.START), requested=True)

    def _interruption(self, now: float, pose: Pose) -> _Turn | None:
        if self._interrupting:
            self._interrupting = False
            return self._from_script(pose)
        current = self._turn
        protected = current and (current.requested or current.utterance.kind is Kind.FAULT)
        if protected or self.muted or self.leaving or self._retry_at is not None:
            return None
        if news := self.faults.news():
            return self._fault_news(*news) if news[1] or current is None else None
        if self._notices:
            notice = self._notices.popleft()
            return _Turn(notice, partial(self._notices.appendleft, notice))
        return None

    def _in_turn(self, now: float, pose: Pose) -> _Turn | None:
        busy = bool(self._script) or self._menu.is_open or self.surveying
        if not (self.muted or self.leaving or Fault.CAMERA in self.faults.active):
            least = Rank.WARNING if busy else Rank.UNREAD
            if remark := self._narrator.choose(now, pose, self._quiet_since, least):
                clock_face = self.settings.clock_face
                utterance = self._phrasing.unprompted(
                    remark, remark.bearing(pose), clock_face=clock_face
                )
                return _Turn(utterance, partial(self._narrator.unsaid, remark), remark)
        if self._script:
            return self._from_script(pose) if now - self._quiet_since >= BREATH_SECONDS else None
        self._end_tour()
        if self.settings.tick and now - max(self._quiet_since, self._asked_at) >= TICK_SECONDS:
            return _Turn(Utterance(Kind.STATUS, cue=Cue.MUTED_TICK if self.muted else Cue.TICK))
        return None

    def _from_script(self, pose: Pose) -> _Turn:
        line = self._script.popleft()
        unheard = _nothing if self.leaving else partial(self._script.appendleft, line)
        if isinstance(line, Remark):
            bearing = answers.fresh_bearing(line, self._narrator, pose)
            if bearing is None:
                line = self._phrasing.out_of_view(line)
            else:
                line = self._phrasing.remark(line, bearing, clock_face=self.settings.clock_face)
        return _Turn(line, unheard, requested=True)

    def _fault_news(self, fault: Fault, begun: bool) -> _Turn:
        self.faults.toggle_told(fault)
        text = self.language.say(fault if begun else f"{fault}_cleared")
        utterance = self._phrasing.message(text, Kind.FAULT, Cue.FAULT if begun else None)
        return _Turn(utterance, partial(self.faults.toggle_told, fault))

    def _time_out(self, now: float) -> None:
        if self._survey and Fault.CAMERA in self.faults.active:
            self._survey = None
        idle = now - max(self._quiet_since, self._asked_at)
        if self._menu.is_open and self._turn is None and idle >= MENU_SECONDS:
            self._menu.close()
            self._script.append(self._phrasing.phrase("menu_closed"))

    def _answer(self, press: Press, now: float) -> Sequence[Utterance | Remark]:
        phrasing, target = self._phrasing, self.settings.find
        if press == Action.HELD:
            return [Utterance(Kind.STATUS, cue=Cue.HELD)]
        if press == Action.STATUS:
            faults = self.faults.active
            return [answers.status(phrasing, self._identity, faults, target, now, muted=self.muted)]
        if press == Action.SHUT_DOWN:
            self.leaving = True
            return [phrasing.phrase("goodbye", Cue.STOP)]
        was_muted, self.muted = self.muted, False
        if was_muted and press == Action.REPEAT:
            return [phrasing.phrase("unmuted")]
        if outcome := self._in_menu(press):
            return self._apply(outcome, now)
        self._menu.close()
        if press == Action.TOUR:
            return self._tour()
        if press == Action.END_SEARCH:
            ending = phrasing.phrase("search_ended" if target else "no_search")
            return self._apply(Outcome(ending, replace(self.settings, find="")), now)
        return self._about_signs(press, now)

    def _in_menu(self, press: Press) -> Outcome | None:
        menu, settings = self._menu, self.settings
        if press.isdigit():
            return menu.add_digit(press, settings)
        if press in STEPS:
            return menu.adjust(Action(press), settings)
        if press == Action.MENU:
            return menu.step(settings)
        if press == Action.UNDO or (menu.is_open and press == Action.READ_ALL):
            return menu.undo(settings)
        return menu.choose(settings) if menu.is_open and press == Action.REPEAT else None

    def _apply(self, outcome: Outcome, now: float) -> Sequence[Utterance | Remark]:
        if outcome.settings.find and not self._identity.reads:
            return [self._phrasing.phrase("cannot_read")]
        searched, self.settings = self.settings.find, outcome.settings
        if self.settings.find != searched:
            self._narrator.search_for(self.settings.find)
            self._last_sign = None
        if outcome.action:
            return self._answer(outcome.action, now)
        return [outcome.say] if outcome.say else []

    def _about_signs(self, press: Press, now: float) -> Sequence[Utterance | Remark]:
        if blind := [fault for fault in self.faults.active if fault in SIGHT - {Fault.DARK}]:
            return [self._phrasing.phrase(blind[0])]
        if press == Action.READ_ALL:
            self._survey = now, 0
            return [Utterance(Kind.STATUS, cue=Cue.WORKING)]
        if self._last_sign:
            return [self._last_sign]
        if self.settings.find:
            return [self._phrasing.about_target("not_seen", self.settings.find)]
        return [self._phrasing.phrase("nothing_yet")]

    def _tour(self) -> list[Utterance]:
        self._touring = True
        lines = self.language.tours[self._identity.controls]
        return [self._phrasing.message(line) for line in lines]

    def _end_tour(self) -> None:
        if self._touring:
            self._touring = False
            self.settings = replace(self.settings, tour=False)
