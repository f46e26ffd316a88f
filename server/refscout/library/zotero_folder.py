"""Finding Zotero's data folder."""

import configparser
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from refscout.library.files import DATABASE_NAME

_PREFERENCE = re.compile(r'^user_pref\("extensions\.zotero\.(\w+)",\s*(.*)\);', re.MULTILINE)


def find_zotero() -> Path | None:
    """The zotero.sqlite that Zotero uses when it starts with its default profile."""
    for folder in _data_folders(Path.home()):
        with suppress(OSError):
            if (folder / DATABASE_NAME).is_file():
                return folder / DATABASE_NAME
    return None


def _data_folders(home: Path) -> Iterator[Path]:
    roaming = Path(os.environ.get("APPDATA") or home / "AppData/Roaming")
    flatpak = home / ".var/app/org.zotero.Zotero"
    snap = home / "snap/zotero-snap/common"
    for root, default in (
        (home / ".zotero/zotero", home / "Zotero"),
        (home / "Library/Application Support/Zotero", home / "Zotero"),
        (roaming / "Zotero/Zotero", home / "Zotero"),
        (flatpak / ".zotero/zotero", home / "Zotero"),
        (snap / ".zotero/zotero", snap / "Zotero"),
    ):
        for profile in _profiles(root):
            yield _chosen_folder(profile) or default
    yield from (home / "Zotero", flatpak / "data/Zotero", snap / "Zotero")


def _profiles(root: Path) -> list[Path]:
    """The profiles under one folder, the default one first."""
    ini = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        ini.read(root / "profiles.ini", encoding="utf-8-sig")
    except (configparser.Error, ValueError):
        return []
    profiles = [ini[name] for name in ini.sections() if "Path" in ini[name]]
    profiles.sort(key=lambda profile: profile.get("Default") != "1")
    return [root / profile["Path"] for profile in profiles]


def _chosen_folder(profile: Path) -> Path | None:
    try:
        preferences = dict(_PREFERENCE.findall((profile / "prefs.js").read_text(encoding="utf-8")))
        if preferences.get("useDataDir") == "true":
            return Path(json.loads(preferences["dataDir"]))
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return None
