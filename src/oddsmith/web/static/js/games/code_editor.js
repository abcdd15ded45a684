// A text area with numbered lines, that can go to one of them.

import { PLAIN_TEXT } from "../controls.js";
import { fill, h, range } from "../dom.js";

export class CodeEditor {
  #gutter = h("div.gutter", { "aria-hidden": "true" });
  #faulty = null;

  /** `typed(text)` is called at each keystroke. */
  constructor(label, typed) {
    this.area = h("textarea.code", {
      ...PLAIN_TEXT,
      "aria-label": label,
      wrap: "off",
      rows: 22,
      oninput: () => (this.#number(), typed(this.area.value)),
      onscroll: () => (this.#gutter.scrollTop = this.area.scrollTop),
    });
    this.element = h("div.code-editor", this.#gutter, this.area);
  }

  set text(text) {
    this.area.value = text;
    this.#number();
  }

  /** Mark the number of this line, counted from 1, or of none. */
  mark(line) {
    this.#faulty = line;
    this.#number();
  }

  select(line) {
    const { area } = this;
    const lines = area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0), "backward");
    area.focus({ preventScroll: true });
    area.scrollTo(0, parseFloat(getComputedStyle(area).lineHeight) * line - area.clientHeight / 2);
    area.scrollIntoView({ block: "nearest" });
  }

  #number() {
    const numbers = range(1, this.area.value.split("\n").length);
    const cells = numbers.map((line) => h(line === this.#faulty ? "div.faulty" : "div", line));
    fill(this.#gutter, cells);
    this.#gutter.scrollTop = this.area.scrollTop;
  }
}
