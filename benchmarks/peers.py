"""The open OCR engines that we measure ourselves against, each on one thread.

A peer's lines count as regions from a score of 0.5, and as spoken text from 0.8.
"""

from collections.abc import Callable

import cv2
import numpy as np

from signcrf.arrays import Array, Image
from signcrf.runtime import onnxruntime  # noqa: F401  Imported first, to turn telemetry off.
from signcrf.signs import Box, Sign, Word

Detect = Callable[[Image], list[Sign]]

REGION_SCORE, TEXT_SCORE = 0.5, 0.8
TINY = "PP-OCRv6 tiny"
RAPIDOCR_OPTIONS = {
    "Global.use_cls": False,
    "Global.log_level": "error",
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}


def faster_paddle(size: str) -> Detect:
    from faster_paddle import OcrEngine

    engine = OcrEngine(model_size=size, threads=1)

    def detect(image: Image) -> list[Sign]:
        # It takes only files. An uncompressed one costs it least.
        lines = engine.ocr(cv2.imencode(".bmp", image)[1].tobytes())["bounds"].values()
        return [
            _sign(
                np.array([line["topLeftCoord"], line["bottomRightCoord"]]),
                line["text"],
                line["confidence"],
            )
            for line in lines
            if line["confidence"] >= REGION_SCORE
        ]

    return detect


def rapidocr() -> Detect:
    from rapidocr import RapidOCR

    engine = RapidOCR(params=RAPIDOCR_OPTIONS | {"Global.text_score": REGION_SCORE})

    def detect(image: Image) -> list[Sign]:
        result = engine(image)
        return list(map(_sign, result.boxes, result.txts, result.scores)) if len(result) else []

    return detect


def _sign(corners: Array, text: str, score: float) -> Sign:
    first, last = np.rint(corners.min(axis=0)), np.rint(corners.max(axis=0))
    box = Box(*map(int, first), *map(int, last - first))
    return Sign(box, score, ((Word(box, corners, 1.0, text, score, score >= TEXT_SCORE),),))
