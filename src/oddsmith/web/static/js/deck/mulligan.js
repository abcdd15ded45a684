// Keep this hand? Pick the cards, or deal some, and compare keeping with the best mulligan. With no hand: the keep chart.

import { button, field, input, menu } from "../controls.js";
import { fill, h, range } from "../dom.js";
import { number } from "../number.js";
import { card } from "../parts.js";
import { find, footer, sheetView, summary, warnings, withoutFlags } from "../result.js";
import { pips } from "./pips.js";
import { questions } from "./lands.js";
import { Tool } from "./tool.js";
import { keyCard, named } from "./words.js";

const MOVES = { keep: "Keep", mulligan: "Mulligan" };
const POLICIES = { best: "Best mulligans", never: "No mulligans", keep: "Your rule" };

/**
 * `[label, settings, unit]` for each ready-made aim. One that only counts lands would throw away hand after hand, as
 * it would not miss the cards. So the first counts every card that is of use, and none in a game that is stuck.
 */
function aims(list) {
  const [key, land] = [keyCard(list), list.landWord];
  const drawn = [`${key.name} by turn 3`, { question: named(key), turn: "3" }];
  if (!list.lands.length) return [drawn];
  const useful = { question: `~${land} + min(${land}, 4) if ${land} >= 3 else 0`, turn: "4" };
  const onTime = { question: `${named(key)} and castable(${named(key)})`, turn: String(Math.max(1, list.costOf(key))) };
  return [
    [
      "the most useful cards by turn 4",
      useful,
      `Useful cards by turn 4, on average: all spells and up to 4 ${list.landsWord}, but none if you are stuck on 2 or fewer.`,
    ],
    [
      `just the right number of ${list.landsWord}`,
      { question: questions(list).smooth, turn: "" },
      "The chance of a smooth game, as in the report.",
    ],
    key.cost ? [`to cast ${key.name} on time`, onTime] : drawn,
  ];
}

export class Mulligan extends Tool {
  #hand = h("div.stack");

  static start(list) {
    return { ...aims(list)[0][1], hand: [], taken: 0 };
  }

  constructor(deck, state) {
    super(deck, state);
    const goal = this.expression("What a hand is judged by: a condition, or a score", "question");
    const taken = menu(range(0, 4), state.taken, (count) => ((state.taken = count), deck.changed()));
    const turn = input(state, "turn", deck.typed, { placeholder: "as in the question" });
    const fields = [goal.element, field("On turn", turn), field("Mulligans taken so far", taken)];
    this.element = [
      card(null, this.header("Keep this hand?"), this.#hand),
      card(null, this.output.element),
      card(null, h("div.fields", fields)),
    ];
  }

  /** The size of the hand that is dealt, before any card goes to the bottom. */
  get #size() {
    return this.list.rules.redraws[this.state.taken - 1]?.size ?? this.list.handSize;
  }

  refresh() {
    const { list, state } = this;
    const held = this.#held();
    this.#drawHand(held);
    this.offer(aims(list));
    if (list.rules.mulligan === "none")
      return this.output.show(h("p.hint", `${list.rules.title} gives no choice of a mulligan.`));
    this.output.run(async (ask) => {
      const { keep, ...opening } = list.opening;
      const args = { ...opening, question: state.question, turn: state.turn };
      if (held.length < this.#size) {
        const [result, before] = await this.deck.both(ask, "mulligan", { ...args, keep });
        this.headline("With best mulligans", (one) => one.rows[0], result, before);
        const chart = result.tables.keep_chart && sheetView(result.tables.keep_chart, result);
        return [
          h("h2", "Which hands to keep"),
          this.#figures(result, before),
          chart,
          result.summary.map((line) => h("p.hint", withoutFlags(line))),
          warnings(result),
          footer(result),
        ];
      }
      const hand = [...Map.groupBy(held, (one) => one)]
        .map(([one, copies]) => handLine(one, copies.length, list))
        .join("; ");
      const [result, before] = await this.deck.both(ask, "mulligan", { ...args, hand, taken: state.taken || null });
      this.headline("Keeping", (one) => find(one, "move", { move: "keep" }), result, before);
      return [summary(result), this.#figures(result, before), warnings(result), footer(result)];
    });
  }

  /** Keeping beside the mulligan, or one policy beside the others. */
  #figures(result, before) {
    const unit = aims(this.list).find(([, { question }]) => question === this.state.question)?.[2];
    const figure = (answer) => {
      const was = find(before, answer.measure, answer.params);
      const shown = number({ ...answer, best: false }, { before: was, good: 1, notes: result.notes });
      const title = h("h3", answer.params.move ? MOVES[answer.params.move] : POLICIES[answer.params.policy]);
      return h(`div.count${answer.best ? ".chosen" : ""}`, title, h("div.figure", shown));
    };
    return [h("div.counts", result.rows.map(figure)), unit && h("p.hint", unit)];
  }

  /** The cards in hand. Any that the list no longer has enough of are dropped. */
  #held() {
    const left = new Map(this.list.main.map((one) => [one, one.count]));
    const take = (name) => {
      const found = this.list.main.find((one) => one.name === name && left.get(one) > 0);
      return found && left.set(found, left.get(found) - 1) && found;
    };
    const held = this.state.hand.map(take).filter(Boolean).slice(0, this.#size);
    this.state.hand = held.map(({ name }) => name);
    return held;
  }

  #drawHand(held) {
    const { list, state } = this;
    const set = (cards) => {
      state.hand = cards.map(({ name }) => name);
      this.#drawHand(cards);
      this.deck.changed();
    };
    const slot = (index) => {
      const one = held[index];
      if (!one) return h("span.slot");
      const face = [pips(one.land ? one.makes : one.cost, list.rules), h("span", one.name)];
      return button(face, () => set(held.toSpliced(index, 1)), one.land ? "slot.land" : "slot", {
        "aria-label": `Put back ${one.name}`,
        "data-key": `slot ${index}`,
      });
    };
    const offer = (one) => {
      const free = held.length < this.#size && held.filter((other) => other === one).length < one.count;
      return button(one.name, () => free && set([...held, one]), "chip", {
        "aria-disabled": String(!free),
        "data-key": `take ${one.name}`,
      });
    };
    const deal = button("Deal a hand", () => set(dealt(list.main, this.#size)), "primary", { "data-key": "deal" });
    fill(
      this.#hand,
      h("div.hand", range(0, this.#size - 1).map(slot)),
      h(
        "div.toolbar",
        deal,
        held.length > 0
          ? button("Clear", () => set([]), "", { "data-key": "clear" })
          : h("span.hint", "or pick your cards:"),
      ),
      held.length < this.#size && h("div.chips", [...list.lands, ...list.spells].map(offer)),
    );
  }
}

/** Where two lines share a name, the tags say which is meant. */
function handLine({ name, spelt, tags }, copies, list) {
  const shared = list.main.filter((one) => one.name === name).length > 1;
  return [copies, spelt, ...(shared ? tags.map((tag) => `#${tag}`) : [])].join(" ");
}

function dealt(cards, size) {
  const pile = cards.flatMap((one) => Array(one.count).fill(one));
  const draw = () => pile.splice(Math.floor(Math.random() * pile.length), 1);
  return range(1, size)
    .flatMap(draw)
    .sort((a, b) => b.land - a.land);
}
