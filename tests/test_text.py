from hypothesis import given, settings
from hypothesis import strategies as st

from refscout.text import TERM_BITS, paper_text, rhcnn_tokens, term_ids, terms, title_key


def test_terms_are_content_words_and_their_pairs():
    assert terms("The Forêts of bees") == ["forets", "bees", "forets bees"]


def test_chinese_is_split_into_characters():
    assert terms("神经网") == ["神", "经", "网", "神 经", "经 网"]


def test_rhcnn_keeps_stop_words_and_hides_numbers():
    assert rhcnn_tokens("In 1,000.5 of the p53 cells") == [
        *("in", "<NUM>", "of", "the", "p53", "cells")
    ]


def test_a_missing_part_leaves_no_trace():
    assert paper_text("Bees.", "") == paper_text("", "Bees") == "Bees"


def test_spellings_of_a_title_share_a_key():
    assert title_key("Small-World Réseaux!") == title_key("small world reseaux")


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_every_term_has_an_id_in_range(text):
    ids = term_ids(text)
    assert len(ids) == len(terms(text))
    assert (ids < 1 << TERM_BITS).all()
