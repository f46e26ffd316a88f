import shutil
import socket

import pytest

from refscout.models.pack import SHIPPED
from support import refscout, running_server

REEFS = "Bleaching of coral reefs and the recovery of their algal symbionts after heat waves"
REEF_JOURNAL = "Journal of Imaginary Reef Studies"


def entry(key, title, journal, kind="article"):
    return f"@{kind}{{{key}, title = {{{title}}}, journal = {{{journal}}}, year = 2020}}\n"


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
        lines = refscout("venues", "-l", reefs, *given, "-n", 100, "--json").lines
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


def test_filters_keep_what_is_unknown_and_count_it(reefs, services):
    refscout("catalog", "fetch", "-l", reefs, "--papers", 0)

    def ranked(*options):
        return refscout("venues", "-l", reefs, "--title", REEFS, *options, "--json").lines[0]

    line = ranked("--open-access", "--max-fee", 1500, "-n", 100)
    assert REEF_JOURNAL in names(line) and "Baltic Salt Quarterly" not in names(line)
    total = line["considered"]
    assert line["unknown"] == {"open_access": total - 2, "max_fee": total - 1}
    assert names(ranked("--open-access", "--known-only")) == [REEF_JOURNAL]
    assert REEF_JOURNAL not in names(ranked("--max-fee", 1499))
    assert {venue["type"] for venue in ranked("--type", "conference")["venues"]} == {"conference"}
    table = refscout("venues", "-l", reefs, "--title", REEFS, "--open-access").stdout
    assert f"Open access is unknown for {total - 2:,} of {total:,} venues" in table


def test_a_venue_can_be_left_out_by_any_spelling(reefs):
    command = ("venues", "-l", reefs, "--title", REEFS, "--json")
    assert REEF_JOURNAL in names(refscout(*command).lines[0])
    for spelling in ("j imag reef stud", "9999-0016"):
        assert REEF_JOURNAL not in names(refscout(*command, "--exclude", spelling).lines[0])
    assert "No venue goes by 'Nope'" in refscout(*command, "--exclude", "Nope").error
    refscout("settings", "venues.exclude", REEF_JOURNAL, "Nope")
    assert REEF_JOURNAL not in names(refscout(*command).lines[0])


def test_a_draft_never_leaves_the_machine(reefs, services, tmp_path, monkeypatch):
    latex = rf"\title{{{REEFS}}} \begin{{abstract}}A secret result.\end{{abstract}}"
    draft = tmp_path / "my draft.tex"
    draft.write_text(latex)
    reached = []
    real = socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda s, to: reached.append(to) or real(s, to))
    (line,) = refscout("venues", "-l", reefs, "--from", draft, "--open-access", "--json").lines
    assert (line["key"], line["title"], reached) == ("my draft", REEFS, [])
    with running_server([reefs]) as client:
        body = {"text": latex, "filters": {"open_access": True}}
        assert names(client.post("/venues", json=body).json()["results"][0]) == names(line)
        assert {port for _, port in reached} == {client.base_url.port}
        assert client.post("/venues", json={}).status_code == 400
    assert not services.openalex.asked and not services.doaj.asked
