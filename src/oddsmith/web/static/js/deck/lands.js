// "One more land or not?": the chance of being neither short nor flooded, with one land fewer, as is, and one more.

import { button, menu } from "../controls.js";
import { fill, h, range } from "../dom.js";
import { number } from "../number.js";
import { Output } from "../output.js";
import { find, footer, warnings } from "../result.js";
import { most, total } from "./list.js";

const CLOSE_CALL = 0.0025;
// A flood is judged this many turns after the land that is needed, and is this many lands beyond it. So no game can
// be both short and flooded, and the three chances add up to 1.
const FLOOD = 4;

/** The lands that the deck wants on time: what the player chose, else a little above its average cost. */
function needed(list) {
  const costed = list.spells.filter((card) => card.cost && card.was);
  const average = costed.reduce((sum, card) => sum + card.was * list.costOf(card), 0) / total(costed, "was");
  return list.state.need ?? (costed.length ? Math.min(4, Math.max(2, Math.ceil(average))) : 3);
}

export function questions(list) {
  const [land, need] = [list.landWord, needed(list)];
  const late = need + FLOOD;
  return {
    short: `${land} < ${need} by turn ${need}`,
    smooth: `${land} >= ${need} by turn ${need} and ${land} < ${late} by turn ${late}`,
    flooded: `${land} >= ${late} by turn ${late}`,
  };
}

/** For 1 and −1, the land and the other card that trade places. A swap that undoes an edit comes first. */
function swaps(list) {
  const present = (cards) => cards.filter((card) => card.count > 0);
  const undoing = (card, by) => (Math.sign(card.was - card.count) === by ? 1000 : 0);
  const swap = (more, lands, spells) => ({
    land: most(lands, (card) => undoing(card, more) + card.count),
    spell: most(spells, (card) => undoing(card, -more) + list.costOf(card) - card.count / 100),
  });
  const found = [
    [-1, swap(-1, present(list.lands), list.spells)],
    [1, swap(1, list.lands, present(list.spells))],
  ];
  return new Map(found.filter(([, { land, spell }]) => land && spell));
}

function sweptCount(card, swapped) {
  const moves = [...swapped].filter(([, swap]) => card === swap.land || card === swap.spell).map(([more]) => more);
  const amount = moves.length === swapped.size ? "more" : moves[0] > 0 ? "max(more, 0)" : "min(more, 0)";
  return moves.length ? `{${card.count} ${card.land ? "+" : "-"} ${amount}}` : card.count;
}

export class Lands {
  #title = h("h2");
  #goal = h("p.goal");

  constructor(deck) {
    this.deck = deck;
    this.output = new Output(deck.claim);
    this.element = h("section.card.lands", h("header", this.#title, this.#goal), this.output.element);
  }

  refresh() {
    const { list } = this.deck;
    const swapped = swaps(list);
    this.element.hidden = !(list.playsLands && swapped.size);
    if (this.element.hidden) return this.output.show();
    this.#title.textContent = `One more ${list.landWord}, or not?`;
    const choose = (need) => ((list.state.need = need), this.deck.changed());
    const goals = range(1, 6).map((need) => [
      need,
      `${need} ${need > 1 ? list.landsWord : list.landWord} by turn ${need}`,
    ]);
    fill(this.#goal, h("label", "This deck needs ", menu(goals, needed(list), choose, { "data-key": "need" })));
    this.output.run((ask) => this.#answer(ask, swapped));
  }

  async #answer(ask, swapped) {
    const { list } = this.deck;
    const asked = questions(list);
    const steps = [-1, 0, 1].filter((more) => !more || swapped.has(more));
    const shared = { ...list.opening, play_for: list.opening.keep && asked.smooth };
    const swept = {
      ...list.deck(),
      deck: list.text((card) => sweptCount(card, swapped)),
      set: { more: steps.join(",") },
    };
    const [short, smooth, flooded, before] = await Promise.all([
      ...Object.values(asked).map((question) => ask("odds", { ...swept, ...shared, question })),
      list.edited && this.deck.asPasted(ask, "odds", { ...shared, question: asked.smooth }),
    ]);
    const at = (more) => find(smooth, "chance", { more });
    // A verdict on half of the lands would look as sure as any other.
    const best = list.unknown.length ? null : most([0, ...swapped.keys()], (more) => at(more).value);
    const column = (more) => this.#column(more, more === best, swapped.get(more), { short, smooth, flooded, before });
    this.deck.dock.show("Smooth games", number(at(0), { before: before?.rows?.[0], good: 1, notes: smooth.notes }));
    return [
      verdict(list, best, at),
      warnings(smooth),
      h("div.counts", steps.map(column)),
      legend(list),
      footer(smooth),
    ];
  }

  #column(more, best, swap, { before, ...results }) {
    const { list } = this.deck;
    const answers = Object.fromEntries(
      Object.entries(results).map(([kind, result]) => [kind, find(result, "chance", { more })]),
    );
    const shown = (kind, options) => number(answers[kind], { notes: results[kind].notes, ...options });
    const count = total(list.lands) + more;
    const apply = () => {
      if (!cut.count) return;
      swap.land.count += more;
      swap.spell.count -= more;
      this.deck.changed();
    };
    const [added, cut] = more > 0 ? [swap?.land, swap?.spell] : [swap?.spell, swap?.land];
    return h(
      `div.count${best ? ".chosen" : ""}`,
      h(
        "h3",
        `${count} ${count === 1 ? list.landWord : list.landsWord}`,
        h("span", ["one fewer", "now", "one more"][more + 1]),
      ),
      h("div.figure", shown("smooth", { before: !more && before?.rows?.[0], good: 1 }), h("span", "smooth games")),
      h(
        "div.split",
        { "aria-hidden": "true" },
        Object.keys(answers).map((kind) => h(`span.${kind}`, { vars: { share: answers[kind].value } })),
      ),
      h("p.ends", h("span", shown("short"), " short"), h("span", shown("flooded"), " flooded")),
      swap
        ? button([h("span", `Try +1 ${added.name}`), h("span", `in place of ${cut.name}`)], apply, "swap", {
            "data-key": `swap ${more}`,
          })
        : list.edited &&
            before &&
            h(
              "p.hint.pasted",
              `As pasted: ${total(list.lands, "was")} ${list.landsWord}, `,
              number(before.rows[0], before),
            ),
    );
  }
}

function verdict(list, best, at) {
  const said = (answer, reason) => h("p.verdict", { role: "status" }, h("strong", answer), " ", h("span", reason));
  const count = total(list.lands);
  if (best === null)
    return said(`${count} so far.`, `Mark the other ${list.landsWord} above and press Done, for a verdict.`);
  if (best === 0) return said(`No. Stay at ${count}.`, "Neither one more nor one fewer gives more smooth games.");
  const gain = at(best).value - at(0).value;
  const points = gain < 0.00005 ? "less than 0.01" : (100 * gain).toFixed(2);
  const reason = `One ${best > 0 ? "more" : "fewer"} gives ${points} more smooth games in 100.`;
  if (gain < CLOSE_CALL) return said(`It hardly matters: ${count} or ${count + best}.`, reason);
  return said(best > 0 ? `Yes. Go to ${count + 1}.` : `No. Go down to ${count - 1}.`, reason);
}

function legend(list) {
  const need = needed(list);
  const key = (kind, title, text) => h("li", h(`i.${kind}`), h("b", title), ` ${text}`);
  return h(
    "ul.legend",
    key("short", "Short:", `under ${need} ${list.landsWord} by turn ${need}`),
    key("smooth", "Smooth:", "neither"),
    key("flooded", "Flooded:", `${need + FLOOD} or more by turn ${need + FLOOD}`),
  );
}
