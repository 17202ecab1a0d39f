// What the browser keeps: this tab's state, the earlier games of all tabs, and the opened files.

import { changedClock } from "./clocks.js";
import { t } from "./language.js";
import { liveLine } from "./live.js";
import { showMessage } from "./message.js";
import { headerOf, makersOf } from "./names.js";
import { state, storeState } from "./state.js";

const PREFIX = "hexlab-game ";
const FILES = "hexlab-files";
const MOST_FILES = 8;
const CLOCK_MS = 1000;

let lastKept = {};

const read = (key) => JSON.parse(localStorage.getItem(PREFIX + key));

/** The newest first. Each is what `asKept` gave, with {row, time, place}. */
export const keptGames = () =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => name.slice(PREFIX.length))
    .map((key) => Object.assign(read(key), { key }))
    .map(({ key, ...kept }) => ({ ...kept, place: { key, time: kept.time } }))
    .sort((one, another) => another.time - one.time);

/** Returns a function that brings the game back. */
export function forgetGame({ key }) {
  const text = localStorage.getItem(PREFIX + key);
  localStorage.removeItem(PREFIX + key);
  return () => text && localStorage.setItem(PREFIX + key, text);
}

const KEPT = ["game", "live", "seats", "clock", "reviews", "asked"];

/** All that belongs to the present game, with its clock as it stands now. */
export const asKept = () => ({
  ...Object.fromEntries(KEPT.map((name) => [name, state[name]])),
  clock: changedClock(state.clock, {}, Date.now()),
});

function keepGame() {
  const { game, clock, place, winner } = state;
  const isAsKept = !clock?.side && KEPT.every((name) => state[name] === lastKept[name]);
  if (!game.edited || isAsKept) return;
  const line = liveLine(state);
  const ending = line.ending ?? (winner && { winner, reason: "connected" });
  const { black, white } = headerOf(line) ?? makersOf(line);
  const names = line.swap_sides ? { black: white, white: black } : { black, white };
  const row = { ...names, ending, length: line.moves.length };
  // Another tab may have gone on with the same game. Then each line gets a place of its own.
  const isOvertaken = (read(place.key)?.time ?? place.time) !== place.time;
  const key = isOvertaken ? crypto.randomUUID() : place.key;
  // The visits would take most of the room.
  const withoutVisits = (name, value) => (name === "visits" ? undefined : value);
  const text = JSON.stringify({ ...asKept(), row, time: game.edited }, withoutVisits);
  localStorage.setItem(PREFIX + key, text);
  state.place = { key, time: game.edited };
  lastKept = { ...state };
}

function hasRoomFor(write) {
  try {
    write();
    return true;
  } catch {
    return false;
  }
}

/** Returns whether the game is kept under Games. No other game is ever deleted to make room. */
export function store() {
  const [isKept, outlivesReload] = [keepGame, storeState].map(hasRoomFor);
  const notice = { unlessShown: true };
  if (!isKept || !outlivesReload) showMessage(t(isKept ? "storageFull" : "gamesFull"), notice);
  return isKept;
}

/** A tab can close at any moment, and its game must then have the time that was left. */
export function keepTheClock() {
  const keep = () => state.clock?.side && hasRoomFor(keepGame);
  setInterval(keep, CLOCK_MS);
  addEventListener("pagehide", keep);
}

/** Files can be too large for the tab's own storage. */
export async function keepFiles(files, query) {
  const [cache, key, form] = [await caches.open(FILES), crypto.randomUUID(), new FormData()];
  for (const file of files) form.append("file", file);
  await cache.put(key, new Response(form));
  for (const old of (await cache.keys()).slice(0, -MOST_FILES)) await cache.delete(old);
  sessionStorage.setItem(FILES, JSON.stringify({ key, query }));
}

export async function keptFiles() {
  const { key, query } = JSON.parse(sessionStorage.getItem(FILES)) ?? {};
  const kept = key && (await caches.match(key));
  if (!kept) return null;
  // An earlier release kept a single file, with its name in the query.
  const files = query.name
    ? [new File([await kept.blob()], query.name)]
    : (await kept.formData()).getAll("file");
  return { files, query };
}
