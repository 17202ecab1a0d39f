// Keyboard shortcuts. The help dialog in index.html lists them.

import { byId } from "./dom.js";
import { switchVariation } from "./moves.js";

const PLAIN = {
  arrowleft: "back",
  arrowright: "forward",
  home: "first",
  end: "last",
  p: "run",
  s: "step",
  a: "analyse",
  n: "numbers",
  "?": "help",
  escape: "message-close",
};
const VARIATIONS = { ArrowUp: -1, ArrowDown: +1 };

const box = byId("typed-move");

function buttonFor({ key, ctrlKey, metaKey, shiftKey }) {
  if (!ctrlKey && !metaKey) return PLAIN[key.toLowerCase()];
  return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}

function belongsElsewhere({ target, key, altKey, ctrlKey, metaKey, defaultPrevented }) {
  if (defaultPrevented || altKey || document.querySelector("dialog[open]")) return true;
  if (target.type === "radio") return key.startsWith("Arrow");
  if (target === box) return box.value !== "" || !(ctrlKey || metaKey);
  return target.matches("select, textarea");
}

export function wireKeys() {
  addEventListener("keydown", (event) => {
    if (event.isComposing) return; // the keys are an input method's
    if (event.key === "Escape" && event.target.matches("#typed-move, #comment"))
      event.target.blur();
    if (belongsElsewhere(event)) return;
    if (event.key === "/") box.focus();
    else if (event.key in VARIATIONS) switchVariation(VARIATIONS[event.key]);
    else if (buttonFor(event)) byId(buttonFor(event)).click();
    else return;
    event.preventDefault();
  });
}
