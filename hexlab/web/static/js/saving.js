// The dialog that saves the game as a record.

import { post } from "./api.js";
import { byId, html, onSubmit } from "./dom.js";
import { t, translated } from "./language.js";
import { makersOf } from "./names.js";
import { setSaved } from "./play.js";
import { request, shown, state } from "./state.js";
import { leavesOf, lineTo } from "./tree.js";

const dialog = byId("save-dialog");
const form = dialog.querySelector("form");
const fields = form.elements;
const HEADER = ["black", "white", "date", "place", "event"];

// At a championship, these two stay the same from game to game.
let occasion = { place: "", event: "" };
let warnedOf = null;

/** Swedish dates are written 2026-12-25 14:00. */
const now = () => new Date().toLocaleString("sv").slice(0, 16);

const mainLine = () =>
  fields.main.value === "record" ? lineTo(state.game, state.game.record) : shown();

/** A header belongs to those who played the line. */
function fillHeader() {
  const { record, header, saved } = state.game;
  const line = mainLine();
  const makers = makersOf(line);
  const wasSaved = JSON.stringify(saved?.makers) === JSON.stringify(makers);
  const own = wasSaved ? saved.header : { ...makers, ...occasion, date: now() };
  for (const name of HEADER) fields[name].value = (line.tip === record ? header : own)[name] ?? "";
}

function forgetWarning() {
  warnedOf = null;
  byId("save-submit").textContent = t("download");
}

function openDialog() {
  byId("save-main").hidden = [null, shown().tip].includes(state.game.record);
  fields.main.value = "shown";
  fillHeader();
  forgetWarning();
  dialog.showModal();
}

function savedLine(line) {
  const comments = line.steps.map(({ comment }, ply) => [ply, comment]);
  return {
    line: request(line),
    winner: line.ending?.winner ?? null,
    reason: line.ending?.reason ?? null,
    swap_sides: line.swap_sides,
    comments: Object.fromEntries(comments.filter(([, comment]) => comment)),
  };
}

async function save() {
  const [{ game }, line, format] = [state, mainLine(), fields.format.value];
  const header = Object.fromEntries(HEADER.map((name) => [name, fields[name].value]));
  const others = format === "sgf" ? leavesOf(game).filter((tip) => tip !== line.tip) : [];
  const as_recorded = line.tip === game.record;
  const { name, base64, warnings } = await post("save", {
    ...header,
    ...savedLine(line),
    format,
    as_recorded,
    variations: others.map((tip) => savedLine(lineTo(game, tip))),
  });
  const warning = warnings.map(translated).join("\n");
  if (warning && warning !== warnedOf) {
    warnedOf = warning;
    byId("save-submit").textContent = t("saveAnyway");
    throw new Error(warning);
  }
  html("a", { href: `data:application/octet-stream;base64,${base64}`, download: name }).click();
  if (!as_recorded) occasion = { place: header.place, event: header.event };
  await setSaved(as_recorded ? { header } : { saved: { header, makers: makersOf(line) } });
}

export function wireSaving() {
  byId("save").onclick = openDialog;
  byId("save-main").onchange = fillHeader;
  form.oninput = forgetWarning;
  onSubmit(dialog, save);
}
