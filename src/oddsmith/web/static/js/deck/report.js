// The report, decisions first: the commander on curve, the hardest card, and the changes worth making. Exact numbers
// come at once, and those that need games played fill in.

import { fill, h } from "../dom.js";
import { capital } from "../mistake.js";
import { change, number } from "../number.js";
import { Output } from "../output.js";
import { card } from "../parts.js";
import { find, footer, records, rowHead, sheetView, summary, table, warnings } from "../result.js";
import { noVerdict } from "./gaps.js";
import { ASKED_ELSEWHERE } from "./notices.js";
import { pips } from "./pips.js";

const TILES = { commander: "Your commander on curve", "hardest-card": "The hardest card to cast" };
const DRAWN_HERE = ["opening_hand", "land_drops", "curve"];

export class Report {
  #tiles = h("div.pair.tiles");
  #cards = h("div.stack");
  #playing = new Output();

  static start() {
    return {};
  }

  constructor(deck) {
    Object.assign(this, { deck, list: deck.list });
    this.output = new Output(deck.claim);
    this.element = [this.#tiles, this.#playing.element, deck.advice.element, this.output.element];
  }

  outdate() {
    this.#tiles.inert = true;
    this.#playing.show();
    this.output.outdate();
  }

  refresh() {
    const { list, deck } = this;
    const { keep } = list.opening;
    const args = { ...list.opening, play_for: keep && "usual", all: list.playsLands };
    const gap = noVerdict(deck);
    const informed = !gap;
    deck.advice.refresh();
    if (gap) fill(this.#tiles, !list.playsLands && card(null, gap)); // with lands, the advice says what is missing
    if (gap && (list.untyped.length || (list.playsLands && !list.lands.length))) {
      deck.dock.show();
      return this.output.show();
    }
    this.output.run(async (ask) => {
      const exact = await deck.both(ask, "report", args);
      const play = async (askAgain) =>
        this.#draw(await deck.both(askAgain, "report", { ...args, play: true }), informed);
      this.#draw(exact, informed);
      if (informed && exact[0].tables.curve) this.#playing.run(play);
      return [landCharts(list, ...exact), this.#cards];
    });
  }

  #draw([result, before], informed) {
    const { list } = this;
    const [rows, earlier] = [result, before].map(cardRows);
    const leads = informed ? result.summary.filter(({ code, options }) => code in TILES && rows.has(options.card)) : [];
    const lines = informed ? result.summary.filter((line) => !leads.includes(line)) : [];
    // With lands, the changes worth making are found by playing, and what is counted from the lands alone comes later.
    const first = lines.filter(({ code }) => !list.playsLands || code === "not-legal");
    const later = lines.filter((line) => !first.includes(line));
    const shown = (name, column, good = 1) => {
      const answer = rows.get(name)?.[column];
      return answer && number(answer, { before: earlier.get(name)?.[column], good, notes: result.notes });
    };
    const tile = ({ code, options: { card: name } }) => {
      const { cost, turn } = rows.get(name);
      const figure = (column, about) => shown(name, column) && h("div.figure", shown(name, column), h("span", about));
      const counted = list.lands.length ? `from ${list.landsWord} alone` : "if drawn";
      return card(
        TILES[code],
        h("p.subject", name, " ", pips(cost, list.rules), h("span", `on turn ${turn}`)),
        h("div.figures", figure("played", "played out, with ramp"), figure("if drawn", counted)),
        list.lands.length > 0 &&
          h("p.hint", `With enough ${list.landsWord}, the colours are there in `, shown(name, "colours"), "."),
      );
    };
    if (informed) fill(this.#tiles, leads.map(tile), first.length > 0 && card(null, summary({ summary: first })));
    this.#tiles.inert = false;
    const name = leads[0]?.options.card;
    this.deck.dock.show(name, shown(name, "played") || shown(name, "if drawn"));
    const others = result.sheets.filter((sheet) => sheet.name && !DRAWN_HERE.includes(sheet.name));
    const sheetCard = (sheet) => card(sheet.title, sheetView({ ...sheet, title: "" }, result, { before, good: 1 }));
    fill(
      this.#cards,
      others.map(sheetCard),
      card(
        rows.size > 0 && "Each card on its turn",
        later.map(({ text }) => h("p.lede", text)),
        warnings(result, ASKED_ELSEWHERE),
        rows.size > 0 && curveTable(list, [...rows.values()], shown, informed),
        footer(result),
      ),
    );
  }
}

/** Each card's row, by its name: the commander, and then the hardest to cast first. */
function cardRows(result) {
  if (!result) return new Map();
  const faults = new Map(records(result, "cards").map((row) => [row.card, row.fault]));
  return new Map(records(result, "curve").map((row) => [row.card, { ...row, fault: faults.get(row.card) }]));
}

function landCharts(list, result, before) {
  const columns = (title, measure, axis, label, good) => {
    const answers = result.rows.filter((row) => row.measure === measure && axis in row.params);
    return answers.length > 0 && card(title, columnChart(answers, axis, label, { before, good, notes: result.notes }));
  };
  const charts = [
    columns(`${capital(list.landsWord)} in the opening hand`, "lands", "outcome", String, 0),
    columns(`A ${list.landWord} every turn, up to…`, "land_drop", "turn", (turn) => `T${turn}`, 1),
  ];
  return charts.some(Boolean) && h("div.pair", charts);
}

/** `shown(name, column, good)` gives one of a card's numbers. Fixes are verdicts, so they need an `informed` list. */
function curveTable(list, rows, shown, informed) {
  const played = rows.some((row) => row.played);
  const line = (row) => {
    const cell = (column, good) =>
      h(`td.numeric${row.fault === column ? ".fault" : ""}`, shown(row.card, column, good));
    return h(
      "tr",
      rowHead(row.card, " ", pips(row.cost, list.rules), informed && row.fix && h("small", `Fix: ${row.fix}`)),
      h("td.numeric", row.turn),
      metered(row["if drawn"], shown(row.card, "if drawn")),
      played && cell("played", 1),
      cell("lands", 1),
      cell("colours", 1),
      cell("live", 1),
      cell("dead", -1),
    );
  };
  const details = [`Enough ${list.lands.length ? list.landsWord : "mana"}`, "Right colours", "Live", "Dead"];
  const headings = ["Card, hardest first", "Turn", "Castable if drawn", played && "Played out", ...details];
  return table("curve", headings, rows.filter((row) => row["if drawn"]).map(line));
}

function metered(answer, shown) {
  return h("td.numeric", h("span.metered", h("span.track", h("span.bar", { vars: { share: answer.value } })), shown));
}

/** A column for each answer. They are HTML, and not a picture, so that each number can be clicked and can move. */
function columnChart(answers, axis, label, { before, good, notes }) {
  const tallest = Math.max(...answers.map((answer) => answer.value));
  const column = (answer) => {
    const was = find(before, answer.measure, answer.params);
    const bar = h("i", { vars: { share: answer.value / tallest } });
    const stalk = h("span.stalk", number(answer, { notes, text: rounded(answer) }), bar);
    const moved = before && (change(answer, was, good) ?? h("span.change", "\u00a0"));
    return h("li", stalk, h("b", label(answer.params[axis])), moved);
  };
  return h("ol.columns", answers.slice(0, 10).map(column));
}

/** A whole percentage, where only a certainty reads 0% or 100%. */
function rounded({ value, text }) {
  const percent = Math.round(100 * value);
  if (percent === 0 || percent === 100) return text === `${percent}%` ? text : percent ? ">99%" : "<1%";
  return `${percent}%`;
}
