"""Each cell given its neighbours' labels: the basis of ICM and of pseudo-likelihood."""

import numpy as np

from ..arrays import Array
from ..compiled import kernel
from .potentials import Potentials

MAX_SWEEPS = 100


def conditional_log_odds(model: Potentials, signs: Array) -> Array:
    """Each cell's log-odds of sign when its neighbours are held at the boolean `signs`."""
    return _all_log_odds(*model, signs)


def icm(model: Potentials, start: Array) -> tuple[Array, bool]:
    """Iterated conditional modes from the boolean `start`. Returns signs, and if they settled."""
    signs = start.copy()
    return signs, _climb(*model, signs)


def probability(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


@kernel(inline="always")
def _log_odds(
    field: Array, horizontal: Array, vertical: Array, signs: Array, r: int, c: int
) -> float:
    total = field[r, c]
    if c > 0:
        total += horizontal[r, c - 1] * (2 * signs[r, c - 1] - 1)
    if c < horizontal.shape[1]:
        total += horizontal[r, c] * (2 * signs[r, c + 1] - 1)
    if r > 0:
        total += vertical[r - 1, c] * (2 * signs[r - 1, c] - 1)
    if r < vertical.shape[0]:
        total += vertical[r, c] * (2 * signs[r + 1, c] - 1)
    return total


@kernel
def _all_log_odds(field: Array, horizontal: Array, vertical: Array, signs: Array) -> Array:
    result = np.empty(field.shape)
    for r in range(field.shape[0]):
        for c in range(field.shape[1]):
            result[r, c] = _log_odds(field, horizontal, vertical, signs, r, c)
    return result


@kernel
def _climb(field: Array, horizontal: Array, vertical: Array, signs: Array) -> bool:
    """Updating all cells at once can cycle, so the chequerboard's colours take turns."""
    for _ in range(MAX_SWEEPS):
        settled = True
        for colour in range(2):
            for r in range(field.shape[0]):
                for c in range((r + colour) % 2, field.shape[1], 2):
                    log_odds = _log_odds(field, horizontal, vertical, signs, r, c)
                    if log_odds < 0 if signs[r, c] else log_odds > 0:
                        signs[r, c] = not signs[r, c]
                        settled = False
        if settled:
            return True
    return False
