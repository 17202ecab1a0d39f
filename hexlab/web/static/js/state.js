// What this tab knows, and the questions that the views ask of it.

import { edited, gameOf, lineOf } from "./tree.js";

export const COLOURS = ["black", "white"];
export const SWAP = "swap-pieces";
export const HUMANS = { black: null, white: null };

const STORAGE_KEY = "hexlab-board-2";
const OLDER_STORAGE_KEY = "hexlab-board-1";

/** The part that outlives a reload. A seat is {player, settings}, or null for a human. */
export const state = {
  game: null,
  cursor: 0,
  seats: HUMANS,
  paused: false,
  clock: null,
  takenBack: [], // what Redo brings back, and
  deletions: [], // what Undo brings back, each with the latest last
  newAnswer: null, // the node of the program's latest move
  place: null, // {key, time} of this game's copy under Games
  reviews: {}, // these two are by `placeAt`
  asked: {},
  view: {
    analysis: false,
    numbers: false,
    circuit: "black",
    marks: "weight",
    exact: "none",
  },
};

/**
 * The part that does not. `positions[i]` is the board after i moves. While `explaining`, the
 * analysis is of the position in which the last move was chosen.
 */
export const live = { catalogue: null, positions: [], compiling: false, explaining: false };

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
  return { place, ...rest, game: { championship, ...tree }, view: { ...state.view, ...others } };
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

export const position = () => live.positions[state.cursor];
export const analysedPly = () => state.cursor - Number(live.explaining);
export const atEnd = () => state.cursor === shown().moves.length;
export const seatToMove = (ply = state.cursor) => state.seats[live.positions[ply].to_move];
export const humans = () => COLOURS.filter((colour) => !state.seats[colour]);
export const humanToMove = () => playable() && !seatToMove();

/** {winner, reason} if the game is over in the position shown. */
export function outcome() {
  const { winner } = position();
  return (atEnd() && shown().ending) || (winner && { winner, reason: "connected" });
}

/** Whether the line's result was read from a record, or chosen when saving one. */
export function endsAsDeclared() {
  const { by } = state.game.nodes[shown().tip];
  return Boolean(by?.recorded || by?.declared);
}

/** A declared result does not keep anyone from playing on. */
export const playable = () => !position().winner && (!outcome() || endsAsDeclared());

/** A timed game, or one against a program at a championship, does not wait for who looks back. */
export const goesOnUnseen = () =>
  !state.paused && Boolean(state.clock || (state.game.championship && humans().length === 1));

export const isUnderWay = () => goesOnUnseen() && !shown().ending && !live.positions.at(-1).winner;

/** The number of moves after which the game goes on. */
export const frontPly = () => (isUnderWay() ? shown().moves.length : state.cursor);
