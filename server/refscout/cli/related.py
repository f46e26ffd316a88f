"""`refscout related`."""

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
from refscout.service.queries import by_key
from refscout.service.related import Related, related


@app.command("related")
def show_related(
    keys: Keys = None, libraries: Libraries = None, n: Length = 10, as_json: AsJson = False
) -> None:
    """Find related papers in the library. Without keys: for every paper."""
    with open_workspace(libraries) as workspace:
        keys = keys or [paper.key for paper in workspace.contents().papers]
        show(related(workspace, by_key(keys), n), as_json, print_related)


def print_related(result: Related) -> None:
    rows = ((match.score, match.key, match.title) for match in result.related)
    print_table(f"Related to {result.key}: {result.title}", ("Score", "Key", "Title"), rows)
