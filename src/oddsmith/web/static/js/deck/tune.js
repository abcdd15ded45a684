// Tune: let some counts vary, with one card taking up the slack, and find the best of them.

import { button, checkbox, field, input, menu } from "../controls.js";
import { fill, h, range } from "../dom.js";
import { card } from "../parts.js";
import { resultView } from "../result.js";
import { questions } from "./lands.js";
import { most, total } from "./list.js";
import { cardFiles } from "./source.js";
import { Tool } from "./tool.js";
import { keyCard, named } from "./words.js";

const SPAN = 3;

function aims(list) {
  const key = keyCard(list);
  const counted = (objective, turn = "") => ({ objective, turn, goldfish: false });
  const turn = String(Math.max(1, list.costOf(key)));
  const justOne = [`just one ${key.name} by turn 3`, counted(`${named(key)} = 1`, "3")];
  if (!list.lands.length) return [justOne];
  const onTime = [
    [`the ${list.landsWord} for ${key.name} on time`, counted(`castable(${named(key)})`, turn)],
    [`to cast ${key.name} on time, played out`, { objective: `cast(${named(key)})`, turn, goldfish: true }],
  ];
  return [["the most smooth games", counted(questions(list).smooth)], ...(key.cost ? onTime : []), justOne];
}

export class Tune extends Tool {
  #rows = h("div.builder");

  static start(list) {
    const first = most(list.lands, (one) => one.count) ?? keyCard(list);
    const others = list.main.filter((one) => one !== first);
    const slack = most(others, (one) => (one.land === first.land ? 0 : 100) + one.count);
    return { ...aims(list)[0][1], such_that: "", minimize: false, varied: [around(first)], slack: slack?.name ?? null };
  }

  constructor(deck, state) {
    super(deck, state);
    const objective = this.expression("Find the best chance of", "objective", { goals: state.goldfish });
    const limit = this.expression("Such that", "such_that", { placeholder: "P(land >= 2) >= 90%" });
    const turn = field("On turn", input(state, "turn", deck.typed, { placeholder: "as in the question" }));
    const checks = [
      checkbox("Lowest is best", state, "minimize", deck.changed),
      deck.list.playsLands && checkbox("Goldfish: play each deck out", state, "goldfish", deck.reopen),
    ];
    this.element = [
      card(null, this.header("Tune the counts"), this.#rows),
      card(null, this.output.element),
      card(null, h("div.fields", objective.element, limit.element, turn), h("div.checks", checks)),
    ];
  }

  refresh() {
    const { list, state } = this;
    this.offer(aims(list));
    this.#drawRows();
    const space = new Space(list, state);
    this.output.run(async (ask) => {
      const { objective, such_that, minimize, goldfish, turn } = state;
      const played = goldfish && { goldfish, keep: null, cards: cardFiles(list.state) };
      const args = { ...space.arguments, ...list.opening, ...played, objective, such_that, minimize, turn };
      const result = await ask(
        "tune",
        args,
        state.varied.length < 3 ? this.charted(objective, state.varied.length < 2) : this.chart.none(),
      );
      return [
        result.rows.length > 0 && this.#advice(space.counts(result.rows[0].params)),
        resultView(result, { chart: this.chart.element, beside: state.varied.length < 2 }),
      ];
    });
  }

  #advice(counts) {
    const apply = () => {
      for (const [one, count] of counts) one.count = count;
      this.deck.changed();
    };
    const words = counts.map(([one, count]) => `${count} ${one.name}`).join(", ");
    if (counts.every(([one, count]) => one.count === count)) return h("h2", `Keep ${words}`);
    return h("header.toolbar", h("h2", `Best: ${words}`), button("Use these counts", apply, "primary"));
  }

  #drawRows() {
    const { list, state, deck } = this;
    const names = [...new Set([...list.lands, ...list.spells].map(({ name }) => name))];
    const free = (own) =>
      names.filter((name) => name === own || (name !== state.slack && !state.varied.some((row) => row.name === name)));
    const fresh = (name) => around(list.main.find((one) => one.name === name));
    const edit = (act) => (value) => (act(value), this.#drawRows(), deck.changed());
    const attributes = (label, kind) => ({ "aria-label": label, "data-key": label, class: kind });
    state.varied = state.varied.filter(({ name }) => names.includes(name));
    if (!state.varied.length) state.varied = [fresh(names[0])];
    const row = (one, index) => {
      const end = (key) =>
        menu(
          range(0, Math.max(40, one.high + SPAN)),
          one[key],
          edit((count) => (one[key] = count)),
          attributes(`${key} ${index + 1}`, "count"),
        );
      const name = menu(
        free(one.name),
        one.name,
        edit((chosen) => Object.assign(one, fresh(chosen))),
        attributes(`Varied card ${index + 1}`, "subject"),
      );
      const remove = button(
        "×",
        edit(() => state.varied.splice(index, 1)),
        "icon",
        { "aria-label": `Stop varying ${one.name}` },
      );
      return h(
        "div.clause",
        h("span.joint", index ? "and" : "Vary"),
        name,
        "from",
        end("low"),
        "to",
        end("high"),
        state.varied.length > 1 && remove,
      );
    };
    const slack = menu(
      [...free(state.slack), [null, "nothing: the size changes"]],
      state.slack,
      edit((name) => (state.slack = name)),
      attributes("The card that makes room", "subject"),
    );
    const add = button(
      "+ Vary another card",
      edit(() => state.varied.push(fresh(free()[0]))),
      "quiet",
      { "data-key": "add" },
    );
    fill(
      this.#rows,
      state.varied.map(row),
      free().length > 0 && add,
      h("div.clause", h("span", "Make room by changing"), slack),
    );
  }
}

/** The decks to try: a variable for each varied card, and what is left over for the card that makes room. */
class Space {
  constructor(list, { varied, slack }) {
    const find = (name) => list.main.find((one) => one.name === name);
    this.list = list;
    this.rows = varied.map((row, index) => ({
      ...row,
      card: find(row.name),
      variable: variableFor(row.name, index, varied),
    }));
    this.slack = find(slack);
    this.slots = total([...this.rows.map((row) => row.card), this.slack ?? { count: 0 }]);
  }

  get arguments() {
    const { list, rows, slack, slots } = this;
    const formulas = new Map(rows.map((row) => [row.card, `{${row.variable}}`]));
    formulas.set(slack, `{${[slots, ...rows.map((row) => row.variable)].join(" - ")}}`);
    const span = ({ variable, low, high }) => [variable, `${Math.min(low, high)}..${Math.max(low, high)}`];
    const deck = list.text((one) => formulas.get(one) ?? one.count);
    return { ...list.deck(), deck, size: slack && total(list.main), set: Object.fromEntries(rows.map(span)) };
  }

  /** `[card, count]` for each card that varies, at these values of the variables. */
  counts(values) {
    const counts = this.rows.map((row) => [row.card, values[row.variable]]);
    const left = counts.reduce((free, [, count]) => free - count, this.slots);
    return this.slack ? [...counts, [this.slack, left]] : counts;
  }
}

function around({ name, count }) {
  return { name, low: Math.max(0, count - SPAN), high: count + SPAN };
}

/** Such as n_Island. A variable may not be named like a card. */
function variableFor(name, index, rows) {
  const spelt = (text) =>
    `n_${
      text
        .normalize("NFKD")
        .replace(/\p{M}/gu, "")
        .match(/[A-Za-z0-9]+/g)
        ?.slice(0, 2)
        .join("_") ?? ""
    }`;
  return rows.filter((row) => spelt(row.name) === spelt(name)).length > 1 ? `${spelt(name)}${index + 1}` : spelt(name);
}
