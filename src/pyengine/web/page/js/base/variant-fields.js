// The fields for a board's size and rule, which a new game, a set-up and a file all need.

import { byId, offer } from "./dom.js";

const NUMBERS = { width: "The width", height: "The height", connect: "“In a row”" };
const RULES = {
  freestyle: "Freestyle: five or more",
  standard: "Standard: exactly five",
  renju: "Renju: Black has fouls",
  caro: "Caro: exactly five, not shut in",
  caro6: "Caro 6: five not shut in, or more",
};

export class VariantFields {
  /** With `followsRule`, a rule brings its own usual size, unless the user has chosen another. */
  constructor(fieldset, { followsRule = false } = {}) {
    fieldset.append(byId("variant-template").content.cloneNode(true));
    fieldset.addEventListener("input", () => this.#refresh());
    this.fields = fieldset.elements;
    if (followsRule) this.fields.rule.addEventListener("input", () => this.#followRule());
    this.parts = fieldset.querySelectorAll("[data-asks]");
  }

  /** Fill the fields. `open`, if given, is the text of a choice that leaves the rule unsaid. */
  show(variant, { limits, rules, sizes }, open = null) {
    for (const name of Object.keys(NUMBERS)) {
      const [min, max] = limits[name === "connect" ? name : "side"];
      Object.assign(this.fields[name], { min, max, value: variant[name] });
    }
    const choices = rules.map((rule) => [rule, RULES[rule] ?? rule]);
    offer(this.fields.rule, open ? [["", open], ...choices] : choices, variant.rule);
    this.sizes = sizes;
    this.usual = sizes[variant.rule || "freestyle"];
    this.#refresh();
  }

  /** Show only the fields for "size", or "rule". */
  ask(names) {
    for (const part of this.parts) part.hidden = !names.includes(part.dataset.asks);
  }

  /** The choice, or an error that says what is wrong with it. */
  read() {
    const variant = { rule: this.fields.rule.disabled ? "freestyle" : this.fields.rule.value };
    for (const [name, title] of Object.entries(NUMBERS)) {
      const { min, max, valueAsNumber, validity } = this.fields[name];
      if (!validity.valid)
        throw new Error(`${title} must be a whole number from ${min} to ${max}.`);
      variant[name] = valueAsNumber;
    }
    const { width, height, connect } = variant;
    if (connect > Math.max(width, height)) {
      throw new Error(`A ${width}×${height} board has no room for ${connect} in a row.`);
    }
    return variant;
  }

  #followRule() {
    const { width, height, rule } = this.fields;
    const isUsual = [width, height].every((side) => side.valueAsNumber === this.usual);
    this.usual = this.sizes[rule.value || "freestyle"];
    if (isUsual) [width.value, height.value] = [this.usual, this.usual];
  }

  #refresh() {
    const five = this.fields.connect.value === "5";
    this.fields.rule.disabled = !five;
    this.fields.rule.closest("label").classList.toggle("off", !five);
  }
}
