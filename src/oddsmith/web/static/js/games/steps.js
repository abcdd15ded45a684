// Playing a game by hand: choose a move, then how chance falls, and see what each choice gives up.

import { button } from "../controls.js";
import { focus, h } from "../dom.js";
import { number } from "../number.js";
import { Output } from "../output.js";
import { find, records, rowHead, table } from "../result.js";

/** `state.steps` holds `{move, roll, next, lost}` for each step taken, and `state.move` the move whose roll is awaited. */
export class Steps {
  #output = new Output();
  element = this.#output.element;

  constructor(state, save) {
    Object.assign(this, { state, save });
  }

  /** `first` is the result for the start of the game that `game` describes. */
  begin(game, first) {
    Object.assign(this, { game, first });
    this.#show();
  }

  cancel() {
    this.#output.cancel();
  }

  /** The server keeps the solved game, so a step only looks its answers up. */
  async #show(focused) {
    const steps = this.state.steps.map(({ move, roll, next }) => [move, roll, next]);
    await this.#output.run(async (ask) =>
      this.#position(steps.length ? await ask("play", { ...this.game, steps }) : this.first),
    );
    if (focused) focus(this.element, focused);
  }

  #go(steps, move = null) {
    Object.assign(this.state, { steps, move });
    this.save();
    this.#show("next");
  }

  #position(result) {
    const [position] = records(result, "position");
    const variable = (pair) => h("span.variable", pair.split("=")[0], h("b", pair.split("=")[1]));
    const who = { you: "Your move", rival: "The rival's move", end: "The game is over" }[position.mover];
    const { steps, move } = this.state;
    const over = position.mover === "end";
    const back = () => this.#go(move ? steps : steps.slice(0, -1));
    const again = button("Start again", () => this.#go([]), "", { "data-key": over && "next" });
    return [
      this.#trail(),
      h(
        "div.position",
        h("strong", who),
        h("span.variables", parts(position.state).map(variable)),
        totals(result, position),
      ),
      !over && (move ? this.#outcomes(result) : this.#moves(result)),
      (steps.length > 0 || move) && h("div.toolbar", button("← Back", back), again),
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
        rowHead(stepButton(row.move, () => choose(row), "choice", row === firstBest)),
        h("td.numeric", number({ ...row.value, best: false }, result)),
        h("td.numeric", row.best === "1" ? h("span.change.better", "best") : number(row["gives up"], result)),
      );
    return table("choices", ["Choose a move", "Value", "Gives up"], moves.map(line));
  }

  #outcomes(result) {
    const outcomes = outcomesOf(result, this.state.move);
    const rewarded = outcomes.some((row) => row.reward.value !== 0);
    const cell = (answer) => answer && h("td.numeric", number(answer, result));
    const line = (row) => {
      const take = stepButton(row.roll || "this", () => this.#take(result, row), "choice");
      const next = h("small", parts(row.next).join(", "));
      return h("tr", rowHead(take, next), [row.chance, rewarded && row.reward, row.value].map(cell));
    };
    const roll = () => {
      let luck = Math.random();
      this.#take(result, outcomes.find((row) => (luck -= row.chance.value) < 0) ?? outcomes.at(-1));
    };
    if (!outcomes.length) return h("p.hint", "This position has too many outcomes to list them for that move.");
    const headings = [`After ${this.state.move}, choose what happens`, "Chance", rewarded && "Reward", "Value then"];
    return [
      table("choices", headings, outcomes.map(line)),
      h("div.toolbar", stepButton("Leave it to chance", roll, "primary", true)),
    ];
  }

  #take(result, { move, roll, next }) {
    const chosen = records(result, "moves").find((row) => row.move === move);
    this.#go([...this.state.steps, { move, roll, next, lost: chosen.best === "1" ? "" : chosen["gives up"].text }]);
  }
}

/** The next step's buttons come up under the pointer, so the second half of a double click is ignored. */
function stepButton(label, act, kind, first = false) {
  return button(label, ({ detail }) => detail === 2 || act(), kind, { "data-key": first && "next" });
}

/** The value from here, with the rewards so far and their sum if the game has given any. */
function totals(result, { mover, value }) {
  const part = (label, answer) => h("span", `${label} `, number(answer, result));
  const rewarded = records(result, "history").some(({ reward }) => reward.value);
  if (!rewarded) return h("span.totals", part(mover === "end" ? "Payoff" : "Value", value));
  const [earned, total] = [part("Rewards so far", find(result, "earned")), find(result, "total")];
  if (mover === "end")
    return h("span.totals", value.value !== 0 && [earned, part("Payoff", value)], part("Result", total));
  return h("span.totals", earned, part("Value from here", value), part("In all", total));
}

function outcomesOf(result, move) {
  return records(result, "outcomes").filter((row) => row.move === move);
}

/** The `name=value` parts of a state. A value may be a bag, with commas of its own. */
function parts(state) {
  return state.split(/,\s*(?=[^,=\]]+=)/);
}
