// Keyboard shortcuts. The help dialog in index.html lists them.

import { byId } from "./dom.js";
import { isTextField } from "./focus.js";
import { switchVariation } from "./moves.js";
import { state } from "./state.js";

const PLAIN = {
  arrowleft: "back",
  arrowright: "forward",
  home: "first",
  end: "last",
  delete: "delete",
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

const isCharacter = ({ key, ctrlKey, metaKey }) => key.length === 1 && !ctrlKey && !metaKey;

function belongsElsewhere(event) {
  const { target, key, altKey, defaultPrevented } = event;
  if (defaultPrevented || altKey || document.querySelector("dialog[open]")) return true;
  if (target.type === "radio") return key.startsWith("Arrow");
  // In the empty box, a Delete that was meant for its text must not delete a move.
  if (target === box)
    return box.value !== "" || key === "Delete" || (isCharacter(event) && !"/?".includes(key));
  return target.matches("select, textarea");
}

/** At a championship, every letter starts a move, and none is a shortcut. */
function startsAMove(event) {
  const isLetter = isCharacter(event) && /[\p{L}\p{N}]/u.test(event.key) && !event.altKey;
  const isFree = !isTextField(event.target) && !document.querySelector("dialog[open]");
  return state.game.championship && isLetter && isFree;
}

export function wireKeys() {
  addEventListener("keydown", (event) => {
    if (event.isComposing) return; // the keys are an input method's
    if (startsAMove(event)) return box.focus();
    if (event.key === "Escape" && isTextField(event.target)) {
      box.value = "";
      event.target.blur();
    }
    if (belongsElsewhere(event)) return;
    if (event.key === "/") box.focus();
    else if (event.key in VARIATIONS) switchVariation(VARIATIONS[event.key]);
    else if (buttonFor(event)) byId(buttonFor(event)).click();
    else return;
    event.preventDefault();
  });
}
