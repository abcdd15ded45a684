// The report: the number of lands, the opening hand, the land drops, and each card on its turn.

import { mendTarget } from "../catalogue.js";
import { h } from "../dom.js";
import { change, number } from "../number.js";
import { Output } from "../output.js";
import { card } from "../parts.js";
import { find, footer, records, summary, table, warnings } from "../result.js";
import { asksForBasics } from "./notices.js";
import { pips } from "./pips.js";
import { Lands } from "./lands.js";

export class Report {
  static start() {
    return {};
  }

  constructor(deck) {
    this.deck = deck;
    this.lands = new Lands(deck);
    this.output = new Output(deck.claim);
    this.element = [this.lands.element, this.output.element];
  }

  cancel() {
    this.lands.output.cancel();
    this.output.cancel();
  }

  refresh() {
    const { list } = this.deck;
    this.lands.refresh();
    if (list.playsLands && !list.lands.length) {
      return this.output.show(
        card(
          null,
          h("p.lede", `The report starts from the ${list.landsWord}. Click a card in the list to mark it as one.`),
        ),
      );
    }
    this.output.run(async (ask) => {
      const [result, before] = await this.deck.both(ask, "report", list.opening);
      const columns = (title, measure, axis, label, good) => {
        const answers = result.rows.filter((row) => row.measure === measure && axis in row.params);
        return (
          answers.length > 0 && card(title, columnChart(answers, axis, label, { before, good, notes: result.notes }))
        );
      };
      const title = list.landsWord[0].toUpperCase() + list.landsWord.slice(1);
      const charts = [
        columns(`${title} in the opening hand`, "lands", "outcome", String, 0),
        columns(`A ${list.landWord} every turn, up to…`, "land_drop", "turn", (turn) => `T${turn}`, 1),
      ];
      return [
        charts.some(Boolean) && h("div.pair", charts),
        card(list.playsLands ? "Each card on its turn" : "Each card", this.#cards(result, before)),
      ];
    });
  }

  #cards(result, before) {
    const { list } = this.deck;
    const approximated = list.main
      .filter((one) => one.approximated && one.count)
      .map((one) => `${one.name} is approximated: ${one.approximated}`);
    const drawn = result.rows.filter((row) => row.measure === "drawn");
    const uncosted = list.playsLands && drawn.length > 0;
    return [
      summary(result),
      // The page has its own way to give a cost, so it says that in its own words.
      warnings({
        warnings: result.warnings.filter((warning) => !warning.includes("add cost=") && !asksForBasics(warning, list)),
      }),
      result.tables.cards && curveTable(list, result, before),
      uncosted &&
        h("p.warning", "Give a card its cost, by clicking it in the list, to see how often you can cast it on time."),
      drawn.length > 0 && drawnTable(drawn, result, before, !list.playsLands && list.main.some((one) => one.cost)),
      footer({ ...result, notes: [...result.notes, ...approximated] }),
    ];
  }
}

function curveTable(list, result, before) {
  const earlier = new Map(before ? records(before, "cards").map((row) => [row.card, row]) : []);
  const line = (row) => {
    const shown = (column, good) =>
      row[column] && number(row[column], { before: earlier.get(row.card)?.[column], good, notes: result.notes });
    const cell = (column, good) => h(`td.numeric${row.fault === column ? ".fault" : ""}`, shown(column, good));
    const name = h(
      "th",
      { scope: "row" },
      row.card,
      " ",
      pips(row.cost, list.rules),
      row.mend && h("small", `For ${mendTarget}: ${row.mend}`),
    );
    return h(
      "tr",
      name,
      h("td.numeric", row.turn),
      metered(row["if drawn"], shown("if drawn", 1)),
      cell("lands", 1),
      cell("colours", 1),
      cell("live", 1),
      cell("dead", -1),
    );
  };
  const headings = [
    "Card, worst first",
    "Turn",
    "Castable if drawn",
    `Enough ${list.landsWord}`,
    "Right colours",
    "Live",
    "Dead",
  ];
  return table(
    "curve",
    headings,
    records(result, "cards")
      .filter((row) => row["if drawn"])
      .map(line),
  );
}

function drawnTable(answers, result, before, costed) {
  const line = (answer) => {
    const shown = number(answer, { before: find(before, "drawn", answer.params), good: 1, notes: result.notes });
    return h("tr", h("th", { scope: "row" }, answer.params.card), metered(answer, shown));
  };
  return table("drawn", ["Card", costed ? "Drawn by the turn of its cost" : "In the opening hand"], answers.map(line));
}

function metered(answer, shown) {
  return h("td.numeric", h("span.metered", h("span.track", h("span.bar", { vars: { share: answer.value } })), shown));
}

/** A column for each answer. They are HTML, and not a picture, so that each number can be clicked and can move. */
function columnChart(answers, axis, label, { before, good, notes }) {
  const tallest = Math.max(...answers.map((answer) => answer.value));
  const column = (answer) => {
    const was = find(before, answer.measure, answer.params);
    return h(
      "li",
      h(
        "span.stalk",
        number(answer, { notes, text: rounded(answer) }),
        h("i", { vars: { share: answer.value / tallest } }),
      ),
      h("b", label(answer.params[axis])),
      before && (change(answer, was, good) ?? h("span.change", "\u00a0")),
    );
  };
  return h("ol.columns", answers.slice(0, 10).map(column));
}

/** A whole percentage, where only a certainty reads 0% or 100%. */
function rounded({ value, text }) {
  const percent = Math.round(100 * value);
  if (percent === 0 || percent === 100) return text === `${percent}%` ? text : percent ? ">99%" : "<1%";
  return `${percent}%`;
}
