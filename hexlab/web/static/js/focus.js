// Where keys and clicks go, so that an operator's haste does no harm.

import { byId } from "./dom.js";
import { state } from "./state.js";

const DOUBLE_CLICK = { ms: 500, pixels: 5 };

const box = byId("typed-move");
const hasMouse = () => matchMedia("(pointer: fine)").matches; // or a keyboard would pop up
export const isTextField = (element) => element.matches("#typed-move, #comment");

/** A button that kept the focus would be pressed again by the Enter after a typed move. */
function restFocus() {
  const focused = document.activeElement;
  if (document.querySelector("dialog[open]") || focused.matches("#comment, select")) return;
  if (state.game.championship && hasMouse()) box.focus({ preventScroll: true });
  else if (focused.matches("button, [type=checkbox]")) focused.blur();
}

/** The first click of two may open or close a dialog. The second must not hit what lies there now. */
function guardDoubleClicks() {
  let first = null;
  const guard = (event) => {
    if (!event.detail) return; // a key has pressed a button
    const { clientX: x, clientY: y, timeStamp: time, target } = event;
    const click = { x, y, time, layer: target.closest("dialog[open]"), row: target.closest("tr") };
    const isNear = first && Math.hypot(x - first.x, y - first.y) < DOUBLE_CLICK.pixels;
    const isSecond = isNear && (event.detail > 1 || time - first.time < DOUBLE_CLICK.ms);
    if (isSecond && (click.layer !== first.layer || click.row !== first.row)) {
      event.preventDefault();
      event.stopPropagation();
    } else first = click;
  };
  addEventListener("click", guard, { capture: true });
}

export function wireFocus() {
  let isMouseInUse = true;
  guardDoubleClicks();
  addEventListener("pointerdown", () => (isMouseInUse = true));
  addEventListener("keydown", ({ key }) => key === "Tab" && (isMouseInUse = false));
  // Later, so that the click has had its effect. Who works with Tab keeps the place.
  const rest = () => isMouseInUse && setTimeout(restFocus);
  addEventListener("click", ({ detail }) => detail && !getSelection().toString() && rest());
  addEventListener("close", rest, { capture: true });
  restFocus();
}
