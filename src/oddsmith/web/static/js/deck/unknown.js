// A list without card data: ask the player which cards are lands, as nearly every number depends on that.

import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { mark } from "./editor.js";
import { total } from "./list.js";

// Words that often name a land. They only put those cards first; the player decides.
const LANDLIKE = new RegExp(
  `^(seat|crest) of |\\b(${(
    "banner insignia vow waystone standard emblem monument cylix painting symbol sigil pathway triome temple tower " +
    "falls cliffs? canal coast cove cavern caves? canyon crag citadel castle courtyard catacombs? crypt delta " +
    "expanse field foothills forge fortress foundry fountain garden gate guildgate glade grave grounds? grove " +
    "harbor heath hollow landscape marsh mesa mire orchard passage peaks? pool rainforest reef ridge river ruins? " +
    "sanctum shrine springs? strand summit tarn thicket tomb vents verge village vista wastes wilds"
  ).replaceAll(" ", "|")})\\b`,
  "i",
);

export class Unknown {
  element = h("section.card.unknown", { hidden: true });

  constructor(deck) {
    this.deck = deck;
  }

  refresh() {
    const { list, changed } = this.deck;
    const { unknown } = list;
    this.element.hidden = !unknown.length;
    const { noun, has, flipped, likely } = list.playsLands ? lands(list) : basics(list.rules.must_hold);
    const chip = (card) => {
      const flip = () => {
        mark(card, flipped(card));
        card.typed = false; // it stays on offer until the player is done, so that a slip can be undone
        changed();
      };
      return button(card.name, flip, "chip", { "aria-pressed": String(has(card)), "data-key": `is ${card.name}` });
    };
    const done = () => {
      for (const card of unknown) card.typed = true;
      changed();
      document.querySelector(".results").focus({ preventScroll: true });
    };
    const groups = [unknown.filter(likely), unknown.filter((card) => !likely(card))].filter((cards) => cards.length);
    const count = `${total(list.main.filter(has))} of ${total(list.main)}`;
    fill(
      this.element,
      h("h2", `Which of these are ${noun}?`),
      groups.map((cards) => h("div.chips", cards.map(chip))),
      h("div.toolbar", button(`Done: ${count} cards are ${noun}`, done, "primary", { "data-key": "done" })),
      list.playsLands && hint(list),
    );
  }
}

function lands(list) {
  const flipped = (card) => ({ land: !card.land });
  return { noun: list.landsWord, has: (card) => card.land, flipped, likely: (card) => LANDLIKE.test(card.name) };
}

function basics(tag) {
  const has = (card) => card.tags.includes(tag);
  const flipped = (card) => ({ tags: has(card) ? card.tags.filter((other) => other !== tag) : [...card.tags, tag] });
  return { noun: tag, has, flipped, likely: () => false };
}

function hint({ rules }) {
  if (!rules.name) return h("p.hint", "If this is a game without lands, choose it below.");
  const command = h("code", `oddsmith cards update ${rules.influence ? "eternal" : "magic"}`);
  return h(
    "p.hint",
    "To skip this, and get costs and colours too: drop a card file here, or run ",
    command,
    " once and paste again.",
  );
}
