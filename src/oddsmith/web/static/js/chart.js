// The place of a picture that the server draws. It is shown as an image, in which no script can run.

import { fill, h } from "./dom.js";

export class Chart {
  element = h("figure.chart", { hidden: true });

  /** Options for `ask`, to have the chart drawn `width` pixels wide. The last one stays, dimmed, until then. */
  options(width, description) {
    const onEvent = (event) => "chart" in event && this.show(event.chart, description);
    this.element.classList.add("stale");
    this.element.hidden = false;
    return { chart: Math.round(Math.min(1000, Math.max(320, width))), onEvent };
  }

  /** Options for `ask`, where no picture is wanted. */
  none() {
    this.show(null);
    return {};
  }

  show(pictures, alt) {
    const image = ([theme, svg]) => h(`img.${theme}`, { alt, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    fill(this.element, Object.entries(pictures ?? {}).map(image));
    this.element.hidden = !pictures;
    this.element.classList.remove("stale");
  }
}
