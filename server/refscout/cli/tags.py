"""`refscout tags`."""

from refscout.cli.common import (
    AsJson,
    Keys,
    Length,
    Libraries,
    app,
    open_workspace,
    print_table,
    show,
)
from refscout.console import stderr
from refscout.service.queries import by_key
from refscout.service.tags import Tags, tags


@app.command("tags")
def show_tags(
    keys: Keys = None, libraries: Libraries = None, n: Length = 5, as_json: AsJson = False
) -> None:
    """Suggest tags from your own vocabulary. Without keys: for every paper that has none."""
    with open_workspace(libraries) as workspace:
        keys = keys or [paper.key for paper in workspace.contents().papers if not paper.tags]
        if not keys:
            stderr.print("Every paper has tags. Name a paper's key to see which it lacks.")
            return
        show(tags(workspace, by_key(keys), n), as_json, print_tags)


def print_tags(result: Tags) -> None:
    rows = ((tag.score, tag.name, "yes" if tag.auto else "") for tag in result.tags)
    print_table(f"Tags for {result.key}: {result.title}", ("Score", "Tag", "Sure"), rows)
