"""From an empty Zotero to suggestions on a real library of more than a thousand papers."""

import pytest

LIBRARY = "data/libraries/kelly_energy.bib"


@pytest.fixture(scope="module")
def indexed(shared, empty_zotero):
    """The states that the item pane showed, from before the import until all was indexed."""
    empty_zotero.install_plugin()
    return empty_zotero(
        """
        await ready();
        await select(await addItem({ title: "Disaggregating a home's electricity use" }));
        const status = (await section("related")).querySelector(".refscout-status");
        const shown = new Set();
        const unsubscribe = plugin.link.subscribe(() => shown.add(status.textContent));
        await importFile(path, { saveOptions: { skipSelect: true } });
        await ready();
        await until(() => status.hidden);
        unsubscribe();
        return [...shown];
        """,
        path=shared / LIBRARY,
    )


@pytest.fixture
def zotero(indexed, empty_zotero):
    yield empty_zotero
    assert empty_zotero("return pluginErrors()") == []


def test_the_first_indexing_shows_its_progress(zotero, indexed):
    assert zotero("return plugin.link.status.papers") > 1000
    assert len([words for words in indexed if words.startswith("Learning from your library")]) > 1


def test_similar_papers_are_on_the_subject(zotero):
    titles = zotero("""
        const content = await loadedSection("related", await byTitle("Neural NILM"));
        return texts(content, ".refscout-in-library .refscout-title");
    """)
    words = ("disaggregat", "load", "nilm", "appliance")
    assert sum(any(word in title.lower() for word in words) for title in titles) >= 4


def test_running_down_the_list_ends_on_the_right_papers(zotero):
    shown, expected = zotero("""
        const items = ZoteroPane.itemsView.getSortedItems().filter((each) => each.isRegularItem());
        await loadedSection("related", items[300]);
        for (const item of items.slice(300, 340)) await ZoteroPane.selectItem(item.id);
        const content = await loadedSection("related", items[339]);
        const papers = [{ key: items[339].key }];
        const { results } = await plugin.link.request("POST", "/related", { papers, n: 5 });
        const rows = [...content.querySelectorAll("[data-item]")].slice(-5);
        return [
            rows.map((row) => Zotero.Items.get(Number(row.dataset.item)).key),
            results[0].related.map(({ key }) => key),
        ];
    """)
    assert shown == expected


def test_venues_come_with_papers_from_the_library(zotero):
    names, reasons = zotero("""
        await select(await byTitle("Neural NILM"));
        await menuEntry("item", "venues-menu");
        const root = await pluginWindow("venues", ".refscout-venue");
        return [texts(root, "li h2"), texts(root, ".refscout-because button")];
    """)
    assert any("Energy" in name for name in names)
    assert reasons
    assert not any(title.startswith("Neural NILM") for title in reasons)
