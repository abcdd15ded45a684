// The payoff table that the player edits: for each option, rows of a payoff and its chance.

import { button, input } from "../controls.js";
import { fill, focus, h } from "../dom.js";

const MOST_EDITED_ROWS = 200;

/** Rows of [option, payoff, chance] as options: `{name, rows: [{payoff, chance}]}`. */
export function optionsFrom(rows) {
  const options = new Map();
  for (const [name, payoff, chance] of rows) {
    if (!options.has(name)) options.set(name, { name, rows: [] });
    options.get(name).rows.push({ payoff, chance });
  }
  return [...options.values()];
}

function filledRows(options) {
  const named = (option, index) => option.rows.map((row) => [option.name.trim() || `Option ${index + 1}`, row]);
  return options.flatMap(named).filter(([, row]) => row.payoff.trim() || row.chance.trim());
}

export function toCsv(options) {
  const cell = (text) => (/[",;\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = filledRows(options).map(([name, row]) => [name, row.payoff, row.chance].map(cell).join(","));
  return ["option,payoff,probability", ...lines, ""].join("\n");
}

export class PayoffTable {
  element = h("div.payoffs");
  #lines = new Map();

  constructor(state, changed) {
    Object.assign(this, { state, changed });
    this.draw();
  }

  draw(focused) {
    const add = () => {
      const count = this.state.options.push({
        name: "",
        rows: [
          { payoff: "", chance: "" },
          { payoff: "0", chance: "rest" },
        ],
      });
      this.#edited(`name ${count - 1}`);
    };
    this.#lines.clear();
    fill(
      this.element,
      this.state.options.map(this.#option, this),
      button("+ Add an option", add, "", { "data-key": "add" }),
    );
    if (focused) focus(this.element, focused);
  }

  /** Mark the row that a mistake is in. The mistake itself is still shown with the results. */
  mark(mistake) {
    const faulty = filledRows(this.state.options)[mistake?.place?.line - 2]?.[1];
    for (const [row, line] of this.#lines) line.classList.toggle("faulty", row === faulty);
    return false;
  }

  #edited(focused) {
    this.draw(focused);
    this.changed();
  }

  #option(option, index) {
    const remove = (list, position) => () => (list.splice(position, 1), this.#edited("add"));
    const add = () => {
      // "rest" reads best at the end.
      const position = option.rows.length - (option.rows.at(-1)?.chance.trim() === "rest");
      option.rows.splice(position, 0, { payoff: "", chance: "" });
      this.#edited(`payoff ${index} ${position}`);
    };
    const line = (row, position) => {
      const cell = (key, placeholder) =>
        input(row, key, this.changed, {
          "aria-label": `${option.name} ${key} ${position + 1}`,
          "data-key": `${key} ${index} ${position}`,
          placeholder,
        });
      const cross = button("×", remove(option.rows, position), "icon", {
        "aria-label": `Remove ${option.name} row ${position + 1}`,
      });
      this.#lines.set(row, h("div.payoff", cell("payoff", "10"), cell("chance", "25%, 1/4 or rest"), cross));
      return this.#lines.get(row);
    };
    const name = {
      "aria-label": `Name of option ${index + 1}`,
      "data-key": `name ${index}`,
      placeholder: `Option ${index + 1}`,
    };
    const hidden = option.rows.length - MOST_EDITED_ROWS;
    return h(
      "div.option",
      h(
        "header",
        input(option, "name", this.changed, name),
        button("Remove", remove(this.state.options, index), "quiet", { "aria-label": `Remove ${option.name}` }),
      ),
      h("div.payoff.headings", { "aria-hidden": "true" }, h("span", "Payoff"), h("span", "Chance")),
      option.rows.slice(0, MOST_EDITED_ROWS).map(line),
      hidden > 0 && h("p.hint", `${hidden} more rows count too. Edit those in the file.`),
      button("+ Add a payoff", add, "quiet"),
    );
  }
}
