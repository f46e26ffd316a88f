/** The refscout program on this machine: where it is, and running it. */

import { Zotero, timers } from "../host/globals.js";
import { lastWords } from "./state.js";

const KEPT_OUTPUT = 20_000;
const GRACE_MS = 2000;
const REINSTALL_TIMEOUT_MS = 120_000;

/** What `refscout plugin` recorded. @typedef {{command: string[], home: string}} Record */

export class Installation {
  /** @param {string} rootURI */
  constructor(rootURI) {
    /** @type {Promise<Record>} */
    this.record = Zotero.File.getResourceAsync(`${rootURI}server.json`)
      .then(JSON.parse)
      // An archive that was zipped by hand has no record, and Browse repairs that too.
      .catch(() => ({ command: [""], home: "" }));
  }

  get database() {
    const file = Zotero.File.pathToFile(PathUtils.join(Zotero.DataDirectory.dir, "zotero.sqlite"));
    if (file.exists()) file.normalize(); // the server reports paths with links resolved
    return file.path;
  }

  async readAddress() {
    const { home } = await this.record;
    try {
      return await IOUtils.readJSON(PathUtils.join(home, "server.json"));
    } catch {
      return null;
    }
  }

  /** @param {string[]} paths */
  includesLibrary(paths) {
    const { database } = this;
    return paths.some((path) => path === database || path === PathUtils.parent(database));
  }

  async launch() {
    const { command, home } = await this.record;
    // The server ends when its input closes, so it does not outlive even a crash of Zotero.
    const options = ["--port", "0", "--no-browser", "--exit-on-eof"];
    return run([...command, "serve", "-l", this.database, ...options], home);
  }

  /**
   * Have a refscout program write its own plugin, and install that in place of this one. The new
   * plugin has the program's version and knows where it is.
   * @param {string} [program] by default, the recorded one
   */
  async reinstall(program) {
    const { command, home } = await this.record;
    const folder = await IOUtils.createUniqueDirectory(Zotero.getTempDirectory().path, "refscout");
    const path = PathUtils.join(folder, "refscout.xpi");
    // A home folder that was recorded on another computer means nothing here.
    const keptHome = (await IOUtils.exists(home).catch(() => false)) ? home : "";
    const child = await run(
      [...(program ? [program] : command), "plugin", "--out", path],
      keptHome,
    );
    const timer = timers.setTimeout(child.stop, REINSTALL_TIMEOUT_MS);
    await child.ended;
    timers.clearTimeout(timer);
    if (!(await IOUtils.exists(path))) throw new Error(lastWords(child.output));

    const { AddonManager } = ChromeUtils.importESModule(
      "resource://gre/modules/AddonManager.sys.mjs",
    );
    const install = await AddonManager.getInstallForFile(Zotero.File.pathToFile(path));
    await install.install();
  }
}

/**
 * Start a program. On Windows, Subprocess gives it no console window.
 * @param {string[]} command
 * @param {string} home
 */
async function run([program, ...args], home) {
  const { Subprocess } = ChromeUtils.importESModule("resource://gre/modules/Subprocess.sys.mjs");
  let process;
  try {
    process = await Subprocess.call({
      command: program,
      arguments: args,
      environment: home ? { REFSCOUT_HOME: home } : {},
      environmentAppend: true,
      stderr: "stdout",
    });
  } catch (cause) {
    throw new Error(program, { cause });
  }

  // A child whose output is not read blocks once the pipe is full.
  const follow = async () => {
    for (let text; (text = await process.stdout.readString().catch(() => ""));) {
      child.output = (child.output + text).slice(-KEPT_OUTPUT);
    }
    await process.wait();
    child.running = false;
  };
  const child = {
    pid: /** @type {number} */ (process.pid),
    output: "",
    running: true,
    ended: Promise.resolve(),
    async stop() {
      if (!child.running) return;
      await process.stdin.close().catch(() => {});
      const timer = timers.setTimeout(() => process.kill(0), GRACE_MS);
      await process.wait();
      timers.clearTimeout(timer);
      child.running = false;
    },
  };
  child.ended = follow();
  return child;
}
