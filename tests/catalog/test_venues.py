import shutil

import pytest

from refscout.models.pack import SHIPPED
from support import refscout, running_server

REEFS = "Bleaching of coral reefs and the recovery of their algal symbionts after heat waves"
REEF_JOURNAL = "Journal of Imaginary Reef Studies"


def entry(key, title, journal, kind="article"):
    return f"@{kind}{{{key}, title = {{{title}}}, journal = {{{journal}}}, year = 2020}}\n"


@pytest.fixture
def reefs(tmp_path):
    path = tmp_path / "reefs.bib"
    path.write_text(
        entry("a", "Coral bleaching during marine heat waves", REEF_JOURNAL)
        + entry("b", "Algal symbionts of reef corals recover slowly", "J. Imag. Reef Stud.")
        + entry("c", "Coral reefs after bleaching, a preprint", "arXiv preprint arXiv:2101.00001")
        + entry("lone", "Salt merchants of the medieval Baltic ports", "Baltic Salt Quarterly")
        + entry("copy", "Salt Merchants of the Medieval Baltic Ports.", "Baltic Salt Q."),
        encoding="utf-8",
    )
    return path


def names(line):
    return [venue["name"] for venue in line["venues"]]


def test_a_venue_of_the_library_is_one_row_with_its_spellings_and_reasons(reefs):
    (line,) = refscout("venues", "-l", reefs, "--title", REEFS, "-n", 50, "--json").lines
    (own,) = [venue for venue in line["venues"] if venue["aliases"] and "Reef" in venue["name"]]
    assert own["aliases"] == ["J. Imag. Reef Stud.", REEF_JOURNAL]
    assert (own["basis"], {paper["key"] for paper in own["similar"]}) == ("library", {"a", "b"})
    assert len(set(names(line))) == 50
    assert not any("arxiv" in name.lower() for name in names(line))


def test_a_papers_own_venue_does_not_leak_through_it_or_a_copy(reefs, tmp_path):
    drafts = shutil.copy(reefs, tmp_path / "drafts.bib")
    title = "Salt merchants of the medieval Baltic ports"
    for given in (["lone"], ["--title", title], ["--from", drafts]):
        lines = refscout("venues", "-l", reefs, *given, "-n", 10_000, "--json").lines
        assert "Baltic Salt Quarterly" not in names(lines[-1])
        assert REEF_JOURNAL in names(lines[-1])


def test_the_keys_of_drafts_are_apart_from_the_librarys(reefs, tmp_path):
    drafts = tmp_path / "drafts.bib"
    drafts.write_text(entry("lone", "Trade in salt around the Baltic", "") + entry("z", REEFS, ""))
    first, second = refscout("venues", "-l", reefs, "--from", drafts, "-n", 50, "--json").lines
    assert (first["key"], second["key"]) == ("lone", "z")
    assert "Baltic Salt Quarterly" in names(first)


@pytest.mark.parametrize("option", ["--title", "--abstract", "--keywords"])
def test_any_one_part_will_do_without_a_library(option):
    (line,) = refscout("venues", option, REEFS, "--json").lines
    scores = [venue["score"] for venue in line["venues"]]
    assert len(scores) == 10 and scores == sorted(scores, reverse=True)


def test_an_empty_library_will_do_but_a_missing_one_is_an_error(tmp_path):
    empty = tmp_path / "empty.bib"
    assert "empty.bib" in refscout("venues", "-l", empty, "--title", REEFS).error
    empty.write_text("")
    assert refscout("venues", "-l", empty, "--title", REEFS, "--json").lines
    for libraries in ([empty], []):
        with running_server(libraries) as client:
            reply = client.post("/venues", json={"papers": [{"title": REEFS}]}).json()
            assert len(reply["results"][0]["venues"]) == 10


def test_under_another_encoder_the_library_still_counts(reefs, tmp_path):
    refscout("settings", "models.encoder", shutil.copytree(SHIPPED, tmp_path / "encoder"))
    (line,) = refscout("venues", "-l", reefs, "--title", REEFS, "--json").lines
    assert REEF_JOURNAL in names(line)


def test_the_table_gives_reasons(reefs):
    assert "Yours there: " in refscout("venues", "-l", reefs, "--title", REEFS).stdout


def test_one_kind_of_input_is_needed():
    assert "Give one of" in refscout("venues").error
    assert "Give one of" in refscout("venues", "key", "--title", "A title").error
