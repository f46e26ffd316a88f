import json
from dataclasses import replace

import pytest

from refscout.paper import Paper

PAPER = Paper(
    key="ito19", title="Silk of Bombyx", abstract="Two lines. UK - a case.",
    authors=("van Ito, Ana", "WHO"), year=2019, kind="journal", venue="Journal of Moths",
    venue_short="J Moths", issn=("1234-567X",), doi="10.1000/ab", tags=("Rats, Wistar", "silk"),
)  # fmt: skip
RIS = """TY  - JOUR
ID  - ito19
T1  - Silk of <i>Bombyx</i>
AU  - van Ito, Ana
AU  - WHO,
AB  - Two lines.
UK - a case.
Y1  - 2019///Spring
JO  - J Moths
JF  - Journal of Moths
SN  - 1234-567X (Print)
DO  - https://doi.org/10.1000/AB
KW  - Rats, Wistar
silk
ER  -
"""
CSL = {
    "id": "ito19", "type": "article-journal", "title": ["Silk of <i>Bombyx</i>"],
    "abstract": "<jats:p>Two lines.</jats:p><jats:p>UK - a case.</jats:p>",
    "author": [{"family": "Ito", "given": "Ana", "non-dropping-particle": "van"},
               {"literal": "WHO"}],
    "issued": {"date-parts": [["2019", 3]]}, "container-title": "Journal of Moths",
    "container-title-short": "J Moths", "ISSN": ["1234567X"], "DOI": "10.1000/AB",
    "keyword": "Rats, Wistar; silk",
}  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        RIS,
        "Provider: JSTOR\nContent: text/plain\n\n" + RIS.replace("\n", "\r\n"),
        RIS.replace("\nUK", " UK").replace("  - ", " - "),
        RIS.replace("Wistar\nsilk", "Wistar; silk"),
        RIS.replace("AB  - ", "AB\xa0 – "),
        json.dumps([CSL]),
        json.dumps([CSL | {"issued": {"date-parts": [[2019.0, 3.0]]}}]),
        f"```json\n// mine\n{json.dumps([CSL])}\n```",
        json.dumps(CSL, indent=2),
        json.dumps({"items": [CSL]}),
        json.dumps([CSL | {"issued": {"raw": "Spring 2019"}, "keyword": ["Rats, Wistar", "silk"]}]),
    ],
)
def test_every_form_gives_the_same_paper_whatever_the_files_name(one, text):
    assert replace(one(text), library=PAPER.library) == PAPER


def test_ris_records_without_their_first_or_last_line(read):
    contents = read(
        "TY  - BOOK\nTI  - A\nTY  - CONF\nTI  - B\nER  - \nTI  - C\nER  - \nTY  - JOUR\nTI  - D"
    )
    assert [paper.title for paper in contents.papers] == ["A", "B", "C", "D"]
    assert len({paper.key for paper in contents.papers}) == 4
    assert ([problem.line for problem in contents.problems], contents.cut_short) == ([3, 8], True)


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_a_broken_csl_item_costs_only_itself(read, indent):
    items = [{"id": name, "title": name, "author": [{"family": "X"}] * 2} for name in "ABC"]
    text = json.dumps(items, indent=indent).replace('"title": "B"', '"title": "B "quoted""')
    contents = read(text)
    assert [paper.title for paper in contents.papers] == ["A", "C"]
    assert [problem.line for problem in contents.problems] == [14 if indent else 1]
    assert not contents.cut_short


def test_joined_csl_exports(read):
    assert len(read(json.dumps([CSL]) + "\n" + json.dumps([CSL])).papers) == 2


def test_csl_values_of_the_wrong_type(read):
    odd = {"id": 7, "title": 1984, "author": "Orwell", "issued": [[]], "abstract": {}, "DOI": None}
    contents = read(json.dumps([odd, None, {"name": "x"}]))
    assert [(p.key, p.title, p.authors) for p in contents.papers] == [("7", "1984", ("Orwell",))]
    assert len(contents.problems) == 2


@pytest.mark.parametrize("cut", [1, 30])
def test_half_a_csl_file(read, cut):
    contents = read(json.dumps([CSL, CSL])[:-cut])
    assert (contents.papers[0].key, contents.cut_short) == ("ito19", True)
