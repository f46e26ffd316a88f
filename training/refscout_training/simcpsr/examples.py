"""A corpus as training examples: labels, texts with parts dropped, scopes and batches."""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from refscout.text import paper_text
from refscout_training.data.venues import Article, Corpus
from refscout_training.runs.checkpoints import checksum
from refscout_training.simcpsr.config import Config
from refscout_training.simcpsr.model import UNLABELLED

# Drafts and library items are mostly a title and an abstract, but any one part must do.
_VIEWS = {"TAK": 0.4, "TA": 0.38, "A": 0.04, "T": 0.12, "TK": 0.04, "K": 0.02}
_SENTENCE_END = re.compile(r"(?<=[.;])\s+")
_BATCHES_SORTED_TOGETHER = 32


@dataclass(frozen=True)
class Batch:
    rows: NDArray[np.int64]  # of `Examples.articles`
    views: list[str]  # the parts that each is read with
    seed: int


class Examples:
    def __init__(self, corpus: Corpus, config: Config) -> None:
        self.config = config
        taught = {article.venue for article in corpus.train}
        self.venues = [venue for venue in corpus.venues if venue.name in taught]  # label order
        self.label = {venue.name: label for label, venue in enumerate(self.venues)}
        self.articles = list(corpus.train)
        self.true_labels = self.labels_of(corpus.train)
        scoped = [venue.name for venue in self.venues if venue.scope]
        count = min(config.withheld, len(self.venues) // 4)  # a small corpus must keep its labels
        self.withheld = sorted(scoped, key=lambda name: zlib.crc32(name.encode()))[:count]
        hidden = np.isin(self.true_labels, [self.label[name] for name in self.withheld])
        self.labels = np.where(hidden, UNLABELLED, self.true_labels)
        if config.teachers:  # scopes teach the words of fields in which the corpus has no papers
            scopes = [Article(v.name, v.scope, (), "") for v in corpus.venues if v.scope]
            self.articles += scopes
            self.labels = np.concatenate([self.labels, np.full(len(scopes), UNLABELLED)])

    def labels_of(self, articles: list[Article]) -> NDArray[np.int64]:
        return np.array([self.label.get(a.venue, UNLABELLED) for a in articles], dtype=np.int64)

    @cached_property
    def checksum(self) -> int:
        """Changes with any text or label, so that a run does not go on from other data."""
        venues = (f"{venue.name} {venue.scope}" for venue in self.venues)
        return checksum(chain(venues, (f"{a.venue} {a.text()}" for a in self.articles)))

    @cached_property
    def papers_of(self) -> list[NDArray[np.int64]]:
        order = np.argsort(self.true_labels, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.true_labels))[:-1])

    def batches(self, size: int, rng: np.random.Generator) -> list[Batch]:
        """One epoch. Texts of like length go together, which saves most of the padding."""
        count = len(self.articles)
        views = [self.config.features] * count
        if self.config.vary_text:
            drawn = rng.choice(list(_VIEWS), count, p=list(_VIEWS.values())).tolist()
            views = [v if a.text(v) else "TAK" for a, v in zip(self.articles, drawn, strict=True)]
        lengths = np.array([len(a.text(v)) for a, v in zip(self.articles, views, strict=True)])
        order = rng.permutation(count)
        group = np.arange(count) // (size * _BATCHES_SORTED_TOGETHER)
        order = order[np.lexsort((lengths[order], group))]
        chunks = [order[start : start + size] for start in range(0, count, size)]
        return [
            Batch(chunks[i], [views[row] for row in chunks[i]], int(rng.integers(2**31)))
            for i in rng.permutation(len(chunks))
        ]

    def texts(self, batch: Batch) -> list[str]:
        return [self.articles[row].text(v) for row, v in zip(batch.rows, batch.views, strict=True)]

    def scope_text(self, label: int, rng: np.random.Generator) -> str:
        """A venue's aims and scope. Where it has none, titles from its papers stand in."""
        venue = self.venues[label]
        parts = _SENTENCE_END.split(venue.scope)
        if not venue.scope:
            parts = [self.articles[row].title + "." for row in rng.choice(self.papers_of[label], 8)]
        if not self.config.vary_text:
            return " ".join(parts)
        # A library knows most of its venues by name alone.
        if rng.random() < 0.25:
            return venue.name
        start = int(rng.integers(len(parts)))
        name = venue.name if rng.random() < 0.7 else ""
        return paper_text(name, " ".join(parts[start:] + parts[:start]))[:1000]
