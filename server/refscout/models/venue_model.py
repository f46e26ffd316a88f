"""Reading the pack's `venues` part."""

import json
from dataclasses import fields

import numpy as np
from scipy.sparse import csr_array

from refscout.errors import ModelError
from refscout.models.pack import Pack
from refscout.suggest.venues_model import Head, KnownVenue, Profiles, VenueModel
from refscout.suggest.venues_words import Vocabulary

NAMES = "venues.json"
ARRAYS = "venues.npz"
SCALE = ".scale"


def load_venue_model(pack: Pack) -> VenueModel:
    config = pack.part("venues").config
    if config["encoder"] != pack.part("encoder").id:
        raise ModelError(
            f"The venue model in {pack.folder} was made for another encoder. Export both from "
            "one run. To read your library with another encoder, set `models.encoder` instead."
        )
    rows = json.loads((pack.folder / NAMES).read_bytes())
    with np.load(pack.folder / ARRAYS) as stored:

        def floats(name: str) -> np.ndarray:
            return stored[name].astype(np.float32) * stored.get(name + SCALE, np.float32(1))

        def vocabulary(name: str) -> Vocabulary:
            terms = np.cumsum(stored[f"{name}.gaps"], dtype=np.uint32)
            return Vocabulary(terms, floats(f"{name}.idf"))

        def by_term(name: str, venues: int) -> csr_array:
            ends = np.concatenate([[0], np.cumsum(stored[f"{name}.counts"])]).astype(np.int32)
            content = (floats(f"{name}.weights"), stored[f"{name}.venues"].astype(np.int32), ends)
            return csr_array(content, shape=(len(ends) - 1, venues))

        bias = floats("words.bias")
        return VenueModel(
            venues=[KnownVenue(**row | {"issn": tuple(row["issn"])}) for row in rows],
            head=Head(*(floats(f"head.{field.name}") for field in fields(Head))),
            vocabulary=vocabulary("words"),
            word_weights=by_term("words", len(bias)),
            word_bias=bias,
            papers=Profiles(floats("papers.embedding"), floats("papers.venue")),
            scopes=Profiles(floats("scopes.embedding"), floats("scopes.venue")),
            scope_vocabulary=vocabulary("scope_words"),
            scope_terms=by_term("scope_words", len(rows)).T.tocsr(),
            withheld=tuple(config["withheld"]),
        )
