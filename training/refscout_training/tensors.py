"""NumPy's arrays and SciPy's sparse matrices, on PyTorch's device."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn


def to_device(array: np.ndarray, device: torch.device) -> Tensor:
    """An array on the device. A plain copy would wait until the GPU had finished its queue."""
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def dense(matrix: sparse.sparray, device: torch.device) -> Tensor:
    if device.type == "cpu":
        return torch.from_numpy(matrix.toarray()).float()
    # Filled on the GPU, since copying the zeros there would take longer than the model.
    entries = matrix.tocoo()
    rows, columns = (to_device(axis, device).long() for axis in entries.coords)
    result = torch.zeros(matrix.shape, device=device)
    result[rows, columns] = to_device(entries.data, device).float()
    return result


def spmm(matrix: sparse.sparray, other: Tensor) -> Tensor:
    """A sparse matrix times a dense one, on the dense one's device."""
    rows = sparse.csr_array(matrix)
    starts, columns = (
        torch.as_tensor(a).to(other.device).long() for a in (rows.indptr, rows.indices)
    )
    return nn.functional.embedding_bag(
        columns,
        other.contiguous(),
        starts,
        mode="sum",
        per_sample_weights=torch.as_tensor(rows.data).to(other),
        include_last_offset=True,
    )
