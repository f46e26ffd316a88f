"""A made-up venue corpus, in which each venue has words of its own, and models trained on it."""

import json
import random

TOPICS = {
    "Journal of Glaciers": "glacier ice moraine crevasse firn calving",
    "Bee Science": "bee hive pollen honey queen nectar",
    "Conference on Compilers": "compiler parser register optimisation linker syntax",
    "Tax Review": "tax income revenue audit deduction levy",
}
UNSCOPED = "Tax Review"
SCOPE_ONLY = {"Volcano Letters": "volcano lava magma eruption crater basalt"}
_FILLER = "study results method analysis effect model data novel approach evidence"


def article(venue, rng):
    own = (TOPICS | SCOPE_ONLY)[venue].split()
    return {
        "title": " ".join(rng.sample(own, 3)).capitalize(),
        "abstract": "We report the " + " ".join(rng.choices(own + _FILLER.split(), k=14)) + ".",
        "keywords": rng.sample(own, 2),
        "venue": venue,
    }


def write_venue_corpus(folder):
    rng = random.Random(0)
    tables = {
        split: [article(venue, rng) for venue in TOPICS for _ in range(count)]
        for split, count in (("train", 40), ("valid", 5), ("test", 10))
    }
    tables["venues"] = [
        {
            "name": name,
            "issn": [f"0000-000{number}"],
            "type": "conference" if "Conference" in name else "journal",
            "scope": None if name == UNSCOPED else f"We publish work on {words}.",
            "complete": name in TOPICS and name != UNSCOPED,
        }
        for number, (name, words) in enumerate((TOPICS | SCOPE_ONLY).items())
    ]
    folder.mkdir(parents=True)
    for name, rows in tables.items():
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        (folder / f"{name}.jsonl").write_text(lines, encoding="utf-8")
    return folder


def command(program, *arguments):
    """Run `refscout-train` or `refscout-export` in this process."""
    import torch

    from refscout_export.cli import app as export
    from refscout_training.cli import app as train

    torch.set_num_threads(1)  # threads only slow down models this small
    app = {"train": train, "export": export}[program]
    app([str(argument) for argument in arguments], standalone_mode=False)


def train_venues(corpus, run, *options):
    command("train", "train", "simcpsr", corpus, "--preset", "tiny", "--out", run, *options)
    command("train", "train", "venue-words", corpus, "--out", run, "--epochs", 2)
    return run


def export_venues(run, pack):
    command("export", "venues", run, "--out", pack)
    return pack
