"""The text encoders g(x): RHCNN, and the two baselines that the paper compares it with.

Each maps tokens [batch, length], padded with 0, to [batch, dimensions], whatever the padding.
"""

import torch
from torch import Tensor, nn

from refscout_training.rhcnn.settings import Settings


class Encoder(nn.Module):
    centre: Tensor
    scale: Tensor

    def __init__(self, words: int, settings: Settings) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, settings.word_size, padding_idx=0)
        # Adam moves a rare word little, so large random starts would stay in it as noise.
        nn.init.normal_(self.embedding.weight[1:], std=0.1)
        self.dropouts = nn.ModuleList(nn.Dropout(rate) for rate in settings.dropout)
        # Set once before the heads are trained: they learn far faster on standardised vectors.
        self.register_buffer("centre", torch.zeros(settings.dimensions))
        self.register_buffer("scale", torch.ones(()))

    def forward(self, tokens: Tensor) -> Tensor:
        return (self.pooled(tokens) - self.centre) * self.scale

    def pooled(self, tokens: Tensor) -> Tensor:
        raise NotImplementedError


class BiGRU(nn.Module):
    """Two GRUs rather than one on packed sequences, which is several times slower to train."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.rightward = nn.GRU(inputs, hidden, batch_first=True)
        self.leftward = nn.GRU(inputs, hidden, batch_first=True)

    def forward(self, words: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        # Reverse each text within its own length, so that neither GRU reads padding first.
        positions = torch.arange(words.shape[1], device=words.device)
        mirror = ((real.sum(dim=1) - 1 - positions) % words.shape[1])[..., None]
        left_context = _states(self.rightward, words)
        mirrored = _states(self.leftward, words.gather(1, mirror.expand_as(words)))
        return left_context, mirrored.gather(1, mirror.expand_as(mirrored))


class Highway(nn.Module):
    """Equation 4: a gate chooses between a transform of the input and the input itself."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.transform = nn.Linear(size, size)
        self.gate = nn.Linear(size, size)
        nn.init.constant_(self.gate.bias, -1.0)  # start by carrying

    def forward(self, states: Tensor) -> Tensor:
        gate = self.gate(states).sigmoid()
        return states + gate * (self.transform(states).relu() - states)


class RHCNN(Encoder):
    WINDOW = 3

    def __init__(self, words: int, settings: Settings) -> None:
        super().__init__(words, settings)
        size = settings.word_size + 2 * settings.hidden_size
        self.context = BiGRU(settings.word_size, settings.hidden_size)
        self.highway = Highway(size)
        # Both convolutions are matrix products: cuDNN would plan anew for every text length.
        self.convolution = nn.Linear(self.WINDOW * size, settings.filters)
        self.pointwise = nn.Linear(settings.filters, settings.dimensions)

    def pooled(self, tokens: Tensor) -> Tensor:
        real = (tokens > 0)[..., None]
        words = self.dropouts[0](self.embedding(tokens))
        left, right = self.context(words, real)
        states = self.highway(torch.cat([left, words, right], dim=2))
        states = nn.functional.pad(self.dropouts[1](states) * real, (0, 0, 1, 1))
        windows = torch.cat([states[:, :-2], states[:, 1:-1], states[:, 2:]], dim=2)
        features = self.pointwise(self.dropouts[2](self.convolution(windows).relu()))
        return features.masked_fill(~real, -torch.inf).max(dim=1).values.float()


class GRU(Encoder):
    """A bidirectional layer, a second that reads left to right, and the mean of its states."""

    def __init__(self, words: int, settings: Settings) -> None:
        super().__init__(words, settings)
        self.context = BiGRU(settings.word_size, settings.hidden_size)
        self.second = nn.GRU(2 * settings.hidden_size, settings.dimensions, batch_first=True)

    def pooled(self, tokens: Tensor) -> Tensor:
        real = (tokens > 0)[..., None]
        states = torch.cat(self.context(self.dropouts[0](self.embedding(tokens)), real), dim=2)
        states = _states(self.second, self.dropouts[1](states))
        return _mean(self.dropouts[2](states), real)


class Embed(Encoder):
    """The mean of the word vectors, projected to the size of the other encoders' output."""

    def __init__(self, words: int, settings: Settings) -> None:
        super().__init__(words, settings)
        self.projection = nn.Linear(settings.word_size, settings.dimensions)

    def pooled(self, tokens: Tensor) -> Tensor:
        words = self.dropouts[0](self.embedding(tokens))
        return self.projection(_mean(words, (tokens > 0)[..., None])).float()


def _states(gru: nn.GRU, inputs: Tensor) -> Tensor:
    # Rounding errors would add up along the text, so the recurrence stays in full precision.
    with torch.autocast(inputs.device.type, enabled=False):
        return gru(inputs.float())[0]


def _mean(states: Tensor, real: Tensor) -> Tensor:
    return (states.float() * real).sum(dim=1) / real.sum(dim=1)


def build_encoder(words: int, settings: Settings) -> Encoder:
    return {"rhcnn": RHCNN, "gru": GRU, "embed": Embed}[settings.encoder](words, settings)
