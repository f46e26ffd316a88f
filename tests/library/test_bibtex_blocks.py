"""The ways in which people type and break a .bib file."""

import pytest

BEFORE = "@article{first, title={First}}\n"
AFTER = "\n@article{last,\n  title={Last}\n}\n"


@pytest.mark.parametrize(
    "text",
    [
        "@article(k, title={T (1)}, year=2020)",
        '@ Web_page {\n k ,\n title = "T (1)" ,, year = "2020" , }',
        "@article{k,\n % title={Old {,\n title={T (1)}, % it's \"new\n year=2020 % sure\n}",
        "@article{k,\n title={T (1)}\n year=2020\n note={x}}",
        "@article{k\n title={T (1)}, year=2020}",
        "@article{k, abstract={Write to\n@lab{x} or\n@me (now)}, title={T (1)}, year=2020}",
        "@article{k, file={C:\\papers\\}, title={T (1)}, year=2020}",
        "@article{k, note={a \\{ b}, title={T (1)}, year=2020}",
        '@article{k, note={a\\\\}, url="x{"}y", title={T (1)}, year=2020}',
        "Mail me@home (or not). 100% mine\n@article{k, title={T (1)}, year=2020},",
        "% @article{old,\n%  title={Old}}\n@article{k, title={T (1)}, year=2020}",
        "@comment{\n@article{old, title={Old}}\n}@article{k, title={T (1)}, year=2020}",
        "@comment{never closed\n@article{k, title={T (1)}, year=2020}",
        '@preamble{"\\newcommand{\\x}{@}"}\n@article{k, title={T (1)}, year=2020}',
        "@article{k,\n // old, wrong\n title=“T (1)”,\n // title={Old},\n\xa0year\xa0=2020}",
        "@article{k, title={}, title={T (1)}, title={Other}, year=2020}",
    ],
)
def test_forms_that_mean_the_same(read, text):
    contents = read(BEFORE + text + AFTER)
    assert contents.problems == []
    first, paper, last = contents.papers
    assert (paper.key, paper.title, paper.year) == ("k", "T (1)", 2020)
    assert (first.title, last.title) == ("First", "Last")


def test_an_at_sign_in_a_value_is_kept(one):
    assert one("@article{k, abstract={Ask\n@lab{x} #1}}").abstract == "Ask @labx #1"


@pytest.mark.parametrize("key", ["a:b/c+d_1", "Müller 2020", "10.1000/(x)%20", "O'Neil\"@x", "__1"])
def test_odd_keys(one, key):
    assert one(f"@article{{{key},\n title={{T}}}}").key == key


@pytest.mark.parametrize(
    "text",
    [
        "@article{bad,\n title={Open {brace,\n year={2020}\n}",
        "@article{bad,\n title={Open {{{brace,\n year={2020}\n}",
        '@article{bad,\n title="Open quote,\n year={2020}\n}',
        "@article{bad,\n title={Closed}},\n year={2020}\n}",
        "@article{bad,\n title={T},\n year={2020},",
        "@article{bad,\n title {T}\n}",
        "@article{bad,\n title={Cut off",
        "@article{bad,",
        "@article{bad,\n title=" + "{" * 500 + "}" * 500 + "}",
        "article{bad,\n title={No at sign}\n}",
        "@article bad,\n title={No opening brace}\n}",
    ],
)
def test_a_broken_entry_costs_only_itself_and_is_reported(read, tmp_path, text):
    contents = read(BEFORE + text + AFTER * 8)
    assert [p.title for p in contents.papers if p.key != "bad"] == ["First"] + ["Last"] * 8
    (problem,) = contents.problems
    assert (problem.file, problem.line) == (str(tmp_path / "library.bib"), 2)
    assert "bad" in problem.message
    assert not contents.cut_short


def test_stray_words_are_reported_and_cost_no_field(read):
    contents = read("@article{k,\n year=2020, check this\n title={T},\n key words={x}}")
    assert (contents.papers[0].title, contents.papers[0].year) == ("T", 2020)
    assert "key words" in contents.problems[0].message
    assert "check this" in read("@misc{k, a={b}, check this\n title={T}}").problems[0].message


def test_a_file_that_ends_inside_an_entry(read):
    contents = read(BEFORE + "@article{half,\n title={Ha")
    assert ([p.key for p in contents.papers], contents.cut_short) == (["first"], True)
    assert read(BEFORE + "@article{half,\n title={Half}").cut_short


def test_repeated_and_missing_keys_get_stable_suffixes(read):
    entries = ["@misc{a,title={One}}", "@misc{a,title={Two}}", "@misc{title={Three}}"]
    entries += ["@misc{,title={Four}}", "@misc{a,title={Two}}"]
    keys = {paper.key: paper.title for paper in read("\n".join(entries)).papers}
    assert list(keys.values()) == ["One", "Two", "Three", "Four", "Two"]
    assert keys["a"] == "One"
    entries.insert(1, "@misc{a,title={New}} @misc{,title={Newer}}")
    assert keys.items() < {p.key: p.title for p in read("\n".join(entries)).papers}.items()
