import io
import json
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from signcrf import modelfile
from signcrf.crf import Weights
from signcrf.errors import SigncrfError
from signcrf.modelfile import load_model, save_model

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.model"
"""Never regenerate this file: it stands for the models that people already have."""


def contents(model):
    arrays = {"lam": model.weights.lam, "mu": model.weights.mu, **model.arrays}
    described = {name: (array.dtype, array.tolist()) for name, array in arrays.items()}
    return model.features, model.settings, model.graphs, described


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def manifest(**changes):
    with zipfile.ZipFile(FORMAT_1) as archive:
        return json.dumps(json.loads(archive.read("manifest.json")) | changes)


def test_format_1_still_opens():
    assert contents(load_model(FORMAT_1)) == (
        "network",
        {"inference": "map", "grid": [6, 8]},
        {"float": b"graph"},
        {
            "lam": (float, np.arange(6).reshape(2, 3).tolist()),
            "mu": (float, (np.arange(16).reshape(2, 2, 2, 2) / 4).tolist()),
            "means": (np.float32, [1, 2]),
        },
    )


def test_saving_is_faithful_and_repeatable(tmp_path):
    model = load_model(FORMAT_1)
    model.arrays["turned"] = np.arange(6, dtype=np.uint8).reshape(2, 3).T
    save_model(model, tmp_path / "a")
    save_model(load_model(str(tmp_path / "a")), tmp_path / "b")
    assert contents(load_model(tmp_path / "b")) == contents(model)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_names_are_shipped_models_and_paths_are_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper").write_bytes(FORMAT_1.read_bytes())
    assert load_model("paper").features == "paper"
    assert load_model("./paper").features == load_model(Path("paper")).features == "network"
    with pytest.raises(SigncrfError, match=r"papre: no such model file.*default, paper"):
        load_model("papre")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("manifest.json", manifest(format=2), "format 2.*upgrade"),
        ("manifest.json", manifest(features="sonar"), "sonar"),
        ("manifest.json", manifest(settings={"inference": "guess"}), "guess"),
        ("manifest.json", manifest(settings={"sure": float("nan")}), "damaged"),
        ("manifest.json", manifest(settings=[]), "settings"),
        ("manifest.json", manifest(graphs=["int8"]), "incomplete.*int8"),
        ("manifest.json", "[]", "damaged"),
        ("lam.npy", npy(np.zeros((3, 2))), "wrong shapes"),
        ("mu.npy", npy(np.full((2, 2, 2, 1), np.inf)), "mu holds"),
        ("arrays/means.npy", npy(np.array([np.nan])), "means holds"),
        ("arrays/means.npy", npy(np.array([{}])), "damaged"),
        (
            "lam.npy",
            npy(np.zeros(1)).replace(b"(1,), }" + b" " * 12, b"(1000000000000,), }"),
            "size",
        ),
        ("graphs/float.onnx", bytes(2**21), "at most 1 MB"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_wrong_part_is_named(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(modelfile, "MAX_BYTES", 2**20)
    with zipfile.ZipFile(FORMAT_1) as source, zipfile.ZipFile(tmp_path / "m", "w") as target:
        for member in source.infolist():
            target.writestr(member, content if member.filename == name else source.read(member))
    with pytest.raises(SigncrfError, match=message):
        load_model(tmp_path / "m")


def test_no_cut_or_changed_byte_gives_another_model(tmp_path):
    whole, expected = FORMAT_1.read_bytes(), contents(load_model(FORMAT_1))
    for i in range(0, len(whole), 3):
        (tmp_path / "cut").write_bytes(whole[:i])
        with pytest.raises(SigncrfError, match="damaged"):
            load_model(tmp_path / "cut")
        (tmp_path / "changed").write_bytes(whole[:i] + bytes([whole[i] ^ 0x55]) + whole[i + 1 :])
        if modelfile.is_model(tmp_path / "changed"):
            assert contents(load_model(tmp_path / "changed")) == expected


def test_a_failed_save_keeps_the_old_model(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    model, path = load_model(FORMAT_1), tmp_path / "kept.model"
    path.write_bytes(b"old")
    with pytest.raises(SigncrfError, match="not saved"):
        save_model(
            replace(model, weights=Weights(model.weights.lam * np.nan, model.weights.mu)), path
        )
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*kept\.model"):
        save_model(model, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
