"""Reads COCO sets: a `labels.json` beside its images."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from .labels import LabelledImage, Region


def read_sets(paths: list[Path]) -> list[LabelledImage]:
    return [image for path in paths for file in sorted(path.rglob("labels.json")) for image in read_coco(file)]


def read_coco(file: Path) -> list[LabelledImage]:
    coco = json.loads(file.read_bytes())
    names = {category["id"]: category["name"] for category in coco["categories"]}
    regions = defaultdict(list)
    for note in coco["annotations"]:
        regions[note["image_id"]].append(
            Region(
                np.reshape(note["segmentation"][0], (-1, 2)).astype(float),
                names[note["category_id"]],
                note["attributes"].get("text", ""),
                not note["iscrowd"],
            )
        )
    used = {region.category for found in regions.values() for region in found}
    return [
        LabelledImage(file.parent / i["file_name"], i["width"], i["height"], tuple(regions[i["id"]]), not used or "text" in used)
        for i in coco["images"]
    ]
