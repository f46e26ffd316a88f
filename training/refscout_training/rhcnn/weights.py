"""A trained encoder with what it needs: the end of a run, and the start of another."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor

from refscout.errors import InputError
from refscout.models.pack import MANIFEST, Pack
from refscout_training.rhcnn.encoders import Encoder, build_encoder
from refscout_training.rhcnn.settings import SHAPE, Settings
from refscout_training.runs.checkpoints import load_tensors, save_tensors, under_prefix

FILE = "rhcnn.safetensors"


@dataclass(frozen=True)
class Weights:
    settings: Settings
    vocabulary: list[str]
    # Under "encoder.", "tags.", "teacher_head." and, for folding users in, "readers."
    tensors: dict[str, Tensor]
    tag_names: list[str] = field(default_factory=list)
    teacher: str = ""
    training_data: str = ""
    has_seen_labels: bool = False  # then a held-out fold would be no test of it
    quality: dict[str, float] = field(default_factory=dict)

    def encoder(self) -> Encoder:
        encoder = build_encoder(len(self.vocabulary), self.settings)
        encoder.load_state_dict(under_prefix("encoder.", self.tensors))
        return encoder.eval()

    def shaping(self, settings: Settings) -> Settings:
        """These training settings, with the sizes that the weights already have."""
        return replace(settings, **{name: getattr(self.settings, name) for name in SHAPE})

    def save(self, folder: Path) -> None:
        about = {name: value for name, value in vars(self).items() if name != "tensors"}
        save_tensors(folder / FILE, self.tensors, about | {"settings": asdict(self.settings)})

    @classmethod
    def load(cls, folder: Path) -> "Weights":
        """From a finished run, or from a model pack."""
        if (folder / MANIFEST).is_file():
            return _from_pack(Pack.open(folder))
        tensors, about = load_tensors(folder / FILE)
        try:
            settings = Settings(**about.pop("settings"))
            return cls(settings, tensors=tensors, **about)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{folder / FILE} is not an RHCNN run. Train it again.") from error


def _from_pack(pack: Pack) -> Weights:
    """The graph keeps each weight under its PyTorch name, so that training can go on from it."""
    part = pack.part("rhcnn")
    graph = onnx.load(pack.folder / part.config["graphs"]["cpu"])
    arrays = {entry.name: onnx.numpy_helper.to_array(entry) for entry in graph.graph.initializer}
    arrays["encoder.embedding.weight"] = arrays["word_levels"] * arrays["word_steps"]
    tensors = {name: array for name, array in arrays.items() if name.startswith("encoder.")}
    with np.load(pack.folder / part.config["heads"]) as heads:
        # The pack's heads read the graph's output, (g(x) - centre) @ axes. Training's read g(x).
        tags = (heads["tag_levels"] * heads["tag_steps"]) @ arrays["axes"].T
        tensors["tags.weight"] = tags
        tensors["tags.bias"] = heads["tag_biases"] - tags @ arrays["centre"]
        tensors |= {name: heads[name] for name in heads if name.startswith("teacher_head.")}
        tag_names = json.loads(heads["tag_names"].tobytes())
    vocabulary = (pack.folder / part.config["vocabulary"]).read_text(encoding="utf-8")
    return Weights(
        Settings(**part.config["sizes"]),
        vocabulary.splitlines(),
        {name: torch.tensor(array, dtype=torch.float32) for name, array in tensors.items()},
        tag_names,
        part.config["teacher"],
        part.training_data,
        has_seen_labels=True,
    )
