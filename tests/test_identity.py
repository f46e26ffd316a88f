from dataclasses import replace

import pytest

from refscout.identity import PaperIndex, copy_groups, normal_arxiv_id, normal_doi, same_paper
from refscout.paper import Paper

PAPER = Paper(
    title="Silk proteins of the Émperor moth, revisited", authors=("van Ito, Ana",), year=2020,
    kind="journal", doi="10.1000/a",
)  # fmt: skip


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("https://doi.org/10.1000%2FAB?utm=1", "10.1000/ab"),
        ("(doi:10.1016/S0140-6736(05)1).", "10.1016/s0140-6736(05)1"),
        ("10.1002/(SICI)1:2<3::AID>3.0.CO;2-#", "10.1002/(sici)1:2<3::aid>3.0.co;2-#"),
        ("10/ABC123", "10/abc123"),
        ("10.1145", ""),
        ("n/a", ""),
    ],
)
def test_dois(text, doi):
    assert normal_doi(text) == doi


@pytest.mark.parametrize(
    ("text", "arxiv_id"),
    [
        ("2101.00001v2 [cs.LG]", "2101.00001"),
        ("oai:arXiv.org:0704.0001", "0704.0001"),
        ("https://arxiv.org/abs/hep-th/9901001v1", "hep-th/9901001"),
        ("math.GT/0309136", "math/0309136"),
        ("10.1109/TCE.2012.61700", ""),
        ("12345678", ""),
    ],
)
def test_arxiv_ids(text, arxiv_id):
    assert normal_arxiv_id(text) == arxiv_id


@pytest.mark.parametrize(
    ("changes", "same"),
    [
        ({"title": "Seidenproteine", "doi": "https://doi.org/10.1000/A"}, True),
        ({"title": "SILK PROTEINS OF THE EMPEROR MOTH: REVISITED.", "doi": ""}, True),
        ({"doi": "10.48550/arXiv.1701.00001", "year": 2017, "kind": "preprint"}, True),
        ({"doi": "10.1101/2019.01.01.123", "authors": ("Ana Ito",)}, True),
        ({"doi": "10/abcd", "authors": (), "year": None}, True),
        ({"doi": "10.1000/b"}, False),
        ({"doi": "", "authors": ("Okafor, A.",)}, False),
        ({"doi": "", "year": 2011}, False),
        ({"title": "Another chapter", "authors": ("Okafor, A.",)}, False),
    ],
)
def test_which_records_are_one_paper(changes, same):
    other = replace(PAPER, **changes)
    assert same_paper(PAPER, other) == same_paper(other, PAPER) == same


@pytest.mark.parametrize("title", ["", "Editorial", "Introduction", "Letter to the Editor"])
def test_titles_that_many_papers_have(title):
    paper = replace(PAPER, title=title, doi="")
    assert not same_paper(paper, paper)


def test_a_short_title_needs_an_author():
    paper = replace(PAPER, title="Deep learning", doi="")
    assert same_paper(paper, paper)
    assert not same_paper(paper, replace(paper, authors=()))


def test_copies_are_joined_through_a_record_that_has_both_ids():
    preprint = Paper(title="An earlier name", arxiv_id="1701.00001")
    both = replace(PAPER, arxiv_id="1701.00001")
    assert copy_groups([preprint, Paper(title="Other"), PAPER, both]) == [0, 1, 0, 0]
    assert PaperIndex([PAPER, preprint]).find(Paper(doi="10.48550/arxiv.1701.00001")) == 1


def test_a_record_without_a_doi_does_not_join_two_papers():
    papers = [PAPER, replace(PAPER, doi="10.1000/b"), replace(PAPER, doi="")]
    assert copy_groups(papers) == [0, 1, 0]
