"""The feeds that the user has subscribed to in Zotero, which Zotero itself keeps fresh."""

from dataclasses import replace

from refscout.library.contents import Contents
from refscout.sources.source import MAX_PER_REFRESH, Found, LocalSource, tidy


class ZoteroFeeds(LocalSource):
    name, title = "zotero", "Your feeds in Zotero"

    def __init__(self, contents: Contents) -> None:
        self._items = contents.feed_items

    def papers(self) -> list[Found]:
        newest = sorted(self._items, key=lambda item: item.added, reverse=True)[:MAX_PER_REFRESH]
        return [tidy(Found(replace(item, key=f"zotero:{item.key}"))) for item in newest]
