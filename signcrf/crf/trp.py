"""Tree reparameterisation (Wainwright, Jaakkola and Willsky, 2003), in its message form.

A round runs exact inference on two spanning combs in turn, holding the messages on the other
edges. With two labels a message is one number, the factor by which it multiplies a cell's odds
of sign, so the rounds call no logarithm or exponential.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import kernel
from .potentials import Potentials

TOLERANCE = 1e-6
MAX_ROUNDS = 100
UNDAMPED_ROUNDS = 50

# Far beyond certainty, yet small enough that no product of odds overflows a float64.
MAX_FIELD, MAX_COUPLING = 170.0, 40.0

FROM_ABOVE, FROM_BELOW, FROM_LEFT, FROM_RIGHT = range(4)


class Beliefs(NamedTuple):
    """Where the messages came to rest."""

    odds: Array
    """(rows, columns): marginal or max-marginal odds of sign"""
    messages: Array
    """(4, rows, columns): what each cell hears from each side"""
    horizontal: Array
    """The exponentials of the couplings"""
    vertical: Array
    converged: bool

    @property
    def probabilities(self) -> Array:
        return self.odds / (1 + self.odds)


def propagate(
    model: Potentials, *, maximise: bool = False, tolerance: float = TOLERANCE
) -> Beliefs:
    """Sum-product, or max-product, until no message changes by the ratio `tolerance`."""
    prior = _exponential(model.field, MAX_FIELD)
    horizontal = _exponential(model.horizontal, MAX_COUPLING)
    vertical = _exponential(model.vertical, MAX_COUPLING)
    messages = np.ones((4, *prior.shape))
    converged = _run_rounds(prior, horizontal, vertical, messages, maximise, tolerance)
    return Beliefs(prior * messages.prod(axis=0), messages, horizontal, vertical, converged)


def backtrack(beliefs: Beliefs) -> Array:
    """Signs from max-marginals, decided along one comb so that ties resolve consistently."""
    return _backtrack(*beliefs[:4])


def bethe(model: Potentials, beliefs: Beliefs) -> tuple[float, Potentials]:
    """The Bethe approximation of log Z, and its derivatives with respect to the potentials:
    each cell's chance of being sign, and each edge's chance that its cells agree."""
    log_z, horizontal, vertical = _bethe(*model, *beliefs[:4])
    return log_z, Potentials(beliefs.probabilities, horizontal, vertical)


def _exponential(values: Array, limit: float) -> Array:
    return np.exp(np.minimum(np.maximum(values, -limit), limit))


@kernel(error_model="numpy", inline="always")
def _message(odds: float, agreement: float, old: float, maximise: bool, damp: bool) -> float:
    """What a cell tells a neighbour, given its odds without that neighbour's own message."""
    if maximise:
        new = max(odds * agreement, 1.0) / max(odds, agreement)
    else:
        new = (odds * agreement + 1.0) / (odds + agreement)
    return math.sqrt(new * old) if damp else new


@kernel(error_model="numpy")
def _comb(
    prior: Array,
    spine: Array,
    teeth: Array,
    above: Array,
    below: Array,
    left: Array,
    right: Array,
    maximise: bool,
    damp: bool,
) -> None:
    """Exact inference on the first row and all columns: up the teeth, along the spine, down."""
    rows, columns = prior.shape
    for r in range(rows - 1, 0, -1):
        for c in range(columns):
            odds = prior[r, c] * left[r, c] * right[r, c] * below[r, c]
            below[r - 1, c] = _message(odds, teeth[r - 1, c], below[r - 1, c], maximise, damp)
    for c in range(columns - 1, 0, -1):
        odds = prior[0, c] * below[0, c] * right[0, c]
        right[0, c - 1] = _message(odds, spine[0, c - 1], right[0, c - 1], maximise, damp)
    for c in range(columns - 1):
        odds = prior[0, c] * below[0, c] * left[0, c]
        left[0, c + 1] = _message(odds, spine[0, c], left[0, c + 1], maximise, damp)
    for r in range(rows - 1):
        for c in range(columns):
            odds = prior[r, c] * left[r, c] * right[r, c] * above[r, c]
            above[r + 1, c] = _message(odds, teeth[r, c], above[r + 1, c], maximise, damp)


@kernel
def _run_rounds(
    prior: Array,
    horizontal: Array,
    vertical: Array,
    messages: Array,
    maximise: bool,
    tolerance: float,
) -> bool:
    above, below = messages[FROM_ABOVE], messages[FROM_BELOW]
    left, right = messages[FROM_LEFT], messages[FROM_RIGHT]
    now = messages.reshape(-1)
    before = now.copy()
    for round_ in range(MAX_ROUNDS):
        damp = round_ >= UNDAMPED_ROUNDS
        _comb(prior.T, vertical.T, horizontal.T, left.T, right.T, above.T, below.T, maximise, damp)
        _comb(prior, horizontal, vertical, above, below, left, right, maximise, damp)
        moving = 0
        for i in range(len(now)):
            moving += abs(now[i] - before[i]) > tolerance * before[i]
            before[i] = now[i]
        if moving == 0:
            return True
    return False


@kernel(error_model="numpy")
def _backtrack(odds: Array, messages: Array, horizontal: Array, vertical: Array) -> Array:
    signs = np.empty(odds.shape, np.bool_)
    signs[0, 0] = odds[0, 0] > 1
    for c in range(1, odds.shape[1]):
        pull = horizontal[0, c - 1] if signs[0, c - 1] else 1 / horizontal[0, c - 1]
        signs[0, c] = odds[0, c] * pull > messages[FROM_LEFT, 0, c]
    for r in range(1, odds.shape[0]):
        for c in range(odds.shape[1]):
            pull = vertical[r - 1, c] if signs[r - 1, c] else 1 / vertical[r - 1, c]
            signs[r, c] = odds[r, c] * pull > messages[FROM_ABOVE, r, c]
    return signs


@kernel(error_model="numpy")
def _bethe(
    field: Array,
    log_horizontal: Array,
    log_vertical: Array,
    odds: Array,
    messages: Array,
    horizontal: Array,
    vertical: Array,
) -> tuple[float, Array, Array]:
    """log Z = sum of log Z_v, plus sum of log(Z_uv / (Z_u Z_v)), plus what the limits cut off."""
    log_z = 0.0
    for r in range(odds.shape[0]):
        for c in range(odds.shape[1]):
            log_z += math.log(1 + odds[r, c]) + max(field[r, c] - MAX_FIELD, 0.0)
    chances = np.empty(horizontal.shape), np.empty(vertical.shape)
    for d, (agreement, coupling, forward, backward) in enumerate(
        (
            (horizontal, log_horizontal, messages[FROM_LEFT], messages[FROM_RIGHT]),
            (vertical, log_vertical, messages[FROM_ABOVE], messages[FROM_BELOW]),
        )
    ):
        chance = chances[d]
        for r in range(agreement.shape[0]):
            for c in range(agreement.shape[1]):
                u, v = (r, c), (r + d, c + 1 - d)
                first, second = odds[u] / backward[u], odds[v] / forward[v]
                agreeing = agreement[u] * (1 + first * second)
                total = agreeing + first + second
                chance[u] = agreeing / total
                log_z += math.log(total / ((1 + odds[u]) * (1 + odds[v])))
                log_z += max(coupling[u] - MAX_COUPLING, 0.0)
    return log_z, chances[0], chances[1]
