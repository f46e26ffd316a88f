import numpy as np
import pytest

from refscout.models.pack import Pack
from refscout.models.text_models import TextModels

TEXTS = [
    "Honey bees",
    "How do bumblebees find flowers? " * 200,
    "Convex optimisation with interior point methods",
    "…",
]


@pytest.fixture(scope="module")
def models():
    return TextModels(Pack.open())


def test_a_vector_does_not_depend_on_the_other_texts(models):
    together = models.encode(TEXTS)
    for row, text in enumerate(TEXTS):
        for view, alone in models.encode([text]).items():
            np.testing.assert_allclose(together[view][row], alone[0], atol=2e-3)


def test_texts_on_one_subject_are_closer(models):
    bees, bumblebees, optimisation, _ = models.encode(TEXTS)["embedding"]
    assert np.linalg.norm(bees) == pytest.approx(1, abs=1e-3)
    assert bees @ bumblebees > bees @ optimisation + 0.1


def test_choosing_a_provider_prints_nothing(capfd):
    TextModels(Pack.open()).encode(TEXTS[:1])
    assert capfd.readouterr() == ("", "")
