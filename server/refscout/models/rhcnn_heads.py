"""The pack's RHCNN heads, which read the encoder's vectors."""

import json

import numpy as np

from refscout.models.pack import Pack
from refscout.suggest.fold_in import Heads


def load_heads(pack: Pack) -> Heads:
    with np.load(pack.folder / pack.part("rhcnn").config["heads"]) as arrays:
        return Heads(
            tag_names=tuple(json.loads(arrays["tag_names"].tobytes())),
            tag_vectors=arrays["tag_levels"] * arrays["tag_steps"],
            tag_biases=arrays["tag_biases"],
            background=arrays["background"],
        )
