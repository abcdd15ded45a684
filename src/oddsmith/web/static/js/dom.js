// Building elements. Strings become text nodes, so nothing that a player wrote is ever read as markup.

/** h("button.quiet", {onclick}, "Copy"): `on…` keys add listeners, and the others set attributes. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "value") element.value = value;
    else if (key === "vars") for (const name in value) element.style.setProperty(`--${name}`, value[name]);
    else element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...nodes(rest));
  return element;
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

/** Replace an element's children. Focus stays on the control with the same `data-key`, if there is one again. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...nodes(children));
  if (key) focus(element, key);
  return element;
}

export function focus(element, key) {
  element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

let ids = 0;

export function newId() {
  return `id${++ids}`;
}

/** `action`, put off until the calls pause. */
export function debounced(action, milliseconds = 250) {
  let timer;
  return (...args) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...args);
  };
}

export function plural(count, noun, nouns = `${noun}s`) {
  return `${count} ${count === 1 ? noun : nouns}`;
}

export function range(low, high) {
  return Array.from({ length: high - low + 1 }, (_, index) => low + index);
}
