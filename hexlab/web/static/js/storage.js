// What the browser keeps: this tab's state, the earlier games of all tabs, and an opened file.

import { whenChanged } from "./dom.js";
import { t } from "./language.js";
import { showMessage } from "./message.js";
import { headerOf, makersOf } from "./names.js";
import { live, shown, state, storeState } from "./state.js";

const PREFIX = "hexlab-game ";
const MOST_GAMES = 100;
const LARGEST_GAME = 1e6; // characters for which older games make room
const FILES = "hexlab-files";
const MOST_FILES = 8;

/** The newest first. Each is {game, seats, clock, row, time}. */
export const keptGames = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .sort((one, another) => another.time - one.time);

export const forgetGame = ({ id }) => localStorage.removeItem(PREFIX + id);

const keepGame = whenChanged((game, clock) => {
  if (!game.edited) return;
  const { winner } = live.positions.at(-1);
  const ending = shown().ending ?? (winner && { winner, reason: "connected" });
  const { black, white } = headerOf(shown()) ?? makersOf(shown());
  const names = shown().swap_sides ? { black: white, white: black } : { black, white };
  const row = { ...names, ending, length: shown().moves.length };
  const kept = { game, seats: state.seats, clock, row, time: game.edited };
  const isNew = !localStorage.getItem(PREFIX + game.id);
  if (isNew) for (const old of keptGames().slice(MOST_GAMES - 1)) forgetGame(old.game);
  // The visits would take most of the room.
  const withoutVisits = (key, value) => (key === "visits" ? undefined : value);
  keepEvenIfFull(PREFIX + game.id, JSON.stringify(kept, withoutVisits));
});

function keepEvenIfFull(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch (error) {
    const oldest = keptGames().at(-1)?.game;
    if (!oldest || PREFIX + oldest.id === key || text.length > LARGEST_GAME) throw error;
    forgetGame(oldest);
    keepEvenIfFull(key, text);
  }
}

/** Returns whether it could. */
export function store() {
  try {
    storeState();
    keepGame(state.game, state.clock);
    return true;
  } catch {
    showMessage(t("storageFull"));
    return false;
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
