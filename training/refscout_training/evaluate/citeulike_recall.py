"""Recall@M, as the RHCNN paper defines it."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from refscout_training.data.citeulike_splits import Split
from refscout_training.tensors import dense

CUTOFFS = tuple(range(10, 101, 10))
Curve = dict[int, float]  # M -> Recall@M in per cent
Results = dict[str, dict[str, Curve]]  # method -> task -> curve


def recall(scores: Tensor, held: sparse.sparray, cutoffs: tuple[int, ...] = CUTOFFS) -> Curve:
    """The mean recall of the rows that have something held out."""
    truth = dense(held, scores.device)
    wanted = truth.sum(dim=1)
    best = scores.topk(min(max(cutoffs), scores.shape[1]), dim=1).indices
    shares = (truth.gather(1, best) / wanted[:, None])[wanted > 0]
    means = {m: shares[:, :m].sum().item() / max(len(shares), 1) for m in cutoffs}
    return {m: round(100 * mean, 3) for m, mean in means.items()}


def article_recall(scores: Tensor, split: Split) -> Curve:
    """For scores of users x candidates. A user's own training saves are not ranked."""
    own = dense(split.known.saves[:, split.candidates], scores.device) > 0
    return recall(scores.masked_fill(own, -torch.inf), split.held_saves)


def tag_recall(scores: Tensor, split: Split) -> Curve:
    """For scores of tags x candidates."""
    return recall(scores.T, split.held_tags.T)


def mean_of(folds: list[Results]) -> Results:
    """Each method's curve for each task, averaged over the folds that have one."""
    means: Results = {}
    for method, task in dict.fromkeys((m, t) for fold in folds for m in fold for t in fold[m]):
        curves = [fold[method][task] for fold in folds if task in fold.get(method, {})]
        mean = {m: round(float(np.mean([curve[m] for curve in curves])), 3) for m in CUTOFFS}
        means.setdefault(method, {})[task] = mean
    return means
