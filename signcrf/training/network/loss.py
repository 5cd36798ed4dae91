"""How far the network's maps are from their targets."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, binary_cross_entropy_with_logits, smooth_l1_loss

from .targets import Targets


def losses(outputs: tuple[Tensor, ...], targets: Targets) -> dict[str, Tensor]:
    """Each output's loss, already weighted for summing."""
    core_logits, shapes, _, cell_logits = outputs
    core_logits, cell_logits = core_logits[:, 0], cell_logits[:, 0]
    cores, weights, true_shapes, shape_weights, legible, illegible, cells, cell_weights = (
        torch.from_numpy(target).to(shapes.device) for target in targets
    )
    found = core_logits.sigmoid() * weights
    dice = 1 - (2 * (found * cores).sum() + 1) / (found.sum() + (cores * weights).sum() + 1)
    shape_error = smooth_l1_loss(shapes[:, :3], true_shapes, reduction="none", beta=0.1)
    shape_error = shape_error[:, 0] + 0.5 * shape_error[:, 1:].sum(dim=1)
    # False alarms count as illegible, so that legibility also says what is worth reading.
    false_alarms = avg_pool2d((found.detach() > 0.4).float(), 4) * (legible == 0)
    hopeless = (2 * illegible + false_alarms) * (legible == 0)
    return {
        "dice": dice,
        "cores": 4 * _cross_entropy(core_logits, cores, weights),
        "shapes": _weighted_mean(shape_error, shape_weights),
        "legible": 0.4
        * _cross_entropy(shapes[:, 3], (legible > 0).float(), shape_weights + hopeless),
        "cells": _cross_entropy(cell_logits, cells, cell_weights),
    }


def _cross_entropy(logits: Tensor, truth: Tensor, weights: Tensor) -> Tensor:
    return _weighted_mean(
        binary_cross_entropy_with_logits(logits, truth, reduction="none"), weights
    )


def _weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)
