"""Runs PaddleOCR's model on one line. It has no Cyrillic, but tells Latin letters from digits better than Tesseract."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from PIL import Image, ImageOps

FILES = ("inference.onnx", "inference.yml")  # the model, and its settings with the characters that it knows
HEIGHT, WIDEST = 48, 4_000  # of the pictures that it is given, in pixels


class Character(NamedTuple):
    text: str
    x: float  # about where it stands in the picture
    likelihood: float


class Paddle:
    def __init__(self, folder: Path) -> None:
        """Raises ValueError unless the folder has the model."""
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to Microsoft. It reads this when it is imported
        try:
            import onnxruntime

            settings = yaml.load((folder / FILES[1]).read_bytes(), yaml.CBaseLoader)
            self._classes = ["", *settings["PostProcess"]["character_dict"], " "]  # the first stands for no character
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            self._session = onnxruntime.InferenceSession(folder / FILES[0], options, ["CPUExecutionProvider"])
            count = self._scores(Image.new("L", (HEIGHT, HEIGHT), 255)).shape[1]
        except Exception as error:  # the errors of onnxruntime have no narrower base
            raise ValueError(f"{folder} has no model that runs") from error
        if count != len(self._classes):
            raise ValueError(f"The files in {folder} are of different models")
        self._known = set(self._classes)

    def knows(self, text: str) -> bool:
        return self._known.issuperset(text)

    def read(self, line: Image.Image) -> list[Character]:
        border = line.height // 8
        framed = ImageOps.expand(line, border, 255)
        if framed.width * HEIGHT > WIDEST * framed.height:
            return []
        scores = self._scores(framed)
        best, step = scores.argmax(axis=1), framed.width / len(scores)
        starts = np.flatnonzero(np.diff(best, prepend=0))  # a character may last for several steps
        return [
            Character(self._classes[best[at]], (at + 0.5) * step - border, float(scores[at:end, best[at]].max()))
            for at, end in zip(starts, [*starts[1:], len(best)], strict=False)
            if best[at]
        ]

    def _scores(self, line: Image.Image) -> np.ndarray:
        """For each step along the line, how likely each class is."""
        size = (max(round(line.width * HEIGHT / line.height), HEIGHT // 2), HEIGHT)
        shades = np.asarray(line.resize(size, Image.Resampling.BILINEAR), np.float32) / 127.5 - 1
        [[scores]] = self._session.run(None, {self._session.get_inputs()[0].name: np.stack([shades] * 3)[None]})
        return np.asarray(scores)
