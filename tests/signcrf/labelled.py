"""Small labelled sets, drawn on the spot."""

import json

import cv2
import numpy as np

WIDTH, HEIGHT = 512, 384
CELL = 64


def street(seed):
    """Smooth blotches with one lettered board, two cells wide. Returns it and the board's box."""
    rng = np.random.default_rng(seed)
    blotches = rng.integers(40, 220, (6, 8, 3), np.uint8)
    image = cv2.resize(blotches, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    x, y = (int(CELL * cell) for cell in rng.integers(0, (7, 6)))
    image[y + 12 : y + 52, x + 4 : x + 124] = 240
    cv2.putText(image, "PHARMACY", (x + 8, y + 40), cv2.FONT_HERSHEY_SIMPLEX, 0.65, (0, 0, 0), 2)
    return image, [x + 4, y + 12, 120, 40]


def write_set(folder, count):
    """Write `count` streets and their labels.json, and return the labels."""
    (folder / "images").mkdir(parents=True)
    coco = {"categories": [{"id": 1, "name": "sign"}], "images": [], "annotations": []}
    for i in range(count):
        image, box = street(i)
        name = f"images/{i}.bmp"
        cv2.imwrite(str(folder / name), image)
        coco["images"].append({"id": i, "file_name": name, "width": WIDTH, "height": HEIGHT})
        coco["annotations"].append(
            {"image_id": i, "category_id": 1, "bbox": box, "attributes": {"text": "PHARMACY"}}
        )
    write_labels(folder, coco)
    return coco


def write_labels(folder, coco):
    (folder / "labels.json").write_text(json.dumps(coco))
