import cv2
import numpy as np
import pytest

from signcrf.errors import SigncrfError
from signcrf.training.coco import read_sets
from signcrf.training.icdar import read_icdar

LABELS = "1,2,30,2,30,12,1,12,$1,000\n5,20,25,20,25,28,5,28,###\n"


@pytest.fixture
def folder(tmp_path):
    cv2.imwrite(str(tmp_path / "img_1.jpg"), np.zeros((40, 60, 3), np.uint8))
    return tmp_path


@pytest.mark.parametrize("text", [LABELS, "\ufeff" + LABELS.replace("\n", "\r\n") + "\r\n"])
def test_commas_stay_in_the_text_and_hashes_are_illegible(folder, text):
    (folder / "gt_img_1.txt").write_bytes(text.encode())
    (image,) = read_icdar(folder, folder)
    assert (image.width, image.height) == (60, 40)
    assert [(r.text, r.legible) for r in image.regions] == [("$1,000", True), ("", False)]
    assert image.regions[0].polygon.tolist() == [[1, 2], [30, 2], [30, 12], [1, 12]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"1,2,3,4,word", "line 1: not eight numbers"), (LABELS.encode("utf-16"), "not UTF-8")],
)
def test_faults_name_the_file(folder, content, cause):
    (folder / "gt_img_1.txt").write_bytes(content)
    with pytest.raises(SigncrfError, match=f"gt_img_1.txt.*{cause}"):
        read_icdar(folder, folder)


def test_published_files_agree_with_their_coco_form(data):
    published = data / "label-samples" / "icdar"
    converted = {image.path.stem: image for image in read_sets([data / "train" / "icdar2015"])}
    images = read_icdar(published, published)
    assert len(images) == 2
    for image in images:
        ours, theirs = (
            [(r.text, r.legible, r.polygon.tolist()) for r in labels.regions]
            for labels in (image, converted[image.path.stem])
        )
        assert ours == theirs
