"""The multi-task model: one text encoder under a rating head and a tag head."""

import torch
from torch import Tensor, nn

from refscout_training.rhcnn.encoders import build_encoder
from refscout_training.rhcnn.settings import Settings


class Recommender(nn.Module):
    def __init__(
        self, settings: Settings, words: int, users: int, articles: int, tags: int
    ) -> None:
        super().__init__()
        size = settings.dimensions
        self.encoder = build_encoder(words, settings)
        self.user_vectors = nn.Parameter(0.001 * torch.randn(users, size))
        self.user_biases = nn.Parameter(torch.zeros(users))
        # These stay zero for an article that is never trained on, which leaves its text alone.
        self.item_vectors = nn.Parameter(torch.zeros(articles, size))
        self.item_biases = nn.Parameter(torch.zeros(articles))
        self.tags = nn.Linear(size, tags)
        self.teacher_head: nn.Linear | None = None

    def ratings(self, items: Tensor, item_biases: Tensor) -> Tensor:
        """Equation 5 for every user, [users, articles]. `items` is F(x) = g(x) + v."""
        with torch.autocast(items.device.type, enabled=False):
            return self.user_vectors @ items.T + self.user_biases[:, None] + item_biases

    def tag_logits(self, items: Tensor) -> Tensor:
        """Equation 8 before its sigmoid, [tags, articles]."""
        with torch.autocast(items.device.type, enabled=False):
            return self.tags(items).T


def adam(model: nn.Module, settings: Settings) -> torch.optim.Optimizer:
    """Rows of a table see few gradients, so they learn at a rate of their own."""
    groups: dict[float, list[Tensor]] = {}
    for name, parameter in model.named_parameters():
        if not parameter.requires_grad:
            continue
        if name.endswith("tags.weight"):
            rate = settings.tag_rate
        elif name.endswith(("embedding.weight", "_vectors")):
            rate = settings.vector_rate
        else:
            rate = settings.rate
        groups.setdefault(rate, []).append(parameter)
    return torch.optim.Adam([{"params": p, "lr": rate} for rate, p in groups.items()], fused=True)
