// The dialog that saves the game as a record.

import { post } from "./api.js";
import { byId, html, onSubmit, option } from "./dom.js";
import { t, translated } from "./language.js";
import { headerOf, makersOf, ownsHeader } from "./names.js";
import { moveName } from "./notation.js";
import { result } from "./report.js";
import { HEADER, mainLines, savedGame } from "./saved_game.js";
import { COLOURS, request, shown, state } from "./state.js";
import { edited, grown, pruned, withTip } from "./tree.js";
import { action, apply, enqueue } from "./turns.js";

const dialog = byId("save-dialog");
const form = dialog.querySelector("form");
const fields = form.elements;

/** The lines that the dialog offers, by name. `connected` is the winner on a line's last board. */
let offered = {};
let warnedOf = null;
/** The header fields that the person has typed in. Another main line does not replace them. */
const typed = new Set();

const mainLine = () => offered[fields.main.value];

/** Swedish dates are written 2026-12-25 14:00. Only a championship record has a time of day. */
function today() {
  const length = state.game.championship ? "2026-12-25 14:00".length : "2026-12-25".length;
  return new Date().toLocaleString("sv").slice(0, length);
}

function fillHeader() {
  const [line, { record }] = [mainLine(), state.game];
  const header = headerOf(line);
  const usual = {
    ...(line.tip !== record && makersOf(line)),
    ...(record === null && { date: today() }),
  };
  for (const name of HEADER.filter((each) => !typed.has(each))) {
    fields[name].value = header?.[name] || usual[name] || "";
  }
  const wins = COLOURS.map((colour) => option(colour, t("wins", t(colour))));
  fields.winner.replaceChildren(option("", t("asOnTheBoard")), ...wins);
  fields.winner.value = line.ending?.winner ?? "";
}

function chosenEnding() {
  const [{ ending, connected }, winner] = [mainLine(), fields.winner.value];
  if (winner) return winner === ending?.winner ? ending : { winner, reason: "declared" };
  return connected && { winner: connected, reason: "connected" };
}

function describeLine() {
  const [moves, ending] = [mainLine().moves.map(moveName), chosenEnding()];
  const hasReason = ending && !["connected", "declared"].includes(ending.reason);
  const parts = [
    t("savedMoves", moves.length, moves.at(-1)),
    ending ? result(ending) : t("unfinished"),
    hasReason && fields.format.value === "ccgc" && t("onlyTheWinner"),
  ];
  byId("save-line").textContent = parts.filter(Boolean).join(" · ");
  byId("save-moves").textContent = moves.join(" ");
}

function forgetWarning() {
  warnedOf = null;
  byId("save-submit").textContent = t("download");
  dialog.querySelector(".problem").replaceChildren();
}

async function openDialog() {
  offered = mainLines();
  for (const line of Object.values(offered)) {
    line.connected = (await post("positions", request(line))).positions.at(-1).winner;
  }
  for (const radio of fields.main) radio.parentElement.hidden = !offered[radio.value];
  byId("save-main").hidden = Object.keys(offered).length === 1;
  fields.main.value = "live";
  fields.format.value = state.game.championship && state.game.size === 11 ? "ccgc" : "sgf";
  typed.clear();
  fillHeader();
  describeLine();
  forgetWarning();
  dialog.showModal();
}

async function save() {
  const [line, format, winner] = [mainLine(), fields.format.value, fields.winner.value || null];
  const header = Object.fromEntries(HEADER.map((name) => [name, fields[name].value]));
  const saved = savedGame(line, { header, winner, format });
  const { name, base64, warnings } = await post("save", saved.body);
  const warning = [saved.warning, ...warnings.map(translated)].filter(Boolean).join("\n");
  if (warning && warning !== warnedOf) {
    warnedOf = warning;
    byId("save-submit").textContent = t("saveAnyway");
    throw new Error(warning);
  }
  html("a", { href: `data:application/octet-stream;base64,${base64}`, download: name }).click();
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
  byId("save").onclick = () => enqueue(openDialog);
  byId("save-main").onchange = fillHeader;
  form.onchange = describeLine;
  form.oninput = ({ target }) => {
    typed.add(target.name);
    forgetWarning();
  };
  onSubmit(dialog, save);
}
