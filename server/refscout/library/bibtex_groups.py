"""JabRef's and BibDesk's groups, as collections."""

import plistlib
import re
from collections import defaultdict
from collections.abc import Iterable
from xml.parsers.expat import ExpatError

from refscout.markup import plain_text

Collection = tuple[str, ...]

_JABREF_GROUP = re.compile(r"^(\d{1,2}) (Static|Explicit|Keyword|\w+?)Group:", re.MULTILINE)


class Groups:
    """The groups that a file's comments define. Groups made by a search are not followed."""

    def __init__(self, comments: Iterable[str]) -> None:
        self._by_name: dict[str, Collection] = {}
        self._by_key: dict[str, list[Collection]] = defaultdict(list)
        self._by_keyword: dict[str, list[Collection]] = defaultdict(list)
        for comment in comments:
            if re.search(r"jabref-meta: group(?:ing|stree):", comment[:60]):
                self._read_jabref(comment)
            elif "BibDesk Static Groups" in comment[:60]:
                self._read_bibdesk(comment)

    def of(self, key: str, names: Iterable[str], keywords: Iterable[str]) -> tuple[Collection, ...]:
        """The collections of an entry, given the names in its `groups` and `keywords` fields."""
        found = [self._by_name.get(name, (name,)) for name in names]
        found += self._by_key.get(key, ())
        for keyword in keywords if self._by_keyword else ():
            found += self._by_keyword.get(keyword.casefold(), ())
        return tuple(dict.fromkeys(found))

    def _read_jabref(self, comment: str) -> None:
        path: Collection = ()
        pieces = _JABREF_GROUP.split(comment)
        for level, kind, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            # Old versions wrap lines anywhere. A semicolon in a name is escaped twice.
            parts = re.split(r"(?<!\\)\\;", body.replace("\n", ""))
            if int(level) == 0 or len(parts) < 2:
                continue
            name = plain_text(parts[0].replace("\\\\\\;", ";").replace("\\\\\\\\", "\\"))
            path = (*path[: int(level) - 1], name)
            self._by_name.setdefault(name, path)
            if kind == "Explicit":
                for key in parts[2:-1]:
                    self._by_key[key].append(path)
            elif kind == "Keyword" and len(parts) > 3 and parts[2] == "keywords":
                self._by_keyword[parts[3].casefold()].append(path)

    def _read_bibdesk(self, comment: str) -> None:
        xml = comment[comment.find("<?xml") : comment.rfind(">") + 1]
        try:
            for group in plistlib.loads(xml.encode(), fmt=plistlib.FMT_XML):
                for key in group["keys"].split(","):
                    self._by_key[key].append((group["group name"].strip(),))
        except (ExpatError, ValueError, LookupError, TypeError, AttributeError):
            return  # BibDesk itself drops groups that it cannot read
