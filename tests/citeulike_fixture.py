"""A small made-up CiteULike set, in either published layout, with four subjects to find."""

import csv
import json
import random
from collections import Counter

SUBJECTS = {
    "genomics": "gene genome sequence protein expression variant chromosome mutation",
    "neuroscience": "brain cortex neuron memory synapse spike attention hippocampus",
    "machine_learning": "kernel classifier training gradient regression margin boosting label",
    "social-networks": "community friendship tie diffusion online graph influence centrality",
}
# The last of these is on too few articles to be ranked.
TAGS = [*SUBJECTS, "no-tag", "bibtex-import", *(f"topic{chr(97 + n) * 2}" for n in range(8)), "odd"]


def write_citeulike(folder, layout="a", per_subject=80, users=60):
    """Article n and user n belong to subject n % 4. Every tenth article has no tags."""
    rng = random.Random(0)
    words = [text.split() for text in SUBJECTS.values()]
    articles = range(4 * per_subject)
    titles = [" ".join(rng.sample(words[n % 4], 4)) for n in articles]
    abstracts = [
        f"We study the {' of '.join(rng.sample(words[n % 4], 6))} in {n} cases." * (n % 3 == 0)
        for n in articles
    ]
    tags = [[n % 4, 4 + n // 4 % 2, 6 + n % 8] if n % 10 else [] for n in articles]
    tags[1].append(len(TAGS) - 1)
    saves = [rng.sample(articles[user % 4 :: 4], per_subject // 2) for user in range(users)]

    folder.mkdir(parents=True, exist_ok=True)
    _write_lists(folder / "users.dat", saves)
    _write_lists(folder / "citations.dat", [[n, (n + 4) % len(articles)] for n in articles])
    (folder / "tags.dat").write_text("\n".join(TAGS), encoding="utf-8")
    if layout == "a":
        _write_lists(folder / "item-tag.dat", tags)
        with (folder / "raw-data.csv").open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(["doc.id", "title", "citeulike.id", "raw.title", "raw.abstract"])
            rows.writerows([n + 1, titles[n], n, titles[n], abstracts[n]] for n in articles)
    else:
        tagged = [[n for n in articles if tag in tags[n]] for tag in range(len(TAGS))]
        _write_lists(folder / "tag-item.dat", tagged)
        vocabulary = [word for subject in words for word in subject]
        (folder / "vocabulary.dat").write_text("\n".join(vocabulary), encoding="utf-8")
        counts = [Counter([*title.split(), title.split()[-1]]) for title in titles]
        entries = [[f"{vocabulary.index(w)}:{n}" for w, n in row.items()] for row in counts]
        _write_lists(folder / "mult.dat", entries)
    return folder


def _write_lists(path, lists):
    lines = (" ".join(map(str, [len(entries), *entries])) for entries in lists)
    path.write_text("\n".join(lines), encoding="utf-8")


def write_abstracts(folder):
    """A venue corpus on the same subjects, with a keyword for each."""
    rng = random.Random(1)
    folder.mkdir(parents=True, exist_ok=True)
    for split, each in (("train", 40), ("valid", 4), ("test", 4)):
        papers = [
            {
                "title": " ".join(rng.sample(words.split(), 3)),
                "abstract": " of the ".join(rng.sample(words.split(), 8)),
                "keywords": [subject, f"rare {rng.random()}"],
                "venue": subject,
            }
            for subject, words in list(SUBJECTS.items()) * each
        ]
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, papers)), encoding="utf-8")
    return folder


def write_teacher(folder):
    """A sentence encoder with random weights, which still tells the subjects' words apart."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *" ".join(SUBJECTS.values()).split()]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    return folder


def train_command(*arguments):
    """Run `refscout-train` in this process, and return its output. Its errors are raised."""
    from typer.testing import CliRunner

    from refscout_training.cli import app

    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout
