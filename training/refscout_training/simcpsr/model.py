"""The paper's contrastive objective (equation 1) and its classifier (figures 2 and 3)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize, relu

UNLABELLED = -100  # cross_entropy's ignore_index


def mean_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """Zero, not NaN, for a batch with no label."""
    total = cross_entropy(logits.float(), labels, reduction="sum")
    return total / (labels != UNLABELLED).sum().clamp(min=1)


def contrastive_loss(papers: Tensor, scopes: Tensor, own: Tensor, temperature: float) -> Tensor:
    """Each paper against the batch's scopes, where `own` is the row of its venue's.

    A venue's scope is in `scopes` once, so papers of one venue are not each other's negatives.
    """
    with torch.autocast(papers.device.type, enabled=False):
        return mean_cross_entropy(papers @ scopes.T / temperature, own)


class Classifier(nn.Module):
    """Venue logits from a paper's unit [CLS] vector; with `scopes`, through the scope branch."""

    scopes: Tensor | None  # [venues, width]

    def __init__(
        self, width: int, hidden: int, venues: int, dropout: float, scopes: Tensor | None
    ) -> None:
        super().__init__()
        self.scale = width**0.5  # gives the vector back the length that it has after LayerNorm
        self.paper = nn.Linear(width, hidden)
        self.dropout = nn.Dropout(dropout)
        self.register_buffer("scopes", scopes)
        self.scope = None if scopes is None else nn.Linear(width, hidden)
        self.output = nn.Linear(hidden + (0 if scopes is None else venues), venues)

    def scope_features(self) -> Tensor:
        assert self.scope is not None and self.scopes is not None
        return normalize(relu(self.scope(self.scopes * self.scale)), dim=1)

    def forward(self, papers: Tensor) -> Tensor:
        features = self.dropout(relu(self.paper(papers * self.scale)))
        if self.scope is not None:
            cosines = normalize(features, dim=1) @ self.scope_features().T
            features = torch.cat([features, cosines], dim=1)
        return self.output(features)

    @torch.no_grad()
    def folded(self) -> dict[str, Tensor]:
        """The same function in fewer weights, since the scopes no longer change.

        With h = relu(hidden x + hidden_bias), logits = output h + by_scope h / |h| + output_bias.
        """
        hidden = self.paper.out_features
        output, by_cosine = self.output.weight[:, :hidden], self.output.weight[:, hidden:]
        return {
            "hidden": self.paper.weight * self.scale,
            "hidden_bias": self.paper.bias,
            "output": output,
            "by_scope": output * 0 if self.scope is None else by_cosine @ self.scope_features(),
            "output_bias": self.output.bias,
        }
