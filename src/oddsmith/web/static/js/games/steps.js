// Playing a game by hand: choose a move, then how chance falls, and see what each choice gives up.

import { button } from "../controls.js";
import { focus, h } from "../dom.js";
import { number } from "../number.js";
import { Output } from "../output.js";
import { records, table } from "../result.js";

/** `state.steps` holds `{move, roll, next}` for each step taken, and `state.move` the move whose roll is awaited. */
export class Steps {
  #output = new Output();
  #solved = new Map(); // results, by the state that they are at
  #waiting = false; // while the next position is worked out, the last one's buttons are still on show
  element = this.#output.element;

  constructor(state, save) {
    Object.assign(this, { state, save });
  }

  /** `first` is the result for the start of the game that `args` describe. */
  begin(args, first) {
    this.args = args;
    this.#solved = new Map([["", first]]);
    this.#show();
  }

  cancel() {
    this.#output.cancel();
  }

  async #show(focused) {
    const solved = this.#solved;
    const at = this.state.steps.at(-1)?.next ?? "";
    this.#waiting = true;
    await this.#output.run(async (ask) => {
      if (!solved.has(at)) solved.set(at, await ask("solve", { ...this.args, at: pairs(at) }));
      this.#waiting = false;
      return this.#position(solved.get(at));
    });
    if (focused) focus(this.element, focused);
  }

  #go(steps, move = null) {
    if (this.#waiting) return;
    Object.assign(this.state, { steps, move });
    this.save();
    this.#show("next");
  }

  #position(result) {
    const [position] = records(result, "position");
    const chips = Object.entries(pairs(position.state)).map(([name, value]) => h("span.variable", name, h("b", value)));
    const who = { you: "Your move", rival: "The rival's move", end: "The game is over" }[position.mover];
    const worth = position.mover === "end" ? "Payoff " : "Worth ";
    const { steps, move } = this.state;
    const back = () => this.#go(move ? steps : steps.slice(0, -1));
    return [
      this.#trail(),
      h(
        "div.position",
        h("strong", who),
        h("span.variables", chips),
        h("span.worth", worth, number(position.value, result)),
      ),
      position.mover !== "end" && (move ? this.#outcomes(result) : this.#moves(result)),
      (steps.length > 0 || move) &&
        h(
          "div.toolbar",
          button("← Back", back),
          button("Start again", () => this.#go([]), "", { "data-key": position.mover === "end" && "next" }),
        ),
    ];
  }

  #trail() {
    const item = ({ move, roll, lost }) =>
      h(
        "li",
        h("b", move),
        roll && h("span", roll),
        lost ? h("span.change.worse", `gave up ${lost}`) : h("span.change.better", "best"),
      );
    return this.state.steps.length > 0 && h("ol.trail", { "aria-label": "Steps so far" }, this.state.steps.map(item));
  }

  #moves(result) {
    const moves = records(result, "moves");
    const firstBest = moves.find((row) => row.best === "1");
    const choose = ({ move }) => {
      const outcomes = outcomesOf(result, move);
      outcomes.length === 1 ? this.#take(result, outcomes[0]) : this.#go(this.state.steps, move);
    };
    const line = (row) =>
      h(
        row.best === "1" ? "tr.winner" : "tr",
        h(
          "th",
          { scope: "row" },
          button(row.move, () => choose(row), "choice", { "data-key": row === firstBest && "next" }),
        ),
        h("td.numeric", number({ ...row.value, best: false }, result)),
        h("td.numeric", row.best === "1" ? h("span.change.better", "best") : number(row["gives up"], result)),
      );
    return table("choices", ["Choose a move", "Worth", "Gives up"], moves.map(line));
  }

  #outcomes(result) {
    const outcomes = outcomesOf(result, this.state.move);
    const rewarded = outcomes.some((row) => row.reward.value !== 0);
    const line = (row) =>
      h(
        "tr",
        h(
          "th",
          { scope: "row" },
          button(row.roll, () => this.#take(result, row), "choice"),
          h("small", row.next.replaceAll(",", ", ")),
        ),
        [row.chance, rewarded && row.reward, row.value].map(
          (answer) => answer && h("td.numeric", number(answer, result)),
        ),
      );
    const roll = () => {
      let luck = Math.random();
      this.#take(result, outcomes.find((row) => (luck -= row.chance.value) < 0) ?? outcomes.at(-1));
    };
    if (!outcomes.length) return h("p.hint", "This position has too many outcomes to list them for that move.");
    return [
      table(
        "choices",
        [`After ${this.state.move}, choose what happens`, "Chance", rewarded && "Reward", "Then worth"],
        outcomes.map(line),
      ),
      h("div.toolbar", button("Leave it to chance", roll, "primary", { "data-key": "next" })),
    ];
  }

  #take(result, { move, roll, next }) {
    const chosen = records(result, "moves").find((row) => row.move === move);
    this.#go([...this.state.steps, { move, roll, next, lost: chosen.best === "1" ? "" : chosen["gives up"].text }]);
  }
}

function outcomesOf(result, move) {
  return records(result, "outcomes").filter((row) => row.move === move);
}

function pairs(state) {
  return Object.fromEntries(state.split(",").map((pair) => pair.split("=")));
}
