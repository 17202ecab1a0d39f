// The clocks on the page, and the dialog that corrects them.

import { asMinutes, secondsLeft } from "./clocks.js";
import { byId, onSubmit } from "./dom.js";
import { t } from "./language.js";
import { correctClocks, stopClocks } from "./play.js";
import { COLOURS, page, state } from "./state.js";

const TICK_MS = 200;

const dialog = byId("clock-dialog");
const fields = dialog.querySelector("form").elements;
const retyped = new Set();
const left = (colour) => secondsLeft(state.clock, colour, Date.now());

export function renderClocks() {
  const { clock } = state;
  byId("clocks").hidden = !clock;
  if (!clock) return;
  byId("clock-stop").textContent = t(clock.stopped ? "startClocks" : "stopClocks");
  for (const colour of COLOURS) {
    const face = byId(`clock-${colour}`);
    face.lastChild.data = asMinutes(left(colour));
    face.classList.toggle("running", clock.side === colour);
    face.classList.toggle("flagged", left(colour) === 0);
  }
}

function typedSeconds(text) {
  const [, minutes, seconds = 0] = text.normalize("NFKC").match(/^ *(\d+)(?::([0-5]\d))? *$/) ?? [];
  const total = 60 * Number(minutes) + Number(seconds);
  if (!(total <= page.catalogue.max_clock)) throw new Error(t("badTime"));
  return total;
}

function openDialog(clicked) {
  for (const colour of COLOURS) fields[colour].value = asMinutes(left(colour));
  retyped.clear();
  dialog.showModal();
  fields[clicked].focus();
  fields[clicked].select();
}

/** A clock that was not retyped has run on behind the dialog, and keeps its time. */
function correct() {
  const typed = [...retyped].map((colour) => [colour, typedSeconds(fields[colour].value)]);
  return correctClocks(Object.fromEntries(typed));
}

export function wireClocks() {
  for (const colour of COLOURS) byId(`clock-${colour}`).onclick = () => openDialog(colour);
  byId("clock-stop").onclick = () => stopClocks(!state.clock.stopped);
  dialog.oninput = ({ target }) => retyped.add(target.name);
  onSubmit(dialog, correct);
  setInterval(renderClocks, TICK_MS);
}
