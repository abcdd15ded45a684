// Deck: the list on one side, and on the other the tools that ask about it.

import { example } from "../catalogue.js";
import { tabs } from "../controls.js";
import { debounced, fill, focus, h } from "../dom.js";
import { card, Dock, workspace } from "../parts.js";
import { Ask } from "./ask.js";
import { Editor } from "./editor.js";
import { Goldfish } from "./goldfish.js";
import { List, total } from "./list.js";
import { Mulligan } from "./mulligan.js";
import { notices } from "./notices.js";
import { Report } from "./report.js";
import { Setup } from "./setup.js";
import { Source } from "./source.js";
import { Tune } from "./tune.js";
import { Unknown } from "./unknown.js";

// A tool has `element`, `refresh()` and `cancel()`. Its own state is under its name, and is made afresh for a new list.
const TOOLS = { report: Report, ask: Ask, mulligan: Mulligan, goldfish: Goldfish, tune: Tune };
const TITLES = [
  ["report", "Report"],
  ["ask", "Ask"],
  ["mulligan", "Keep this hand?"],
  ["goldfish", "Goldfish"],
  ["tune", "Tune"],
];
const MOST_REMEMBERED = 40;

export function start() {
  const opening = { on: "play", keep: "", smoothed: false };
  return {
    pasted: "",
    cards: [],
    game: "",
    warnings: [],
    files: [],
    ...opening,
    need: null,
    tool: "report",
    tools: {},
  };
}

export function open(state, save) {
  return new Deck(state, save);
}

/** What the parts of the section share. */
class Deck {
  dock = new Dock([
    ["Results", ".results"],
    ["List", ".list"],
  ]);
  #title = h("h2");
  #warnings = h("div");
  #panel = h("div.stack");
  #baselines = new Map();
  #tool = null;
  #refreshSoon = debounced(() => this.#tool?.refresh(), 120);
  #refreshLater = debounced(() => this.#tool?.refresh(), 400);

  constructor(state, save) {
    Object.assign(this, { state, save, list: new List(state) });
    this.source = new Source(this.list, { replaced: () => this.#replaced(), described: this.changed });
    this.editor = new Editor(this.list, this.changed);
    this.setup = new Setup(this.list, this.changed, this.typed);
    this.unknown = new Unknown(this);
    const choose = (tool) => ((state.tool = tool), this.reopen());
    const list = card(null, this.#title, this.source.element, this.#warnings, this.editor.element);
    const results = [
      this.unknown.element,
      this.setup.element,
      tabs("Tools", TITLES, state.tool, this.#panel, choose),
      this.#panel,
    ];
    this.element = workspace(list, [...results, this.dock.element]);
    this.element.classList.add("deck");
    addEventListener("paste", this.#paste);
    if (state.cards.length) {
      this.#draw();
      queueMicrotask(() => this.#openTool());
    } else {
      this.source.load(example("decks", "magic-azorius.txt"));
    }
  }

  drop(file) {
    return this.source.drop(file);
  }

  close() {
    this.#tool?.cancel();
    this.#tool = null;
    removeEventListener("paste", this.#paste);
  }

  /** After a click that changes the list or the setup. */
  changed = () => {
    this.#draw();
    this.#stale();
    this.#refreshSoon();
  };

  /** After a keystroke in a question or a rule. */
  typed = () => {
    this.#stale();
    this.#refreshLater();
  };

  /** After a change to a tool's settings that its form must show. */
  reopen = () => {
    const { key } = document.activeElement.dataset;
    this.#openTool();
    if (key) focus(this.#panel, key);
    this.save();
  };

  /** Show a mistake in the mulligan rule under that rule. */
  claim = (mistake) => this.setup.keep.element.isConnected && this.setup.keep.claim(mistake);

  /** The result for the list as it was pasted, or null if that list has none. It seldom changes, so it is remembered. */
  async asPasted(ask, command, args) {
    const full = { ...args, ...this.list.deck("was") };
    const key = JSON.stringify([command, full]);
    const result = this.#baselines.get(key) ?? (await ask(command, full).catch(() => null));
    if (this.#baselines.size > MOST_REMEMBERED) this.#baselines.clear();
    if (result) this.#baselines.set(key, result);
    return result;
  }

  /** `[now, asPasted]`; the second only if the list has been edited. */
  both(ask, command, args, options) {
    const now = ask(command, { ...args, ...this.list.deck() }, options);
    return Promise.all([now, this.list.edited ? this.asPasted(ask, command, args) : null]);
  }

  #stale() {
    this.save();
    this.#tool?.cancel();
    for (const output of this.#panel.querySelectorAll(".output")) output.setAttribute("aria-busy", "true");
    this.dock.dim();
  }

  #paste = (event) => {
    const text = event.clipboardData.getData("text");
    const listLike = /\n|;|^\S{20,}$/.test(text.trim()); // lines, or a link or a deck string
    if (listLike && !event.target.closest?.("input, textarea")) this.source.load(text);
  };

  #replaced() {
    const first = !this.#tool;
    Object.assign(this.state, { need: null, tools: {} });
    this.#draw();
    this.#openTool();
    if (!first) this.save({ fresh: true });
  }

  #openTool() {
    if (!this.state.cards.length || !this.element.isConnected) return;
    const { tool, tools } = this.state;
    this.#tool?.cancel();
    this.dock.show();
    tools[tool] = { ...TOOLS[tool].start(this.list), ...tools[tool] };
    this.#tool = new TOOLS[tool](this, tools[tool]);
    fill(this.#panel, this.#tool.element);
    this.#tool.refresh();
  }

  #draw() {
    const { main } = this.list;
    const was = total(main, "was") !== total(main) && `, from ${total(main, "was")}`;
    fill(this.#title, "Your deck", h("small", `${total(main)} cards`, was));
    fill(this.#warnings, notices(this.list, this.changed));
    this.editor.draw();
    this.setup.draw();
    this.unknown.refresh();
  }
}
