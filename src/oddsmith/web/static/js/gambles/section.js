// Gambles: edit a payoff table, set a goal and a cost, and get a recommendation.

import { example, exampleMenu } from "../catalogue.js";
import { Chart } from "../chart.js";
import { checkbox, field, input, toast } from "../controls.js";
import { debounced, fill, h } from "../dom.js";
import { fileButton } from "../files.js";
import { mistakeView, Output } from "../output.js";
import { card, variables, workspace } from "../parts.js";
import { resultView } from "../result.js";
import { read } from "../server.js";
import { optionsFrom, PayoffTable, toCsv } from "./table.js";

export function start() {
  return { options: null, goal: "500", cost: "0.5", plays: "", set: "", minimize: false, normalize: false };
}

export function open(state, save) {
  const [chart, settings, remarks] = [new Chart(), h("div"), h("div")];
  const output = new Output((mistake) => table.mark(mistake));
  const compare = () =>
    output.run(async (ask) => {
      const { goal, cost, plays, minimize, normalize } = state;
      const args = {
        table: toCsv(state.options),
        goal,
        cost: goal && cost,
        plays,
        minimize,
        normalize,
        set: variables(state.set),
      };
      const result = await ask(
        "compare",
        args,
        chart.options(output.element.clientWidth, "The options' payoffs, compared"),
      );
      return resultView(result, { chart: chart.element });
    });
  const soon = debounced(compare);
  const changed = () => (save(), soon());
  const first = state.options === null;
  state.options ??= [];
  const table = new PayoffTable(state, changed);

  async function load(content, fresh = { goal: "", cost: "", plays: "" }) {
    try {
      const result = await read("payoffs", content);
      Object.assign(state, { options: optionsFrom(result.rows), ...fresh });
      fill(
        remarks,
        result.remarks.map((remark) => h("p.warning", remark)),
      );
      fill(settings, goalFields(state, changed));
      table.draw();
      changed();
    } catch (mistake) {
      fill(remarks, mistakeView(mistake));
    }
  }

  const onpaste = (event) => {
    const text = event.clipboardData.getData("text");
    if (!text.trim().includes("\n")) return;
    event.preventDefault();
    load(text).then(() => toast("Pasted as the whole table"));
  };
  const tools = h("div.toolbar", fileButton("Open a file", load), exampleMenu("gambles", load));
  const hint = h("p.hint", "Or paste cells from a spreadsheet, or drop a CSV file or a workbook.");
  const element = workspace(card("Payoffs", tools, hint, remarks, table.element), [
    card(null, settings),
    card("Which is best?", output.element),
  ]);
  fill(settings, goalFields(state, changed));
  addEventListener("paste", onpaste);
  if (first) load(example("gambles", "arcade.csv"), {});
  else queueMicrotask(compare);
  return { element, drop: load, close: () => (output.cancel(), removeEventListener("paste", onpaste)) };
}

function goalFields(state, changed) {
  const text = (label, key, placeholder) => field(label, input(state, key, changed, { placeholder }));
  return [
    h(
      "div.fields",
      text("Goal: a total of", "goal", "none"),
      text("Cost of one play", "cost", "free"),
      text("Number of plays", "plays", "any"),
      text("Variables", "set", "p=0.1..0.9:0.1"),
    ),
    h(
      "div.checks",
      checkbox("Lowest is best", state, "minimize", changed),
      checkbox("Normalize: chances are weights", state, "normalize", changed),
    ),
  ];
}
