/** The choices that the first-run window and the preferences pane both offer. */

import { getPref, setPref } from "../host/prefs.js";
import { t } from "../host/strings.js";
import { syncs } from "./policy.js";

/** @typedef {import("../ui/dom.js").Builders} Builders */
/** @typedef {import("./policy.js").Mode} Mode */

/** @param {Builders} ui @param {Mode | undefined} current @param {(mode: Mode) => void} onChoice */
export function modeQuestion(ui, current, onChoice) {
  /** @type {Mode[]} */
  const modes = ["apply", "suggest"];
  const options = modes.map((value) => {
    const attributes = {
      type: "radio",
      name: "refscout-tag-mode",
      value,
      checked: value === current,
    };
    return option(ui, `tags-mode-${value}`, { ...attributes, onchange: () => onChoice(value) });
  });
  const attributes = { class: "refscout-options", role: "radiogroup" };
  return ui.h("div", { ...attributes, "aria-label": t("tags-mode-question") }, options);
}

/** Asked only of those who sync. @param {Builders} ui */
export function sharingQuestion(ui) {
  /** @param {Event} event */
  const onchange = ({ target }) =>
    setPref("tags.shareRejections", /** @type {HTMLInputElement} */ (target).checked);
  const checked = getPref("tags.shareRejections");
  return syncs() && option(ui, "tags-share", { type: "checkbox", checked, onchange });
}

/** @param {Builders} ui @param {string} id of its name, and with `-help` of its explanation
 * @param {Record<string, unknown>} attributes */
function option({ h }, id, attributes) {
  const help = h("span", { class: "refscout-note" }, t(`${id}-help`));
  const words = h("span", {}, h("span", {}, t(id)), " ", help);
  return h("label", { class: "refscout-option" }, h("input", attributes), words);
}
