// Gambles: edit a payoff table, set a goal and a cost, and get a recommendation.

import { example, exampleMenu } from "../catalogue.js";
import { Chart } from "../chart.js";
import { checkbox, field, input } from "../controls.js";
import { debounced, fill, h } from "../dom.js";
import { fileButton } from "../files.js";
import { mistakeView, Output } from "../output.js";
import { card, Dock, variables, workspace } from "../parts.js";
import { resultView } from "../result.js";
import { read } from "../server.js";
import { optionsFrom, PayoffTable, toCsv } from "./table.js";

const NO_SETTINGS = { goal: "", cost: "", plays: "", set: "", minimize: false, normalize: false };
const EXAMPLE_SETTINGS = {
  "arcade.csv": { goal: "500", cost: "0.5" },
  "insurance.csv": { minimize: true, set: "risk=5%..30%:5%" },
};

export function start() {
  return { options: [], ...NO_SETTINGS };
}

export function open(state, save) {
  return new Gambles(state, save);
}

class Gambles {
  #chart = new Chart();
  #settings = h("div");
  #remarks = h("div");
  #dock = new Dock([["Results", ".results"]]);
  #output = new Output((mistake) => this.table.mark(mistake));
  #soon = debounced(() => this.#compare());

  constructor(state, save) {
    Object.assign(this, { state, save, table: new PayoffTable(state, this.#changed) });
    const tools = h("div.toolbar", fileButton("Open a file", this.drop), exampleMenu("gambles", this.#load));
    const hint = h("p.hint", "Or paste cells from a spreadsheet, or drop a CSV file or a workbook.");
    const results = [card(null, this.#settings), card("Which is best?", this.#output.element), this.#dock.element];
    this.element = workspace(card("Payoffs", tools, hint, this.#remarks, this.table.element), results);
    this.#drawSettings();
    addEventListener("paste", this.#paste);
    if (state.options.length) queueMicrotask(() => this.#compare());
    else this.#load(example("gambles", "arcade.csv"), "arcade.csv");
  }

  drop = (file) => this.#load(file);

  close() {
    this.#output.cancel();
    removeEventListener("paste", this.#paste);
  }

  #changed = () => {
    this.save();
    this.#dock.dim();
    this.#soon();
  };

  /** Several lines, pasted anywhere, are a whole table. */
  #paste = (event) => {
    const text = event.clipboardData.getData("text");
    if (!text.trim().includes("\n")) return;
    event.preventDefault();
    this.#load(text);
  };

  #load = async (content, name) => {
    try {
      const { rows, remarks } = await read("payoffs", content);
      const fresh = this.state.options.length > 0;
      Object.assign(this.state, NO_SETTINGS, EXAMPLE_SETTINGS[name], { options: optionsFrom(rows) });
      this.save({ fresh });
      fill(
        this.#remarks,
        remarks.map((remark) => h("p.warning", remark)),
      );
      this.#drawSettings();
      this.table.draw();
      this.#compare();
    } catch (mistake) {
      fill(this.#remarks, mistakeView(mistake));
    }
  };

  #compare() {
    if (!this.element.isConnected) return;
    const { options, goal, cost, plays, minimize, normalize, set } = this.state;
    const args = { table: toCsv(options), goal, cost, plays, minimize, normalize, set: variables(set) };
    const chart = this.#chart.options(this.#output.element.clientWidth, "The options' payoffs, compared");
    this.#output.run(async (ask) => {
      const result = await ask("compare", args, chart);
      this.#dock.show(result.summary[0]);
      return resultView(result, { chart: this.#chart.element });
    });
  }

  #drawSettings() {
    const text = (label, key, placeholder) => field(label, input(this.state, key, this.#changed, { placeholder }));
    const check = (label, key) => checkbox(label, this.state, key, this.#changed);
    fill(
      this.#settings,
      h(
        "div.fields",
        text("Goal: a total of", "goal", "none"),
        text("Cost of one play", "cost", "free"),
        text("Number of plays", "plays", "any"),
        text("Set variables", "set", "p=0.1..0.9:0.1"),
      ),
      h(
        "div.checks",
        check("Minimize: lowest is best", "minimize"),
        check("Normalize: chances are weights", "normalize"),
      ),
    );
  }
}
