// The deck that the player is working on, as data, and as the text that the commands read.
//
// A card is {zone, name, count, was, land, makes, cost, tags, typed, spelt, rest, approximated}. `was` is its count in
// the list as it was pasted. `spelt` is its name as a line must write it, and `rest` the attributes that the page
// passes on without showing. What the player says of a card holds for both lists; only the counts differ.

import { games } from "../catalogue.js";
import { records } from "../result.js";
import { Mistake } from "../server.js";

export const MAIN = "main";

const WORD = /(?:"(?:[^"\\]|\\.)*"|\S)+/g;

/** The cards in a result of the `deck` command. A list that was filled with blanks gets a line for those. */
export function cardsIn(result) {
  const cards = records(result, "cards").map(cardFrom);
  const [{ size }] = records(result, "list");
  const count = Number(size.replaceAll(",", "")) - total(cards.filter((card) => card.zone === MAIN));
  return count > 0 ? [...cards, blanks(count)] : cards;
}

export function blanks(count) {
  const card = "Unlisted cards";
  return cardFrom({ zone: MAIN, card, line: `${count} ${card}`, cost: "", colours: "", typed: "yes" });
}

function cardFrom({ zone, card: name, cost, colours, typed, approximated, line }) {
  if (line.startsWith("{")) {
    const remedy = "Give it a number here, and let Tune try the others.";
    throw new Mistake({ cause: `the count of ${name} is a formula`, remedy });
  }
  const [count, ...words] = line.match(WORD);
  const notes = words.filter((word) => /^(#|[a-z]+=)/.test(word));
  const tags = notes.filter((word) => word.startsWith("#")).map((word) => word.slice(1));
  const isLand = (tag) => tag === "land" || tag === "power";
  return {
    zone,
    name,
    count: Number(count),
    was: Number(count),
    land: tags.some(isLand),
    makes: colours.replace("?", ""),
    cost,
    tags: tags.filter((tag) => !isLand(tag)),
    typed: typed === "yes",
    spelt: words.slice(0, words.length - notes.length).join(" "),
    rest: notes.filter((word) => !/^(#|cost=|makes=|land=)/.test(word)),
    approximated,
  };
}

export function total(cards, key = "count") {
  return cards.reduce((sum, card) => sum + card[key], 0);
}

/** The item with the highest score; the first of them, if they tie. */
export function most(items, score) {
  return items.reduce((best, item) => (score(best) >= score(item) ? best : item), items[0]);
}

/** A view of the section's state. */
export class List {
  constructor(state) {
    this.state = state;
  }

  get rules() {
    return games[this.state.game];
  }

  get main() {
    return this.state.cards.filter((card) => card.zone === MAIN);
  }

  get lands() {
    return this.main.filter((card) => card.land);
  }

  get spells() {
    return this.main.filter((card) => !card.land);
  }

  /** The tags on the shuffled cards, without their shares. */
  get tags() {
    return [...new Set(this.main.flatMap((card) => card.tags.map((tag) => tag.replace(/:[\d/]+$/, ""))))].sort();
  }

  get playsLands() {
    return this.rules.has_lands;
  }

  /** The cards that may or may not be lands, or in Pokémon may or may not be Basic. */
  get unknown() {
    return this.playsLands || this.rules.must_hold ? this.main.filter((card) => !card.typed) : [];
  }

  get landWord() {
    return this.rules.influence ? "power" : "land";
  }

  get landsWord() {
    return this.rules.influence ? "power" : "lands";
  }

  get edited() {
    return this.main.some((card) => card.count !== card.was);
  }

  get handSize() {
    return this.rules.hand[Number(this.state.on === "draw")];
  }

  /** The total of a card's cost, for sorting and for first guesses. The server reads costs for every answer. */
  costOf({ cost }) {
    const symbols =
      cost
        .toUpperCase()
        .split("//")[0]
        .match(/\{[^}]*\}|\([^)]*\)|\d+|[A-Z]/g) ?? [];
    const each = (symbol) => Number(symbol.match(/\d+/)?.[0] ?? !(this.rules.influence || symbol.includes("X")));
    return symbols.reduce((sum, symbol) => sum + each(symbol), 0);
  }

  /** The list as text. `countOf` may give a number, or a formula in braces. */
  text(countOf = (card) => card.count) {
    const zones = [...new Set([MAIN, ...this.state.cards.map((card) => card.zone)])];
    const lines = (zone) =>
      this.state.cards.filter((card) => card.zone === zone).map((card) => this.line(card, countOf(card)));
    const heading = (zone) => (zone === MAIN ? "Deck" : `\n${zone[0].toUpperCase()}${zone.slice(1)}`);
    return zones.flatMap((zone) => [heading(zone), ...lines(zone)]).join("\n") + "\n";
  }

  line({ spelt, cost, land, makes, rest, tags, typed, marked = [] }, count) {
    const kind = land && (makes ? `makes=${makes}` : `#${this.landWord}`);
    const notes = [cost && `cost=${quoted(cost)}`, ...rest, kind, ...tags.map((tag) => `#${tag}`)].filter(Boolean);
    // Any note makes a card's type known. The page itself asks which cards are lands, so no command need warn of that.
    const bare = !notes.length && (typed || this.playsLands);
    return [count, spelt, ...(!land && (bare || marked.includes("land")) ? ["land=false"] : []), ...notes].join(" ");
  }

  /** The arguments that name the deck, as it is now or as it was pasted. Its size is shown beside it, not warned of. */
  deck(key = "count") {
    return { deck: this.text((card) => card[key]), game: this.state.game, size: total(this.main, key) };
  }

  /** The arguments for who goes first, and for the mulligan rule. */
  get opening() {
    const { on, keep, smoothed } = this.state;
    const mulligans = this.rules.mulligan !== "none";
    return {
      on: on === "draw" && on,
      keep: mulligans && keep.trim(),
      smoothed: smoothed && Boolean(this.rules.smoothed),
    };
  }
}

export function quoted(text) {
  return /^[\w{}/]+$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`;
}
