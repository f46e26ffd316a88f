"""Tags for the articles that nobody tagged, by tf-idf."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from refscout.text import terms, words
from refscout_training.data.citeulike import indicator
from refscout_training.data.citeulike_splits import Known

_TAGS_EACH = 5


def fill_untagged(known: Known, texts: list[str]) -> Known:
    """Give each untagged training article the tags that are its heaviest words or word pairs."""
    uses = known.tags.sum(axis=1)
    # Of the spellings of one phrase, the most used comes last and wins.
    tag_of = {" ".join(words(known.tag_names[tag])): int(tag) for tag in np.argsort(uses)}
    untagged = np.intersect1d(known.articles, np.flatnonzero(known.tags.sum(axis=0) == 0))
    if not len(untagged) or not tag_of:
        return known
    vectorizer = TfidfVectorizer(analyzer=terms, vocabulary=list(tag_of))
    weights = vectorizer.fit_transform(texts)
    tags = np.array(list(tag_of.values()))
    given: list[list[int]] = [[] for _ in texts]
    for article in untagged:
        span = slice(weights.indptr[article], weights.indptr[article + 1])
        heaviest = np.argsort(-weights.data[span])[:_TAGS_EACH]
        given[article] = tags[weights.indices[span][heaviest]].tolist()
    return replace(known, tags=sparse.csr_array(known.tags + indicator(given, len(uses)).T))
