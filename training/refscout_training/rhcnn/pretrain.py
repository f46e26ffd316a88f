"""Pre-training an encoder on abstracts: from their own words, or from a sentence encoder."""

from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor, nn

from refscout.errors import InputError
from refscout_training.data.citeulike_splits import Indices
from refscout_training.rhcnn.corpus import Corpus
from refscout_training.rhcnn.encoders import build_encoder
from refscout_training.rhcnn.model import adam
from refscout_training.rhcnn.settings import Settings
from refscout_training.rhcnn.teacher import distance
from refscout_training.rhcnn.weights import Weights
from refscout_training.runs.checkpoints import checksum
from refscout_training.runs.loop import Stage, fit, warm_then_decay
from refscout_training.runs.run import Run
from refscout_training.tensors import to_device

_OPENING = 12  # tokens; about a title
_TEMPERATURE = 0.07
_WORD_SPREAD = 0.5


class Pretraining(nn.Module):
    def __init__(
        self, corpus: Corpus, vocabulary: list[str], settings: Settings, device: torch.device
    ) -> None:
        super().__init__()
        self.encoder = build_encoder(len(vocabulary), settings)
        self.texts = corpus.texts(vocabulary, settings.max_tokens, device)
        self.taught = corpus.taught.to(device)
        self.teacher_head = (
            nn.Linear(settings.dimensions, self.taught.shape[1]) if settings.distillation else None
        )

    def forward(self, rows: Indices) -> Tensor:
        if self.teacher_head:
            vectors = self.texts.encode(self.encoder, rows)
            return distance(
                self.teacher_head(vectors), self.taught[to_device(rows, vectors.device)]
            )
        # Each text's opening must pick the rest of that text out of the batch.
        cut = min(_OPENING, self.texts.lengths[rows].min() // 2)
        tokens = self.texts.padded(rows)
        openings = nn.functional.normalize(self.encoder(tokens[:, :cut]))
        rests = nn.functional.normalize(self.encoder(tokens[:, cut:]))
        own = torch.arange(len(rows), device=tokens.device)
        return nn.functional.cross_entropy((openings @ rests.T).float() / _TEMPERATURE, own)


@torch.no_grad()
def _start_from_teacher(embedding: nn.Embedding, taught_words: Tensor) -> None:
    """Its main axes, so that even a word which training never meets has a meaning."""
    words = taught_words[: embedding.num_embeddings].double()
    words -= words.mean(dim=0)
    axes = torch.linalg.eigh(words.T @ words).eigenvectors[:, -embedding.embedding_dim :]
    vectors = nn.functional.normalize(words @ axes) * _WORD_SPREAD * axes.shape[1] ** 0.5
    embedding.weight[2 : len(words), : axes.shape[1]] = vectors[2:]  # not <PAD> or <UNK>


def pretrain(run: Run, corpus: Corpus, settings: Settings) -> None:
    if settings.distillation and not corpus.teacher:
        raise InputError("This corpus has no teacher's vectors. Prepare it again with --teacher.")
    vocabulary = corpus.vocabulary[: settings.words]
    model = Pretraining(corpus, vocabulary, settings, run.device)
    if settings.distillation:
        _start_from_teacher(model.encoder.embedding, corpus.taught_words)
    model.to(run.device)
    rows = np.flatnonzero(model.texts.lengths >= 2)
    if not len(rows):
        raise InputError("No text of this corpus has two words. Prepare it from real abstracts.")
    stage = Stage(
        "pretraining",
        model,
        adam(model, settings),
        settings.epochs,
        lambda random: model.texts.batches(rows, settings.batch, random),
        asdict(settings) | {"texts": len(rows), "vocabulary": checksum(vocabulary)},
        rate=warm_then_decay,
        seconds=settings.seconds,
    )
    if fit(run, stage) and run.leads:
        teacher = corpus.teacher if settings.distillation else ""
        origin = f"pre-trained on {len(rows):,} texts"
        Weights(settings, vocabulary, model.state_dict(), [], teacher, origin).save(run.folder)
