import os

import onnx
import pytest
import yaml

from signcrf.errors import SigncrfError
from signcrf.precision import Precision
from signcrf.reading.decoding import decode
from signcrf.reading.recogniser import Recogniser, default_weights
from tests.lettering import board, straight

PICTURE = board("Gate 207", size=40, frame=(240, 80))


def read(recogniser):
    probabilities = recogniser(PICTURE, straight(30, 16, 180, 48), quick=True)
    return [token.text for token in decode(probabilities, recogniser.alphabet)]


@pytest.mark.parametrize("precision", [Precision.FLOAT, Precision.INT8])
def test_the_derived_forms_read_and_know_no_cjk(precision):
    recogniser = Recogniser.default(precision)
    assert read(recogniser) == ["Gate", "207"]
    assert set("éßñ£9") < set(recogniser.alphabet)
    assert max(recogniser.alphabet) < "\u2e80"


def test_the_cache_is_reused_and_rebuilt_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGNCRF_CACHE", str(tmp_path))
    Recogniser.default(Precision.INT8)
    (cached,) = tmp_path.iterdir()
    whole = cached.read_bytes()
    os.utime(cached, (0, 0))
    Recogniser.default(Precision.INT8)
    assert cached.stat().st_mtime == 0
    cached.write_bytes(whole[: len(whole) // 2])
    assert read(Recogniser.default(Precision.INT8)) == ["Gate", "207"]
    assert cached.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SIGNCRF_CACHE", str(tmp_path / "file" / "cache"))
    assert read(Recogniser.default(Precision.INT8)) == ["Gate", "207"]


@pytest.fixture
def paddle_folder(tmp_path):
    """The default weights laid out as PaddlePaddle publishes a recogniser."""
    model = onnx.load(default_weights())
    characters = model.metadata_props.pop().value.rstrip("\n").split("\n")
    onnx.save(model, tmp_path / "inference.onnx")
    settings = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": characters}}
    (tmp_path / "inference.yml").write_text(yaml.dump(settings, allow_unicode=True), "utf-8")
    return tmp_path


def test_another_reader_keeps_its_whole_alphabet(paddle_folder):
    recogniser = Recogniser.from_folder(paddle_folder)
    assert read(recogniser) == ["Gate", "207"]
    assert "出" in recogniser.alphabet


def test_a_faulty_reader_is_refused_with_the_cause(paddle_folder):
    def refused(cause):
        with pytest.raises(SigncrfError, match=cause):
            Recogniser.from_folder(paddle_folder)

    (paddle_folder / "inference.yml").write_text("PostProcess: {character_dict: [a, b]}")
    refused("alphabet has 2 characters")
    (paddle_folder / "inference.yml").unlink()
    refused("inference.yml: no alphabet")
    (paddle_folder / "inference.onnx").write_text("version https://git-lfs")
    refused("inference.onnx is damaged")
    (paddle_folder / "inference.onnx").unlink()
    refused("0 are here")
