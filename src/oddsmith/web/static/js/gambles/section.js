// Gambles: edit a payoff table, set a goal and a cost, and get a recommendation with its working.

import { example, exampleMenu } from "../catalogue.js";
import { Chart } from "../chart.js";
import { button, checkbox, field, input } from "../controls.js";
import { debounced, fill, h } from "../dom.js";
import { fileButton } from "../files.js";
import { capital, mistakeView } from "../mistake.js";
import { Output } from "../output.js";
import { card, Dock, variables, workspace } from "../parts.js";
import { resultView, warnings } from "../result.js";
import { read } from "../server.js";
import { isRest, optionsFrom, PayoffTable } from "./table.js";

const NO_SETTINGS = { goal: "", cost: "", plays: "", set: "", utility: "", minimize: false, normalize: false };
const FIRST_EXAMPLE = "arcade.csv";
const EXAMPLE_SETTINGS = {
  "arcade.csv": { goal: "500", cost: "$0.50" },
  "house.csv": { utility: "log(250000 + x)" },
  "insurance.csv": { minimize: true, set: "risk=5%..30%:5%" },
};

// A lone comma between digits is part of one number, as in 1,000.
const SEVERAL_CELLS = /[\t;]|,\s|,.*,|%,|,.*[%/]|,rest/;

export function start() {
  return { options: null, currency: "", working: true, ...NO_SETTINGS };
}

export function open(state, save) {
  return new GamblesSection(state, save);
}

class GamblesSection {
  #chart = new Chart();
  #settings = h("div");
  #remarks = h("div");
  #dock = new Dock([["Results", ".results"]]);
  #output = new Output((mistake) => this.table.claim(mistake));
  #soon = debounced(() => this.#compare());

  constructor(state, save) {
    const first = !state.options;
    state.options ??= [];
    Object.assign(this, { state, save });
    this.table = new PayoffTable(state, { changed: this.#changed, typed: this.#typed });
    const tools = h("div.toolbar", fileButton("Open a file", this.drop), exampleMenu("gambles", this.#loadExample));
    const hint = h("p.hint", "Or paste cells from a spreadsheet, or drop a CSV file or a workbook.");
    const results = [card(null, this.#settings), card("Which is best?", this.#output.element), this.#dock.element];
    this.element = workspace(card("Payoffs", tools, hint, this.#remarks, this.table.element), results);
    if (first) Object.assign(state, EXAMPLE_SETTINGS[FIRST_EXAMPLE]); // now, as the player may type before it is read
    this.#drawSettings();
    addEventListener("paste", this.#paste);
    if (first) this.#read(example("gambles", FIRST_EXAMPLE), (table) => this.#replace(table, { quiet: true }));
    else queueMicrotask(() => this.#compare());
  }

  /** Another table takes this one's place. The goal and the other settings stay. */
  drop = (content) => this.#read(content, (table) => this.#replace(table));

  restore() {
    fill(this.#remarks);
    this.#drawSettings();
    this.table.draw();
    this.#compare();
  }

  close() {
    this.#output.cancel();
    removeEventListener("paste", this.#paste);
  }

  #changed = (saving) => {
    this.save(saving);
    this.#output.outdate();
    this.table.showRests(null);
    this.#dock.dim();
    this.#soon();
  };

  #typed = () => this.#changed({ typed: true });

  #loadExample = (text, name) =>
    this.#read(text, (table) => {
      Object.assign(this.state, NO_SETTINGS, EXAMPLE_SETTINGS[name]);
      this.#replace(table);
    });

  /** Cells that are pasted in an option go into that option. Anywhere else, several lines are a whole table. */
  #paste = (event) => {
    const text = event.clipboardData.getData("text");
    const cell = this.table.rowAt(event.target);
    if (!(cell ? /[\n\t]/ : /\n/).test(text.trim())) return;
    event.preventDefault();
    const lines = text.trim().split(/\r?\n/);
    if (!cell) this.drop(text);
    else if (lines.some((line) => SEVERAL_CELLS.test(line))) this.#pasteRows(cell, text);
    else this.#pasteColumn(cell, event.target.dataset.column ?? "payoff", lines);
  };

  /** The rows from `position` on are replaced, but for a closing `rest`. Cells that name their options are a table. */
  #pasteRows({ option, position }, text) {
    this.#read(text, (table) => {
      const [{ rows }, ...others] = optionsFrom(table.rows);
      if (others.length) return this.#replace(table);
      const rest = rows.some(isRest) ? [] : option.rows.slice(position + 1).filter(isRest);
      option.rows.splice(position, Infinity, ...rows, ...rest);
      this.state.currency ||= table.currency;
      this.table.draw();
      this.#changed();
    });
  }

  #pasteColumn({ option: { rows }, position }, column, cells) {
    cells.forEach((text, offset) => {
      const at = position + offset;
      if (!rows[at] || (offset && isRest(rows[at]))) rows.splice(at, 0, { payoff: "", chance: "" });
      rows[at][column] = text.trim();
    });
    this.table.draw();
    this.#changed();
  }

  /** Where the columns can be read in two ways, the player chooses. */
  async #read(content, use, columns = {}) {
    try {
      const table = await read("payoffs", content, { columns: JSON.stringify(columns) });
      if (table.choices) {
        const choice = ([label, chosen]) => button(label, () => this.#read(content, use, { ...columns, ...chosen }));
        const question = h("p.warning", `${capital(table.question)}.`);
        return fill(this.#remarks, question, h("div.toolbar", table.choices.map(choice)));
      }
      use(table);
      const notes = table.notes.map(({ text }) => text).join(" ");
      fill(this.#remarks, warnings(table), notes && h("p.hint", notes));
    } catch (mistake) {
      fill(this.#remarks, mistakeView(mistake, { where: mistake.place?.line > 1 && `line ${mistake.place.line}` }));
    }
  }

  #replace({ rows, currency, costs }, saving = { fresh: true }) {
    Object.assign(this.state, costs && { minimize: true }, { options: optionsFrom(rows), currency });
    this.save(saving);
    this.restore();
  }

  #compare() {
    if (!this.element.isConnected) return;
    const { goal, cost, plays, minimize, normalize, utility, working } = this.state;
    const [option, row] = this.table.unfinished ?? [];
    const lacking =
      option && `A row of ${option.name || "an option"} still needs its ${row.payoff ? "chance" : "payoff"}.`;
    if (lacking || !this.table.rows.length) {
      this.#dock.show();
      return this.#output.show(h("p.hint", lacking ?? "Add an option, or paste a table."));
    }
    const settings = {
      goal: goal.trim(),
      cost: goal.trim() && cost.trim(),
      plays: plays.trim(),
      utility: utility.trim(),
    };
    const set = variables(this.state.set);
    const swept = Object.values(set ?? {}).some((values) => /\.\.|,/.test(values)); // the working is for one table
    const args = { table: this.table.csv, ...settings, minimize, normalize, set, working: working && !swept };
    const chart = this.#chart.options(this.#output.width, "The options' payoffs, compared");
    this.#output.run(async (ask) => {
      const result = await ask("compare", args, chart);
      this.#dock.show(result.summary[0]?.text);
      this.table.showRests(result);
      const idle =
        cost.trim() && !goal.trim() && h("p.warning", "The cost of a play counts only once there is a goal.");
      const notes = result.notes.filter(({ code }) => code !== "columns-read"); // the page wrote those columns itself
      return [idle, resultView({ ...result, notes }, { chart: this.#chart.element })];
    });
  }

  #drawSettings() {
    const text = (label, key, placeholder) => field(label, input(this.state, key, this.#typed, { placeholder }));
    const check = (label, key) => checkbox(label, this.state, key, this.#changed);
    fill(
      this.#settings,
      h(
        "div.fields",
        text("Goal: a total of", "goal", "none"),
        text("Cost of one play", "cost", "free"),
        text("Number of plays", "plays", "any"),
        text("Set variables", "set", "p=0.1..0.9:0.1"),
        text("Utility", "utility", "log(10000 + x)"),
      ),
      h(
        "div.checks",
        check("Minimize: lowest is best", "minimize"),
        check("Normalize: chances are weights", "normalize"),
        check("Show the working", "working"),
      ),
    );
  }
}
