"""From labelled photographs to a model that finds and reads signs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from ...atomic import write_atomically
from ...choices import Features, Inference, Objective
from ...errors import SigncrfError
from ...features.network import SignNetwork, network_input
from ...images import read_image
from ...locating import NetworkLocator, working_scale
from ...modelfile import Model
from ...precision import Precision
from ...reading.reader import EVIDENCE, WordReader
from ...reading.recogniser import Recogniser
from ..labels import LabelledImage
from ..vocabulary import build_lexicon
from . import material
from .architecture import Network
from .descent import descend
from .export import export_graphs
from .finishing import fit_calibration, fit_crf

STEPS = 19_500
RANGE_IMAGES = 24

# Operating points, chosen on the held-out photographs of the shipped model's training sets.
WORKING_PIXELS = 896 * 512
SIGN_LOG_ODDS = 0.8
LEAST_PRESENCE = 0.6
LEAST_LEGIBILITY = 0.6
SURE = 0.3
INFERENCE = Inference.MAP


@dataclass(frozen=True)
class Rendering:
    """How many scenes to render."""

    training: int = 3500
    held_out: int = 200


def train_network(
    images: Sequence[LabelledImage],
    objective: Objective,
    work_folder: Path,
    steps: int | None = None,
    start: Path | None = None,
    rendering: Rendering = Rendering(),
) -> Model:
    """Train, or carry on from the progress in `work_folder`, and leave a checkpoint there.

    Sets whose lettering is unlabelled are left out: they say nothing about words.
    """
    training = [image for image in images if image.exhaustive and not image.held_out]
    held_out = [image for image in images if image.exhaustive and image.held_out]
    if not training or not held_out:
        raise SigncrfError(
            "a network needs more photographs with all their lettering labelled: "
            f"there are {len(training)} to train on and {len(held_out)} held out (one in seven)"
        )
    steps = STEPS if steps is None else steps
    network = load_checkpoint(start) if start else None
    work_folder.mkdir(parents=True, exist_ok=True)
    if steps or network is None:
        sampler = material.crop_sampler(training, rendering.training)
        network = descend(sampler, steps, progress_file(work_folder, training, start), network)
        del sampler
    save_checkpoint(network, work_folder / "network.safetensors")
    return _finish(network, training, held_out, objective, rendering)


def progress_file(folder: Path, images: Sequence[LabelledImage], start: Path | None) -> Path:
    """Named after the labels and the starting weights, so that no other run carries on from it."""
    digest = hashlib.sha256(start.read_bytes() if start else b"")
    for image in images:
        outlines = [(region.polygon.tolist(), region.legible) for region in image.regions]
        digest.update(ascii((image.path.name, outlines)).encode())
    return folder / f"progress-{digest.hexdigest()[:12]}.pt"


def save_checkpoint(network: Network, file: Path) -> None:
    write_atomically(file, save({k: v.contiguous() for k, v in network.state_dict().items()}))


def load_checkpoint(file: Path) -> Network:
    network = Network()
    try:
        network.load_state_dict(load_file(file))
    except (SafetensorError, RuntimeError) as error:
        raise SigncrfError(f"{file}: damaged, or not a checkpoint of this network") from error
    return network.eval()


def _finish(
    network: Network,
    training: Sequence[LabelledImage],
    held_out: Sequence[LabelledImage],
    objective: Objective,
    rendering: Rendering,
) -> Model:
    spread = training[:: max(len(training) // RANGE_IMAGES, 1)]
    samples = (read_image(image.path, upright=False) for image in spread)
    graphs = export_graphs(
        network,
        (network_input(image, working_scale(image, WORKING_PIXELS)) for image in samples),
    )
    frozen = SignNetwork(graphs[Precision.INT8])
    scenes = material.held_out_scenes(held_out, rendering.held_out)
    weights = fit_crf(frozen, scenes, WORKING_PIXELS, objective).shifted(SIGN_LOG_ODDS)
    lexicon = build_lexicon(training)
    calibration = fit_calibration(
        NetworkLocator(frozen, weights, INFERENCE, WORKING_PIXELS, LEAST_PRESENCE),
        WordReader(
            Recogniser.default(Precision.INT8),
            lexicon,
            np.zeros(len(EVIDENCE)),
            LEAST_LEGIBILITY,
            SURE,
        ),
        scenes,
    )
    settings = {
        "inference": INFERENCE,
        "working_pixels": WORKING_PIXELS,
        "least_presence": LEAST_PRESENCE,
        "least_legibility": LEAST_LEGIBILITY,
        "sure": SURE,
        "training": {"images": len(training), "held_out": len(held_out), "objective": objective},
    }
    arrays = {"lexicon": lexicon.array(), "calibration": calibration}
    return Model(Features.NETWORK, weights, settings, arrays, graphs)
