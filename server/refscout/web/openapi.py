"""The API's description. `python -m refscout.web.openapi FILE` writes it."""

import json
import sys
from pathlib import Path
from typing import Any

from refscout.service.live import LiveWorkspace
from refscout.web.api import spec
from refscout.web.app import create_app


def describe() -> dict[str, Any]:
    with create_app(LiveWorkspace(), token="").app_context():
        description = spec.spec
    for operations in description["paths"].values():
        for operation in operations.values():
            replies = operation["responses"]
            # Every error has the same shape, whatever its status.
            if "400" in replies:
                replies["default"] = replies.pop("400") | {"description": "An error."}
    return description


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(describe(), indent=1) + "\n", encoding="utf-8")
