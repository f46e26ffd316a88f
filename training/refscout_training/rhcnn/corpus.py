"""Abstracts for pre-training, tokenised once, with the teacher's vector for each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from refscout.errors import InputError
from refscout_training.parallel import map_chunks
from refscout_training.rhcnn.teacher import sentence_vectors
from refscout_training.rhcnn.tokens import MIN_USES, Texts, count_words, token_rows, vocabulary_of
from refscout_training.runs.checkpoints import load_tensors, save_tensors

FILE = "abstracts.safetensors"
_MAX_TOKENS = 200
_TAUGHT_WORDS = 40_000
# CiteULike's texts are short and few, yet their words must survive a cut vocabulary.
_ARTICLE_WEIGHT = 5


@dataclass(frozen=True)
class Corpus:
    vocabulary: list[str]
    tokens: Tensor  # texts x tokens
    teacher: str  # the sentence encoder's name; empty where there is none
    taught: Tensor  # texts x the teacher's size
    taught_words: Tensor  # the same for the most used words, each on its own

    def texts(self, vocabulary: Sequence[str], limit: int, device: torch.device) -> Texts:
        """The texts in another vocabulary, such as a shortened one or the shipped pack's."""
        number = {word: index for index, word in enumerate(vocabulary)}
        renumbered = np.array([number.get(word, 1) for word in self.vocabulary], dtype=np.int32)
        return Texts.of(renumbered[self.tokens[:, :limit].numpy()], device)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        about = {"vocabulary": self.vocabulary, "teacher": self.teacher}
        tensors = {name: t for name, t in vars(self).items() if isinstance(t, Tensor)}
        save_tensors(folder / FILE, tensors, about)

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        if not (folder / FILE).is_file():
            raise InputError(f"{folder} has no {FILE}. Run `refscout-train prepare rhcnn` first.")
        tensors, about = load_tensors(folder / FILE)
        return cls(about["vocabulary"], teacher=about["teacher"], **tensors)


def prepare(
    abstracts: list[str], sample: list[str], articles: list[str], teacher: str, device: torch.device
) -> Corpus:
    """All `abstracts` make the vocabulary, and a `sample` of them is kept to train on.

    `articles` are CiteULike's texts. Only their words are used, never their saves or tags.
    """
    texts = sample + articles
    if not texts:
        raise InputError("The corpus has no training papers. Add some to its train table.")
    counts: Counter[str] = Counter()
    for part in map_chunks(count_words, abstracts + articles):
        counts.update(part)
    for word, uses in count_words(articles).items():
        if counts[word] >= MIN_USES:
            counts[word] += (_ARTICLE_WEIGHT - 1) * uses
    vocabulary = vocabulary_of(counts)
    rows = map_chunks(partial(token_rows, vocabulary=vocabulary, limit=_MAX_TOKENS), texts)
    taught, taught_words = (
        sentence_vectors(some, teacher, device).half() if teacher else torch.zeros(len(some), 0)
        for some in (texts, vocabulary[:_TAUGHT_WORDS])
    )
    return Corpus(vocabulary, torch.from_numpy(np.concatenate(rows)), teacher, taught, taught_words)
