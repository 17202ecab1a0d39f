// Lists of games, with their filters: the server's, an opened file's, and those played earlier.

import { get } from "./api.js";
import { byId, html, option } from "./dom.js";
import { t, whole } from "./language.js";
import { showMessage } from "./message.js";
import { openGame, reopen } from "./games.js";
import { result } from "./report.js";
import { COLOURS, page, setView, state } from "./state.js";
import { forgetGame, keptGames } from "./storage.js";

const PAGE = 200;

const dialog = byId("games-dialog");
const filters = { pairing: byId("filter-pairing"), winner: byId("filter-winner") };

/** Each has `title`, `rows` and `open(index)`, and may have `forget(index)` and a `notice`. */
const sources = { server: null, file: null, earlier: null };
let source = "earlier";
let library = null;
let shown = PAGE;

function serversGames(listing) {
  const open = async (index) => {
    await openGame(await get(`games/${index}?library=${listing.id}`));
    if (listing.is_run) setView({ analysis: true });
  };
  return { ...listing, open };
}

export function setCollection(listing) {
  sources.file = { ...listing, open: (index) => openGame(listing.games[index]) };
  source = "file";
}

function earlierGames() {
  const kept = keptGames().filter(({ place }) => place.key !== state.place.key);
  const rows = kept.map(({ row, time }) => ({ ...row, note: new Date(time).toLocaleString("sv") }));
  const open = (index) => reopen(kept[index]);
  const forget = (index) => forgetGame(kept[index].place);
  return { title: t("earlierGames"), notes: "date", rows, open, forget };
}

function deleteGame(event, index) {
  event.stopPropagation();
  const bringBack = library.forget(index);
  const run = () => {
    bringBack();
    showSource("earlier");
  };
  showSource("earlier");
  renderNotice({ text: t("deletedGame"), action: { label: t("undoDeletion"), run, stays: true } });
}

function pairingOf({ black, white, note }) {
  const players = t("versus", ...[black || "?", white || "?"].sort());
  return library.is_run && note ? `${players} (${note})` : players;
}

/** The values of the winner filter that a game passes: the winner's colour, and its name. */
const winnersOf = ({ ending, ...names }) =>
  ending ? [ending.winner, `name:${names[ending.winner]}`] : [];

async function chooseGame(index) {
  dialog.close();
  try {
    await library.open(index);
    library.chosen = index;
  } catch (error) {
    showMessage(t("openFailed", error.message));
  }
}

function tableRow(row) {
  const name = (colour) =>
    html("td", { class: row.ending?.winner === colour && "won", title: row[colour] }, row[colour]);
  const remove = { class: "quiet delete", onclick: (event) => deleteGame(event, row.index) };
  return html(
    "tr",
    { onclick: () => chooseGame(row.index), "aria-current": row.index === library.chosen },
    html("td", {}, html("button", { class: "quiet" }, row.index + 1)),
    COLOURS.map(name),
    html("td", {}, row.ending ? result(row.ending) : t("unfinished")),
    html("td", {}, row.length),
    html("td", { title: row.note }, row.note),
    html("td", {}, library.forget && html("button", remove, t("delete"))),
  );
}

function renderRows() {
  const [pairing, winner] = [filters.pairing.value, filters.winner.value];
  const matching = library.rows.filter(
    (row) => (!pairing || row.pairing === pairing) && (!winner || winnersOf(row).includes(winner)),
  );
  byId("game-rows").replaceChildren(...matching.slice(0, shown).map(tableRow));
  byId("games-count").textContent = t(
    "gameCount",
    whole(matching.length),
    whole(library.rows.length),
  );
  byId("games-more").hidden = matching.length <= shown;
}

function fillFilter(select, choices) {
  select.replaceChildren(option("", t("any")));
  for (const [value, text] of choices) select.append(option(value, text));
}

function renderNotice({ text, action } = {}) {
  const run = () => {
    if (!action.stays) dialog.close();
    action.run();
  };
  const button = action ? [" ", html("button", { onclick: run }, action.label)] : [];
  byId("games-notice").replaceChildren(...(text ? [text, ...button] : []));
}

function setLibrary(listing) {
  [library, shown] = [listing, PAGE];
  const { rows, is_run, notes = is_run ? "condition" : "event" } = library;
  rows.forEach((row, index) => Object.assign(row, { index, pairing: pairingOf(row) }));
  const names = [...new Set(rows.flatMap(({ black, white }) => [black, white]))].filter(Boolean);
  fillFilter(filters.pairing, new Map(rows.map(({ pairing }) => [pairing, pairing])));
  fillFilter(filters.winner, [
    ...COLOURS.map((colour) => [colour, t(colour)]),
    ...names.sort().map((name) => [`name:${name}`, name]),
  ]);
  byId("games-notes").textContent = rows.some(({ note }) => note) ? t(notes) : "";
  renderNotice(library.notice ?? undefined);
}

function showSource(name) {
  source = name;
  sources.earlier = earlierGames();
  const present = Object.entries(sources).filter(([, listing]) => listing);
  byId("games-source").replaceChildren(...present.map(([key, { title }]) => option(key, title)));
  byId("games-source").value = source;
  if (library !== sources[source]) setLibrary(sources[source]);
  renderRows();
}

/** A single game needs no list. */
export function browse(name) {
  showSource(name);
  return library.rows.length === 1 ? chooseGame(0) : dialog.showModal();
}

export function wireLibrary() {
  if (page.catalogue.library) {
    [sources.server, source] = [serversGames(page.catalogue.library), "server"];
  }
  byId("games").onclick = () => {
    showSource(source);
    dialog.showModal();
  };
  byId("games-source").onchange = (event) => showSource(event.target.value);
  filters.pairing.onchange = filters.winner.onchange = () => {
    shown = PAGE;
    renderRows();
  };
  byId("games-more").onclick = () => {
    shown += PAGE;
    renderRows();
  };
}
