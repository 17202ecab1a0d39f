// The clocks on the page, and the dialog that corrects them.

import { asMinutes, secondsLeft } from "./clocks.js";
import { byId, onSubmit } from "./dom.js";
import { t } from "./language.js";
import { setClock } from "./play.js";
import { COLOURS, live, state } from "./state.js";

const TICK_MS = 200;

const dialog = byId("clock-dialog");
const fields = dialog.querySelector("form").elements;

export function renderClocks() {
  const { clock } = state;
  byId("clocks").hidden = !clock;
  if (!clock) return;
  byId("clock-stop").textContent = t(clock.stopped ? "startClocks" : "stopClocks");
  for (const colour of COLOURS) {
    const face = byId(`clock-${colour}`);
    face.lastChild.data = asMinutes(secondsLeft(colour));
    face.classList.toggle("running", clock.side === colour);
    face.classList.toggle("flagged", secondsLeft(colour) === 0);
  }
}

function typedSeconds(text) {
  const [, minutes, seconds = 0] = text.normalize("NFKC").match(/^ *(\d+)(?::([0-5]\d))? *$/) ?? [];
  const total = 60 * Number(minutes) + Number(seconds);
  if (!(total <= live.catalogue.max_clock)) throw new Error(t("badTime"));
  return total;
}

function openDialog() {
  for (const colour of COLOURS) fields[colour].defaultValue = asMinutes(secondsLeft(colour));
  dialog.querySelector("form").reset();
  dialog.showModal();
}

/** A clock that was not edited has run on behind the dialog, and keeps its time. */
function correct() {
  const seconds = (colour) => {
    const { value, defaultValue } = fields[colour];
    return value === defaultValue ? secondsLeft(colour) : typedSeconds(value);
  };
  return setClock({ left: { black: seconds("black"), white: seconds("white") } });
}

export function wireClocks() {
  for (const colour of COLOURS) byId(`clock-${colour}`).onclick = openDialog;
  byId("clock-stop").onclick = () => setClock({ stopped: !state.clock.stopped });
  onSubmit(dialog, correct);
  setInterval(renderClocks, TICK_MS);
}
