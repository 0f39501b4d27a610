/** The table of settings as form controls, for creating a tournament and for amending one. */

import { field, menu, toggle } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { duration } from "../common/words.js";
import { ruleFields, rulesFrom } from "../play/rule-fields.js";
import { settingsByGroup } from "./settings.js";

/** @import {Options} from "../common/protocol.js" */
/** @import {Settings} from "./protocol.js" */
/** @import {Setting} from "./settings.js" */

export class SettingsForm {
  element = h("div", { class: "settings" });
  /** @type {Map<string, {setting: Setting, control: HTMLInputElement | HTMLSelectElement, line: HTMLElement}>} */
  #lines = new Map();
  #rules = h("div", { class: "fields" });
  #presets;
  #shown;

  /**
   * It must go inside a form.
   * @param {Options} options
   * @param {(name: string) => boolean} shown Which settings to offer. The others keep their values.
   */
  constructor(options, shown) {
    this.#presets = options.presets;
    this.#shown = shown;
    for (const [title, settings] of Object.entries(settingsByGroup(options))) {
      const lines = settings.map((setting) => {
        const control = controlFor(setting);
        const line = field(setting.label, control, setting.detail);
        this.#lines.set(setting.name, { setting, control, line });
        return line;
      });
      const house =
        title === "Each game" &&
        shown("rules") &&
        h("details", { class: "more" }, h("summary", {}, "House rules"), this.#rules);
      this.element.append(
        h("section", { class: "settings-group" }, h("h3", {}, title), lines, house),
      );
    }
    this.element.addEventListener("change", ({ target }) => {
      if (target === this.#lines.get("preset")?.control) this.#showRules(null);
      this.#values();
    });
    this.#showRules(null);
    this.#values();
  }

  /** @param {Partial<Settings>} settings */
  write(settings) {
    const final = Object.entries(settings.final ?? {}).map(([name, value]) => [
      `final.${name}`,
      value,
    ]);
    for (const [name, value] of [...Object.entries(settings), ...final]) {
      const line = this.#lines.get(String(name));
      if (line) show(line.setting, line.control, value);
    }
    if (settings.preset) this.#showRules(settings.rules ?? null);
    this.#values();
  }

  /** @returns {Settings} */
  read() {
    /** @type {any} */
    const settings = { final: {} };
    for (const [name, value] of Object.entries(this.#values())) {
      const [first, second] = name.split(".");
      if (second) settings.final[second] = value;
      else settings[first] = value;
    }
    const form = this.#rules.closest("form");
    /** @type {Record<string, unknown>} */
    const preset = this.#presets[settings.preset];
    const rules = Object.entries(form ? rulesFrom(new FormData(form)) : {});
    const own = rules.filter(([name, value]) => value !== preset[name]);
    return { ...settings, rules: own.length ? Object.fromEntries(own) : null };
  }

  /** @param {Settings["rules"]} own */
  #showRules(own) {
    fill(this.#rules, ruleFields({ ...this.#presets[this.#values().preset], ...own }));
  }

  /** Every value by name. Also hides the controls that do not apply. */
  #values() {
    /** @type {Record<string, any>} */
    const values = {};
    for (const [name, { setting, control, line }] of this.#lines) {
      const applies = Boolean(setting.applies?.(values) ?? true);
      values[name] = applies ? valueOf(setting, control) : setting.usual;
      control.disabled = line.hidden = !applies || !this.#shown(name);
    }
    for (const group of this.element.children)
      group.toggleAttribute("hidden", !group.querySelector(":scope > .field:not([hidden])"));
    return values;
  }
}

/** @param {Setting} setting */
function controlFor({ name, usual, control }) {
  if (control === "switch") return toggle(name, Boolean(usual));
  if (control === "date") return h("input", { type: "datetime-local", name });
  if (control === "text") return h("input", { type: "text", name, maxlength: 80, required: true });
  if (!Array.isArray(control))
    return h("input", { type: "number", name, value: String(usual ?? ""), ...control });
  return menu(
    name,
    JSON.stringify(usual),
    control.map(([value, words]) => [JSON.stringify(value), words]),
  );
}

/**
 * @param {Setting} setting
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
function valueOf({ usual }, control) {
  if (control instanceof HTMLSelectElement) return JSON.parse(control.value);
  if (control.type === "checkbox") return control.checked;
  if (!control.value.trim()) return usual;
  if (control.type === "datetime-local") return new Date(control.value).getTime() / 1000;
  return control.type === "number" ? Number(control.value) : control.value;
}

/**
 * @param {Setting} setting
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {any} value
 */
function show({ name }, control, value) {
  if (control instanceof HTMLSelectElement) {
    const json = JSON.stringify(value);
    // The API and the planner can set values that the menu does not offer.
    if (![...control.options].some((option) => option.value === json)) {
      const count = /best_of|top_cut/.test(name);
      control.append(h("option", { value: json }, count ? value : duration(value)));
    }
    control.value = json;
  } else if (control.type === "checkbox") control.checked = value;
  else if (control.type === "datetime-local" && value !== null) {
    const local = value - 60 * new Date(value * 1000).getTimezoneOffset();
    control.value = new Date(local * 1000).toISOString().slice(0, 16);
  } else control.value = String(value ?? "");
}
