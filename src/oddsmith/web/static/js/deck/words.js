// The words of questions about this deck: how to name a card, and what completion offers.

import { most } from "./list.js";

const COUNTING = [
  ["and ", "both"],
  ["or ", "either"],
  ["not ", "the opposite"],
];
const QUESTIONS = [
  ["by turn ", "counting the cards seen by then"],
  ["given ", "among the games in which this holds"],
  ["castable(", "the lands seen can pay for a card"],
  ['pays("', 'the lands seen can pay a cost, as in pays("2WU")'],
  ['makes("', 'the lands that offer a colour, as in makes("U")'],
  ["costs(", "the cards of such a cost, as in costs(1..2)"],
  ["combo(", "a different card for each role"],
  ["count(", "the spread of a number"],
  ["turn", "the turn asked about"],
  ["P(", "a chance, as a number"],
  ["E(", "a mean"],
];
const GOALS = [
  ["cast(", "copies played so far"],
  ["hand(", "copies in hand"],
  ["board(", "copies on the board"],
  ["mana", "mana still unspent"],
  ["damage", "damage dealt so far"],
  ["on turn ", "at some point of that turn"],
];

/** A card in a question. Quotes keep a name such as Turn or Not apart from the language's own words. */
export function named({ name }) {
  return `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** `[text, label]` for everything that can be counted. */
export function subjects(list) {
  const colours = [...list.rules.colours].filter((colour) => list.lands.some((card) => card.makes.includes(colour)));
  return [
    ...(list.lands.length ? [[list.landWord, list.landsWord]] : []),
    ...colours.map((colour) => [`makes("${colour}")`, `${colourName(colour, list.rules)} sources`]),
    ...list.tags.map((tag) => [/^[\p{L}\p{N}_]+$/u.test(tag) ? `#${tag}` : tag.replace(/^[^"].*/, '"$&"'), `#${tag}`]),
    ...new Map(list.main.map((card) => [named(card), card.name])),
  ];
}

export function completions(list, { goals = false } = {}) {
  const subject = ([text, label]) => ({ text, label: label.replace(/^#/, ""), about: aboutSubject(text, label) });
  const word = ([text, about]) => ({ text, label: text.replace('"', ""), about });
  return () => [...subjects(list).map(subject), ...[...COUNTING, ...(goals ? GOALS : QUESTIONS)].map(word)];
}

function aboutSubject(text, label) {
  if (text.startsWith("makes")) return text;
  return text.startsWith('"') && !label.startsWith("#") ? "card" : "tag";
}

export function colourName(colour, rules) {
  const magic = { W: "white", U: "blue", B: "black", R: "red", G: "green", C: "colourless" };
  const eternal = { F: "Fire", T: "Time", J: "Justice", P: "Primal", S: "Shadow" };
  return (rules.influence ? eternal : magic)[colour] ?? colour;
}

/** A card worth asking about: the most played of those that cost 3 or 4, if there are any. */
export function keyCard(list) {
  const score = (card) => ([3, 4].includes(list.costOf(card)) ? 100 : 0) + card.count + card.cost.length / 100;
  return most(list.spells, score) ?? list.main[0];
}
