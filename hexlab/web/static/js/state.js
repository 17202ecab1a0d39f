// What this tab knows, and the questions that the views ask of it.

import { cursorNode } from "./live.js";
import { edited, gameOf, lineOf } from "./tree.js";

export const COLOURS = ["black", "white"];
export const SWAP = "swap-pieces";

const STORAGE_KEY = "hexlab-board-2";
const OLDER_STORAGE_KEY = "hexlab-board-1";

/** What each game starts with. `live.js` explains the first of these. */
export const FRESH = {
  seats: { black: null, white: null },
  paused: false,
  stepping: false,
  clock: null,
  newAnswer: null,
  takenBack: [],
  deletions: [],
  reviews: {}, // these two are by `placeAt`
  asked: {},
};

/** The part that outlives a reload. */
export const state = {
  game: null,
  cursor: 0,
  live: 0,
  winner: null,
  ...FRESH,
  place: null, // {key, time} of this game's copy under Games
  view: {
    analysis: false,
    numbers: false,
    circuit: "black",
    marks: "weight",
    exact: "none",
  },
};

/**
 * The part that does not. `positions[i]` is the board after i moves of the line shown. While
 * `explaining`, the analysis is of the position in which the last move was chosen.
 */
export const page = { catalogue: null, positions: [], compiling: false, explaining: false };

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export function changed() {
  if (!state.game) return;
  for (const listener of listeners) listener();
}

export const storeState = () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(state));

export function storedState() {
  const [stored, older] = [STORAGE_KEY, OLDER_STORAGE_KEY].map((key) =>
    JSON.parse(sessionStorage.getItem(key)),
  );
  if (!stored && !older) return null;
  const { game, shelved, view, ...rest } = stored ?? older;
  const tree = stored ? game : edited(gameOf({ ...game, variations: shelved ? [shelved] : [] }));
  // In earlier formats, this belonged to the tab.
  const { championship, ...others } = view;
  const place = { key: tree.id, time: tree.edited };
  // They had no live position: the game went on at the end of the line shown.
  const withLive = (memories = []) => memories.map((each) => ({ live: each.tip, ...each }));
  return {
    ...{ place, live: tree.tips[0], ...rest },
    ...{ takenBack: withLive(rest.takenBack), deletions: withLive(rest.deletions) },
    game: { championship, ...tree },
    view: { ...state.view, ...others },
  };
}

export function setView(change) {
  state.view = { ...state.view, ...change };
  changed();
}

/** The variation in the move list. */
export const shown = () => lineOf(state.game);

/** What the server needs to rebuild a line's first `length` moves. */
export const request = ({ size, swap, setup, moves }, length = moves.length) => ({
  size,
  swap,
  setup: { ...setup, turns: setup.turns.slice(0, length + 1) },
  moves: moves.slice(0, length),
});

/** A key for the position after so many moves of that variation. */
export const placeAt = (ply) => `${state.game.id} ${shown().path[ply]}`;

export const position = () => page.positions[state.cursor];
export const analysedPly = () => state.cursor - Number(page.explaining);
export const atEnd = () => state.cursor === shown().moves.length;
export const humanToMove = () => playable() && !state.seats[position().to_move];

/** {winner, reason} if the game is over in the position shown. */
export function outcome() {
  const { winner } = position();
  return (atEnd() && shown().ending) || (winner && { winner, reason: "connected" });
}

/** Whether the cursor is at a result that was read from a record, or chosen when saving one. */
export function isDeclared() {
  const { ending, by } = state.game.nodes[cursorNode(state)];
  return Boolean(ending && (by?.recorded || by?.declared));
}

/** A declared result does not keep anyone from playing on. */
export const playable = () => !position().winner && (!outcome() || isDeclared());
