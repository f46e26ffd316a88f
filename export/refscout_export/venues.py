"""The pack's `venues` part: SimCPSR's head, the word model and a few vectors for each venue."""

import json
import tempfile
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np

from refscout.errors import InputError
from refscout.models.pack import MANIFEST, Pack, Part
from refscout.models.venue_model import ARRAYS, NAMES, SCALE
from refscout.text import paper_text, term_ids
from refscout_export.encoder import export_encoder, has_encoder_of
from refscout_export.pack import write_part
from refscout_export.quantize import to_int8
from refscout_training.runs.checkpoints import load_tensors
from refscout_training.simcpsr.catalogue import CATALOGUE
from refscout_training.simcpsr.words import WORDS, choose_vocabulary

_MOST_VENUES = 2**16
_SCOPE_VOCABULARY = 60_000
_TERMS_OF_A_SCOPE = 64


def export_venues(run: Path, pack: Path, texts: list[str], training_data: str) -> Part:
    """Write the part for the pack's encoder, which has to agree with the run's on `texts`."""
    tensors, about = load_tensors(run / CATALOGUE)
    if not (run / WORDS).exists():
        raise InputError(f"{run} has no word model. Run `refscout-train train venue-words` first.")
    words, words_about = load_tensors(run / WORDS)
    venues = about["venues"]
    if len(venues) > _MOST_VENUES:
        raise InputError(f"A pack holds at most {_MOST_VENUES:,} venues. Train on fewer.")
    if words_about["venues"] != [venue["name"] for venue in venues[: about["trained"]]]:
        raise InputError(f"The two models in {run} know other venues. Train both on one corpus.")
    encoder = _encoder_for(run, pack, texts)

    arrays = _packed("words", {name: tensor.numpy() for name, tensor in words.items()})
    arrays |= _packed("scope_words", _scope_words(venues))
    for name, tensor in tensors.items():
        arrays[name] = tensor.numpy()
        if tensor.ndim == 2 and name != "projection":
            arrays[name], arrays[name + SCALE] = to_int8(tensor.numpy(), axis=1, limit=31)
    counts = chain(words_about["papers"], repeat(0))  # the venues with papers come first
    rows = [
        {key: venue[key] for key in ("name", "issn", "type", "field")}
        | {"papers": papers, "has_scope": bool(venue["scope"])}
        for venue, papers in zip(venues, counts, strict=False)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / NAMES, Path(scratch) / ARRAYS]
        lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
        files[0].write_bytes(f"[\n{lines}\n]\n".encode())
        np.savez_compressed(files[1], allow_pickle=False, **arrays)
        config = {"encoder": encoder.id, "withheld": about["withheld"]}
        quality = {f"simcpsr_valid_{name}": value for name, value in about["quality"].items()}
        return write_part(pack, "venues", files, config, training_data, quality)


def _encoder_for(run: Path, pack: Path, texts: list[str]) -> Part:
    """The pack's encoder, or the run's own, newly written, where the pack has none."""
    opened = Pack.open(pack) if (pack / MANIFEST).exists() else None
    if not opened or "encoder" not in opened.manifest.parts:
        return export_encoder(str(run), pack, texts, "")
    if not has_encoder_of(opened, run, texts):
        raise InputError(
            f"The encoder in {pack} is not the one that {run} was trained with. "
            f'Run `refscout-export encoder "{run}" --out "{pack}"` first.'
        )
    return opened.part("encoder")


def _scope_words(venues: list[dict[str, Any]]) -> dict[str, np.ndarray]:
    """Each scope's weightiest terms, hashed and unordered, so no text can be read back."""
    # The name goes in twice: it is the surest statement of a venue's subject.
    texts = [term_ids(paper_text(v["name"], v["scope"], v["name"])) for v in venues]
    vocabulary = choose_vocabulary(texts, _SCOPE_VOCABULARY)
    weights = vocabulary.weigh(texts)
    for row in np.split(weights.data, weights.indptr[1:-1]):
        row[np.argsort(-row)[_TERMS_OF_A_SCOPE:]] = 0
    weights.eliminate_zeros()
    by_term = weights.T.tocsr()
    return {
        "terms": vocabulary.terms,
        "idf": vocabulary.idf.astype(np.float16),
        "counts": np.diff(by_term.indptr),
        "venues": by_term.indices,
        "weights": by_term.data,
    }


def _packed(name: str, words: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A matrix of terms by venues, in a form that compresses well."""
    arrays = dict[str, Any](words)
    arrays["gaps"] = np.diff(arrays.pop("terms"), prepend=0).astype(np.uint32)
    # Differences wrap around at 16 bits. Their low and high bytes compress better apart.
    steps: np.ndarray = np.diff(words["venues"].astype(np.uint16), prepend=np.uint16(0))
    arrays["venues"] = np.stack([steps & 255, steps >> 8]).astype(np.uint8)
    # Pruning has erred by up to the smallest weight, so finer steps than that would be wasted.
    sizes = np.abs(words["weights"].astype(np.float32))
    step = np.float32(max(sizes.min(), sizes.max() / 127) if sizes.any() else 1)
    arrays["weights"], arrays["step"] = np.round(words["weights"] / step).astype(np.int8), step
    return {f"{name}.{key}": array for key, array in arrays.items()}
