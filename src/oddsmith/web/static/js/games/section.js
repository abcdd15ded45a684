// Games: pick or edit a game file, see its value and its best moves, and play through it.

import { example, exampleMenu } from "../catalogue.js";
import { Chart } from "../chart.js";
import { button, checkbox, field, input, PLAIN_TEXT } from "../controls.js";
import { debounced, fill, h } from "../dom.js";
import { fileButton } from "../files.js";
import { number } from "../number.js";
import { mistakeView, Output } from "../output.js";
import { card, variables, workspace } from "../parts.js";
import { find, footer, records, resultView, sheetView, summary, warnings } from "../result.js";
import { read } from "../server.js";
import { Steps } from "./steps.js";

const CARD_PADDING = 44;

export function start() {
  return { text: example("games", "cornhole.toml"), set: "", follow: "", exact: false, steps: [], move: null };
}

export function open(state, save) {
  return new Games(state, save);
}

class Games {
  #chart = new Chart();
  #settings = h("div");
  #trouble = h("div");
  #output = new Output((mistake) => this.#pointTo(mistake));
  #soon = debounced(() => this.#solve(), 500);

  constructor(state, save) {
    Object.assign(this, { state, save, steps: new Steps(state, save) });
    const oninput = () => {
      state.text = this.editor.value;
      this.#changed();
    };
    this.editor = h("textarea.code", {
      ...PLAIN_TEXT,
      "aria-label": "Game file",
      rows: 24,
      value: state.text,
      oninput,
    });
    this.stepping = card("Play it through", this.steps.element);
    const tools = h("div.toolbar", exampleMenu("games", this.#load), fileButton("Open a file", this.drop));
    this.element = workspace(card("Game", tools, this.editor, this.#trouble, this.#settings), this.#output.element);
    this.element.classList.add("games");
    this.#drawSettings();
    queueMicrotask(() => this.#solve());
  }

  drop = async (file) => {
    try {
      this.#load((await read("text", file)).text);
    } catch (mistake) {
      fill(this.#trouble, mistakeView(mistake));
    }
  };

  close() {
    this.#output.cancel();
    this.steps.cancel();
  }

  #changed = () => {
    Object.assign(this.state, { steps: [], move: null });
    this.stepping.inert = true;
    this.save();
    this.#soon();
  };

  #load = (text) => {
    Object.assign(this.state, { text, set: "", follow: "", exact: false });
    this.editor.value = text;
    this.save({ fresh: true });
    this.#drawSettings();
    this.#changed();
  };

  #solve() {
    if (!this.element.isConnected) return;
    const { text, set, exact, follow } = this.state;
    const args = { game: text, set: variables(set), exact };
    const chart = this.#chart.options(this.#output.element.clientWidth - CARD_PADDING, "The best move in each state");
    this.steps.cancel();
    this.#output.run(async (ask) => {
      const result = await ask("solve", { ...args, follow }, chart);
      if (!result.tables.position) return card(result.title, resultView(result, { chart: this.#chart.element }));
      this.params.placeholder = records(result, "params")
        .map(({ param, value }) => `${param}=${value}`)
        .join(", ");
      this.steps.begin(args, result);
      this.stepping.inert = false;
      return [
        valueCard(result),
        this.stepping,
        card("Best moves", this.#chart.element, workingOut(result), footer(result)),
      ];
    });
  }

  /** Offer a way to the mistake's line, if it is in the file. The mistake itself is still shown with the results. */
  #pointTo(mistake) {
    const { line, excerpt: [quoted = ""] = [] } = mistake?.place ?? {};
    const inFile = line && this.state.text.split("\n")[line - 1]?.includes(quoted.replaceAll("…", "").trim());
    const go = () => selectLine(this.editor, line);
    fill(this.#trouble, inFile && button(`Go to the mistake on line ${line}`, go, "quiet"));
    return false;
  }

  #drawSettings() {
    const { state } = this;
    this.params = input(state, "set", this.#changed);
    const follow = input(state, "follow", this.#changed, { placeholder: '"hold" if run >= 20 else "roll"' });
    fill(
      this.#settings,
      h("div.fields", field("Set or sweep its params", this.params), field("Value a rule of thumb", follow)),
      h("div.checks", checkbox("Insist on exact fractions", state, "exact", this.#changed)),
    );
  }
}

function selectLine(editor, line) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  editor.setSelectionRange(start, start); // a browser scrolls to a caret, but not to a selection
  editor.focus();
  editor.setSelectionRange(start, start + lines[line - 1].length);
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
