// What was amiss in the pasted list. Where a warning's remedy is a flag of the command line, a button stands in for it.

import { games } from "../catalogue.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { withoutFlags } from "../result.js";
import { blanks, total } from "./list.js";

export function notices(list, changed) {
  const { state } = list;
  const notice = (warning) => {
    const settle = (act) => () => {
      act?.();
      state.warnings = state.warnings.filter((other) => other !== warning);
      changed();
    };
    const [, game] = warning.match(/--game (\w+)/) ?? [];
    const [, size] = warning.match(/--size (\d+)/) ?? [];
    const fillUp = () => state.cards.push({ ...blanks(Math.max(0, size - total(list.main))), added: true });
    const remedies = [
      games[game] &&
        button(
          `Use ${games[game].title}'s rules`,
          settle(() => (state.game = game)),
          "chip",
        ),
      size && button(`Fill it to ${size} with other cards`, settle(fillUp), "chip"),
    ];
    const dismiss = button("×", settle(), "icon", { "aria-label": "Dismiss" });
    return h("div.warning", h("p", withoutFlags(warning), " ", remedies), dismiss);
  };
  return state.warnings.filter((warning) => !asksForBasics(warning, list)).map(notice);
}

/** The page asks which cards a hand must hold in its own way. */
export function asksForBasics(warning, { rules }) {
  return Boolean(rules.must_hold) && warning.includes(`--tag '${rules.must_hold}`);
}
