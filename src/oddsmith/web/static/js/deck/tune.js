// Tune: let some counts vary within what the game allows, with one card taking up the slack, and find the best of them.

import { button, checkbox, field, input, menu } from "../controls.js";
import { fill, h, range } from "../dom.js";
import { card } from "../parts.js";
import { resultView } from "../result.js";
import { noVerdict } from "./gaps.js";
import { most, total } from "./list.js";
import { Tool } from "./tool.js";
import { aimNote, keyCard, named, turnOf, USUAL_AIM } from "./words.js";

const SPAN = 3;

function aims(list) {
  const [key, drawn] = [keyCard(list), keyCard(list, { drawn: true })];
  const counted = (objective, turn = "") => ({ objective, turn, goldfish: false });
  const played = (objective, turn) => ({ objective, turn: String(turn), goldfish: true });
  const justOne = [`just one ${drawn.name} by turn 3`, counted(`${named(drawn)} = 1`, "3")];
  if (!list.hasMana) return [justOne];
  const onTime = [
    [`the mana for ${key.name} on time`, counted(`castable(${named(key)})`, String(turnOf(key)))],
    [`to cast ${key.name} on time, played out`, played(`cast(${named(key)})`, turnOf(key))],
  ];
  return [[USUAL_AIM.label, played(USUAL_AIM.goal, USUAL_AIM.turn)], ...(key.cost ? onTime : []), justOne];
}

export class Tune extends Tool {
  #rows = h("div.builder");

  /** It starts with the most played land, against the card that has the most room to change. */
  static start(list) {
    const first = most(list.lands, (one) => one.count) ?? keyCard(list, { drawn: true });
    const room = (one) => Math.min(SPAN, one.count) + Math.min(SPAN, one.most - one.count);
    const others = list.main.filter((one) => one !== first);
    const slack = most(others, (one) => room(one) + (one.land === first.land ? 0 : 0.5));
    return { ...aims(list)[0][1], such_that: "", minimize: false, varied: [around(first)], slack: slack?.name ?? null };
  }

  constructor(deck, state) {
    super(deck, state);
    const objective = this.expression("Find the best", "objective", { goals: state.goldfish });
    const limit = this.expression("Such that", "such_that", { placeholder: "P(land >= 2) >= 90%" });
    const turn = field("On turn", input(state, "turn", deck.typed, { placeholder: "as in the question" }));
    const checks = [
      checkbox("Lowest is best", state, "minimize", deck.changed),
      deck.list.hasMana && checkbox("Goldfish: play each deck out", state, "goldfish", deck.reopen),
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
    const gap = state.goldfish && noVerdict(this.deck);
    if (gap) return this.output.show(gap);
    const space = new Space(list, state);
    this.output.run(async (ask) => {
      const { objective, such_that, minimize, goldfish, turn } = state;
      const habits = { ...list.opening, play_for: !goldfish && list.opening.keep && "usual" };
      const args = { ...space.arguments, ...habits, goldfish, objective, such_that, minimize, turn, legal: true };
      const single = state.varied.length < 2;
      const chart = state.varied.length < 3 ? this.charted(objective, single) : this.chart.none();
      const result = await ask("tune", args, { ...chart, names: space.names });
      const tied = result.rows.filter((row) => row.best).map((row) => space.counts(row.params));
      return [
        tied.length > 0 && this.#advice(tied),
        aimNote(result),
        resultView(result, { chart: this.chart.element, beside: single }),
      ];
    });
  }

  /** Of the counts that tie for best, those nearest to the list's. */
  #advice(tied) {
    const distance = (counts) => counts.reduce((sum, [one, count]) => sum + Math.abs(one.count - count), 0);
    const counts = most(tied, (some) => -distance(some));
    const apply = () => (this.list.setCounts(counts), this.deck.changed());
    const words = counts.map(([one, count]) => `${count} ${one.name}`).join(", ");
    if (!distance(counts)) return h("h2", `Keep ${words}`);
    return h("header.toolbar", h("h2", `Best: ${words}`), button("Use these counts", apply, "primary"));
  }

  #drawRows() {
    const { list, state, deck } = this;
    const names = [...new Set([...list.lands, ...list.spells].map(({ name }) => name))];
    const free = (own) =>
      names.filter((name) => name === own || (name !== state.slack && !state.varied.some((row) => row.name === name)));
    const cardOf = (name) => list.main.find((one) => one.name === name);
    const fresh = (name) => around(cardOf(name));
    const edit = (act) => (value) => (act(value), this.#drawRows(), deck.changed());
    const pick = (label, kind, options, chosen, act) =>
      menu(options, chosen, edit(act), { "aria-label": label, "data-key": label, class: kind });
    state.varied = state.varied.filter(({ name }) => names.includes(name));
    if (!state.varied.length) state.varied = [fresh(names[0])];
    const row = (one, index) => {
      const counts = range(0, Math.max(one.high, Math.min(cardOf(one.name).most, Math.max(40, one.high + SPAN))));
      const end = (key) => pick(`${key} ${index + 1}`, "count", counts, one[key], (count) => (one[key] = count));
      const rename = (chosen) => Object.assign(one, fresh(chosen));
      const name = pick(`Varied card ${index + 1}`, "subject", free(one.name), one.name, rename);
      const drop = edit(() => state.varied.splice(index, 1));
      const remove = button("×", drop, "icon", { "aria-label": `Stop varying ${one.name}` });
      const joint = h("span.joint", index ? "and" : "Vary");
      return h("div.clause", joint, name, "from", end("low"), "to", end("high"), state.varied.length > 1 && remove);
    };
    const slacks = [...free(state.slack), [null, "nothing: the size changes"]];
    const slack = pick("The card that makes room", "subject", slacks, state.slack, (name) => (state.slack = name));
    const vary = edit(() => state.varied.push(fresh(free()[0])));
    const add = button("+ Vary another card", vary, "quiet", { "data-key": "add" });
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
      variable: `count_${index + 1}`,
    }));
    this.slack = find(slack);
    this.slots = total([...this.rows.map((row) => row.card), this.slack ?? { count: 0 }]);
  }

  get arguments() {
    const { list, rows, slack, slots } = this;
    const formulas = new Map(rows.map((row) => [row.card, `{${row.variable}}`]));
    formulas.set(slack, `{${[slots, ...rows.map((row) => row.variable)].join(" - ")}}`);
    const span = ({ variable, low, high }) => [variable, `${Math.min(low, high)}..${Math.max(low, high)}`];
    const deck = list.deck((one) => formulas.get(one) ?? one.count);
    return { ...deck, size: slack && total(list.main), set: Object.fromEntries(rows.map(span)) };
  }

  /** What to call each variable: by its card's name. */
  get names() {
    return Object.fromEntries(this.rows.map(({ variable, name }) => [variable, name]));
  }

  /** `[card, count]` for each card that varies, given the counts by name. */
  counts(values) {
    const counts = this.rows.map((row) => [row.card, values[row.name]]);
    const left = counts.reduce((free, [, count]) => free - count, this.slots);
    return this.slack ? [...counts, [this.slack, left]] : counts;
  }
}

function around({ name, count, most: limit }) {
  return { name, low: Math.max(0, count - SPAN), high: Math.max(count, Math.min(limit, count + SPAN)) };
}
