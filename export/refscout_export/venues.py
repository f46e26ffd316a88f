"""The pack's `venues` part: SimCPSR's head, the word model and a few vectors for each venue."""

import json
import tempfile
from pathlib import Path

import numpy as np

from refscout.errors import InputError
from refscout.models.pack import Pack, Part
from refscout.models.venue_model import ARRAYS, NAMES, SCALE
from refscout_export.pack import write_part
from refscout_export.quantize import to_int8
from refscout_training.runs.checkpoints import load_tensors
from refscout_training.simcpsr.catalogue import CATALOGUE
from refscout_training.simcpsr.words import WORDS


def export_venues(run: Path, pack: Path, training_data: str) -> Part:
    encoder = Pack.open(pack).part("encoder")
    tensors, about = load_tensors(run / CATALOGUE)
    if not (run / WORDS).exists():
        raise InputError(f"{run} has no word model. Run `refscout-train train venue-words` first.")
    words, words_about = load_tensors(run / WORDS)
    venues = about["venues"]
    if words_about["venues"] != [venue["name"] for venue in venues if venue["papers"]]:
        raise InputError(f"The two models in {run} know other venues. Train both on one corpus.")

    arrays = _word_arrays({name: tensor.numpy() for name, tensor in words.items()})
    for name, tensor in tensors.items():
        if name.startswith("near."):
            continue
        arrays[name] = tensor.numpy()
        if tensor.ndim == 2:
            arrays[name], arrays[name + SCALE] = to_int8(tensor.numpy(), axis=1, limit=31)
    rows = [
        {key: venue[key] for key in ("name", "issn", "type", "field", "papers")}
        | {"has_scope": bool(venue["scope"])}
        for venue in venues
    ]
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / NAMES, Path(scratch) / ARRAYS]
        lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
        files[0].write_bytes(f"[\n{lines}\n]\n".encode())
        np.savez_compressed(files[1], allow_pickle=False, **arrays)
        config = {"encoder": encoder.id, "withheld": about["withheld"]}
        quality = {f"simcpsr_valid_{name}": value for name, value in about["quality"].items()}
        return write_part(pack, "venues", files, config, training_data, quality)


def _word_arrays(words: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    weights, scale = to_int8(words["weights"], axis=0)
    return {
        "words.gaps": np.diff(words["terms"], prepend=0).astype(np.uint32),  # these compress well
        "words.idf": words["idf"],
        "words.counts": words["counts"],
        "words.venues": words["venues"],
        "words.weights": weights,
        "words.weights" + SCALE: scale,
        "words.bias": words["bias"],
    }
