"""What holds for any library, whatever its text and however it is laid out or broken."""

import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from refscout.errors import LibraryError
from refscout.library.bibtex_edit import add_tags

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=40,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
words = st.text("abcXYZ019éß珊%&@#=()/.:", min_size=1, max_size=8)
phrases = st.lists(words, min_size=1, max_size=5).map(" ".join)
records = st.lists(
    st.tuples(phrases, st.integers(1500, 2030), st.lists(phrases, max_size=3, unique=True)),
    min_size=1,
    max_size=5,
)
layouts = st.tuples(
    st.sampled_from(["{}", "()"]),
    st.sampled_from(["{}", '""']),
    st.sampled_from(["", " ", "\n\t", "\r\n  ", " % note, {\n"]),
    st.sampled_from(["", ","]),
    st.sampled_from([", ", "; ", ";"]),
)
junk = st.lists(st.sampled_from([*'{}()[]",=#@%\\\n a1', "@misc{", "title=", "\nTY  - "])).map(
    "".join
)


def bibtex(rows, layout, prefix="k"):
    (opening, closing), (left, right), gap, last, separator = layout
    return "".join(
        f"@article{opening}{prefix}{n},{gap}title={left}{title}{right},{gap}year={year},{gap}"
        f"keywords={left}{separator.join(tags)}{right}{last}{gap}{closing}\n"
        for n, (title, year, tags) in enumerate(rows)
    )


def seen(contents):
    return [(paper.title, paper.year, list(paper.tags)) for paper in contents.papers]


@seeded
@given(records, layouts, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_every_format_gives_back_what_was_written(read, rows, layout, codec):
    ris = "".join(
        f"TY  - JOUR\nTI  - {title}\nPY  - {year}\n{keywords}ER  - \n"
        for title, year, tags in rows
        for keywords in ["".join(f"KW  - {tag}\n" for tag in tags)]
    )
    csl = [
        {"title": t, "issued": {"date-parts": [[y]]}, "keyword": ",".join(k)} for t, y, k in rows
    ]
    for text in (bibtex(rows, layout), ris, json.dumps(csl)):
        contents = read(text.encode(codec))
        assert (seen(contents), contents.problems) == (rows, [])


@seeded
@given(records, layouts, st.data())
def test_a_cut_entry_never_harms_its_neighbours(read, rows, layout, data):
    victim = bibtex(rows[:1], layout, "victim")
    cut = victim[: data.draw(st.integers(0, len(victim)))]
    contents = read(bibtex(rows, layout, "a") + cut + "\n" + bibtex(rows, layout, "b"))
    assert seen(contents)[: len(rows)] == seen(contents)[-len(rows) :] == rows
    assert len(contents.papers) >= 2 * len(rows)


@seeded
@given(st.sampled_from(["@misc{k,", '[{"title":"', "TY  - "]), junk)
def test_junk_gives_papers_or_a_refusal(read, start, text):
    with suppress(LibraryError):
        keys = [paper.key for paper in read(start + text).papers]
        assert len(set(keys) - {""}) == len(keys) > 0


@seeded
@given(records, layouts, st.lists(phrases, max_size=3, unique=True))
def test_added_tags_are_read_back_and_adding_twice_changes_nothing(read, rows, layout, new):
    tagged = add_tags(bibtex(rows, layout).encode(), {"k0": new})
    title, year, tags = rows[0]
    assert seen(read(tagged)) == [(title, year, list(dict.fromkeys(tags + new))), *rows[1:]]
    assert add_tags(tagged, {"k0": new}) == tagged
