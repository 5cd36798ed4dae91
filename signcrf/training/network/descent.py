"""The training loop. Each step's crops depend on its number alone, so a resumed run is the same."""

from io import BytesIO
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from ...arrays import Array
from ...atomic import write_atomically
from ...errors import SigncrfError
from .architecture import Network
from .crops import CropSampler
from .loss import losses
from .pretrained import initialise

BATCH = 16
LEARNING_RATE = 2e-3
WEIGHT_DECAY = 0.04
WARM_UP_STEPS = 200
DECAY_SHARE = 0.45
STEM_STEPS = 500
SAVE_EVERY = 200


def learning_rate(step: int, steps: int) -> float:
    """Rises, holds, then falls to nothing; `steps` may be changed until the fall begins."""
    return LEARNING_RATE * min(
        (step + 1) / WARM_UP_STEPS, 1, (steps - step) / (DECAY_SHARE * steps)
    )


def descend(
    sampler: CropSampler, steps: int, progress_file: Path, start: Network | None
) -> Network:
    """Train up to `steps`, carrying on from `progress_file` and saving to it.

    A new run begins from `start`, or else from ImageNet weights.
    """
    torch.manual_seed(0)
    network = (start or Network()).to(memory_format=torch.channels_last)
    saved = _saved_progress(progress_file)
    if saved:
        network.load_state_dict(saved["network"])
    elif start is None:
        initialise(network, lambda step: _stem_batch(sampler, step), STEM_STEPS)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device, memory_format=torch.channels_last).train()
    network.stem.eval().requires_grad_(False).zero_grad()
    optimiser = _optimiser(network)
    if saved:
        optimiser.load_state_dict(saved["optimiser"])
    done = saved["step"] if saved else 0
    recent = []
    for step in (bar := tqdm(range(done, steps), "Training", steps, initial=done, disable=None)):
        for group in optimiser.param_groups:
            group["lr"] = learning_rate(step, steps)
        pixels, targets = sampler.batch(np.random.default_rng([1, step]), BATCH)
        parts = losses(network(_tensor(pixels).to(device)), targets)
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0, foreach=True)
        optimiser.step()
        recent.append([part.item() for part in parts.values()])
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            bar.set_postfix(dict(zip(parts, np.mean(recent, axis=0), strict=True)))
            recent.clear()
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(state | {"step": step + 1}, file := BytesIO())
            write_atomically(progress_file, file.getvalue())
    return network.cpu().eval()


def _saved_progress(file: Path) -> dict[str, Any] | None:
    if not file.exists():
        return None
    try:
        return torch.load(file, "cpu", weights_only=True)
    except (RuntimeError, EOFError, OSError, UnpicklingError) as error:
        raise SigncrfError(f"{file}: damaged; delete it to train from the start") from error


def _optimiser(network: Network) -> torch.optim.AdamW:
    trained = [weights for weights in network.parameters() if weights.requires_grad]
    groups = [
        {"params": [w for w in trained if w.ndim > 1], "weight_decay": WEIGHT_DECAY},
        {"params": [w for w in trained if w.ndim == 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99))


def _stem_batch(sampler: CropSampler, step: int) -> Tensor:
    pixels, _ = sampler.batch(np.random.default_rng([0, step]), BATCH)
    return _tensor(pixels[:, 72:184, 72:184])


def _tensor(pixels: Array) -> Tensor:
    return torch.from_numpy(pixels).permute(0, 3, 1, 2).float()
