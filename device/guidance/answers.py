"""Answers to the wearer's questions. Those about signs are worded only when their turn comes."""

from dataclasses import dataclass, replace

from ..vision.geometry import Pose
from ..vision.sightings import View
from .faults import Fault
from .narrator import Narrator
from .phrasing import Phrasing
from .remarks import Rank, Remark
from .summary import in_full
from .tokens import tokens_of
from .utterances import Utterance

WORDS_AT_A_TIME = 16
MOST_UNREAD = 2


@dataclass(frozen=True)
class Identity:
    """What does not change during a run. A `model_version` of 0 is the factory's.

    `controls` names the tour to give, and is empty with neither buttons nor a keyboard.
    """

    reads: bool = True
    model_version: int = 0
    controls: str = "buttons"


def everything(view: View, phrasing: Phrasing) -> list[Remark]:
    """Each sign in full from left to right, a long one in parts, then the largest unread ones."""
    language = phrasing.language
    remarks = [in_full(each, tokens_of(each, language), language) for each in view.sightings]
    read = sorted((r for r in remarks if r.tokens), key=lambda remark: remark.spot.bearing)
    unread = sorted((r for r in remarks if not r.tokens), key=lambda remark: -remark.size)
    return [part for remark in read for part in _parts(remark)] + unread[:MOST_UNREAD]


def fresh_bearing(remark: Remark, narrator: Narrator, pose: Pose) -> float | None:
    """Where the sign is now, or None if it is no longer in view."""
    view, latest = narrator.view, narrator.memory.latest(remark)
    latest = next((each for each in view.sightings if each.place == latest.place), latest)
    if latest not in view.sightings or latest.pose.breaks != pose.breaks:
        return None
    wanted = {token.key for token in remark.tokens}
    tokens = tuple(t for t in tokens_of(latest, narrator.language) if t.key in wanted)
    if wanted and not tokens:
        return None
    bearing = Remark(latest, Rank.ORDINARY, tokens).bearing(pose)
    return bearing if abs(bearing) <= view.fov / 2 else None


def status(
    phrasing: Phrasing,
    identity: Identity,
    faults: list[Fault],
    target: str,
    now: float,
    *,
    muted: bool,
) -> Utterance:
    say = phrasing.language.say
    hours, minutes = divmod(int(now // 60), 60)
    version = identity.model_version
    parts = [
        *([phrasing.phrase("muted")] if muted else []),
        *([phrasing.phrase(fault) for fault in faults] or [phrasing.phrase("working")]),
        *([phrasing.about_target("finding", target)] if target else []),
        phrasing.phrase(
            "running",
            hours=say("hour" if hours == 1 else "hours", count=hours),
            minutes=say("minute" if minutes == 1 else "minutes", count=minutes),
        ),
        phrasing.phrase("model" if version else "factory_model", version=version),
        phrasing.phrase("charge"),
    ]
    text, said = ". ".join(p.text for p in parts), ". ".join(p.spoken for p in parts)
    return phrasing.message(text, said=said)


def _parts(remark: Remark) -> list[Remark]:
    """Split between rows where possible, so that qualifiers stay with their words."""
    parts, rest = [], remark.tokens
    while len(rest) > WORDS_AT_A_TIME:
        breaks = [i for i in range(1, WORDS_AT_A_TIME + 1) if rest[i].row != rest[i - 1].row]
        cut = max(breaks, default=WORDS_AT_A_TIME)
        parts.append(rest[:cut])
        rest = rest[cut:]
    return [replace(remark, tokens=tokens) for tokens in [*parts, rest]]
