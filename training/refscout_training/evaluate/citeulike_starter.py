"""How CiteULike's starter tags fare on real libraries."""

from refscout.models.encoders import Rhcnn
from refscout.models.pack import Pack
from refscout.models.rhcnn_heads import load_heads
from refscout.suggest.fold_in import starter_tags
from refscout.text import paper_text
from refscout_training.data.tagging import TaggedLibrary
from refscout_training.rhcnn.starter_tags import spelling_key


def starter_figures(pack: Pack, library: TaggedLibrary) -> dict[str, int]:
    """Counts for the test papers. An offer can be judged only if the owner uses that tag too."""
    texts = [paper_text(paper.title, paper.abstract) for paper in library.test]
    offers = starter_tags(load_heads(pack), Rhcnn(pack).encode(texts)["rhcnn"], texts)
    in_use = set(map(spelling_key, library.labels))
    verdicts = [
        spelling_key(name) in map(spelling_key, paper.tags)
        for paper, offered in zip(library.test, offers, strict=True)
        for name, _ in offered
        if spelling_key(name) in in_use
    ]
    return {
        "papers": len(texts),
        "with_offers": sum(map(bool, offers)),
        "offers": sum(map(len, offers)),
        "judged": len(verdicts),
        "right": sum(verdicts),
    }
