"""Pictures of lettering, and ribbons, for the reading tests."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from signcrf.reading.ribbons import RUNGS


def board(*rows, size=48, ink="black", paper="white", frame=(1280, 720), centre=None):
    """A grey wall with a board on it, whose rows are centred."""
    picture = Image.new("RGB", frame, (120, 125, 130))
    draw = ImageDraw.Draw(picture)
    place = centre or (frame[0] / 2, frame[1] / 2)
    style = {
        "font": ImageFont.load_default(size),
        "anchor": "mm",
        "align": "center",
        "spacing": size // 3,
        "stroke_width": size // 40,
    }
    left, top, right, bottom = draw.textbbox(place, "\n".join(rows), **style)
    margin = size / 2
    draw.rectangle((left - margin, top - margin, right + margin, bottom + margin), paper)
    draw.text(place, "\n".join(rows), ink, **style)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)


def straight(x, y, width, height, degrees=0.0):
    """The ribbon of an upright box, turned about the origin."""
    ribbon = np.linspace(
        [[x, y], [x, y + height]], [[x + width, y], [x + width, y + height]], RUNGS
    )
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return ribbon @ [[cos, sin], [-sin, cos]]


def arch(x, y, radius, height, degrees):
    """The ribbon of a word bent over the point (x, y)."""
    angles = np.radians(np.linspace(-degrees / 2, degrees / 2, RUNGS))
    outwards = np.column_stack([np.sin(angles), -np.cos(angles)])
    return np.stack([outwards * (radius + height), outwards * radius], axis=1) + np.array([x, y])
