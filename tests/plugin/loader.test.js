import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import { ServerError } from "../../plugin/content/link/client.js";
import { Loader } from "../../plugin/content/link/loader.js";

function view(connected) {
  const listeners = new Set();
  const link = {
    state: { connected },
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
  };
  const [asked, shown] = [[], []];
  const loader = new Loader(link, {
    ask: () => new Promise((resolve, reject) => asked.push({ resolve, reject })),
    show: (reply) => shown.push(reply),
    fail: (error) => shown.push(error.type),
  });
  const connect = () => ((link.state = { connected: true }), listeners.forEach((each) => each()));
  return { loader, asked, shown, connect };
}

test("only the latest request shows, whether the earlier ones succeed or fail", async () => {
  const { loader, asked, shown } = view(true);
  const loads = [loader.load(), loader.load(), loader.load()];
  asked[2].resolve("third");
  asked[0].resolve("first");
  asked[1].reject(new ServerError("InputError", "", 400));
  await Promise.all(loads);
  assert.deepEqual(shown, ["third"]);
});

test("waits for the server, and asks again only after a passing fault", async () => {
  const { loader, asked, shown, connect } = view(false);
  await loader.load();
  assert.equal(asked.length, 0);
  connect();
  asked[0].reject(new ServerError("Unreachable", ""));
  await settle();
  connect();
  asked[1].reject(new ServerError("InputError", "", 400));
  await settle();
  connect();
  assert.equal(asked.length, 2);
  assert.deepEqual(shown, ["Unreachable", "InputError"]);
});

test("asks again for a collection that the server has yet to read", async () => {
  const { loader, asked, shown, connect } = view(true);
  loader.load();
  connect(); // the server reads it while the request is under way
  asked[0].reject(new ServerError("NotFound", "", 404));
  await settle();
  asked[1].reject(new ServerError("NotFound", "", 404));
  await settle();
  assert.equal(asked.length, 2);
  connect();
  asked[2].resolve("papers");
  await settle();
  assert.equal(shown.at(-1), "papers");
});

test("nothing shows in a view that has closed", async () => {
  const { loader, asked, shown } = view(true);
  const load = loader.load();
  loader.dispose();
  asked[0].resolve("late");
  await load;
  assert.deepEqual(shown, []);
});
