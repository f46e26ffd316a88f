from pathlib import Path

HELPERS = Path(__file__).with_name("tags.js").read_text(encoding="utf-8")


def with_helpers(zotero):
    """`zotero`, with the functions of tags.js in scope."""
    return lambda script, **args: zotero(f"{HELPERS}\n{script}", **args)
