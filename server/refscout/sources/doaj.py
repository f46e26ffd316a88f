"""The Directory of Open Access Journals: whether it lists a journal, and that journal's fee."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from refscout.errors import SourceError
from refscout.markup import field_text
from refscout.settings.services import ServiceSettings
from refscout.sources.http import Client, Pace

_PACE = Pace(0.5)


@dataclass(frozen=True)
class Listing:
    name: str
    fee_usd: int | None  # None also where the fee is given in other currencies only
    homepage: str


class Doaj:
    def __init__(self, settings: ServiceSettings, stop: threading.Event | None = None) -> None:
        self._client = Client("DOAJ", settings.doaj_url, _PACE, stop=stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def listing(self, issns: Sequence[str]) -> Listing | None:
        for issn in issns[:2]:  # it may know only the print or only the online one
            reply = self._client.get(f"/search/journals/issn:{issn}").json()
            try:
                if reply["results"]:
                    return _listing(reply["results"][0]["bibjson"])
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                raise SourceError("DOAJ's reply has an unknown form. Update refscout.") from error
        return None


def _listing(journal: dict) -> Listing:
    apc = journal.get("apc") or {}
    dollars = (int(fee["price"]) for fee in apc.get("max") or () if fee.get("currency") == "USD")
    return Listing(
        name=field_text(journal.get("title") or ""),
        fee_usd=0 if apc.get("has_apc") is False else next(dollars, None),
        homepage=str((journal.get("ref") or {}).get("journal") or ""),
    )
