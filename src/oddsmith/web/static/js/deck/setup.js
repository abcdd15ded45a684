// How the game starts: which game, who goes first, and the mulligan rule.

import { games } from "../catalogue.js";
import { checkbox, field, menu, segments } from "../controls.js";
import { fill, h } from "../dom.js";
import { Expression } from "../expression.js";
import { completions } from "./words.js";

const OWN = "own";

export class Setup {
  element = h("section.card.setup");
  #own = false;

  /** `changed` redraws everything, this included; `typed` only asks again. */
  constructor(list, changed, typed) {
    Object.assign(this, { list, changed });
    const options = { words: completions(list), placeholder: "2 <= land <= 4 and costs(1..2)" };
    this.keep = new Expression("Keep a hand if", list.state, "keep", typed, options);
    this.keep.input.dataset.key = "keep";
  }

  draw() {
    const { list, changed } = this;
    const { state, rules } = list;
    const set = (key) => (value) => ((state[key] = value), changed());
    const titles = Object.values(games).map(({ name, title }) => [name, name ? title : "Not named (Magic's rules)"]);
    const ready = [
      ["", "Keep every hand"],
      ...(list.lands.length ? ["2..4", "2..5", "3..5"].map((span) => landRule(span, list)) : []),
    ];
    const own = this.#own || !ready.some(([text]) => text === state.keep);
    const choose = (text) => {
      this.#own = text === OWN;
      if (!this.#own) state.keep = text;
      changed();
      if (this.#own) this.keep.input.focus();
    };
    const mulligans = rules.mulligan !== "none";
    this.keep.set(state.keep);
    fill(
      this.element,
      h(
        "div.fields",
        field("Game", menu(titles, state.game, set("game"), { "data-key": "game" })),
        h(
          "div.field",
          h("span", "You are on the"),
          segments(
            "Who goes first",
            [
              ["play", "Play"],
              ["draw", "Draw"],
            ],
            state.on,
            set("on"),
          ),
        ),
        mulligans &&
          field(
            "Mulligan rule",
            menu([...ready, [OWN, "My own rule…"]], own ? OWN : state.keep, choose, { "data-key": "rule" }),
          ),
        mulligans && own && this.keep.element,
      ),
      rules.smoothed &&
        checkbox(`First hands always hold ${rules.smoothed.join(" to ")} power`, state, "smoothed", changed),
    );
  }
}

function landRule(span, { landWord, landsWord }) {
  const [low, high] = span.split("..");
  return [`${low} <= ${landWord} <= ${high}`, `Keep ${low} to ${high} ${landsWord}`];
}
