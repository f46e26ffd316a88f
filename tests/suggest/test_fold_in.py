from dataclasses import replace

import numpy as np
import pytest

from refscout.suggest.fold_in import Heads, fold_in, starter_tags

HEADS = Heads(
    tag_names=("gene expression", "neural networks", "RNA"),
    tag_vectors=np.array([[4, 0, 0], [0, 4, 0], [2, 0, 0]], dtype=np.float32),
    tag_biases=np.full(3, -3, dtype=np.float32),
    background=np.eye(3, dtype=np.float32) / 3,
)
GENES, NEURONS, ELSEWHERE = np.eye(3, dtype=np.float32)


def names(vector, text="", n=5):
    return [name for name, _ in starter_tags(HEADS, vector[None], [text], n)[0]]


def test_folding_in_is_the_least_squares_fit_to_saves_and_blanks():
    random = np.random.default_rng(0)
    blanks = random.normal(size=(40, 3)) * [1, 2, 3]
    blanks -= blanks.mean(axis=0)
    saved = random.normal(size=(20, 3)) + 1
    heads = Heads((), np.zeros((0, 3)), np.zeros(0), np.cov(blanks.T, bias=True))
    design = np.column_stack([np.vstack([saved, blanks]), np.ones(60)])
    expected = design @ np.linalg.lstsq(design, np.arange(60) < 20)[0]
    assert fold_in(heads, saved).ratings(design[:, :3]) == pytest.approx(expected, abs=1e-5)


def test_weights_tilt_the_reader():
    reader = fold_in(HEADS, np.stack([GENES, NEURONS]), np.array([1, 5], dtype=np.float32))
    assert reader.ratings(np.eye(3, dtype=np.float32)).argsort().tolist() == [2, 0, 1]


def test_papers_that_are_not_encoded_yet_count_for_nothing():
    waiting = np.zeros((2, 3), dtype=np.float32)
    alone, among = fold_in(HEADS, GENES[None]), fold_in(HEADS, np.vstack([GENES, waiting]))
    assert among.vector == pytest.approx(alone.vector)
    assert fold_in(HEADS, waiting).ratings(GENES[None]).tolist() == [0]
    assert fold_in(HEADS, waiting[:0]).ratings(GENES[None]).tolist() == [0]
    assert names(waiting[0], "Neural networks") == []


def test_starter_tags_come_best_first_and_only_where_likely():
    assert names(GENES) == ["gene expression", "RNA"]
    assert names(GENES, n=1) == ["gene expression"]
    assert names(ELSEWHERE) == []


def test_a_tag_gives_way_to_a_narrower_one():
    heads = replace(HEADS, tag_names=("networks", "neural networks", "gene networks"))
    assert [name for name, _ in starter_tags(heads, GENES[None], [""])[0]] == ["gene networks"]


def test_a_tag_that_the_text_spells_out_gains_but_part_of_a_word_does_not():
    assert names(ELSEWHERE, "A Neural-Network model of external journals") == ["neural networks"]
