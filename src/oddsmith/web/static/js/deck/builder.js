// A question made from menus. It only writes text: the same text that the player could type, here or in a terminal.

import { button, menu } from "../controls.js";
import { fill, focus, h, range } from "../dom.js";
import { named, subjects } from "./words.js";

const CAN_CAST = "castable";
const RELATIONS = [
  [">=", "at least"],
  ["=", "exactly"],
  ["<=", "at most"],
];
const MOMENTS = [
  [null, "turn by turn"],
  [0, "in the opening hand"],
  ...range(1, 12).map((turn) => [turn, `by turn ${turn}`]),
];

/** A clause is `{relation, count, subject, turn}`. With no `turn`, it is asked of each turn in the sweep. */
export function clause(subject, changes) {
  return { relation: ">=", count: 1, subject, turn: null, ...changes };
}

export function castable(card) {
  return clause(named(card), { relation: CAN_CAST });
}

export function written({ clauses, joint }) {
  const text = ({ relation, count, subject, turn }) =>
    (relation === CAN_CAST ? `castable(${subject})` : `${subject} ${relation} ${count}`) +
    (turn === null ? "" : ` by turn ${turn}`);
  return clauses.map(text).join(` ${joint} `);
}

export class Builder {
  element = h("div.builder");
  #drawn = {};

  /** `state` holds `clauses` and `joint`. */
  constructor(list, state, changed) {
    Object.assign(this, { list, state, changed });
  }

  draw() {
    const { clauses, joint } = this.state;
    // Drawing the same menus again would close the one that the player has just opened.
    const costs = this.list.spells.map((card) => card.cost);
    const shown = JSON.stringify([clauses, joint, subjects(this.list), costs, this.list.playsLands, this.list.landsWord]);
    if (this.#drawn.clauses === clauses && this.#drawn.shown === shown) return;
    this.#drawn = { clauses, shown };
    const add = () => {
      clauses.push(clause(subjects(this.list)[0][0], { turn: clauses.at(-1).turn }));
      this.changed();
      focus(this.element, `relation ${clauses.length - 1}`);
    };
    fill(this.element, clauses.map(this.#row, this), button("+ Add a condition", add, "quiet", { "data-key": "add" }));
  }

  #row(one, index) {
    const { list, state } = this;
    const costed = list.playsLands
      ? list.spells.filter((card) => card.cost).map((card) => [named(card), card.name])
      : [];
    const casting = one.relation === CAN_CAST;
    const pick = (label, key, options, object = one) => {
      const choose = (value) => {
        object[key] = value;
        if (value === CAN_CAST && !costed.some(([text]) => text === one.subject)) [one.subject] = costed[0];
        this.changed();
      };
      const known = key !== "subject" || options.some(([text]) => text === one.subject);
      return menu(known ? options : [one.subject, ...options], object[key], choose, {
        "aria-label": `${label} ${index + 1}`,
        "data-key": `${key} ${index}`,
        class: key,
      });
    };
    const remove = () => (state.clauses.splice(index, 1), this.changed(), focus(this.element, "add"));
    return h(
      "div.clause",
      index ? pick("And or or", "joint", ["and", "or"], state) : h("span.joint", "I have"),
      pick("How many", "relation", [
        ...RELATIONS,
        ...(costed.length ? [[CAN_CAST, `the ${list.landsWord} to cast`]] : []),
      ]),
      !casting && pick("Count", "count", range(0, 12)),
      pick("Card or tag", "subject", casting ? costed : subjects(list)),
      pick("When", "turn", MOMENTS),
      state.clauses.length > 1 && button("×", remove, "icon", { "aria-label": `Remove condition ${index + 1}` }),
    );
  }
}
