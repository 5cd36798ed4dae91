"""The demo's street."""

from .boards import BLACK, GREEN, RED, WHITE, YELLOW, Board
from .corridor import Route

STREET = Route(
    boards=(
        Board("PHARMACY", -1.7, 6.0, 0.2, up=0.6, turn=25, paper=GREEN),
        Board("SALE\n50% OFF", -2.0, 11.0, 0.16, up=-0.3, turn=40, paper=YELLOW, ink=BLACK),
        Board("Station Rd", 2.0, 14.0, 0.1, up=0.5, turn=20, paper=WHITE, ink=BLACK),
        Board("BUS STOP", -2.1, 20.0, 0.09, up=0.9, turn=10),
        Board("FOOTPATH\nCLOSED", 0.3, 24.0, 0.09, up=-0.5, turn=0, paper=RED),
    ),
    length=20.0,
    wall=2.8,
)
