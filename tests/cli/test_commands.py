import json
import shutil
import socket
import subprocess
import sys

import httpx
import pytest

from refscout.models.pack import SHIPPED
from support import refscout


def test_list(library):
    papers = refscout("list", "-l", library, "--json").lines
    assert len(papers) == 60
    expected = {
        "key": "schultz1997",
        "venue": "Science",
        "year": 1997,
        "doi": "",
        "tags": ["neuroscience", "reinforcement learning"],
        "collections": [],
    }
    assert any(paper.items() >= expected.items() for paper in papers)


def test_related_fills_its_ranking_for_every_paper(library):
    lines = refscout("related", "-l", library, "-n", 7, "--json").lines
    assert len(lines) == 60
    for line in lines:
        scores = [match["score"] for match in line["related"]]
        assert len(scores) == 7
        assert scores == sorted(scores, reverse=True)
        assert line["key"] not in [match["key"] for match in line["related"]]


def test_tags_go_to_the_papers_that_have_none(library):
    lines = refscout("tags", "-l", library, "-n", 2, "--json").lines
    assert {line["key"]: {tag["name"] for tag in line["tags"]} for line in lines[:4]} == {
        "he2016": {"deep learning", "computer vision"},
        "reimers2019": {"deep learning", "language models"},
        "hafting2005": {"neuroscience", "memory"},
        "langmead2012": {"genomics", "bioinformatics"},
    }


def test_a_table_shows_titles_as_text(tmp_path):
    path = tmp_path / "odd.bib"
    path.write_text("@misc{a, title={[bold]Bees[/bold] :smile: \x1b[2J}}", encoding="utf-8")
    shown = refscout("list", "-l", path).stdout
    assert "[bold]Bees[/bold] :smile:" in shown
    assert "\x1b" not in shown


def test_the_configured_library_is_the_default(library):
    assert "-l PATH" in refscout("list").error
    assert refscout("settings", "library.paths", library).code == 0
    assert len(refscout("list", "--json").lines) == 60


@pytest.mark.parametrize("command", [["list"], ["related"], ["tags"], ["serve", "--port", 0]])
@pytest.mark.parametrize(
    ("name", "content"), [("gone.bib", None), ("empty.bib", b""), ("a.pdf", b"%PDF-1.7\n\0\xff")]
)
def test_an_unusable_library_gets_one_line(tmp_path, command, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert name in refscout(*command, "-l", tmp_path / name).error


def test_an_unknown_key_gets_one_line_and_no_partial_answer(library):
    outcome = refscout("related", "-l", library, "he2016", "nobody1900")
    assert "nobody1900" in outcome.error
    assert outcome.stdout == ""


def test_a_port_in_use_gets_one_line(library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = refscout("serve", "-l", library, "--port", taken.getsockname()[1]).error
    assert "--port" in error


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda pack: max(pack.glob("enc*")).write_bytes(b"x"), "damaged"),
        (lambda pack: max(pack.glob("enc*")).unlink(), "lacks"),
        (lambda pack: (pack / "manifest.json").write_text("[1"), "damaged"),
        (lambda pack: (pack / "manifest.json").write_text('{"format": 99}'), "newer"),
        (shutil.rmtree, "no model pack"),
    ],
)
def test_a_damaged_pack_gets_one_line(library, tmp_path, damage, cause):
    pack = shutil.copytree(SHIPPED, tmp_path / "pack")
    damage(pack)
    refscout("settings", "models.pack", pack)
    assert cause in refscout("related", "-l", library).error


def test_serve_tells_its_address_and_ends_with_its_input(library, home):
    command = ["serve", "-l", library, "--port", "0", "--exit-on-eof", "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "refscout", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        first_line = server.stdout.readline()
        address = json.loads((home / "server.json").read_text())
        assert address["url"] in first_line
        reply = httpx.get(
            f"{address['url']}/api/v1/papers",
            headers={"Authorization": f"Bearer {address['token']}"},
            timeout=60,
            trust_env=False,
        )
        assert reply.json()["total"] == 60
        _, errors = server.communicate(timeout=60)
    assert (server.returncode, errors) == (0, "")
    assert not (home / "server.json").exists()


def test_demo_shows_all_three_suggestions_and_leaves_nothing_behind(home):
    shown = refscout("demo").stdout
    assert all(part in shown for part in ("Tags for", "Related to", "Venues for", "model-labelled"))
    assert not home.exists()


def test_doctor_finds_the_library_and_the_running_server(client, library):
    checks = {check["name"]: check for check in refscout("doctor", "-l", library, "--json").lines}
    assert "60 papers" in checks["library"]["detail"]
    assert checks["provider"]["detail"].startswith(("CPU", "CUDA"))
    assert client.server.url in checks["plugin link"]["detail"]


def test_doctor_goes_on_after_a_problem(tmp_path):
    outcome = refscout("doctor", "-l", tmp_path / "gone.bib", "--json")
    results = {check["name"]: check["ok"] for check in map(json.loads, outcome.stdout.splitlines())}
    assert (outcome.code, results["library"], results["models"]) == (1, False, True)
