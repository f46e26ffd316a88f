"""Which papers of a library are closest to a given one."""

import numpy as np

from refscout.suggest.views import Views


def similarity(queries: Views, library: Views) -> np.ndarray:
    """[queries, papers]: the mean of the cosines of words and of encoder vectors."""
    return (library.word_cosines(queries) + queries.embedding @ library.embedding.T) / 2
