"""Keeps other users of this machine, and other sites in the browser, away from the server."""

import secrets
from pathlib import Path

from filelock import FileLock
from flask import request
from werkzeug.exceptions import BadRequest, Forbidden, Unauthorized

from refscout.home import write_private

TOKEN_FILE = "token"


def load_token(home: Path) -> str:
    """The user's token, made on first use."""
    path = home / TOKEN_FILE
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home / "token.lock"):
        if not (path.exists() and path.read_bytes().strip()):
            write_private(path, secrets.token_urlsafe(32))
        return path.read_text(encoding="utf-8").strip()


def check_site() -> None:
    port = request.environ["SERVER_PORT"]
    host = request.headers.get("Host", "").lower()
    # A name that another site points at 127.0.0.1 (DNS rebinding) shows up here.
    if host not in (f"127.0.0.1:{port}", f"localhost:{port}"):
        raise Forbidden(f"This server answers only to the address 127.0.0.1:{port}.")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        raise Forbidden("Other sites may not use this server.")


def check_token(token: str) -> None:
    given = request.headers.get("Authorization", "")
    if not secrets.compare_digest(given.encode(), f"Bearer {token}".encode()):
        raise Unauthorized(
            "The token is missing or wrong. Send `Authorization: Bearer` and the content of the "
            f"file `{TOKEN_FILE}` in refscout's home folder."
        )


def check_body() -> None:
    if not request.get_data():
        return
    try:
        is_object = isinstance(request.get_json(silent=True), dict)
    except RecursionError:
        is_object = False
    if not is_object:
        raise BadRequest("The body must be a JSON object, sent as application/json.")
