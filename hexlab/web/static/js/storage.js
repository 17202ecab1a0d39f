// What the browser keeps: this tab's state, the earlier games of all tabs, and an opened file.

import { t } from "./language.js";
import { showMessage } from "./message.js";
import { headerOf, makersOf } from "./names.js";
import { live, shown, state, storeState } from "./state.js";

const PREFIX = "hexlab-game ";
const FILES = "hexlab-files";
const MOST_FILES = 8;

let lastKept = {};

const read = (key) => JSON.parse(localStorage.getItem(PREFIX + key));

/** The newest first. Each is {game, seats, clock, row, time, place}. */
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

function keepGame() {
  const { game, seats, clock, place } = state;
  if (!game.edited || (game === lastKept.game && clock === lastKept.clock)) return;
  const { winner } = live.positions.at(-1);
  const ending = shown().ending ?? (winner && { winner, reason: "connected" });
  const { black, white } = headerOf(shown()) ?? makersOf(shown());
  const names = shown().swap_sides ? { black: white, white: black } : { black, white };
  const row = { ...names, ending, length: shown().moves.length };
  // Another tab may have gone on with the same game. Then each line gets a place of its own.
  const isOvertaken = (read(place.key)?.time ?? place.time) !== place.time;
  const key = isOvertaken ? crypto.randomUUID() : place.key;
  // The visits would take most of the room.
  const withoutVisits = (name, value) => (name === "visits" ? undefined : value);
  const text = JSON.stringify({ game, seats, clock, row, time: game.edited }, withoutVisits);
  localStorage.setItem(PREFIX + key, text);
  [state.place, lastKept] = [
    { key, time: game.edited },
    { game, clock },
  ];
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

/** A file can be too large for the tab's own storage. */
export async function keepFile(file, query) {
  const [cache, key] = [await caches.open(FILES), crypto.randomUUID()];
  await cache.put(key, new Response(file));
  for (const old of (await cache.keys()).slice(0, -MOST_FILES)) await cache.delete(old);
  sessionStorage.setItem(FILES, JSON.stringify({ key, query }));
}

export async function keptFile() {
  const { key, query } = JSON.parse(sessionStorage.getItem(FILES)) ?? {};
  const kept = key && (await caches.match(key));
  return kept && { file: await kept.blob(), query };
}
