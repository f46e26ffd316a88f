"""An import of 1,000 real papers into a real tagged library, with a crash in the middle."""

import random

import psutil
import pytest

from refscout_training.data.tagging import read_tagging
from zotero.tags_support import with_helpers

LIBRARY = "data/tagging/intelligence.jsonl"
OWNED, IMPORTED = 400, 1000

OUR_TAGS = """
    const sql = `SELECT itemID, name FROM itemTags JOIN tags USING (tagID) WHERE type = 1`;
    const rows = await Zotero.DB.queryAsync(sql);
    const items = await Zotero.Items.getAsync(rows.map((row) => row.itemID));
    return rows.map((row, index) => [items[index].getField("callNumber"), row.name]);
"""
MANUAL_TAGS = "return Zotero.DB.valueQueryAsync('SELECT COUNT(*) FROM itemTags WHERE type = 0')"


def write_ris(path, papers, tagged):
    lines = []
    for paper in papers:
        lines += ["TY  - JOUR", f"TI  - {paper.title}", f"AB  - {paper.abstract}"]
        lines += [f"CN  - {paper.key}", *(f"KW  - {tag}" for tag in paper.tags if tagged), "ER  - "]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def papers(shared):
    (library,) = read_tagging(shared / LIBRARY)
    return random.Random(0).sample(library.train + library.test, OWNED + IMPORTED)


def test_an_import_is_tagged_through_a_crash_and_can_be_undone(papers, empty_zotero, tmp_path):
    zotero, run = empty_zotero, with_helpers(empty_zotero)
    run("await importFile(path)", path=write_ris(tmp_path / "own.ris", papers[:OWNED], True))
    zotero.install_plugin()
    run("setMode('apply'); await ready()")
    manual = run(MANUAL_TAGS)

    # Zotero is killed in the moment after our first save, while that batch has more to write.
    stamps, provisional = run(
        """
        const { link } = plugin;
        const request = link.request.bind(link);
        let provisional = false, written = false;
        link.request = async (...args) => {
            const reply = await request(...args);
            if (reply?.results) provisional = reply.provisional;
            return reply;
        };
        await importFile(path);
        const before = await stamps();
        const notify = () => ((written = true), new Promise(() => {}));
        Zotero.Notifier.registerObserver({ notify }, ["item-tag"]);
        await until(() => written, 560);
        return [before, provisional];
        """,
        path=write_ris(tmp_path / "new.ris", papers[OWNED:], False),
    )
    assert not provisional
    family = [zotero.process, *zotero.process.children(recursive=True)]
    for process in family:
        process.kill()
    psutil.wait_procs(family)
    zotero.marionette.delete_session(send_request=False)
    zotero.start()

    run("""
        const path = PathUtils.join(Zotero.Profile.dir, "refscout-tags.json");
        const arrivals = async () => Object.values((await IOUtils.readJSON(path)).arrivals);
        await until(async () => (await arrivals()).every(({ due }) => due === null), 560);
    """)
    added = run(OUR_TAGS)
    truth = {paper.key: {tag.casefold() for tag in paper.tags} for paper in papers[OWNED:]}
    right = sum(name.casefold() in truth[key] for key, name in added)
    print(f"{len(added)} tags on {len(dict(added))} papers, {right} of them the owner's")
    assert len(added) > 100
    assert right / len(added) > 0.7

    batches = run("""
        await menuEntry("tools", "tags-history-menu");
        const root = await pluginWindow("tags-history", ".refscout-batches");
        const batches = texts(root, "summary > :first-child");
        for (let left = batches.length; left--; ) {
            await click(root, "Undo");
            await until(() => root.querySelectorAll("summary").length === left);
        }
        return batches;
    """)
    assert len(batches) == 2  # before the crash and after it
    assert sum(int(text.split()[0].replace(",", "")) for text in batches) == len(added)
    assert run(OUR_TAGS) == []
    assert run(MANUAL_TAGS) == manual
    assert run("return stamps()") == stamps
    assert run("return pluginErrors()") == []
