"""The web page, and the links that open it already authorised."""

import mimetypes
import secrets

from flask import Blueprint, Response, current_app, jsonify, request
from werkzeug.exceptions import Unauthorized

# Windows takes this from its registry, where it is often wrong, and browsers then refuse modules.
mimetypes.add_type("text/javascript", ".js")

page = Blueprint("page", __name__)


class Tickets:
    """Stand-ins for the token in a link, good only while this server runs."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._reusable: dict[str, bool] = {}

    def issue(self, reusable: bool) -> str:
        ticket = secrets.token_urlsafe(16)
        self._reusable[ticket] = reusable
        return ticket

    def redeem(self, ticket: str) -> str:
        reusable = self._reusable.pop(ticket, None)
        if reusable is None:
            raise Unauthorized("This link has expired. Use the one that `refscout serve` printed.")
        if reusable:
            self._reusable[ticket] = True
        return self._token


@page.get("/")
def index() -> Response:
    return current_app.send_static_file("index.html")


@page.post("/login")
def login() -> Response:
    tickets: Tickets = current_app.extensions["tickets"]
    return jsonify(token=tickets.redeem(request.headers.get("X-Ticket", "")))
