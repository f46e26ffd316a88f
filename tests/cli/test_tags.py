import re
import shutil

import pytest

from support import refscout


def suggested(library, key, *options):
    (line,) = refscout("tags", key, "-l", library, "-n", 50, "--json", *options).lines
    return {tag["name"]: tag for tag in line["tags"]}


def untagged(library):
    return [line["key"] for line in refscout("tags", "-l", library, "--json").lines]


def labelled(library):
    return refscout("tags", "-l", library, "--report", "--json").lines[0]["summary"]["labelled"]


def edit(library, old, new):
    text = library.read_text(encoding="utf-8")
    assert old in text
    library.write_text(text.replace(old, new), encoding="utf-8")


def test_a_ranking_is_filled_and_names_its_papers(library):
    tags = suggested(library, "hafting2005")
    owned = {line["key"]: line["tags"] for line in refscout("list", "-l", library, "--json").lines}
    assert set(tags) == {name for names in owned.values() for name in names}
    assert [t["score"] for t in tags.values()] == sorted(t["score"] for t in tags.values())[::-1]
    assert tags["neuroscience"]["auto"]
    assert not tags["genomics"]["auto"]
    assert all(name in owned[why["key"]] for name, tag in tags.items() for why in tag["because"])


def test_a_status_is_never_suggested_and_leaves_a_paper_untagged_unless_overruled(library):
    edit(library, "keywords = {", "keywords = {/unread, ")
    edit(library, "{he2016,", "{he2016, keywords = {to read},")
    assert "he2016" in untagged(library)
    assert not {"/unread", "to read"} & set(suggested(library, "hafting2005"))
    refscout("settings", "tags.include", "to read")
    refscout("settings", "tags.exclude", "memory")
    assert {"to read", "memory"} & set(suggested(library, "hafting2005")) == {"to read"}


def test_a_rejection_outlives_the_cache_a_new_key_and_a_moved_file(library, home):
    assert "memory" not in suggested(library, "hafting2005", "--reject", "Memory")
    edit(library, "hafting2005", "Hafting:Grid")
    moved = library.rename(library.with_name("moved.bib"))
    shutil.rmtree(home / "cache")
    assert "memory" not in suggested(moved, "Hafting:Grid")
    assert "memory" in suggested(moved, "Hafting:Grid", "--forget", "memory")


def test_a_rejection_stays_with_its_paper_when_keys_are_swapped(library):
    suggested(library, "hafting2005", "--reject", "memory")
    for old, new in (("hafting2005", "swap"), ("he2016", "hafting2005"), ("{swap", "{he2016")):
        edit(library, old, new)
    assert "memory" in suggested(library, "hafting2005")
    assert "memory" not in suggested(library, "he2016")


def test_an_accepted_tag_is_learned_though_the_file_is_never_written(library):
    before = library.read_bytes()
    assert "grid cells" not in suggested(library, "hafting2005", "--accept", "grid cells")
    assert "grid cells" in suggested(library, "he2016")
    assert "hafting2005" not in untagged(library)
    assert library.read_bytes() == before


def test_a_tagged_copy_only_adds_and_its_sure_tags_teach_nothing(library):
    count, copy = labelled(library), library.with_name("copy.bib")
    suggested(library, "he2016", "--accept", "résumé & co")
    assert refscout("tags", "-l", library, "--write", copy).code == 0
    tags = {line["key"]: line["tags"] for line in refscout("list", "-l", copy, "--json").lines}
    assert tags["he2016"] == ["résumé & co"]
    assert "neuroscience" in tags["hafting2005"]
    remaining = iter(copy.read_bytes())
    assert all(byte in remaining for byte in library.read_bytes())
    assert labelled(copy) == count + 1
    assert suggested(library, "hafting2005")["neuroscience"]["auto"]

    text = copy.read_text(encoding="utf-8")
    removed = re.sub(r"(\{hafting2005,.*?keywords\s*= \{)[^}]*", r"\1", text, count=1, flags=re.S)
    copy.write_text(removed, encoding="utf-8")
    assert "neuroscience" not in suggested(copy, "hafting2005")


def test_a_library_with_no_tags_gets_new_ones_that_are_never_sure(library):
    edit(library, "keywords", "ignored")
    tags = suggested(library, "hafting2005").values()
    assert tags
    assert all(tag["new"] and not tag["auto"] for tag in tags)
    refscout("settings", "tags.new", "never")
    assert not suggested(library, "hafting2005")


def test_collections_are_learned_in_the_same_way(library):
    edit(library, "keywords", "groups")
    first = next(iter(suggested(library, "langmead2012", "--collections").values()))
    assert first["path"] in (["genomics"], ["bioinformatics"])
    assert "genomics" not in suggested(
        library, "langmead2012", "--collections", "--reject", "genomics"
    )


def test_the_report_is_readable(library):
    shown = refscout("tags", "-l", library, "--report").stdout
    assert all(part in shown for part in ("Sure suggestions are right", "55 of 60", "genomics"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--accept", "bees"], "need the keys"),
        (["nobody1900", "--reject", "bees"], "nobody1900"),
        (["he2016", "--accept", " "], "characters"),
        (["he2016", "--collections", "--accept", "Nowhere"], "Nowhere"),
        (["he2016", "--report"], "whole library"),
        (["--write", "nowhere/copy.bib"], "no folder"),
    ],
)
def test_a_wrong_call_names_its_cause(library, arguments, cause):
    assert cause in refscout("tags", "-l", library, *arguments).error


def test_no_file_is_overwritten(library):
    before = library.read_bytes()
    assert "exists" in refscout("tags", "-l", library, "--write", library).error
    assert library.read_bytes() == before


def test_each_zotero_library_has_its_own_vocabulary(shared):
    library = shared / "zotero" / "zotero.sqlite"
    papers = refscout("list", "-l", library, "--json").lines
    in_group = next(paper["key"] for paper in papers if "lab-protocol" in paper["tags"])
    own = suggested(library, "S75G2F7Z")
    assert next(iter(own)) in ("coral", "symbiosis")
    assert not {"lab-protocol", "to read", "important", "Humans", "Sleep"} & set(own)
    assert "herbivory" not in suggested(library, in_group)
