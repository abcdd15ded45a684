// Where a list comes from: pasted, typed, dropped, or an example. Card files and databases come in here too.

import { exampleMenu } from "../catalogue.js";
import { button, PLAIN_TEXT, toast } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileButton } from "../files.js";
import { mistakeView } from "../mistake.js";
import { Output } from "../output.js";
import { changeStore } from "../server.js";
import { unedited } from "./list.js";

export class Source {
  #trouble = h("div");
  #files = h("div.chips");
  #reading = new Output();
  #replacing = true; // true if what is being typed or pasted takes the place of all that is in the box
  #opened = null; // the text that "Edit as text" put in the box, while it is that list which is being edited

  constructor(deck) {
    Object.assign(this, { deck, list: deck.list, state: deck.state });
    const oninput = ({ inputType }) => {
      const pasted = this.#replacing && ["insertFromPaste", "insertFromDrop"].includes(inputType);
      if (this.#replacing) this.#opened = null;
      pasted ? this.#use() : this.#typing(true);
    };
    const onbeforeinput = () =>
      (this.#replacing = this.box.selectionEnd - this.box.selectionStart >= this.box.value.trim().length);
    this.box = h("textarea.paste", {
      ...PLAIN_TEXT,
      rows: 1,
      "aria-label": "Deck list",
      placeholder: "Paste your deck list here, or drop a file",
      onbeforeinput,
      oninput,
    });
    this.confirm = h(
      "div.toolbar",
      { hidden: true },
      button("Use this list", () => this.#use(), "primary"),
      button("Cancel", () => this.#close()),
    );
    const tools = h(
      "div.toolbar",
      fileButton("Open a file", (file) => this.drop(file)),
      exampleMenu("decks", (text) => this.load(text)),
      button("Edit as text", () => this.#edit()),
    );
    this.element = [this.box, this.#trouble, this.confirm, tools, this.#reading.element, this.#files];
  }

  draw() {
    const forget = (file) => () => this.#revise(() => ({ files: this.state.files.filter((other) => other !== file) }));
    const chip = (file) => button(`${file.name} ×`, forget(file), "chip", { "aria-label": `Stop using ${file.name}` });
    fill(this.#files, this.state.files.map(chip));
  }

  /** Take `text` as a new list. If it cannot be read, the old list stays. */
  load(text) {
    return this.#take(text, { ...unedited(text), keep: "", tools: {} });
  }

  /** Keep a text that cannot be read in the box, with its mistake. */
  refuse(text, mistake) {
    this.box.value = text;
    this.#typing(true);
    fill(this.#trouble, mistakeView(mistake, { where: mistake.place?.line > 1 && `line ${mistake.place.line}` }));
  }

  drop(file) {
    return this.#reading.run(async (_, options) => {
      const query = new URLSearchParams({ name: file.name, game: this.list.view?.game ?? "" });
      const { stored, cardFile, list } = await changeStore(`drop?${query}`, file, options);
      if (stored) {
        toast(stored);
        await this.deck.learn();
      } else if (cardFile !== undefined) {
        const others = () => this.state.files.filter(({ name }) => name !== file.name);
        await this.deck.rebase(() => ({ files: [...others(), { name: file.name, text: cardFile }] }));
      } else {
        await this.load(list);
      }
    });
  }

  /** The text is what was pasted, comments and all, unless it has been edited since or is not made of lines. */
  #edit() {
    const { list, state } = this;
    if (!list.view || !this.confirm.hidden) return this.box.focus();
    const asPasted = list.cards.every((card) => card.count === card.listed) && !Object.keys(state.marks).length;
    const verbatim = list.view.legible && asPasted && !state.size;
    this.box.value = verbatim ? state.pasted : list.text((card) => card.count && `${card.count} ${card.line}`);
    this.#opened = this.box.value;
    this.#typing(true);
    this.box.focus();
    this.box.setSelectionRange(0, 0);
    this.box.scrollTop = 0;
  }

  #use() {
    const text = this.box.value;
    if (!text.trim() || text === this.#opened) return this.#close();
    if (this.#opened === null) return this.load(text);
    return this.#take(text, { ...unedited(text), game: this.list.view.game, settled: this.state.settled });
  }

  async #take(text, changes) {
    try {
      await this.deck.replace(() => changes);
      this.#close();
    } catch (mistake) {
      this.refuse(text, mistake);
    }
  }

  #revise(changes) {
    this.deck.revise(changes).catch((mistake) => fill(this.#trouble, mistakeView(mistake)));
  }

  #typing(open) {
    this.confirm.hidden = !open;
    this.box.classList.toggle("code", open);
    this.box.rows = open ? 12 : 1;
  }

  #close() {
    this.box.value = "";
    this.#opened = null;
    this.#typing(false);
    fill(this.#trouble);
  }
}
