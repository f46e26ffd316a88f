"""The three features, each once, from the click to the answer."""


def test_suggest_venue_is_in_the_item_menu(zotero):
    label, venues = zotero("""
        await select(await byTitle("Attention is all you need"));
        const label = await menuEntry("item", "venues-menu");
        return [label, texts(await pluginWindow("venues", ".refscout-venue"), "li h2")];
    """)
    assert label == "Suggest Venue…"
    assert len(venues) >= 10
    assert any("Neural" in name or "Learning" in name for name in venues)


def test_the_item_pane_shows_related_papers(zotero):
    titles = zotero("""
        const content = await loadedSection("related", await byTitle("Attention is all you need"));
        return texts(content, ".refscout-title");
    """)
    assert any(title.startswith("BERT") for title in titles)
    assert "Attention is all you need" not in titles


def test_a_new_paper_gets_its_sure_tags(zotero):
    tags = zotero("""
        const content = await loadedSection("tags", await byTitle("Attention is all you need"));
        await click(content, "Add sure tags");
        const item = await addItem({
            title: "Deep convolutional neural networks for image classification",
            abstractNote: "We train a very deep convolutional network for image recognition.",
        });
        return until(() => item.getTags().length && item.getTags());
    """)
    assert {"tag": "deep learning", "type": 1} in tags
