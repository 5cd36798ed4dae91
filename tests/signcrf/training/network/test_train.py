"""Needs the `train` extra and the rendering packages, which `make test-slow` installs."""

from pathlib import Path

import numpy as np
import pytest

from signcrf.choices import Objective
from signcrf.detector import Detector
from signcrf.errors import SigncrfError
from signcrf.modelfile import save_model
from signcrf.training.coco import read_sets
from tests.lettering import board

pytestmark = pytest.mark.slow
CHECKPOINT = Path(__file__).parents[4] / "checkpoints" / "default.safetensors"


@pytest.fixture(scope="module")
def photographs(data):
    return read_sets([data / "train" / "icdar2015"])[:100]


def test_an_interrupted_run_ends_with_the_same_weights(photographs, tmp_path, monkeypatch):
    from signcrf.training.network import descent, material

    monkeypatch.setattr(descent, "STEM_STEPS", 5)
    monkeypatch.setattr(descent, "SAVE_EVERY", 2)
    sampler = material.crop_sampler(photographs[:8], rendered=6)
    whole = descent.descend(sampler, 5, tmp_path / "whole.pt", None).state_dict()

    def interrupt_at_three(step, steps, rate=descent.learning_rate):
        if step == 3:
            raise KeyboardInterrupt
        return rate(step, steps)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(descent, "learning_rate", interrupt_at_three)
        descent.descend(sampler, 5, tmp_path / "parts.pt", None)
    assert (tmp_path / "parts.pt").exists()
    resumed = descent.descend(sampler, 5, tmp_path / "parts.pt", None).state_dict()
    for name, weights in whole.items():
        np.testing.assert_array_equal(resumed[name], weights, name)


def test_the_committed_checkpoint_trains_on_into_a_model_that_reads(photographs, tmp_path):
    from signcrf.training.network.train import Rendering, load_checkpoint, train_network

    model = train_network(photographs, Objective.TRP, tmp_path, 3, CHECKPOINT, Rendering(10, 20))
    save_model(model, tmp_path / "new.model")
    signs = Detector.load(tmp_path / "new.model").detect(board("Pharmacy"))
    assert [sign.text for sign in signs] == ["Pharmacy"]
    before, after = map(load_checkpoint, (CHECKPOINT, tmp_path / "network.safetensors"))
    assert not before.cores.weight.equal(after.cores.weight)


def test_other_labels_never_resume_a_run(photographs, tmp_path):
    from signcrf.training.network.train import progress_file

    runs = [(photographs, None), (photographs[1:], None), (photographs, CHECKPOINT)]
    assert len({progress_file(tmp_path, *run) for run in runs}) == 3


def test_bad_input_is_refused_before_training(photographs, tmp_path):
    from signcrf.training.network.train import train_network

    with pytest.raises(SigncrfError, match="needs more photographs"):
        train_network(photographs[:1], Objective.TRP, tmp_path)
    (tmp_path / "junk").write_text("junk")
    with pytest.raises(SigncrfError, match="not a checkpoint"):
        train_network(photographs, Objective.TRP, tmp_path, start=tmp_path / "junk")


def test_rendered_labels_are_what_the_scenes_say():
    from signcrf.training.measures import score_images
    from signcrf.training.network.material import held_out_scenes

    detector = Detector.load()
    scores = score_images(
        (labels, detector.detect(pixels)) for labels, pixels in held_out_scenes([], 40)
    )
    assert scores.sign_free > 10
    assert scores.words.recall > 0.5
