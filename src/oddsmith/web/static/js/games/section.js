// Games: pick or edit a game file, see its value and its best moves, and play through it.

import { example, exampleMenu } from "../catalogue.js";
import { Chart } from "../chart.js";
import { button, checkbox, field, input, PLAIN_TEXT } from "../controls.js";
import { debounced, fill, h } from "../dom.js";
import { fileButton } from "../files.js";
import { number } from "../number.js";
import { mistakeView, Output } from "../output.js";
import { card, variables, workspace } from "../parts.js";
import { find, footer, resultView, sheetView, summary, warnings } from "../result.js";
import { read } from "../server.js";
import { Steps } from "./steps.js";

export function start() {
  return { text: example("games", "cornhole.toml"), set: "", follow: "", exact: false, steps: [], move: null };
}

export function open(state, save) {
  const [chart, steps, trouble] = [new Chart(), new Steps(state, save), h("div")];
  const output = new Output((mistake) => {
    const line = mistake?.place?.line;
    const quoted = mistake?.place?.excerpt[0]?.replaceAll("…", "").trim();
    const inFile = line && state.text.split("\n")[line - 1]?.includes(quoted ?? "");
    fill(trouble, inFile && button(`Go to the mistake on line ${line}`, () => selectLine(editor, line), "quiet"));
    return false;
  });
  const stepping = card("Play it through", steps.element);
  const solve = () =>
    output.run(async (ask) => {
      const args = { game: state.text, set: variables(state.set), exact: state.exact };
      steps.cancel();
      stepping.inert = true;
      const result = await ask(
        "solve",
        { ...args, follow: state.follow },
        chart.options(output.element.clientWidth - 44, "The best move in each state"),
      );
      if (!result.tables.position) return card(result.title, resultView(result, { chart: chart.element }));
      steps.begin(args, result);
      stepping.inert = false;
      return [valueCard(result), stepping, card("Best moves", chart.element, workingOut(result), footer(result))];
    });
  const soon = debounced(solve, 500);
  const changed = () => {
    Object.assign(state, { steps: [], move: null });
    save();
    soon();
  };
  const oninput = () => ((state.text = editor.value), changed());
  const editor = h("textarea.code", { ...PLAIN_TEXT, "aria-label": "Game file", rows: 24, value: state.text, oninput });
  const settings = h("div");
  const load = (text) => {
    Object.assign(state, { text: (editor.value = text), set: "", follow: "" });
    fill(settings, fields(state, changed));
    changed();
  };
  const drop = (file) =>
    read("text", file).then(
      ({ text }) => load(text),
      (mistake) => fill(trouble, mistakeView(mistake)),
    );
  const tools = h("div.toolbar", exampleMenu("games", load), fileButton("Open a file", drop));
  const element = workspace(
    card("Game", tools, editor, trouble, fill(settings, fields(state, changed))),
    output.element,
  );
  element.classList.add("games");
  queueMicrotask(solve);
  return { element, drop, close: () => (output.cancel(), steps.cancel()) };
}

function selectLine(editor, line) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  editor.setSelectionRange(start, start); // a browser scrolls to a caret, but not to a selection
  editor.focus();
  editor.setSelectionRange(start, start + lines[line - 1].length);
}

function fields(state, changed) {
  const text = (label, key, placeholder) => field(label, input(state, key, changed, { placeholder }));
  return [
    h(
      "div.fields",
      text("Set or sweep its params", "set", "throws=1..6"),
      text("Value a rule of thumb", "follow", '"hold" if run >= 20 else "roll"'),
    ),
    h("div.checks", checkbox("Insist on exact fractions", state, "exact", changed)),
  ];
}

function valueCard(result) {
  const figure = (label, answer) => answer && h("div.figure", number(answer, result), h("span", label));
  const figures = h(
    "div.figures",
    figure("with best play", find(result, "value")),
    figure("by your rule of thumb", find(result, "follow")),
  );
  return card(result.title, figures, summary(result), warnings(result));
}

function workingOut(result) {
  return h(
    "details",
    h("summary", "The working, and the whole plan"),
    result.sheets.map((sheet) => sheetView(sheet, result)),
  );
}
