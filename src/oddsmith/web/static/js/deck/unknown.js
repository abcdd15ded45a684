// A list without card data: ask the player which cards are lands, as nearly every number depends on that.

import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { mark } from "./editor.js";
import { total } from "./list.js";

export class Unknown {
  element = h("section.card.unknown", { hidden: true });

  constructor(deck) {
    this.deck = deck;
  }

  refresh() {
    const { list, changed } = this.deck;
    const unknown = list.main.filter((card) => !card.typed);
    this.element.hidden = !(list.playsLands && unknown.length);
    // A card stays on offer until the player is done, so that a slip can be undone.
    const chip = (card) => {
      const flip = () => {
        mark(card, { land: !card.land });
        card.typed = false;
        changed();
      };
      return button(card.name, flip, "chip", { "aria-pressed": String(card.land), "data-key": `land ${card.name}` });
    };
    const done = () => (unknown.forEach((card) => (card.typed = true)), changed());
    const game = list.rules.influence ? "eternal" : "magic";
    fill(
      this.element,
      h("h2", `Which of these are ${list.landsWord}?`),
      h("div.chips", unknown.map(chip)),
      h(
        "div.toolbar",
        button(`Done: ${total(list.lands)} of ${total(list.main)} cards are ${list.landsWord}`, done, "primary", {
          "data-key": "done",
        }),
      ),
      h(
        "p.hint",
        "To skip this, and get costs and colours too: drop a card file here, or run ",
        h("code", `oddsmith cards update ${game}`),
        " once and paste again.",
      ),
    );
  }
}
