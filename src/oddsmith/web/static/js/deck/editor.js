// The list itself: change a count with + and −, or click a card to say what it is.

import { games } from "../catalogue.js";
import { button, field, PLAIN_TEXT, stepper } from "../controls.js";
import { fill, h, plural } from "../dom.js";
import { folded } from "../expression.js";
import { mistakeView } from "../output.js";
import { ask } from "../server.js";
import { cardsIn, MAIN, quoted, total } from "./list.js";
import { pips } from "./pips.js";
import { cardFiles } from "./source.js";
import { colourName } from "./words.js";

/** Record what the player says of a card. It then wins over any card data that comes later. */
export function mark(card, facts) {
  Object.assign(card, facts, { typed: true, marked: [...new Set([...(card.marked ?? []), ...Object.keys(facts)])] });
}

export class Editor {
  element = h("div.list");
  #open = null;
  #pending = Promise.resolve();
  #trouble = h("div");

  /** `changed` redraws everything, this included. */
  constructor(list, changed) {
    Object.assign(this, { list, changed });
  }

  draw() {
    const { list } = this;
    const title = (words) => words[0].toUpperCase() + words.slice(1);
    const others = Map.groupBy(
      list.state.cards.filter((card) => card.zone !== MAIN),
      (card) => card.zone,
    );
    const zone = ([name, cards]) =>
      h(
        "details",
        h("summary", `${title(name)}: ${plural(total(cards), "card")}, not shuffled`),
        h("p.hint", cards.map((card) => `${card.count} ${card.name}`).join(" · ")),
      );
    fill(
      this.element,
      this.#group(title(list.landsWord), list.lands),
      this.#group(list.lands.length ? "Other cards" : "Cards", list.spells),
      this.#adder(),
      [...others].map(zone),
      list.edited && this.#changes(), // last, so that its coming moves no button from under the pointer
    );
  }

  #changes() {
    const moved = this.list.main.filter((card) => card.count !== card.was);
    const each = (act) => () => (moved.forEach(act), this.changed());
    return h(
      "div.changes",
      h("p", moved.map((card) => `${signed(card.count - card.was)}\u00a0${card.name}`).join(", ")),
      button(
        "Undo",
        each((card) => (card.count = card.was)),
        "quiet",
        { title: "Go back to the list as it was pasted" },
      ),
      button(
        "Keep",
        each((card) => (card.was = card.count)),
        "quiet",
        { title: "Compare with this list from now on" },
      ),
    );
  }

  #group(title, cards) {
    const moved = total(cards) - total(cards, "was");
    const heading = h("h3", title, h("span", total(cards)), moved !== 0 && h("span.moved", signed(moved)));
    return cards.length > 0 && h("section", heading, h("ul", cards.map(this.#row, this)));
  }

  #row(card) {
    const open = this.#open === card;
    const key = this.list.state.cards.indexOf(card);
    const toggle = () => ((this.#open = open ? null : card), fill(this.#trouble), this.draw());
    const step = (by) => ((card.count += by), this.changed());
    const facts = card.land ? pips(card.makes || "?", this.list.rules) : pips(card.cost, this.list.rules);
    const name = [
      h(
        "span.name",
        card.name,
        h(
          "small",
          card.tags.map((tag) => ` #${tag}`),
        ),
      ),
      facts,
    ];
    return h(
      `li${card.count ? "" : ".none"}${card.count === card.was ? "" : ".edited"}`,
      stepper(card.name, key, card.count, step),
      button(name, toggle, "card-name", { "aria-expanded": String(open), "data-key": `card ${key}` }),
      open && this.#details(card),
    );
  }

  #details(card) {
    const { list } = this;
    const chip = (label, pressed, facts, attributes) =>
      button(label, () => this.#describe(card, facts), "chip", {
        "aria-pressed": String(pressed),
        "data-key": `chip ${label}`,
        ...attributes,
      });
    const colour = (letter) => {
      const has = card.makes.includes(letter);
      const makes = has ? card.makes.replaceAll(letter, "") : card.makes + letter;
      return chip(colourName(letter, list.rules), has, { makes, approximated: "" });
    };
    const tag = (name) => {
      const others = card.tags.filter((own) => own !== name && !own.startsWith(`${name}:`));
      const has = others.length < card.tags.length;
      return chip(`#${name}`, has, { tags: has ? others : [...others, name] });
    };
    const newTag = (text) => text && this.#describe(card, { tags: [...card.tags, quoted(text.replace(/^#/, ""))] });
    const cost = entry(
      "cost",
      list.rules.influence ? "3FF" : "1WU",
      (text) => this.#describe(card, { cost: text }),
      card.cost,
    );
    const commander = ["", "magic", "commander"].includes(list.state.game) && card.count === 1 && !card.land;
    return h(
      "div.describe",
      h(
        "div.chips",
        list.playsLands && chip(`It is ${list.rules.influence ? "power" : "a land"}`, card.land, { land: !card.land }),
        commander && chip("It is the commander", false, { zone: "commander" }),
      ),
      card.land ? group("Makes", [...list.rules.colours].map(colour)) : field("Cost", cost),
      group("Tags", list.tags.map(tag), entry("new tag", "new tag", newTag)),
      card.approximated && h("p.hint", `Approximated: ${card.approximated}`),
      this.#trouble,
    );
  }

  /** The server reads the new line first, so a wrong cost is refused here and the list never holds one. */
  #describe(card, facts) {
    this.#pending = this.#pending.then(async () => {
      const [read] = await this.#read(this.list.line({ ...card, ...facts }, 1), null);
      if (!read) return;
      mark(card, {
        ...facts,
        ...("makes" in facts && { makes: read.makes }),
        ...("tags" in facts && { tags: read.tags }),
      });
      if (facts.zone && total(this.list.main) === games.commander.size)
        Object.assign(this.list.state, { game: "commander", warnings: [] });
      this.changed();
    });
  }

  async #read(line, cards, trouble = this.#trouble) {
    try {
      const result = await ask("deck", { deck: `${line}\n`, game: this.list.state.game, cards });
      fill(trouble);
      return cardsIn(result);
    } catch (mistake) {
      fill(trouble, mistakeView({ message: mistake.message, remedy: mistake.remedy }));
      return [];
    }
  }

  #adder() {
    const trouble = h("div");
    return [
      entry("add a card", "Add a card: its count and its name", (text) => text && this.#add(text, trouble)),
      trouble,
    ];
  }

  /** The line is read at the end of the list, where the server can tell a card that is there, and trusts its data. */
  async #add(text, trouble) {
    const { list } = this;
    const lines = [...list.main.map((card) => list.line(card, card.count)), text];
    const read = await this.#read(lines.join("\n"), cardFiles(list.state), trouble);
    const named = (cards, name) => cards.filter((card) => card.zone === MAIN && card.name === name);
    for (const card of new Map(read.map((one) => [one.name, one])).values()) {
      const count = total(named(read, card.name)) - total(named(list.main, card.name));
      if (!count) continue;
      const known = list.state.cards.filter(({ name }) => folded(name) === folded(card.name));
      const [shuffled] = named(known, card.name);
      if (shuffled) shuffled.count += count;
      else list.state.cards.push({ ...(known[0] ?? card), zone: MAIN, count, was: 0, added: true });
    }
    if (read.length) this.changed();
  }
}

/** An input that acts on Enter, or on leaving it. */
function entry(name, placeholder, act, value = "") {
  const onchange = (event) => act(event.target.value.trim());
  return h("input", {
    ...PLAIN_TEXT,
    type: "text",
    "aria-label": name,
    "data-key": name,
    placeholder,
    value,
    onchange,
  });
}

function group(label, ...content) {
  return h("div.field", { role: "group", "aria-label": label }, h("span", label), h("div.chips", content));
}

function signed(number) {
  return number > 0 ? `+${number}` : `−${-number}`;
}
