// The dialog that starts a game, or changes the players of the present one.

import { post } from "./api.js";
import { newClock } from "./clocks.js";
import { byId, html, onSubmit, option } from "./dom.js";
import { newGame } from "./games.js";
import { t, term } from "./language.js";
import { setSeats } from "./play.js";
import { COLOURS, page, state } from "./state.js";

const dialog = byId("setup-dialog");
const fields = dialog.querySelector("form").elements;
const settingsOf = (colour) => byId(`seat-${colour}`).querySelector(".settings");
const entryOf = (player) => page.catalogue.players.find(({ name }) => name === player);
let isIncrementTyped = false;

function control({ name, kind, choices, minimum, maximum, optional }, value) {
  const shared = { "data-setting": name };
  if (kind === "boolean") return html("input", { ...shared, type: "checkbox", checked: value });
  if (kind === "choice") {
    const select = html(
      "select",
      shared,
      choices.map((choice) => option(choice, term("choices", choice))),
    );
    return Object.assign(select, { value });
  }
  return html("input", {
    ...shared,
    type: "number",
    value,
    min: minimum,
    max: maximum,
    step: kind === "integer" ? 1 : "any",
    required: !optional,
    placeholder: optional && t("unset"),
  });
}

function showSettings(colour, chosen = {}) {
  const row = (setting) => {
    const value = Object.hasOwn(chosen, setting.name) ? chosen[setting.name] : setting.value;
    const [name, help] = t("setting", setting.name, setting.help);
    return html("label", { title: help }, name, control(setting, value));
  };
  settingsOf(colour).replaceChildren(...(entryOf(fields[colour].value)?.settings ?? []).map(row));
}

function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.type === "number") return input.value === "" ? null : input.valueAsNumber;
  return input.value;
}

/** Only the settings that differ from the player's own are kept. */
function seatOf(colour) {
  const entry = entryOf(fields[colour].value);
  if (!entry) return null;
  const inputs = settingsOf(colour).querySelectorAll("[data-setting]");
  const settings = entry.settings
    .map(({ name }, index) => [name, valueOf(inputs[index])])
    .filter(([, value], index) => value !== entry.settings[index].value);
  return { player: entry.name, settings: Object.fromEntries(settings) };
}

function openSetup(forNewGame) {
  byId("setup-board").hidden = !forNewGame;
  byId("setup-title").textContent = t(forNewGame ? "newGame" : "changePlayers");
  byId("setup-submit").textContent = t(forNewGame ? "start" : "apply");
  fields.size.value = state.game.size;
  fields.swap.checked = state.game.swap;
  fields.minutes.value = state.clock ? state.clock.seconds / 60 : "";
  fields.increment.value = state.clock?.increment || "";
  isIncrementTyped = false;
  for (const colour of COLOURS) {
    const seat = state.seats[colour];
    fields[colour].value = entryOf(seat?.player)?.name ?? "";
    showSettings(colour, seat?.settings);
  }
  dialog.showModal();
}

async function submit() {
  const seats = { black: seatOf("black"), white: seatOf("white") };
  for (const seat of Object.values(seats)) if (seat) await post("seat", seat);
  if (byId("setup-board").hidden) return setSeats(seats);
  const seconds = 60 * Number(fields.minutes.value);
  // An increment that is left over from the last game goes with its minutes.
  if (!seconds && Number(fields.increment.value) && isIncrementTyped)
    throw new Error(t("needsMinutes"));
  const clock = seconds ? newClock(seconds, Number(fields.increment.value)) : null;
  return newGame(Number(fields.size.value), fields.swap.checked, seats, clock);
}

export function wireSetup() {
  const { sizes, players, max_clock } = page.catalogue;
  fields.minutes.max = max_clock / 60;
  fields.increment.oninput = () => (isIncrementTyped = true);
  fields.size.append(...sizes.map((size) => option(size, `${size} × ${size}`)));
  for (const colour of COLOURS) {
    fields[colour].append(option("", t("human")), ...players.map(({ name }) => option(name)));
    fields[colour].onchange = () => showSettings(colour);
    byId(`plate-${colour}`).onclick = () => openSetup(false);
  }
  byId("new").onclick = () => openSetup(true);
  onSubmit(dialog, submit);
}
