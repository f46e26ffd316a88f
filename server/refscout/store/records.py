"""Papers as JSON text, for storing."""

from pydantic import TypeAdapter

from refscout.paper import Paper

_PAPER = TypeAdapter(Paper)


def dump_paper(paper: Paper) -> str:
    return _PAPER.dump_json(paper, exclude_defaults=True).decode()


def load_paper(record: str) -> Paper:
    return _PAPER.validate_json(record)
