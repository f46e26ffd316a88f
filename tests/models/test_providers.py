import logging
import sys

import numpy as np
import pytest

from refscout.models import sessions
from refscout.models.encoders import Transformer
from refscout.models.pack import Pack
from refscout.models.text_models import TextModels
from refscout.settings import change_settings
from refscout.suggest.views import unit_rows
from refscout.text import paper_text
from support import refscout


@pytest.fixture
def texts(workspace):
    return [paper_text(paper.title, paper.abstract) for paper in workspace.contents().papers]


def assert_rankings_agree(first, second):
    for view in first:
        ours, theirs = unit_rows(first[view]), unit_rows(second[view])
        assert (ours * theirs).sum(axis=1).min() > 0.98, view
    # Queries from one provider against a store from the other.
    same, mixed = (first["embedding"] @ other["embedding"].T for other in (first, second))
    nearest = zip(np.argsort(-same)[:, :5], np.argsort(-mixed)[:, :5], strict=True)
    assert np.mean([len(set(a) & set(b)) / 5 for a, b in nearest]) > 0.93


def test_the_cuda_graphs_in_large_batches_agree_with_the_cpu_graphs(texts, monkeypatch):
    on_cpu = TextModels(Pack.open(), try_cuda=False).encode(texts)
    pack = Pack.open()
    for part in pack.manifest.parts.values():
        if graphs := part.config.get("graphs"):
            graphs["cpu"] = graphs["cuda"]
    monkeypatch.setattr("refscout.models.encoders.CUDA", sessions.CPU)  # batch as on a GPU
    assert_rankings_agree(on_cpu, TextModels(pack, try_cuda=False).encode(texts))


def test_a_real_gpu_agrees_with_the_cpu(texts):
    on_gpu = TextModels(Pack.open())
    if on_gpu.library_encoder.session.provider != sessions.CUDA:
        pytest.skip("needs an NVIDIA GPU and the nvidia extra")
    assert_rankings_agree(
        TextModels(Pack.open(), try_cuda=False).encode(texts), on_gpu.encode(texts)
    )


def test_a_driver_without_the_cuda_libraries_is_passed_over_quietly(monkeypatch, capfd):
    monkeypatch.setattr(sessions, "has_nvidia_driver", lambda: True)
    assert Transformer(Pack.open()).encode(["Bees"])["embedding"].shape[0] == 1
    assert capfd.readouterr() == ("", "")


def test_a_gpu_that_runs_out_of_memory_hands_over_to_the_cpu_with_one_line(caplog):
    class FullGpu:
        def get_providers(self):
            return [sessions.CUDA]

        def run(self, *_):
            raise RuntimeError("CUDA failure 2: out of memory")

    encoder = Transformer(Pack.open(), try_cuda=False)
    expected = encoder.encode(["Bees"])["embedding"]
    encoder.session._session = FullGpu()
    with caplog.at_level(logging.WARNING):
        np.testing.assert_array_equal(encoder.encode(["Bees"])["embedding"], expected)
    assert (encoder.provider, len(caplog.records)) == (sessions.CPU, 1)


def test_without_onnx_runtime_words_still_answer(library, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("REFSCOUT_HOME", str(tmp_path / "unindexed"))
    change_settings(tmp_path / "unindexed", {"library.paths": [library]})
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    sessions._runtime.cache_clear()
    (related,) = refscout("related", "langmead2012", "--json").lines
    assert related["related"][0]["key"] == "li2009"
    assert "Install" in caplog.text
    assert refscout("tags", "langmead2012", "--json").lines[0]["tags"]
    assert refscout("venues", "langmead2012", "--json").lines[0]["venues"]
