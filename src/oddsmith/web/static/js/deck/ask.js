// Ask: any question about the cards drawn, from menus or typed.

import { field, input } from "../controls.js";
import { h } from "../dom.js";
import { card } from "../parts.js";
import { resultView } from "../result.js";
import { Builder, castable, clause, written } from "./builder.js";
import { Tool } from "./tool.js";
import { keyCard, named } from "./words.js";

const TURNS = "1..10";

export class Ask extends Tool {
  static start(list) {
    const key = keyCard(list);
    const built = {
      joint: "and",
      clauses: [clause(named(key)), ...(key.cost && list.lands.length ? [castable(key)] : [])],
    };
    return { ...built, question: written(built), turn: TURNS, hand: "", gone: "" };
  }

  constructor(deck, state) {
    super(deck, state);
    this.builder = new Builder(deck.list, state, () => this.#built());
    this.question = this.expression(
      "The question, as the command line takes it. Type here to go beyond the menus",
      "question",
    );
    const text = (label, key, placeholder) => input(state, key, deck.typed, { placeholder, "aria-label": label });
    this.turns = text("Turns", "turn", "as in the question");
    const fields = [
      field("Turns", this.turns),
      field("My opening hand is", text(null, "hand", "any")),
      field("Gone from the deck", text(null, "gone", "nothing")),
    ];
    this.element = [
      card("What are the odds that…", this.builder.element, this.question.element, h("div.fields", fields)),
      card(null, this.output.element),
    ];
  }

  #built() {
    const { state } = this;
    this.question.set(written(state));
    this.turns.value = state.turn = state.clauses.some(({ turn }) => turn === null) ? state.turn || TURNS : "";
    this.builder.draw();
    this.deck.changed();
  }

  refresh() {
    const { question, turn, hand, gone } = this.state;
    this.builder.draw();
    this.builder.element.classList.toggle("overtaken", question !== written(this.state));
    if (!question.trim()) return this.output.show(h("p.hint", "Choose from the menus, or type a question."));
    // A typed question that names its own turns is not also swept over the turns that the menus began with.
    const typedTurns =
      turn === TURNS && question !== written(this.state) && /\bby\s+turn\b|\bin\s+\d+\s+cards?\b/i.test(question);
    if (typedTurns) this.turns.value = this.state.turn = "";
    this.output.run(async (ask) => {
      const args = { ...this.list.opening, question, turn: this.state.turn, hand, gone };
      const swept = /[.,]/.test(args.turn);
      const [result, before] = await this.deck.both(
        ask,
        "odds",
        args,
        swept ? this.charted(question, true) : this.chart.none(),
      );
      this.headline(swept ? "On the last turn" : "The answer", ({ rows }) => rows.at(-1), result, before);
      return resultView(result, { before, chart: this.chart.element, beside: true });
    });
  }
}
