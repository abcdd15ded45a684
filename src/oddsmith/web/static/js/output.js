// A part of the page that shows the answer to its latest question: progress, then the result or the mistake.

import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { ask, Mistake } from "./server.js";

const PATIENCE = 600; // milliseconds before a progress bar is worth showing

export class Output {
  #controller = new AbortController();
  #status = h("div.status", { role: "status" });
  #body = h("div.body");
  element = h("div.output", this.#status, this.#body);

  /** `claim(mistake)` may show a mistake at the input that holds it, and then returns true. It gets null for none. */
  constructor(claim = () => false) {
    this.claim = claim;
  }

  /** `work(ask)` resolves to what to show. Work that is still going is cancelled, on the server too. */
  async run(work) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const meter = this.#meter(work);
    const timer = setTimeout(() => signal.aborted || fill(this.#status, meter.element), PATIENCE);
    const asking = (command, args, { onEvent, ...options } = {}) => {
      const listen = (event) => signal.aborted || (event.progress ? meter.move(event.progress) : onEvent?.(event));
      return ask(command, args, { ...options, signal, onEvent: listen });
    };
    this.element.setAttribute("aria-busy", "true");
    try {
      const content = await work(asking);
      if (signal.aborted) return;
      this.claim(null);
      this.#settle(null, content);
    } catch (error) {
      if (signal.aborted) return;
      this.#settle(this.claim(error) ? h("p.hint", "The answer comes once that is mended.") : mistakeView(error));
      if (!(error instanceof Mistake)) throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Show something that needs no asking. */
  show(...content) {
    this.cancel();
    this.claim(null);
    this.#settle(null, content);
  }

  cancel() {
    this.#controller.abort();
  }

  /** With no `content`, the numbers on show belong to another question, so they go. */
  #settle(status, content) {
    fill(this.#status, status);
    fill(this.#body, content);
    this.element.removeAttribute("aria-busy");
  }

  #meter(work) {
    const [task, bar] = [h("span", "Working…"), h("progress", { "aria-label": "Progress" })];
    const again = button("Run again", () => this.run(work), "", { "data-key": "run" });
    const stop = () => {
      this.cancel();
      this.#settle(h("div.meter", h("span", "Cancelled."), again));
    };
    const move = ({ task: name, done, total }) => {
      task.textContent = `${name}: ${Math.round(done).toLocaleString("en")}${total ? ` of ${total.toLocaleString("en")}` : ""}`;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    };
    return { element: h("div.meter", task, bar, button("Cancel", stop, "", { "data-key": "run" })), move };
  }
}

/** The cause, the stretch that is at fault, and the remedy. */
export function mistakeView({ message, remedy, place }, { heading = true } = {}) {
  const [line, carets] = place?.excerpt ?? [];
  const where = heading && place && [place.origin, place.line > 1 && `line ${place.line}`].filter(Boolean).join(", ");
  let excerpt = null;
  if (line) {
    const [letters, start] = [[...line], carets.indexOf("^")];
    const [before, faulty, after] = [
      letters.slice(0, start),
      letters.slice(start, carets.length),
      letters.slice(carets.length),
    ];
    excerpt = h("code", before.join(""), h("mark", faulty.join("") || " "), after.join(""));
  }
  const cause = message[0].toUpperCase() + message.slice(1);
  return h(
    "div.mistake",
    { role: "alert" },
    h("strong", cause),
    where && h("small", where),
    excerpt,
    remedy && h("p", remedy),
  );
}
