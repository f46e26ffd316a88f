"""From an RHCNN run to the pack's `rhcnn` part, checked against PyTorch."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray

from refscout.errors import InputError, ModelError
from refscout.models.pack import Part
from refscout_export.pack import write_part
from refscout_export.quantize import to_int8
from refscout_export.rhcnn_graph import build_graph
from refscout_training.rhcnn.settings import SHAPE
from refscout_training.rhcnn.starter_tags import starter_names
from refscout_training.rhcnn.tokens import token_rows
from refscout_training.rhcnn.weights import Weights

GRAPH, VOCABULARY, HEADS = "rhcnn.onnx", "rhcnn.vocabulary.txt", "rhcnn.heads.npz"
_TOLERANCE = 0.05  # of the vectors' mean length; eight-bit word vectors account for about 0.01
_CHECKED_LENGTHS = (1, 2, 7, 30, 100, None)
_EVEN_SHARE = 0.05  # keeps the axes invertible, and folding in well posed


def export_rhcnn(weights: Weights, pack: Path, texts: Sequence[str]) -> Part:
    """Write the part, once the graph agrees with PyTorch on these texts."""
    if weights.settings.encoder != "rhcnn":
        raise InputError(
            f"This run is of the {weights.settings.encoder} baseline. Export an RHCNN."
        )
    if "readers.text_mean" not in weights.tensors:
        raise InputError("These weights have no saves behind them. Run `train rhcnn` from them.")
    arrays = {name: tensor.double().numpy() for name, tensor in weights.tensors.items()}
    centre, axes = arrays["readers.text_mean"].astype(np.float32), _axes(arrays)
    graph = build_graph(weights, centre, axes).SerializeToString()
    error = largest_error(graph, weights, centre, axes, texts)
    if not error <= _TOLERANCE:
        raise ModelError(f"The exported RHCNN is {error:.1%} off PyTorch's. Nothing was written.")
    config = {
        "graphs": {"cpu": GRAPH, "cuda": GRAPH},
        "vocabulary": VOCABULARY,
        "max_tokens": weights.settings.max_tokens,
        "heads": HEADS,
        "sizes": {name: getattr(weights.settings, name) for name in SHAPE},
        "teacher": weights.teacher,
    }
    with TemporaryDirectory() as scratch:
        files = [Path(scratch, name) for name in (GRAPH, VOCABULARY, HEADS)]
        files[0].write_bytes(graph)
        files[1].write_bytes("".join(f"{word}\n" for word in weights.vocabulary).encode())
        np.savez_compressed(files[2], **_heads(weights.tag_names, arrays, centre, axes))
        quality = weights.quality | {"largest_export_error": error}
        return write_part(pack, "rhcnn", files, config, weights.training_data, quality)


def _axes(arrays: dict[str, NDArray[Any]]) -> NDArray[np.float32]:
    """Axes in which two texts are close if the heads read them alike.

    The heads are linear, so nothing in training makes a cosine of g(x) itself mean much.
    """
    text = arrays["readers.text_spread"]
    metrics = [arrays["readers.user_spread"]]
    if (head := arrays.get("teacher_head.weight")) is not None:
        metrics.append(head.T @ head)
    metric = sum(metric / np.trace(metric @ text) for metric in metrics) / len(metrics)
    values, vectors = np.linalg.eigh(metric + _EVEN_SHARE * np.eye(len(text)) / np.trace(text))
    return (vectors * np.sqrt(values)).astype(np.float32)


def _heads(
    tag_names: list[str],
    arrays: dict[str, NDArray[Any]],
    centre: NDArray[np.float32],
    axes: NDArray[np.float32],
) -> dict[str, Any]:
    """The heads, restated for the graph's output."""
    offered = starter_names(tag_names, arrays["tags.bias"] + arrays["tags.weight"] @ centre)
    tags, biases = arrays["tags.weight"][list(offered)], arrays["tags.bias"][list(offered)]
    levels, steps = to_int8(np.linalg.solve(axes, tags.T).T, axis=1)
    spread = axes.T @ arrays["readers.text_spread"] @ axes
    spread += _EVEN_SHARE * np.trace(spread) / len(spread) * np.eye(len(spread))
    return {
        "tag_names": np.frombuffer(json.dumps(list(offered.values())).encode(), dtype=np.uint8),
        "tag_levels": levels,
        "tag_steps": steps,
        "tag_biases": (biases + tags @ centre).astype(np.float32),
        "background": spread.astype(np.float32),
        # Not read by the server: it lets training go on distilling from the pack alone.
        **{k: v.astype(np.float16) for k, v in arrays.items() if k.startswith("teacher_head.")},
    }


def largest_error(
    graph: bytes,
    weights: Weights,
    centre: NDArray[np.float32],
    axes: NDArray[np.float32],
    texts: Sequence[str],
) -> float:
    """Each text is cut to several lengths. ONNX runs them in one batch, and PyTorch one by one."""
    whole = token_rows(texts, weights.vocabulary, weights.settings.max_tokens)
    cuts = [row[row > 0][:length] for row in whole for length in _CHECKED_LENGTHS]
    lengths = np.array([len(cut) for cut in cuts], dtype=np.int64)
    tokens = np.array([np.pad(cut, (0, lengths.max() - len(cut))) for cut in cuts], dtype=np.int64)
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    (exported,) = session.run(["vector"], {"tokens": tokens, "lengths": lengths})
    encoder = weights.encoder()
    with torch.no_grad():
        alone = torch.cat([encoder(torch.tensor(cut[None])) for cut in cuts]).numpy()
    expected = (alone - centre) @ axes
    errors = np.linalg.norm(exported - expected, axis=1)
    # Not each vector's own length: a text of unknown words may lie right at the centre.
    return float(errors.max() / np.linalg.norm(expected, axis=1).mean())
