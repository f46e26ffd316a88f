"""ONNX Runtime sessions: on CUDA where it works, else on the CPU."""

import contextlib
import ctypes
import io
import logging
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from refscout.errors import ModelError, RuntimeMissingError

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"

_FATAL_ONLY = 4

logger = logging.getLogger(__name__)


@cache
def _runtime() -> ModuleType:
    try:
        import onnxruntime
    except (ImportError, OSError) as error:
        fix = (
            "Install Microsoft's Visual C++ Redistributable"
            if sys.platform == "win32"
            else "Install refscout again"
        )
        raise RuntimeMissingError(f"ONNX Runtime does not load ({error}). {fix}.") from error
    onnxruntime.set_default_logger_severity(_FATAL_ONLY)
    onnxruntime.disable_telemetry_events()
    return onnxruntime


@cache
def has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _open(graph: Path, provider: str) -> Any:
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    # A single-threaded call per core beats one call on all cores, and never spins when idle.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # every text has another length
    # The runtime prints its own advice when a provider does not load.
    with (
        contextlib.redirect_stdout(io.StringIO()) if provider == CUDA else contextlib.nullcontext()
    ):
        if provider == CUDA:
            runtime.preload_dlls()
        session = runtime.InferenceSession(str(graph), options, providers=[provider])
    session.disable_fallback()
    return session


class Session:
    """One model, with a graph for each provider. Safe to run from several threads."""

    def __init__(self, folder: Path, graphs: Mapping[str, str], try_cuda: bool) -> None:
        self._cpu_graph = folder / graphs["cpu"]
        self._session = None
        if try_cuda and CUDA in _runtime().get_available_providers() and has_nvidia_driver():
            # Most machines with a driver lack the CUDA libraries. `doctor` says so; this is quiet.
            with contextlib.suppress(Exception):
                self._session = _open(folder / graphs["cuda"], CUDA)
        if self.provider != CUDA:
            self._use_cpu()

    @property
    def provider(self) -> str:
        return self._session.get_providers()[0] if self._session else CPU

    def run(self, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        session: Any = self._session
        try:
            outputs = session.run(None, inputs)
        except Exception as error:  # the runtime's errors share no narrower base
            if session.get_providers()[0] != CUDA:
                raise self._cannot_run(error) from error
            logger.warning("The GPU failed or ran out of memory, so refscout now uses the CPU.")
            self._use_cpu()
            return self.run(inputs)
        return {node.name: out for node, out in zip(session.get_outputs(), outputs, strict=True)}

    def _use_cpu(self) -> None:
        _runtime()
        try:
            self._session = _open(self._cpu_graph, CPU)
        except Exception as error:
            raise self._cannot_run(error) from error

    def _cannot_run(self, error: Exception) -> ModelError:
        return ModelError(
            f"ONNX Runtime cannot run {self._cpu_graph} ({error}). Export or install it again."
        )
