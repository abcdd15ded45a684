// Goldfish: the deck played alone, as well as it can be.

import { checkbox, field, input, menu } from "../controls.js";
import { h, range } from "../dom.js";
import { card, whole } from "../parts.js";
import { resultView } from "../result.js";
import { cardFiles, missingFiles } from "./source.js";
import { Tool } from "./tool.js";
import { keyCard, named } from "./words.js";

const GAMES = 100_000;
const LAST_TURN = 12;

function aims(list) {
  const key = keyCard(list);
  const onTime = [
    `to cast ${key.name} on time`,
    { goal: `cast(${named(key)})`, turn: Math.min(LAST_TURN, Math.max(1, list.costOf(key))) },
  ];
  return [
    ...(key.cost ? [onTime] : []),
    ["3 mana on turn 3", { goal: "mana >= 3", turn: 3 }],
    ["the fastest win", { goal: "", turn: 8 }],
  ];
}

export class Goldfish extends Tool {
  static start(list) {
    return { ...aims(list)[0][1], life: "", hand: "", mulligans: 0, simulate: false };
  }

  constructor(deck, state) {
    super(deck, state);
    const goal = this.expression("The goal; leave it empty for the fastest win", "goal", {
      goals: true,
      placeholder: "the fastest win",
    });
    const pick = (key, options) => menu(options, state[key], (value) => ((state[key] = value), deck.changed()));
    const fields = [
      goal.element,
      field("By the end of turn", pick("turn", range(1, LAST_TURN))),
      field("Best mulligans, at most", pick("mulligans", range(0, 3))),
      field("Life to deal", input(state, "life", deck.typed, { placeholder: deck.list.rules.life })),
      field("My opening hand is", input(state, "hand", deck.typed, { placeholder: "any" })),
    ];
    const simulate = checkbox(
      `Simulate ${GAMES.toLocaleString("en")} games instead, for a deck too rich to solve`,
      state,
      "simulate",
      deck.changed,
    );
    const about = h(
      "p.hint",
      "The deck plays alone, as well as it can without knowing its order: tapped lands, draws and searches count.",
    );
    this.element = [
      card(null, this.header("Goldfish"), about, h("div.fields", fields), simulate),
      card(null, this.output.element),
    ];
  }

  refresh() {
    const { goal, turn, life, hand, mulligans, simulate } = this.state;
    this.offer(aims(this.list));
    if (!this.list.lands.length)
      return this.output.show(h("p.hint", "Goldfish plays lands for mana, and this list has none."));
    const { state } = this.list;
    const lost = (name) =>
      h(
        "p.warning",
        `${name} was too large for the link. Drop it here again: it may say more of how these cards play.`,
      );
    this.output.run(async (ask) => {
      const { on, smoothed } = this.list.opening;
      const args = {
        goal: goal.trim(),
        turn,
        on,
        smoothed,
        life: whole(life),
        hand,
        mulligans: mulligans || null,
        simulate: simulate && GAMES,
        cards: cardFiles(state),
      };
      const [result, before] = await this.deck.both(
        ask,
        "goldfish",
        args,
        args.goal ? this.chart.none() : this.charted("The turn of the win"),
      );
      this.headline(
        args.goal ? "With best play" : "Mean turn of the win",
        ({ rows }) => rows.find((row) => !("outcome" in row.params)),
        result,
        before,
      );
      return [missingFiles(state).map(lost), resultView(result, { before, chart: this.chart.element })];
    });
  }
}
