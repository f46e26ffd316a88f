"""SimCPSR's two stages: contrastive fine-tuning, then the classifier on the same encoder."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from refscout.text import paper_text
from refscout_training.data.venues import Article, Corpus
from refscout_training.runs.checkpoints import save_tensors
from refscout_training.runs.loop import Stage, fit, warm_then_decay
from refscout_training.runs.run import Run, seed_everything
from refscout_training.simcpsr.catalogue import CLASSIFIER, ENCODER, write_catalogue
from refscout_training.simcpsr.config import UNTRAINED, Config
from refscout_training.simcpsr.encoder import Encoder
from refscout_training.simcpsr.examples import Batch, Examples
from refscout_training.simcpsr.heads import accuracies, scope_vectors
from refscout_training.simcpsr.model import (
    UNLABELLED,
    Classifier,
    contrastive_loss,
    mean_cross_entropy,
)
from refscout_training.simcpsr.teachers import teacher_targets
from refscout_training.simcpsr.tokenizer import add_cleaning

_SCOPES_IN_STAGE_2 = 64  # a batch's scopes would otherwise cost a third as much as its papers


class Objective(nn.Module):
    """A batch's loss: stage 1's without a classifier, stage 2's with one."""

    def __init__(
        self,
        encoder: Encoder,
        classifier: Classifier | None,
        examples: Examples,
        targets: Tensor | None,
    ) -> None:
        super().__init__()
        self.encoder, self.classifier = encoder, classifier
        self.examples, self.targets, self.config = examples, targets, examples.config

    def forward(self, batch: Batch) -> Tensor:
        config, device = self.config, self.encoder.transformer.device
        labels = self.examples.labels[batch.rows]
        scope_weight = 1.0 if self.classifier is None else config.scope_weight
        # All tokenising comes first, while a GPU is still busy with the last batch.
        tokens = self.encoder.tokenize(self.examples.texts(batch))
        scopes = self._scopes(labels, np.random.default_rng(batch.seed)) if scope_weight else None
        papers = self.encoder.run(tokens)
        loss = 0 * papers.venue.sum()
        if scopes:
            vectors = self.encoder.run(scopes.tokens).venue
            own = scopes.own.to(device)
            loss += scope_weight * contrastive_loss(papers.venue, vectors, own, config.temperature)
        if self.classifier is not None:
            logits = self.classifier(papers.venue)
            loss += mean_cross_entropy(logits, torch.from_numpy(labels).to(device))
        if self.targets is not None:
            whole = torch.tensor([int("A" in view) for view in batch.views])
            wanted = self.targets[whole, torch.from_numpy(batch.rows)]
            loss += config.teacher_weight * (1 - (papers.embedding * wanted).sum(1)).mean()
        return loss

    def _scopes(self, labels: np.ndarray, rng: np.random.Generator) -> "_Scopes | None":
        venues = rng.permutation(np.unique(labels[labels != UNLABELLED])).tolist()
        venues = venues if self.classifier is None else venues[:_SCOPES_IN_STAGE_2]
        if not venues:
            return None
        texts = [self.examples.scope_text(label, rng) for label in venues]
        row = {label: row for row, label in enumerate(venues)}
        own = torch.tensor([row.get(label, UNLABELLED) for label in labels.tolist()])
        return _Scopes(self.encoder.tokenize(texts, self.config.scope_tokens), own)


@dataclass(frozen=True)
class _Scopes:
    tokens: tuple[Tensor, Tensor]
    own: Tensor  # for each paper, the row of its venue


def train_simcpsr(run: Run, corpus: Corpus, config: Config) -> bool:
    """Train, and write what the export reads. False if the run's time ended first."""
    examples = Examples(corpus, config)
    encoder = _starting_encoder(corpus, config).to(run.device)
    targets = teacher_targets(run, examples, encoder) if config.teachers else None

    if not fit(run, _stage(run, Objective(encoder, None, examples, targets), corpus.valid)):
        return False
    with run.autocast():
        branch = "S" in config.features and config.stage2_epochs
        scopes = scope_vectors(encoder, examples) if branch else None
    seed_everything(run.options.seed)
    venues = len(examples.venues)
    classifier = Classifier(encoder.width, config.hidden, venues, config.dropout, scopes)
    objective = Objective(encoder, classifier, examples, targets)
    if not fit(run, _stage(run, objective, corpus.valid)):
        return False

    if run.leads:
        encoder.save(run.folder / ENCODER)
        about = {"config": config.model_dump(), "venues": list(examples.label)}
        save_tensors(run.folder / CLASSIFIER, classifier.state_dict(), about)
        if corpus.test and config.stage2_epochs:
            with torch.no_grad(), run.autocast():
                run.log(split="test", **_score(objective.eval(), corpus.test))
        write_catalogue(run, encoder, corpus, examples)
    return True


def _starting_encoder(corpus: Corpus, config: Config) -> Encoder:
    if config.encoder == UNTRAINED:
        texts = [article.text() for article in corpus.train]
        texts += [paper_text(venue.name, venue.scope) for venue in corpus.venues]
        encoder = Encoder.untrained(texts, config.max_tokens)
    else:
        # Dropout only adds noise to the imitation of a teacher, which itself regularises.
        options = {"attention_probs_dropout_prob": 0.0, "hidden_dropout_prob": 0.05}
        options = options if config.teachers else {}
        encoder = Encoder.load(config.encoder, config.max_tokens, **options)
    encoder.mean_pooled = True
    add_cleaning(encoder.tokenizer, config.cleaning)
    encoder.transformer.get_input_embeddings().requires_grad_(not config.freeze_words)
    return encoder


def _stage(run: Run, objective: Objective, valid: list[Article]) -> Stage:
    config, examples = objective.config, objective.examples
    name = "stage1" if objective.classifier is None else "stage2"
    epochs, size, rate = (
        getattr(config, f"{name}_{setting}") for setting in ("epochs", "batch", "rate")
    )
    objective.to(run.device)
    groups = [{"params": list(objective.encoder.parameters()), "lr": rate}]
    if objective.classifier is not None:
        groups.append({"params": list(objective.classifier.parameters()), "lr": config.head_rate})
    # Stage 2 may be tried again with other settings on a finished stage 1.
    later = ("stage2", "cached", "projection", "head") if name == "stage1" else ()
    settings = {k: value for k, value in config.model_dump().items() if not k.startswith(later)}
    return Stage(
        name,
        objective,
        torch.optim.AdamW(groups, fused=run.device.type == "cuda"),
        epochs,
        lambda rng: examples.batches(size, rng),
        settings | {"corpus": examples.checksum},
        warm_then_decay,
        validate=(lambda: _score(objective, valid)) if valid else None,
    )


def _score(objective: Objective, articles: list[Article]) -> dict[str, float]:
    """By the classifier, or in stage 1 by the nearest scope. Withheld venues do not count."""
    encoder, examples = objective.encoder, objective.examples
    articles = [article for article in articles if article.venue not in examples.withheld]
    papers = encoder.encode([article.text(objective.config.features) for article in articles]).venue
    if objective.classifier is None:
        scores = papers @ scope_vectors(encoder, examples).T
    else:
        scores = objective.classifier(papers)
    return accuracies(scores, examples.labels_of(articles))
