import assert from "node:assert/strict";
import { test } from "node:test";

import { idOf } from "../../plugin/content/tags/entries.js";
import { Ledger } from "../../plugin/content/tags/ledger.js";

const entry = (key, tag) => ({ library: "user", key, tag });
const THREE = [entry("A", "x"), entry("A", "y"), entry("B", "x")];

/** Zotero, the server and the disk. After `steps` more effects, every effect fails. */
class World {
  tags = new Map(); // id -> automatic
  record = new Map();
  rejected = new Set();
  undone = new Set();
  disk = JSON.stringify({ outbox: {}, unsettled: [], rejected: {}, heard: {} });
  steps = Infinity;
  batches = 0;
  readOnly = false;
  onRecord = () => {};

  step() {
    if (this.steps-- <= 0) throw new Error("crash");
  }

  /** The plugin as it starts, knowing only what is on disk. */
  start() {
    this.steps = Infinity;
    const memory = {
      data: JSON.parse(this.disk),
      save: async () => (this.step(), (this.disk = JSON.stringify(memory.data))),
      saveSoon: () => memory.save().catch(() => {}),
    };
    return new Ledger(this.server, this.library, memory);
  }

  server = {
    record: async (entries, { unasked, batch = ++this.batches }) => {
      this.step();
      for (const each of entries)
        this.record.set(idOf(each), { ...each, automatic: unasked, batch });
      this.onRecord();
      this.step(); // the reply can be lost
      return batch;
    },
    decide: async (verdict, entries) => {
      this.step();
      for (const each of entries) {
        this.record.delete(idOf(each));
        this.rejected[verdict === "reject" ? "add" : "delete"](idOf(each));
        if (verdict === "accept") this.record.set(idOf(each), { ...each, automatic: false });
      }
    },
    added: async ({ batch }) =>
      [...this.record.values()].filter(
        (each) => !this.undone.has(each.batch) && [undefined, each.batch].includes(batch),
      ),
    undo: async (batch) => (this.step(), this.undone.add(batch)),
  };

  #lacks = (each) => !this.tags.has(idOf(each));
  #holds = (each) => this.tags.get(idOf(each)) === each.automatic;
  #edit = (entries, test, change) =>
    entries.filter((each) => !this.readOnly && test(each) && (this.step(), change(idOf(each))));

  library = {
    lacking: async (entries) => entries.filter(this.#lacks),
    held: async (entries) => entries.filter(this.#holds),
    add: async (entries, unasked) =>
      this.#edit(entries, this.#lacks, (id) => this.tags.set(id, unasked)),
    confirm: async (entries) =>
      this.#edit(
        entries,
        (each) => this.tags.get(idOf(each)),
        (id) => this.tags.set(id, false),
      ),
    remove: async (entries) => this.#edit(entries, this.#holds, (id) => this.tags.delete(id)),
  };
}

const left = (world) => [...world.tags.keys()];

for (const unasked of [true, false]) {
  test(`after a crash at any step of a batch (unasked: ${unasked}), undo is exact`, async () => {
    const sizes = new Set();
    for (let steps = 0; steps < 9; steps++) {
      const world = new World();
      const dying = world.start();
      world.steps = steps;
      await dying.add(THREE, { unasked }).catch(() => {});
      const written = left(world);
      sizes.add(written.length);

      const ledger = world.start();
      await ledger.catchUp();
      assert.deepEqual([...world.record.keys()], written);
      const owners = THREE.map(idOf).filter((id) => !written.includes(id));
      for (const id of owners) world.tags.set(id, false);
      await ledger.undo(1);
      assert.deepEqual(left(world), owners);
    }
    assert.deepEqual([...sizes], [0, 1, 2, 3]);
  });
}

test("an undo that was cut short can be finished", async () => {
  for (let steps = 0; steps < 4; steps++) {
    const world = new World();
    const dying = world.start();
    const { id } = await dying.add(THREE, { unasked: true });
    world.steps = steps;
    await assert.rejects(dying.undo(id));
    await world.start().undo(id);
    assert.deepEqual([left(world), [...world.undone]], [[], [id]]);
  }
});

test("a tag that the owner adds between the record and the write stays the owner's", async () => {
  const world = new World();
  const ledger = world.start();
  world.onRecord = () => world.tags.set(idOf(THREE[0]), false);
  const { id, added } = await ledger.add(THREE, { unasked: false });
  assert.deepEqual(added, THREE.slice(1));
  assert.deepEqual(await ledger.undo(id), { removed: 2, stuck: 0 });
  assert.deepEqual(left(world), [idOf(THREE[0])]);
});

test("a batch in a library that turned read-only stays open", async () => {
  const world = new World();
  const ledger = world.start();
  const { id } = await ledger.add(THREE, { unasked: true });
  world.readOnly = true;
  assert.deepEqual(await ledger.undo(id), { removed: 0, stuck: 3 });
  world.readOnly = false;
  assert.deepEqual(await ledger.undo(id), { removed: 3, stuck: 0 });
});

test("a rejection outlasts a stopped server and a restart, and is never applied", async () => {
  const world = new World();
  const first = world.start();
  const { decide } = world.server;
  world.server.decide = () => Promise.reject(new Error("stopped"));
  first.decide("reject", [THREE[0]]);
  await assert.rejects(first.add(THREE, { unasked: true }));
  assert.deepEqual(left(world), []);

  world.server.decide = decide;
  const { added } = await world.start().add(THREE, { unasked: true });
  assert.deepEqual([added, [...world.rejected]], [THREE.slice(1), [idOf(THREE[0])]]);
});

test("of two verdicts in quick succession the later one stands", async () => {
  const world = new World();
  const ledger = world.start();
  ledger.decide("reject", THREE);
  await null;
  ledger.decide("forget", THREE.slice(1));
  await ledger.flush();
  assert.deepEqual([...world.rejected], [idOf(THREE[0])]);
  assert.deepEqual(Object.values(ledger.memory.data.rejected), [true, false, false]);
});

test("a kept tag leaves its batch, and goes with all the others only on request", async () => {
  const world = new World();
  const ledger = world.start();
  world.tags.set(idOf(entry("A", "own")), false);
  await ledger.add(THREE, { unasked: true });
  await ledger.accept(THREE[0]);
  assert.deepEqual(await ledger.removeAllTags(false), { removed: 2, stuck: 0 });
  assert.deepEqual(left(world), [entry("A", "own"), THREE[0]].map(idOf));
  await ledger.removeAllTags(true);
  assert.deepEqual([left(world), world.rejected.size], [[idOf(entry("A", "own"))], 0]);
});
