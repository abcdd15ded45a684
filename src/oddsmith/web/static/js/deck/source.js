// Where a list comes from: pasted, typed, dropped, or an example. Card files come in here too.

import { exampleMenu } from "../catalogue.js";
import { button, PLAIN_TEXT } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileButton } from "../files.js";
import { mistakeView } from "../output.js";
import { records } from "../result.js";
import { ask, read } from "../server.js";
import { cardsIn } from "./list.js";

const MOST_LINKED_LETTERS = 100_000;

// Card files that are too large for a link, by name. What they say of the cards is in the link all the same.
const unlinked = new Map();

/** The texts of the card files that are at hand. */
export function cardFiles(state) {
  const texts = state.files.map(({ name, text }) => text ?? unlinked.get(name)).filter(Boolean);
  return texts.length ? texts : null;
}

export function missingFiles(state) {
  return state.files.filter(({ name, text }) => !text && !unlinked.has(name)).map(({ name }) => name);
}

export class Source {
  #trouble = h("div");
  #files = h("div.chips");
  #readings = 0;
  #replacing = true; // whether what is being typed or pasted takes the place of all that is in the box
  #editedGame = "";

  /** `replaced` is called after a new list is read, and `described` after more is learnt of this one's cards. */
  constructor(list, { replaced, described }) {
    Object.assign(this, { list, state: list.state, replaced, described });
    const oninput = ({ inputType }) => {
      const pasted = this.#replacing && ["insertFromPaste", "insertFromDrop"].includes(inputType);
      if (this.#replacing) this.#editedGame = "";
      pasted ? this.#use() : this.#typing(true);
    };
    const onbeforeinput = () =>
      (this.#replacing = this.box.selectionEnd - this.box.selectionStart >= this.box.value.trim().length);
    const placeholder = "Paste your deck list here, or drop a file";
    this.box = h("textarea.paste", {
      ...PLAIN_TEXT,
      rows: 1,
      "aria-label": "Deck list",
      placeholder,
      onbeforeinput,
      oninput,
    });
    this.confirm = h(
      "div.toolbar",
      { hidden: true },
      button("Use this list", () => this.#use(), "primary"),
      button("Cancel", () => this.#close()),
    );
    const edit = () => {
      this.box.value = list.text();
      this.#editedGame = this.state.game;
      this.#typing(true);
      this.box.focus();
      this.box.setSelectionRange(0, 0);
      this.box.scrollTop = 0;
    };
    const tools = [
      fileButton("Open a file", (file) => this.drop(file)),
      exampleMenu("decks", (text) => this.load(text)),
      button("Edit as text", edit),
    ];
    this.element = [this.box, this.#trouble, this.confirm, h("div.toolbar", tools), this.#files];
    this.#showFiles();
  }

  #typing(open) {
    this.confirm.hidden = !open;
    this.box.classList.toggle("code", open);
    this.box.rows = open ? 12 : 1;
  }

  #close() {
    this.box.value = "";
    this.#typing(false);
    fill(this.#trouble);
  }

  #use() {
    return this.load(this.box.value, this.#editedGame);
  }

  /** Take `text` as the new list. If it cannot be read, it stays in the box with its mistake, and the old list stays too. */
  async load(text, game = "") {
    const result = await this.#read({ deck: text, game }, () => {
      this.box.value = text;
      this.#typing(true);
    });
    if (!result) return;
    const sameRule = result.game === this.state.game && result.cards.some((card) => card.land);
    Object.assign(this.state, result, { pasted: text, keep: sameRule ? this.state.keep : "" });
    this.#close();
    this.replaced();
  }

  async drop(file) {
    try {
      const { text } = await read("text", file);
      await (/\.(toml|jsonl?)$/i.test(file.name) ? this.#addCardFile(file.name, text) : this.load(text));
    } catch (mistake) {
      fill(this.#trouble, mistakeView(mistake));
    }
  }

  async #addCardFile(name, text) {
    const before = this.state.files;
    const linked = text.length <= MOST_LINKED_LETTERS;
    if (!linked) unlinked.set(name, text);
    this.state.files = [...before.filter((file) => file.name !== name), { name, text: linked ? text : null }];
    // The pasted text has the ids, and lacks the page's guess that an unknown card is no land.
    const result = await this.#read(
      { deck: this.state.pasted, game: this.state.game },
      () => (this.state.files = before),
    );
    if (!result) return;
    Object.assign(this.state, result, { cards: merged(this.state.cards, result.cards) });
    this.#showFiles();
    this.described();
  }

  async #read(args, failed) {
    const reading = ++this.#readings;
    try {
      const result = await ask("deck", { ...args, cards: cardFiles(this.state) });
      if (reading !== this.#readings) return null;
      fill(this.#trouble);
      return { cards: cardsIn(result), game: records(result, "list")[0].game, warnings: result.warnings };
    } catch (mistake) {
      failed();
      fill(this.#trouble, mistakeView(mistake));
      return null;
    }
  }

  #showFiles() {
    const forget = (file) => () => {
      this.state.files = this.state.files.filter((other) => other !== file);
      this.#showFiles();
      this.described();
    };
    const chip = (file) => button(`${file.name} ×`, forget(file), "chip", { "aria-label": `Stop using ${file.name}` });
    fill(this.#files, this.state.files.map(chip));
  }
}

/** The pasted cards as the data describes them, with the player's counts, marks and added cards kept. */
function merged(old, described) {
  const pasted = old.filter((card) => !card.added);
  const same = (card, at) =>
    pasted.length === described.length
      ? pasted[at]
      : pasted.find(({ name, zone }) => name === card.name && zone === card.zone);
  const kept = (card, at) => {
    const mine = same(card, at) ?? card;
    const marks = Object.fromEntries((mine.marked ?? []).map((key) => [key, mine[key]]));
    const tags = [...new Set([...card.tags, ...mine.tags])];
    return { ...card, ...marks, count: mine.count, tags, marked: mine.marked, typed: card.typed || mine.typed };
  };
  return [...described.map(kept), ...old.filter((card) => card.added)];
}
