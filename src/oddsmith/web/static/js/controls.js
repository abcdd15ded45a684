// The small controls that every part of the page shares.

import { h, isFilling, newId } from "./dom.js";

export function button(label, onclick, kind = "", attributes = {}) {
  return h(kind ? `button.${kind}` : "button", { type: "button", onclick, ...attributes }, label);
}

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

/** `options` are values, or [value, label] pairs. `onchange` gets the value as it was given, not as a string. */
export function menu(options, chosen, onchange, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const select = h(
    "select",
    { onchange: () => onchange(pairs[select.selectedIndex][0]), ...attributes },
    pairs.map(([, label]) => h("option", String(label))),
  );
  select.selectedIndex = position(pairs, chosen);
  return select;
}

/** Where the chosen value stands among [value, label] pairs. One that is not there gives the first. */
function position(pairs, chosen) {
  const index = pairs.findIndex(([value]) => value === chosen);
  return Math.max(0, index);
}

/** Radio buttons, side by side. */
export function segments(label, pairs, chosen, onchange) {
  const name = newId();
  const one = ([value, text]) => {
    const radio = { type: "radio", name, checked: value === chosen, "data-key": `${label} ${value}` };
    return h("label", h("input", { ...radio, onchange: () => onchange(value) }), h("span", text));
  };
  return h("div.segments", { role: "radiogroup", "aria-label": label }, pairs.map(one));
}

/** A one-line input for `object[key]`. */
export function input(object, key, changed, attributes = {}) {
  const oninput = (event) => {
    object[key] = event.target.value;
    changed();
  };
  return h("input", { ...PLAIN_TEXT, type: "text", "data-key": key, value: object[key] ?? "", oninput, ...attributes });
}

/** A field that calls `act(text)` on Enter or on leaving it, and not at each keystroke. `rows` makes it a text area. */
export function entry(name, value, act, { rows, ...attributes } = {}) {
  const enter = () => {
    if (!("draft" in element.dataset) || isFilling()) return;
    delete element.dataset.draft;
    act(element.value.trim(), element);
  };
  const element = h(rows ? "textarea.code" : "input", {
    ...PLAIN_TEXT,
    ...(rows ? { rows } : { type: "text", onkeydown: ({ key }) => key === "Enter" && enter() }),
    ...{ "aria-label": name, "data-key": name, value, ...attributes },
    oninput: () => (element.dataset.draft = ""),
    onblur: enter,
  });
  return element;
}

export function checkbox(label, object, key, changed) {
  const onchange = (event) => {
    object[key] = event.target.checked;
    changed();
  };
  const box = h("input", { type: "checkbox", checked: Boolean(object[key]), "data-key": key, onchange });
  return h("label.check", box, label);
}

export const PLAIN_TEXT = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };

/** − count +. `step` gets −1 or 1, and is never asked to go below `least`. */
export function stepper(name, key, count, step, least = 0) {
  const side = (sign, label, by) => {
    const attributes = {
      "aria-label": `${label} ${name}`,
      "aria-disabled": String(count + by < least),
      "data-key": `${label} ${key}`,
    };
    return button(sign, () => count + by >= least && step(by), "", attributes);
  };
  return h("span.stepper", side("−", "One fewer", -1), h("b", count), side("+", "One more", 1));
}

/** A row of tabs over `panel`, with the arrow keys moving between them. */
export function tabs(label, pairs, chosen, panel, onchange) {
  const choose = (index) => {
    buttons.forEach((tab, other) => {
      tab.setAttribute("aria-selected", other === index);
      tab.tabIndex = other === index ? 0 : -1;
    });
    panel.setAttribute("aria-labelledby", buttons[index].id);
  };
  const buttons = pairs.map(([value, text], index) => {
    const onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      buttons.at(next % pairs.length).focus();
      buttons.at(next % pairs.length).click();
    };
    const open = () => {
      choose(index);
      onchange(value);
    };
    return button(text, open, "", { role: "tab", id: newId(), "data-tab": value, onkeydown });
  });
  panel.setAttribute("role", "tabpanel");
  choose(position(pairs, chosen));
  return h("div.tabs", { role: "tablist", "aria-label": label }, buttons);
}

/** `text` is called on the click, and may return a promise. */
export function copyButton(label, text, kind = "quiet") {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(await text());
      toast("Copied");
    } catch {
      toast("The browser did not allow copying");
    }
  };
  return button(label, copy, kind);
}

let toastTimer;

export function toast(message) {
  const element = document.getElementById("toast");
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), 2500 + 30 * message.length);
}
