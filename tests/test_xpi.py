import json
import subprocess
import zipfile

from refscout import __version__
from support import ROOT, refscout


def test_the_archive_is_the_plugin_folder_and_a_record(tmp_path, home):
    outcome = refscout("plugin", "--out", tmp_path)
    assert str(tmp_path / "refscout.xpi") in outcome.stdout

    with zipfile.ZipFile(tmp_path / "refscout.xpi") as archive:
        packed = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    record = json.loads(packed.pop("server.json"))
    folder = ROOT / "plugin"
    files = [path for path in folder.rglob("[!.]*") if path.is_file()]
    assert packed == {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    assert record["home"] == str(home)
    assert json.loads(packed["manifest.json"])["version"] == record["version"] == __version__


def test_the_recorded_command_runs_whatever_is_in_the_working_directory(tmp_path):
    refscout("plugin", "--out", tmp_path / "p.xpi")
    with zipfile.ZipFile(tmp_path / "p.xpi") as archive:
        command = json.loads(archive.read("server.json"))["command"]
    (tmp_path / "refscout.py").write_text("raise SystemExit(3)", encoding="utf-8")

    output = subprocess.check_output([*command, "--version"], cwd=tmp_path, text=True)
    assert output == f"refscout {__version__}\n"


def test_a_wrong_destination_is_refused_and_left_alone(tmp_path):
    library = tmp_path / "library.bib"
    library.write_text("@article{a}", encoding="utf-8")
    assert "must end in .xpi" in refscout("plugin", "--out", library).error
    assert library.read_text(encoding="utf-8") == "@article{a}"
    assert "no folder" in refscout("plugin", "--out", tmp_path / "absent" / "p.xpi").error
