"""Helpers for tests of the two fronts."""

import json
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

import httpx
import jsonschema
from typer.testing import CliRunner

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "server" / "refscout" / "sample.bib"
OPENAPI = ROOT / "docs" / "openapi.json"


def wait_for(condition, seconds=60):
    """Poll until `condition` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return value


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def lines(self):
        assert self.code == 0, self.stderr
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def error(self):
        """The one line of a failed command."""
        assert self.code != 0
        (line,) = self.stderr.splitlines()
        return line


def refscout(*arguments):
    """Run the command line in this process, through its real entry point."""
    from refscout.cli import main

    with (
        CliRunner().isolation(env={"COLUMNS": "200"}) as (stdout, stderr, _),
        patch.object(sys, "argv", ["refscout", *map(str, arguments)]),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
        if isinstance(code, str):
            print(code, file=sys.stderr)
            code = 1
        sys.stdout.flush()
        sys.stderr.flush()
        return Outcome(code, stdout.getvalue().decode(), stderr.getvalue().decode())


@cache
def _description():
    from refscout.web.openapi import describe

    return describe()


def _check_against_description(response):
    """Every reply in every test has to be what the OpenAPI description promises."""
    operations = _description()["paths"].get(response.request.url.path, {})
    operation = operations.get(response.request.method.lower())
    if operation:
        response.read()
        replies = operation["responses"]
        reply = replies.get(str(response.status_code)) or replies["default"]
        schema = reply["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator(
            schema | {"components": _description()["components"]}
        ).validate(response.json())


@contextmanager
def running_server(libraries):
    from refscout.service.live import LiveWorkspace
    from refscout.web.server import Server

    with (
        Server(LiveWorkspace(libraries), port=0).running() as server,
        httpx.Client(
            base_url=f"{server.url}/api/v1",
            headers={"Authorization": f"Bearer {server.token}"},
            event_hooks={"response": [_check_against_description]},
            timeout=60,
            trust_env=False,
        ) as http,
    ):
        http.server = server
        wait_for(lambda: http.get("/status").json()["state"] not in ("reading", "indexing"))
        yield http
