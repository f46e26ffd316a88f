/** The filters above the list of venues. */

import { t } from "../host/strings.js";

export class Filters {
  /** Venues that the user has left out of this list. @type {Set<string>} */
  #excluded = new Set();

  /** @param {import("../ui/dom.js").Builders} ui @param {() => unknown} onchange */
  constructor(ui, onchange) {
    const { h } = ui;
    this.ui = ui;
    this.onchange = onchange;
    const kinds = ["any", "journal", "conference"];
    this.type = ui.menu(
      t("venues-type"),
      kinds.map((kind) => [kind, t(`venues-only-${kind}`)]),
      onchange,
    );
    this.open = h("input", { type: "checkbox", onchange });
    this.fee = h("input", { type: "number", min: 0, step: 100, class: "refscout-fee", onchange });
    this.keepUnknown = h("input", { type: "checkbox", checked: true, onchange });
    this.unknown = h("span", {});
    this.unknownLine = h(
      "p",
      { class: "refscout-note refscout-actions", hidden: true },
      this.unknown,
      h("label", { class: "refscout-check" }, this.keepUnknown, t("venues-keep-unknown")),
    );
    this.leftOut = h("div", { class: "refscout-actions" });
    this.elements = [
      h(
        "div",
        { class: "refscout-actions refscout-filters", role: "group" },
        this.type,
        h("label", { class: "refscout-check" }, this.open, t("venues-only-open")),
        h("label", { class: "refscout-check" }, t("venues-highest-fee"), this.fee),
      ),
      this.unknownLine,
      this.leftOut,
    ];
  }

  /** As the API takes them. */
  get value() {
    const fee = this.fee.valueAsNumber;
    return {
      type: ["journal", "conference"].find((kind) => kind === this.type.value) ?? null,
      open_access: this.open.checked,
      max_fee: Number.isFinite(fee) ? Math.max(0, Math.floor(fee)) : null,
      exclude: [...this.#excluded],
      keep_unknown: this.keepUnknown.checked,
    };
  }

  /** @param {string} name */
  leaveOut(name) {
    if (this.#excluded.has(name)) return;
    this.#excluded.add(name);
    const { button, h, icon } = this.ui;
    const bringBack = () => {
      this.#excluded.delete(name);
      chip.remove();
      this.type.focus();
      return this.onchange();
    };
    const label = t("venues-bring-back", { name });
    const attributes = { class: "refscout-left-out", title: label, "aria-label": label };
    const chip = button([h("s", {}, name), icon("zotero:x-8")], bringBack, attributes);
    this.leftOut.append(chip);
    return this.onchange();
  }

  /** Say how many venues the filters could not judge. @param {import("./report.js").Ranking} ranking */
  describe({ unknown, considered }) {
    const lines = Object.entries(unknown)
      .filter(([, count]) => count)
      .map(([name, count]) => t(`venues-unknown-${name.replace("_", "-")}`, { count, considered }));
    this.unknown.textContent = lines.join(" ");
    this.unknownLine.hidden = !lines.length;
  }
}
