import lzma

import pytest

from refscout.errors import InputError
from refscout_training.data.venues import Article, clean, read_corpus, write_corpus
from venue_fixture import write_venue_corpus


def own_table(delimiter):
    rows = [["Title", "Abstract", "Keywords", "Journal "]]
    rows += [[f"Étude {n}", "Ice melts.", '"ice; sea, level"', f"Revue {n % 2}"] for n in range(60)]
    return "".join(delimiter.join(row) + "\r\n" for row in [*rows, [""] * 4])


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"),
    [
        ("papers.csv", ",", "utf-8"),
        ("papers.csv", ",", "utf-8-sig"),
        ("papers.csv", ";", "cp1252"),
        ("papers.tsv", "\t", "utf-16"),
    ],
)
def test_a_users_own_table_reads_as_spreadsheets_save_it(tmp_path, name, delimiter, encoding):
    (tmp_path / name).write_bytes(own_table(delimiter).encode(encoding))
    (tmp_path / "venues.csv").write_text("Journal,Aims\nRevue 0,All about ice\n,\nNew one,Lava\n")
    corpus = read_corpus(tmp_path)
    everything = corpus.train + corpus.valid + corpus.test
    assert len(everything) == 60 and corpus.valid and corpus.test
    assert Article("Étude 3", "Ice melts.", ("ice", "sea, level"), "Revue 1") in everything
    scopes = {venue.name: venue.scope for venue in corpus.venues}
    assert scopes == {"Revue 0": "All about ice", "New one": "Lava", "Revue 1": ""}


def test_a_prepared_corpus_reads_back_the_same(tmp_path):
    corpus = read_corpus(write_venue_corpus(tmp_path / "raw"), per_venue=7)
    write_corpus(corpus, tmp_path / "clean")
    assert read_corpus(tmp_path / "clean") == corpus
    assert (len(corpus.train), len(corpus.complete().train)) == (28, 21)


def test_the_papers_setting_needs_keywords(tmp_path):
    (tmp_path / "train.csv").write_text("title,venue\nIce,Cold\nLava,Hot\n")
    (tmp_path / "venues.csv").write_text("name,complete\nCold,yes\nHot,yes\n")
    with pytest.raises(InputError, match="with keywords"):
        read_corpus(tmp_path).complete()


@pytest.mark.parametrize(
    "abstract",
    [
        "We weigh ice. (C) 2019 Elsevier B.V. All rights reserved.",
        "Abstract We weigh ice. © 2020 The Authors.",
        "We weigh \\emph{ice}. (JEL D12, Q54)",
        "<jats:p>We weigh ice.</jats:p> This paper was accepted by A. Editor, finance.",
    ],
)
def test_what_gives_the_publisher_away_is_removed(abstract):
    assert clean(Article("", abstract, (), "")).abstract == "We weigh ice."


def test_ordinary_text_stays():
    abstract = "Abstract algebra has (a) groups, (b) rings and (c) fields. Copyright law differs."
    assert clean(Article("", abstract, (), "")).abstract == abstract


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", b"", "holds no venue corpus"),
        ("train.jsonl", b'\n\n{"title": "Ice"', "line 3 is not a JSON object"),
        ("train.jsonl", b'["Ice", "Cold"]', "line 1 is not a JSON object"),
        ("train.csv", "title,venue\n氷、海,冷\n".encode("shift_jis"), "not text in UTF-8"),
        ("train.csv", b"Paper,Source\nIce,Cold\n", "line 2: .* columns are: paper, source"),
        ("train.jsonl.xz", lzma.compress(b'{"title": "Ice"}')[:-9], "cannot be read"),
        ("train.csv", b"title,year\nIce,2020\n", "line 2: a row needs a venue"),
        ("train.csv", b"title,venue\nIce,Cold\n", "two venues"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_corpus(tmp_path)
