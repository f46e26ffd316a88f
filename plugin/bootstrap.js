/* exported install, uninstall, startup, shutdown, onMainWindowLoad, onMainWindowUnload */

/** @type {{destruct(): void} | undefined} */
let chromePackage;
/** @type {import("./content/host/plugin.js").Plugin | undefined} */
let plugin;

function install() {}

function uninstall() {}

/** @param {{id: string, version: string, rootURI: string}} addon */
function startup(addon) {
  // A module is never unloaded, so each start gets an address of its own, and fresh modules.
  const name = `refscout-${Date.now().toString(36)}`;
  chromePackage = /** @type {any} */ (Components.classes)[
    "@mozilla.org/addons/addon-manager-startup;1"
  ]
    .getService(Components.interfaces.amIAddonManagerStartup)
    .registerChrome(Services.io.newURI(`${addon.rootURI}manifest.json`), [
      ["content", name, "content/"],
    ]);
  plugin = ChromeUtils.importESModule(`chrome://${name}/content/main.js`).start(addon);
}

async function shutdown() {
  await plugin?.stop();
  chromePackage?.destruct();
  plugin = chromePackage = undefined;
}

/** @param {{window: Window}} event */
function onMainWindowLoad({ window }) {
  plugin?.decorate(window);
}

function onMainWindowUnload() {}
