// The page's one notice.

import { byId } from "./dom.js";

let isPassing = false;

/**
 * `action` is a {label, run} for a button beside the text. A `calm` notice is no fault, and a
 * `passing` one holds only until the next move. One that is `unlessShown` replaces no other.
 */
export function showMessage(text, options = {}) {
  const { action, calm = false, passing = false, unlessShown = false } = options;
  if (unlessShown && !byId("message").hidden) return;
  isPassing = passing;
  byId("message").hidden = false;
  byId("message").classList.toggle("calm", calm);
  byId("message-text").textContent = text;
  byId("message-action").hidden = !action;
  byId("message-action").textContent = action?.label;
  byId("message-action").onclick = action?.run;
  // In a narrow window the notice takes its room from the page, which may hide the focused control.
  if (document.activeElement.matches("main :is(button, input, select, textarea)"))
    document.activeElement.scrollIntoView({ block: "nearest" });
}

export function clearMessage() {
  byId("message").hidden = true;
}

export const clearPassingMessage = () => isPassing && clearMessage();

/** Clear a notice that has these words, since they are no longer true. One with a button stays. */
export function withdrawMessage(words) {
  if (byId("message-text").textContent.includes(words) && byId("message-action").hidden)
    clearMessage();
}
