"""Rows of figures, as a table or as JSON Lines."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from rich.table import Table

from refscout.console import stdout


def report(rows: Iterable[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            print(json.dumps(row), flush=True)
        return
    rows = list(rows)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    table = Table(*columns, box=None)
    for row in rows:
        cells = (row.get(column, "") for column in columns)
        table.add_row(*(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells))
    stdout.print(table)
