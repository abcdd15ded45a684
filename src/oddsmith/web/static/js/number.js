// One answer on the page. Clicking it says how it is known; beside it stands how far it has moved.

import { copyButton } from "./controls.js";
import { fill, h } from "./dom.js";

const LONG_FRACTION = 240;

/** `before` is the same answer for the list as it was pasted. `good` is 1 if more is better, and −1 if less is. */
export function number(answer, { before, good = 0, notes = [], text = answer.text } = {}) {
  const onclick = (event) => explain(event.currentTarget, answer, before, notes);
  const value = h("button.number", { type: "button", "aria-haspopup": "dialog", onclick }, text);
  const star = answer.best && h("span.best", { title: "the best" }, "*");
  return h("span.answer", value, star, change(answer, before, good));
}

/** Such as "▲ 2.31": in percentage points for a chance. Nothing, unless the two intervals are apart. */
export function change(answer, before, good = 0) {
  const difference = before && answer.value - before.value;
  if (!difference || !Number.isFinite(difference)) return null;
  if (answer.method !== "exact" && answer.low <= before.high && before.low <= answer.high) return null;
  const size = Math.abs(difference) * (answer.percent ? 100 : 1);
  const tone = ["worse", "neutral", "better"][1 + Math.sign(difference * good)];
  const digits = size < 0.005 ? "<0.01" : size.toFixed(2);
  const words = `${difference > 0 ? "up" : "down"} ${digits}${answer.percent ? " points" : ""} from ${before.text}`;
  const label = { role: "img", "aria-label": words, title: words };
  return h(`span.change.${tone}`, label, `${difference > 0 ? "▲" : "▼"}\u2009${digits}`);
}

function explain(anchor, answer, before, notes) {
  const popover = document.getElementById("explanation");
  const method = {
    exact: () => [h("p", "Worked out in fractions, with no rounding."), fraction(answer.exact)],
    bounded: () => [h("p", "The true value is proven to lie in this interval, rounding included."), interval(answer)],
    simulated: () => [
      h("p", `From ${answer.games?.toLocaleString("en")} games, with seed ${answer.seed}. The 99% interval:`),
      interval(answer),
    ],
  }[answer.method];
  fill(
    popover,
    h("header", h("strong", answer.text), answer.odds && h("span", answer.odds), methodBadge([answer])),
    method(),
    change(answer, before) && h("p", `As pasted: ${before.text}.`),
    notes.length > 0 && noteList(notes),
  );
  popover.hidePopover();
  anchor.focus();
  popover.showPopover();
  place(popover, anchor.getBoundingClientRect());
  popover.focus({ preventScroll: true });
}

export function noteList(notes) {
  const items = notes.map(({ text }) => h("li", text));
  return h("ul.notes", items);
}

function place(popover, box) {
  const { offsetWidth: width, offsetHeight: height } = popover;
  const left = Math.min(box.left + box.width / 2 - width / 2, document.documentElement.clientWidth - width - 8);
  const top = box.bottom + height + 16 < innerHeight ? box.bottom + 8 : Math.max(8, box.top - height - 8);
  popover.style.left = `${Math.max(8, left) + scrollX}px`;
  popover.style.top = `${top + scrollY}px`;
}

function fraction(text) {
  const parts = text.split("/").map((part) => h("span", shortened(part)));
  const copy = copyButton("Copy", () => text);
  return h("div.exactly", h("code.fraction", { "aria-label": text }, parts), copy);
}

function shortened(digits) {
  return digits.length > LONG_FRACTION ? `${digits.slice(0, 40)}… (${digits.length} digits)` : digits;
}

function interval({ low, high }) {
  return h("code.interval", `${low} to ${high}`);
}

export function methodBadge(answers) {
  const methods = [...new Set(answers.map((answer) => answer.method))];
  return methods.map((method) => h(`span.method.${method}`, method));
}
