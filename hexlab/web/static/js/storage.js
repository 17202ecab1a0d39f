// What the browser keeps: this tab's state, the earlier games of all tabs, and an opened file.

import { whenChanged } from "./dom.js";
import { t } from "./language.js";
import { showMessage } from "./message.js";
import { makersOf } from "./names.js";
import { live, shown, state, storeState } from "./state.js";

const PREFIX = "hexlab-game ";
const MOST_GAMES = 100;
const FILES = "hexlab-files";
const MOST_FILES = 8;

/** The newest first. Each is {game, seats, clock, row, time}. */
export const keptGames = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .sort((one, another) => another.time - one.time);

export const forgetGame = ({ id }) => localStorage.removeItem(PREFIX + id);

const keepGame = whenChanged((game) => {
  if (!game.edited) return;
  const { winner } = live.positions.at(-1);
  const ending = shown().ending ?? (winner && { winner, reason: "connected" });
  const row = { ...makersOf(shown()), ending, length: shown().moves.length };
  const kept = { game, seats: state.seats, clock: state.clock, row, time: Date.now() };
  const isNew = !localStorage.getItem(PREFIX + game.id);
  if (isNew) for (const old of keptGames().slice(MOST_GAMES - 1)) forgetGame(old.game);
  // The visits would take most of the room.
  const withoutVisits = (key, value) => (key === "visits" ? undefined : value);
  localStorage.setItem(PREFIX + game.id, JSON.stringify(kept, withoutVisits));
});

export function store() {
  try {
    storeState();
    keepGame(state.game);
  } catch {
    showMessage(t("storageFull"));
  }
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
