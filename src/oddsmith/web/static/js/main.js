// The frame: the three sections, and the state that they share with the link.

import { button, copyButton, tabs, toast } from "./controls.js";
import * as deck from "./deck/section.js";
import { fill } from "./dom.js";
import { acceptDrops } from "./files.js";
import * as gambles from "./gambles/section.js";
import * as games from "./games/section.js";
import { readLink, writeLink } from "./link.js";
import { themeButton } from "./theme.js";

// A section has `start()`, its first state, and `open(state, save)`, which gives
// `{element, drop(file), close()}`. It changes its state in place, and then calls `save`, with
// `{fresh: true}` if the player's work has been replaced.
const SECTIONS = { deck, gambles, games };
const TITLES = [
  ["deck", "Deck"],
  ["gambles", "Gambles"],
  ["games", "Games"],
];

const panel = document.getElementById("section");
let state;
let current;

function save(options) {
  return writeLink(state, options);
}

function show() {
  const { section } = state;
  current?.close();
  state[section] = { ...SECTIONS[section].start(), ...state[section] };
  current = SECTIONS[section].open(state[section], save);
  fill(panel, current.element);
}

async function load() {
  try {
    state = (await readLink()) ?? { section: "deck" };
    show();
  } catch {
    toast("That link is damaged or cut short, so this is the example.");
    state = { section: "deck" };
    show();
  }
  const choose = (section) => {
    if (section === state.section) return;
    state.section = section;
    show();
    save();
  };
  fill(document.getElementById("sections"), tabs("Sections", TITLES, state.section, panel, choose));
}

const skip = button("Skip to the results", () => panel.querySelector(".results").focus(), "skip");
document.body.prepend(skip);
fill(document.getElementById("actions"), copyButton("Copy link", save, ""), themeButton());
acceptDrops((file) => current.drop(file));
addEventListener("popstate", load);
await load();
