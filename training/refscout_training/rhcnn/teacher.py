"""A sentence encoder's vectors: RHCNN's teacher, and one of the best ranker's views."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from refscout.console import progress_bars

_MAX_TOKENS = 256


@torch.no_grad()
def sentence_vectors(texts: Sequence[str], model_name: str, device: torch.device) -> Tensor:
    """Vectors of unit length, from a model on the hub or in a folder."""
    # Importing transformers takes seconds, and most runs have no teacher.
    from refscout_training.simcpsr.encoder import Encoder

    dtype, size = (torch.float16, 2048) if device.type == "cuda" else (torch.float32, 64)
    encoder = Encoder.load(model_name, _MAX_TOKENS, use_safetensors=True).to(device, dtype).eval()
    order = np.argsort([len(text) for text in texts])
    vectors = []
    with progress_bars() as bars:
        for start in bars.track(range(0, len(texts), size), description="Sentence vectors"):
            tokens = encoder.tokenize([texts[row] for row in order[start : start + size]])
            vectors.append(encoder.run(tokens).embedding)
    return torch.cat(vectors)[np.argsort(order)]


def distance(projected: Tensor, taught: Tensor) -> Tensor:
    """The distillation loss: one less the cosine to the teacher's vector."""
    return 1 - torch.cosine_similarity(projected.float(), taught.float()).mean()
