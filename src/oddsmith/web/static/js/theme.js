// Light or dark. It follows the system until the player chooses, and that choice is the browser's, not the link's.

import { button } from "./controls.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

function apply() {
  root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
}

export function themeButton() {
  const flip = () => {
    const dark = root.dataset.theme !== "dark";
    if (dark === system.matches) localStorage.removeItem("theme");
    else localStorage.setItem("theme", dark ? "dark" : "light");
    apply();
  };
  return button("", flip, "theme", { "aria-label": "Switch between light and dark", title: "Light or dark" });
}

system.addEventListener("change", apply);
apply();
