// The dialog that saves the game as a record.

import { post } from "./api.js";
import { byId, html, onSubmit, option } from "./dom.js";
import { t, translated } from "./language.js";
import { headerOf, makersOf, ownsHeader } from "./names.js";
import { result } from "./report.js";
import { COLOURS, request, shown, state } from "./state.js";
import { edited, grown, leavesOf, lineTo, pruned, withTip } from "./tree.js";
import { action, apply } from "./turns.js";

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
  const [header, usual] = [headerOf(line), { ...makersOf(line), ...occasion, date: now() }];
  const isAsRecorded = line.tip === state.game.record;
  for (const name of HEADER)
    fields[name].value = header?.[name] || (isAsRecorded ? "" : usual[name]);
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
  if (state.game.championship && state.game.size === 11) fields.format.value = "ccgc";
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
  if (line.tip === state.game.record && !ownsHeader(mainLine())) {
    comments.at(-1)[1] = [comments.at(-1)[1], headerAsComment(line)].filter(Boolean).join("\n");
  }
  return {
    line: request(line),
    winner: line.ending?.winner ?? null,
    reason: line.ending?.reason ?? null,
    swap_sides: line.swap_sides,
    comments: Object.fromEntries(comments.filter(([, comment]) => comment)),
    extras: Object.fromEntries(
      line.steps.flatMap(({ extras }, ply) => (extras ? [[ply, extras]] : [])),
    ),
  };
}

async function save() {
  const [{ game }, line, format] = [state, mainLine(), fields.format.value];
  const header = Object.fromEntries(HEADER.map((name) => [name, fields[name].value]));
  const others = leavesOf(game).filter((tip) => tip !== line.tip);
  // Another result at the same place is no loss to a championship record, which has only one.
  const hasOwnMoves = (tip) => !line.path.includes(lineTo(game, tip).path.at(-1));
  const kept = format === "sgf" ? others : others.filter(hasOwnMoves);
  const winner = fields.winner.value || null;
  const as_recorded = line.tip === game.record;
  const { name, base64, warnings } = await post("save", {
    ...header,
    ...savedLine(line),
    ...(winner !== (line.ending?.winner ?? null) && { winner, reason: null }),
    format,
    as_recorded,
    simplified: game.simplified ?? [],
    variations: kept.map((tip) => savedLine(lineTo(game, tip))),
  });
  const warning = warnings.map(translated).join("\n");
  if (warning && warning !== warnedOf) {
    warnedOf = warning;
    byId("save-submit").textContent = t("saveAnyway");
    throw new Error(warning);
  }
  html("a", { href: `data:application/octet-stream;base64,${base64}`, download: name }).click();
  if (!as_recorded) occasion = { place: header.place, event: header.event };
  await keepFacts(line, header, winner);
}

/** The game, and the line's new tip. */
function withResult(game, line, winner) {
  const parent = line.path.at(-1);
  const open = line.ending ? pruned(game, line.tip) : game;
  const ending = { winner, reason: "declared" };
  const next = winner ? grown(open, { parent, ending, by: { declared: true } }) : open;
  return [next, winner ? next.tips[0] : parent];
}

/** What was typed into the dialog belongs to the game from now on. */
const keepFacts = action((line, header, winner) => {
  const facts = ownsHeader(line) ? { header } : { saved: { header, makers: makersOf(line) } };
  const isAsItWas = JSON.stringify(header) === JSON.stringify(state.game.header);
  if (!isAsItWas) state.game = edited(state.game, facts);
  if (winner === (line.ending?.winner ?? null)) return;
  const [game, tip] = withResult(state.game, line, winner);
  const moved = (each) => (each === line.tip ? tip : each);
  const next = { ...withTip(game, moved(shown().tip)), record: moved(state.game.record) };
  return apply((each) => ({
    ...each,
    game: next,
    live: moved(each.live),
    takenBack: [],
    deletions: [],
  }));
});

export function wireSaving() {
  byId("save").onclick = openDialog;
  byId("save-main").onchange = fillHeader;
  form.oninput = forgetWarning;
  onSubmit(dialog, save);
}
