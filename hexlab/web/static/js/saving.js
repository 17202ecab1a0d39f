// The dialog that saves the game as a record.

import { post } from "./api.js";
import { byId, html, onSubmit, option } from "./dom.js";
import { t, translated } from "./language.js";
import { headerOf, makersOf } from "./names.js";
import { setSaved } from "./play.js";
import { result } from "./report.js";
import { COLOURS, request, shown, state } from "./state.js";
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

function fillHeader() {
  const line = mainLine();
  const header = headerOf(line) ?? { ...makersOf(line), ...occasion, date: now() };
  for (const name of HEADER) fields[name].value = header[name] ?? "";
  const wins = COLOURS.map((colour) => option(colour, t("wins", t(colour))));
  fields.winner.replaceChildren(option("", t("asOnTheBoard")), ...wins);
  fields.winner.value = line.ending?.winner ?? "";
}

function forgetWarning() {
  warnedOf = null;
  byId("save-submit").textContent = t("download");
}

function openDialog() {
  byId("save-main").hidden = [null, shown().tip].includes(state.game.record);
  fields.main.value = "shown";
  if (state.view.championship && state.game.size === 11) fields.format.value = "ccgc";
  fillHeader();
  forgetWarning();
  dialog.showModal();
}

/** SGF has one header, so where the record's line is only a variation, a comment keeps its own. */
function headerAsComment({ ending }) {
  const { black, white, date, place, event } = state.game.header;
  const players = (black || white) && t("versus", black || "?", white || "?");
  return [players, date, place, event, ending && result(ending)].filter(Boolean).join(", ");
}

function savedLine(line) {
  const comments = line.steps.map(({ comment }, ply) => [ply, comment]);
  if (line.tip === state.game.record && line.tip !== mainLine().tip) {
    comments.at(-1)[1] = [comments.at(-1)[1], headerAsComment(line)].filter(Boolean).join("\n");
  }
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
  const winner = fields.winner.value || null;
  const as_recorded = line.tip === game.record;
  const { name, base64, warnings } = await post("save", {
    ...header,
    ...savedLine(line),
    ...(winner !== (line.ending?.winner ?? null) && { winner, reason: null }),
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
