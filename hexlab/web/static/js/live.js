// Where the game is played. These are pure functions from one state to the next.
//
// A game has a live position, where the clocks run and the programs think, and a cursor, which only
// looks. Only a move, Undo, Redo, Delete and "Play from here" move the live position.
//
//   game       the tree of moves, whose first tip ends the line that is shown
//   cursor     a number of moves in that line
//   live       a node. `winner` is the side that has connected there, as the server tells it
//   seats      by colour: {player, settings}, or null for a human
//   paused     whether the programs wait. With `stepping`, one of them moves all the same
//   newAnswer  the node of a program's latest move
//   takenBack  what Redo brings back, and `deletions` what Undo does, each with the latest last

import { withIncrement } from "./clocks.js";
import * as tree from "./tree.js";

const shown = ({ game }) => tree.lineOf(game);
export const liveLine = ({ game, live }) => tree.lineTo(game, live);
export const mover = (state) => liveLine(state).steps.at(-1).next;
export const humans = ({ seats }) => ["black", "white"].filter((colour) => !seats[colour]);
export const isOver = (state) => Boolean(state.winner || liveLine(state).ending);

export const isThinking = (state) =>
  !isOver(state) && Boolean(state.seats[mover(state)]) && (state.stepping || !state.paused);

/** The colour whose clock runs, or null. */
export function runningClock(state) {
  const isWaiting = state.seats[mover(state)] && !isThinking(state);
  return !state.clock || state.clock.stopped || isOver(state) || isWaiting ? null : mover(state);
}

export const hasStoppedClocks = (state) => Boolean(state.clock?.stopped) && !isOver(state);

/** For the operator: a program's last move, and whether it is still to be called out. */
export function card(state) {
  const { steps, ending } = liveLine(state);
  const isNew = state.live === state.newAnswer;
  const move = steps.findLast(({ by }) => by?.seat && !by.recorded)?.move ?? null;
  return { move: isNew && ending ? "resign" : move, isNew };
}

// Looking.

/** After the last move of a line, this is its result if it has one. */
export function cursorNode(state) {
  const { moves, tip, path } = shown(state);
  return state.cursor === moves.length ? tip : path[state.cursor];
}

export const isAtLive = (state) => cursorNode(state) === state.live;

export const lookAt = (state, ply) => ({
  ...state,
  cursor: Math.max(0, Math.min(ply, shown(state).moves.length)),
});

/** Show the line through a node, at that node. */
export function lookAtNode(state, index) {
  const cursor = tree.lineTo(state.game, index).moves.length;
  return { ...state, game: tree.through(state.game, index), cursor };
}

export const lookAtLive = (state) =>
  lookAt({ ...state, game: tree.withTip(state.game, state.live) }, Infinity);

// Changing the game.

const movedTo = (state, live) => lookAtLive({ ...state, live, stepping: false });

/** The state with a new live node: a move or a result. Undo and Redo start afresh. */
function grownBy(state, node) {
  const game = tree.grown(state.game, node);
  return movedTo({ ...state, game, takenBack: [], deletions: [] }, game.tips[0]);
}

/** A move at the live position, or "resign" for the `loser`. */
export function withMove(state, { move, loser, by, report }, now) {
  const [{ path, moves }, colour] = [liveLine(state), mover(state)];
  const parent = path.at(-1);
  if (loser)
    return grownBy(state, { parent, ending: { winner: tree.other(loser), reason: "resign" } });
  const clock = withIncrement(state.clock, colour, moves.length + 1, now);
  return grownBy(
    { ...state, clock },
    { parent, move, colour, next: tree.other(colour), by, report },
  );
}

/** A person's move lets the programs go on. */
export const played = (state, made, now) => ({
  ...withMove(state, { by: {}, ...made }, now),
  paused: false,
});

/** A program's move leaves the cursor alone, unless that is at the live position. */
export function answered(state, report, now) {
  const seat = state.seats[mover(state)];
  const [loser, by] = [report.resigned && mover(state), { name: seat.player, seat }];
  const next = withMove(state, { move: report.move, loser, by, report }, now);
  const marked = { ...next, newAnswer: next.live };
  if (isAtLive(state)) return marked;
  const wasOnLiveLine = shown(state).tip === state.live;
  const game = wasOnLiveLine ? next.game : tree.withTip(next.game, shown(state).tip);
  return { ...marked, game, cursor: state.cursor };
}

/** Enough to bring the game back to where it is, with a node that is about to be deleted. */
const memoryOf = (state, deleted = null) => ({
  deleted,
  live: state.live,
  record: state.game.record,
});

function broughtBack(state, { deleted, live, record }) {
  const game = deleted === null ? state.game : tree.restored(state.game, deleted);
  return movedTo({ ...state, game: { ...game, record } }, live);
}

/** Redo goes back to the live position before. */
export function playedFromHere(state) {
  const takenBack = [...state.takenBack, memoryOf(state)];
  const next = { ...state, takenBack, deletions: [], paused: false };
  return movedTo(next, shown(state).path[state.cursor]);
}

/** The number of moves that Undo would leave, or null if there is nothing to take back. */
function plyAfterUndo(state) {
  const { moves, ending, steps } = liveLine(state);
  const { recorded, declared } = state.game.nodes[state.live].by ?? {};
  if (ending && (declared || !(recorded || state.seats[tree.other(ending.winner)]))) {
    return moves.length; // a person has ended the game, and takes back only that
  }
  const isPersonsTurn = ({ colour }) => !humans(state).length || !state.seats[colour];
  const ply = steps.slice(1).findLastIndex(isPersonsTurn);
  return ply >= 0 ? ply : null;
}

export const canUndo = (state) => state.deletions.length > 0 || plyAfterUndo(state) !== null;

function takenBackTo(state, ply) {
  const { game, live } = state;
  const [kept, ...taken] = tree.pathTo(game.nodes, live).slice(ply);
  // At a championship, a typing error must be in no record. What someone has worked on stays.
  const isPlain = (index) => !game.nodes[index].comment && !game.nodes[index].by?.recorded;
  const isSlip = tree.branchOf(game, taken[0]).length === taken.length && taken.every(isPlain);
  const deleted = game.championship && isSlip ? taken[0] : null;
  const takenBack = [...state.takenBack, memoryOf(state, deleted)];
  const rest = deleted === null ? game : tree.pruned(game, deleted);
  return movedTo({ ...state, game: rest, takenBack, paused: !humans(state).length }, kept);
}

export function undone(state) {
  if (!canUndo(state)) return state;
  if (!state.deletions.length) return takenBackTo(state, plyAfterUndo(state));
  const { paused, ...memory } = state.deletions.at(-1);
  const rest = { ...state, deletions: state.deletions.slice(0, -1) };
  const back = broughtBack(rest, memory);
  // If Delete left the live position alone, so does its Undo.
  return lookAtNode(
    memory.live === state.live ? { ...rest, game: back.game } : { ...back, paused },
    memory.deleted,
  );
}

export function redone(state) {
  if (!state.takenBack.length) return state;
  const rest = { ...state, takenBack: state.takenBack.slice(0, -1), paused: !humans(state).length };
  return broughtBack(rest, state.takenBack.at(-1));
}

export const canDelete = (state) => state.game.nodes[cursorNode(state)].parent !== null;

/** Without the node at the cursor, and all that follow it. */
export function deleted(state) {
  if (!canDelete(state)) return state;
  const index = cursorNode(state);
  const { parent } = state.game.nodes[index];
  const deletions = [...state.deletions, { ...memoryOf(state, index), paused: state.paused }];
  const rest = { ...state, game: tree.pruned(state.game, index), deletions, takenBack: [] };
  if (!tree.branchOf(state.game, index).includes(state.live)) return lookAtNode(rest, parent);
  // A program would otherwise answer at once.
  const next = movedTo(rest, parent);
  return { ...next, paused: Boolean(next.seats[mover(next)]) };
}

/** Deleted moves stay in the tree, so they can always come back as a variation. */
export const withDeletedBack = (state, index) =>
  lookAtNode({ ...state, game: tree.restored(state.game, index), deletions: [] }, index);

// Holding the programs.

export const withPause = (state, paused) => ({ ...state, paused, stepping: false });

export const withStep = (state) =>
  isOver(state) || !state.seats[mover(state)] ? state : { ...state, paused: true, stepping: true };
