// Getting files from the player: by a button, or by dropping them on the page.

import { button } from "./controls.js";
import { h } from "./dom.js";

export function fileButton(label, onfile, kind = "") {
  const onchange = () => {
    for (const file of chooser.files) onfile(file);
    chooser.value = "";
  };
  const chooser = h("input", { type: "file", hidden: true, "aria-label": label, onchange });
  return [button(label, () => chooser.click(), kind), chooser];
}

/** Files dropped anywhere on the page go to `onfile`, one after another. */
export function acceptDrops(onfile) {
  const hover = (over) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", over);
  };
  addEventListener("dragover", hover(true));
  addEventListener("dragleave", hover(false));
  addEventListener("drop", async (event) => {
    hover(false)(event);
    for (const file of [...event.dataTransfer.files]) await onfile(file);
  });
}
