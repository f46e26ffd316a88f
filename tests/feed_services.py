"""Stand-ins for the feed's outside services, in the form of their real replies."""

from contextlib import contextmanager
from xml.sax.saxutils import escape

from mock_server import Answer, MockServer
from refscout.settings import change_settings
from refscout.sources import arxiv, crossref, europepmc, http, openalex_api

GRID = ("Grid cells in the entorhinal cortex of flying bats", "Spatial maps and place cells.")
REPLAY = ("Hippocampal replay during sleep predicts memory", "Neurons replay routes in rats.")
READS = ("Aligning long sequencing reads to a genome graph", "A fast read aligner for DNA.")
LANGUAGE = ("Pre-training transformers for translation", "Attention in language models.")
MORTAR = ("Lime mortar in medieval church towers", "Masonry samples from parish churches.")
BRICKS = ("Brick and mortar of medieval town walls", "Masonry of churches and gates is dated.")


def atom(entries=(), total=None):
    count = "" if total is None else f"<opensearch:totalResults>{total}</opensearch:totalResults>"
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:dc="http://purl.org/dc/elements/1.1/" '
        f'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">{count}{"".join(entries)}</feed>'
    )


def listed(number, text=GRID, kind="new", authors="Ada van Dijk, Bo Li (Lab, Oslo)"):
    id_ = f"2612.{number:05}v1"
    return (
        f"<entry><id>oai:arXiv.org:{id_}</id><title>{escape(text[0])}</title>"
        f"<summary>arXiv:{id_} Announce Type: {kind} \nAbstract: {escape(text[1])}</summary>"
        f"<published>2026-12-01T00:00:00-05:00</published><dc:creator>{authors}</dc:creator>"
        f"<arxiv:announce_type>{kind}</arxiv:announce_type></entry>"
    )


def queried(number, text=REPLAY):
    return (
        f"<entry><id>http://arxiv.org/abs/2612.{number:05}v2</id><title>{text[0]}</title>"
        f"<summary>{text[1]}</summary><published>2026-11-28T15:05:19Z</published>"
        "<author><name>Cy Ng</name></author></entry>"
    )


def crossref_item(number, text=READS):
    return {
        "DOI": f"10.5555/J.{number}",
        "title": [text[0]],
        "abstract": f"<jats:title>Abstract</jats:title><jats:p>{text[1]}</jats:p>",
        "author": [{"given": "Ada", "family": "van Dijk"}, {"name": "The Bat Consortium"}],
        "container-title": ["Cell &amp; Tissue"],
        "ISSN": ["1097-6256"],
        "issued": {"date-parts": [[2026, 12]]},
        "created": {"date-time": "2026-12-02T10:02:54Z"},
    }


def crossref_page(items):
    return {"status": "ok", "message": {"items": items, "next-cursor": "a+b/c=="}}


def europepmc_result(number, text=LANGUAGE):
    return {
        "id": f"PPR{number}",
        "source": "PPR",
        "doi": f"10.64898/2026.12.{number}",
        "title": text[0] + ".",
        "abstractText": f"<h4>Background</h4>{text[1]}",
        "authorList": {"author": [{"fullName": "Li B", "firstName": "Bo", "lastName": "Li"}]},
        "bookOrReportDetails": {"publisher": "bioRxiv"},
        "firstPublicationDate": "2026-12-03",
    }


def europepmc_page(results, mark=None):
    return {"resultList": {"result": results}} | ({"nextCursorMark": mark} if mark else {})


def openalex_work(number, text=MORTAR):
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": None,
        "title": text[0],
        "abstract_inverted_index": {word: [at] for at, word in enumerate(text[1].split())},
        "authorships": [{"author": {"display_name": "Di Wu"}}],
        "primary_location": {"landing_page_url": "javascript:alert(1)", "source": None},
        "publication_date": "2026-12-04",
        "type": "article",
    }


def openalex_page(works):
    return {"meta": {"count": len(works)}, "results": works}


@contextmanager
def all_services(home, monkeypatch):
    """One server that the settings name for every service. `server.replies` is by path."""
    replies = {
        "/listing/atom": atom([listed(1)]),
        "/arxiv/query": atom([queried(2)], total=1),
        "/crossref/works": crossref_page([crossref_item(3)]),
        "/europepmc/search": europepmc_page([europepmc_result(4)]),
        "/openalex/works": openalex_page([openalex_work(5), openalex_work(6, BRICKS)]),
    }

    def answer(asked):
        return replies.get("/".join(asked.path.split("/")[:3]), Answer(status=404))

    monkeypatch.setattr(http, "RETRY_WAITS", (0, 0))
    for module in (arxiv, crossref, europepmc, openalex_api):
        monkeypatch.setattr(module, "_PACE", http.Pace(0))
    with MockServer(answer) as server:
        server.replies = replies
        names = ("arxiv", "crossref", "europepmc", "openalex")
        addresses = {f"services.{name}_url": f"{server.url}/{name}" for name in names}
        addresses["services.arxiv_listing_url"] = f"{server.url}/listing"
        server.settings = change_settings(home, addresses).services
        yield server
