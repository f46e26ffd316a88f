"""A sentence encoder's vectors: RHCNN's teacher, and one of the best ranker's views."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from refscout.console import progress_bars
from refscout.errors import InputError

_MAX_TOKENS = 256


@torch.no_grad()
def sentence_vectors(texts: Sequence[str], model_name: str, device: torch.device) -> Tensor:
    """Mean-pooled vectors of unit length, from a model on the hub or in a folder."""
    # Importing transformers takes seconds, and most runs have no teacher.
    from transformers import AutoModel, AutoTokenizer, logging

    logging.disable_progress_bar()
    dtype, size = (torch.float16, 2048) if device.type == "cuda" else (torch.float32, 64)
    try:
        tokenizer = AutoTokenizer.from_pretrained(model_name)
        model = AutoModel.from_pretrained(model_name, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The sentence encoder {model_name} cannot be loaded. "
            "Name one on the model hub and go online, or name a folder that holds one."
        ) from error
    model.to(device, dtype).eval()
    backend = tokenizer.backend_tokenizer
    backend.enable_truncation(min(_MAX_TOKENS, model.config.max_position_embeddings))
    backend.enable_padding(pad_id=tokenizer.pad_token_id)
    order = np.argsort([len(text) for text in texts])
    vectors = []
    with progress_bars() as bars:
        for start in bars.track(range(0, len(texts), size), description="Sentence vectors"):
            batch = backend.encode_batch_fast([texts[row] for row in order[start : start + size]])
            tokens = torch.as_tensor(np.array([text.ids for text in batch]), device=device)
            real = tokens != tokenizer.pad_token_id
            states = model(input_ids=tokens, attention_mask=real.long()).last_hidden_state
            vectors.append((states.float() * real[..., None]).sum(dim=1))
    return nn.functional.normalize(torch.cat(vectors)[np.argsort(order)])


def distance(projected: Tensor, taught: Tensor) -> Tensor:
    """The distillation loss: one less the cosine to the teacher's vector."""
    return 1 - torch.cosine_similarity(projected.float(), taught.float()).mean()
