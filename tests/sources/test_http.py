import gzip
import threading
import time

import pytest

from mock_server import Answer, MockServer
from refscout.errors import SourceError
from refscout.sources import http
from refscout.sources.http import BudgetError, Client, Pace, StoppedError


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(http, "RETRY_WAITS", (0, 0))
    with MockServer(lambda asked: {"path": asked.path}) as mock:
        yield mock


@pytest.fixture
def service(server):
    with Client("Mock", server.url, Pace(0), token="s3cret") as client:
        yield client


def test_a_passing_fault_is_retried(server, service):
    cut_off = Answer(b"{", headers={"Content-Length": 99})
    server.script = [Answer(status=503), cut_off]
    assert service.get("/a", {"q": "b & c"}).json() == {"path": "/a"}
    assert [asked.query for asked in server.asked] == [{"q": "b & c"}] * 3
    assert server.asked[0].headers["authorization"] == "Bearer s3cret"


@pytest.mark.parametrize(
    ("answer", "requests", "message"),
    [
        (Answer(status=500), 3, "busy or down"),
        (Answer(status=429, headers={"Retry-After": 3600}), 1, "busy or down"),
        (Answer(status=429, headers={"X-RateLimit-Remaining": 5}), 3, "busy or down"),
        (Answer("s3cret is wrong", status=401), 1, "Check its key"),
        (Answer(status=400), 1, "did not understand"),
        (Answer("<html>Sign in"), 1, "did not answer with JSON"),
        (Answer(status=302, headers={"Location": "/again"}), 4, "in a circle"),
    ],
)
def test_a_lasting_fault_has_a_message(server, service, answer, requests, message):
    server.script = [answer] * 9
    with pytest.raises(SourceError, match=message) as caught:
        service.get("/a").json()
    assert len(server.asked) == requests and "s3cret" not in str(caught.value)


def test_a_spent_budget_is_not_retried(server, service):
    server.script = [Answer(b"", 429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200})]
    with pytest.raises(BudgetError, match="in about 2 h"):
        service.get("/a")


def test_redirects_stay_within_the_service(server, service):
    server.script = [Answer(status=301, headers={"Location": "/merged"})]
    assert service.get("/a").json() == {"path": "/merged"}
    with MockServer() as other, pytest.raises(SourceError, match="another site"):
        server.script = [Answer(status=301, headers={"Location": other.url})]
        service.get("/a")
    assert not other.asked


def test_the_limit_on_size_holds_after_unpacking(server, service, monkeypatch):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 2**20)
    server.script = [Answer(gzip.compress(bytes(2**21)), headers={"Content-Encoding": "gzip"})]
    with pytest.raises(SourceError, match="over the limit"):
        service.get("/a")


def test_clients_share_a_pace_and_obey_retry_after(server):
    pace, start = Pace(0.1), time.monotonic()
    for _ in range(3):
        with Client("Mock", server.url, pace) as client:
            client.get()
    assert server.asked[2].time - start >= 0.19
    server.script = [Answer(status=429, headers={"Retry-After": 0.3})]
    with Client("Mock", server.url, pace) as client:
        client.get()
    assert server.asked[4].time - server.asked[3].time >= 0.29


def test_a_stopped_client_sends_nothing(server):
    stop = threading.Event()
    stop.set()
    with Client("Mock", server.url, Pace(0), stop=stop) as client, pytest.raises(StoppedError):
        client.get()
    assert not server.asked
