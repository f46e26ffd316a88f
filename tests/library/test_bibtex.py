"""What a .bib file's fields come to mean."""

import pytest


def entry(fields, kind="article"):
    return f"@{kind}{{k, title={{T}}, {fields}}}\n"


def test_a_whole_entry(one):
    paper = one(r"""
        @Article{Ito2019,
          Author = {Mart{\'\i}n, Ana and Jan van der Berg AND {Bees and Wasps Ltd} and others},
          TITLE = {{The \textsc{Foo} \mytool{} model}},
          subtitle = "A {"}study{"} of M\"unster",
          journal = {Cell \& Tissue}, shortjournal = {Cell Tiss.}, month = mar, year = 2019,
          abstract = {Yield rose 12% in R&D, for $5 or $6 (p<0.05, n>3).},
          issn = {1234567X, 0000-0019 (Online)}, date-added = {2020-02-03 10:00:00 +0100},
        }""")
    assert paper.key == "Ito2019"
    assert paper.title == 'The Foo mytool model: A "study" of Münster'
    assert paper.authors == ("Martín, Ana", "van der Berg, Jan", "Bees and Wasps Ltd")
    assert paper.abstract == "Yield rose 12% in R&D, for $5 or $6 (p<0.05, n>3)."
    assert (paper.kind, paper.venue, paper.venue_short) == (
        "journal",
        "Cell & Tissue",
        "Cell Tiss.",
    )
    assert (paper.year, paper.issn, paper.added) == (2019, ("1234-567X", "0000-0019"), "2020-02-03")


@pytest.mark.parametrize(
    ("fields", "year"),
    [
        ("year={2020a}", 2020),
        ("year={{[c. 1850]}}", 1850),
        ("year={1998--99}", 1998),
        (r"year={{\noopsort{1973b}}1981}", 1981),
        ("year={in press}, date={2021-03-04/2022}", 2021),
        ("date={4/3/2017}", 2017),
        ("date={20170304}", 2017),
        ("date={0950}", 950),
        ("year={n.d.}", None),
        ("year={0000}", None),
        ("year=,", None),
    ],
)
def test_years(one, fields, year):
    assert one(entry(fields)).year == year


@pytest.mark.parametrize(
    "fields",
    [
        r"doi={10.1000/AB\_c}",
        "doi={https://dx.doi.org/10.1000%2Fab_c}",
        r"doi={{DOI: 10.1000/ab{\_}c.}}",
        "url={https://doi.org/10.1000/ab_c?via=x}",
        r"note={See doi:10.1000/ab\textunderscore c}",
    ],
)
def test_dois(one, fields):
    assert one(entry(fields)).doi == "10.1000/ab_c"


@pytest.mark.parametrize(
    "fields",
    [
        "eprint={2101.00001v3}, archiveprefix={arXiv}",
        "journal={arXiv preprint arXiv:2101.00001}",
        "journal={CoRR}, volume={abs/2101.00001}",
        "url={http://arxiv.org/pdf/2101.00001v1.pdf}",
        "doi={10.48550/arXiv.2101.00001}",
    ],
)
def test_preprints(one, fields):
    paper = one(entry(fields))
    assert (paper.arxiv_id, paper.kind) == ("2101.00001", "preprint")


def test_macros_are_joined_redefined_and_found_later(read):
    contents = read("""
        @string{J = "J. of"} @STRING(b = j # { Bees #1})
        @article{a, journal = B}
        @string{b = "Wasps"}
        @article{b, journal = j # " " # b}
        @article{c, journal = late}
        @article{d, journal = jacm}
        @string{late = "Late"}""")
    assert [p.venue for p in contents.papers] == ["J. of Bees #1", "J. of Wasps", "Late", "jacm"]
    assert [(p.line, "jacm" in p.message) for p in contents.problems] == [(7, True)]


def test_cross_references(read):
    contents = read("""
        @inproceedings{a, title={A}, crossref={P}}
        @inproceedings{b, title={B}, crossref={p}, date={2019}, booktitle={Own}}
        @proceedings{p, title={Proc. Moths}, year=2020, doi={10.1000/p}, keywords={x}}
        @xdata{x, journaltitle={Hive}}
        @article{c, xdata={x}, crossref={c}}
        @inproceedings{d, crossref={gone}}""")
    assert [(p.venue, p.year) for p in contents.papers] == [
        ("Proc. Moths", 2020), ("Own", 2019), ("", 2020), ("Hive", None), ("", None),
    ]  # fmt: skip
    assert (contents.papers[0].doi, contents.papers[0].tags) == ("", ())
    assert [(p.line, "gone" in p.message) for p in contents.problems] == [(7, True)]


@pytest.mark.parametrize(
    ("fields", "tags"),
    [
        ("keywords={a, b c,d,}", ["a", "b c", "d"]),
        ("keywords={Rats, Wistar; moths}", ["Rats, Wistar", "moths"]),
        ("keywords={a,b,Sleep; REM,c}", ["a", "b", "Sleep; REM", "c"]),
        ('keywords="x ", Keywords="y", keywords="x"', ["x", "y"]),
        ("keywords={{Rats, Wistar}, moths}", ["Rats, Wistar", "moths"]),
        ("keywords={{A; B}}", ["A", "B"]),
        (r"keywords={R\&amp;D, \#todo, caf\'e}", ["R&D", "#todo", "café"]),
        ("keywords={Animals\nRats, Wistar\n*Sleep}", ["Animals", "Rats, Wistar", "*Sleep"]),
        ("keywords={a, deep\n     learning}", ["a", "deep learning"]),
        ("keyword={a, b}", ["a", "b"]),
        ("mendeley-tags={a,b}", ["a", "b"]),
    ],
)
def test_tags(one, fields, tags):
    assert list(one(entry(fields)).tags) == tags


def test_tags_from_other_fields(one):
    text = entry("keywords={k}, Tags={a; b}, cat={c d}, author_keywords={e}")
    assert (one(text).tags, one(text).keywords) == (("k",), ("e",))
    paper = one(text, tag_fields=["TAGS", "cat"])
    assert (paper.tags, paper.keywords) == (("a", "b", "c d"), ("k", "e"))
    assert one(text, tag_fields=["cat"], tag_separator=" ").tags == ("c", "d")


def test_codes_separated_by_spaces_are_recognised(read):
    values = [*"abcde", *(f"{x} {y}" for x in "abcde" for y in "abcde" if x < y)]
    papers = read("".join(entry(f"cat={{{v}}}") for v in values), tag_fields=["cat"]).papers
    assert papers[-1].tags == ("d", "e")


def test_jabref_groups(read):
    papers = read(r"""@article{a, groups={Bees, Loose}} @article{b, keywords={Wax}} @article{c,}
@Comment{jabref-meta: grouping:
0 AllEntriesGroup:;
1 StaticGroup:Insects\;0\;1\;\;\;\;;
2 StaticGroup:Bees\;0\;1\;\;\;\;;
3 KeywordGroup:Combs\;0\;keywords\;wax\;0\;0\;1\;\;\;\;;
1 ExplicitGroup:Old\;0\;c\;;
}""").papers
    assert [paper.collections for paper in papers] == [
        (("Insects", "Bees"), ("Loose",)), (("Insects", "Bees", "Combs"),), (("Old",),),
    ]  # fmt: skip


def test_bibdesk_and_mendeley_groups(one):
    paper = one("""@article{a, mendeley-groups={Thesis/Ch 1}}
@comment{BibDesk Static Groups{
<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><array><dict>
<key>group name</key><string>R&amp;D</string><key>keys</key><string>z,a</string>
</dict></array></plist>
}}""")
    assert paper.collections == (("R&D",), ("Thesis", "Ch 1"))
