// The queue through which every change of the game goes, and the programs' turns between them.

import { Latest, post } from "./api.js";
import { addIncrement, clockFor, runClock } from "./clocks.js";
import { dialogsClosed } from "./dom.js";
import { t } from "./language.js";
import { clearMessage, clearPassingMessage, showMessage } from "./message.js";
import {
  changed,
  frontPly,
  humans,
  isUnderWay,
  atEnd,
  live,
  outcome,
  request,
  seatToMove,
  shown,
  state,
} from "./state.js";
import { grown, lineOf, other } from "./tree.js";

// Two fast players would otherwise finish before the eye can follow.
const WATCHING_MS_A_MOVE = 250;
const AFTER_A_FAULT = "fault";

const search = new Latest();
let queue = Promise.resolve();
let turn = 0;
let askedTurn = null;
let stepping = false;

export const running = () => stepping || isUnderWay() || (!state.paused && atEnd() && !outcome());
export const isSearching = () => search.waiting;

export function startStep() {
  state.paused = stepping = true;
}

/** Changes run one after another, so that quick clicks are neither lost nor mixed up. */
export function enqueue(change) {
  queue = queue
    .then(change)
    .catch((error) => showMessage(error.message))
    .then(() => {
      if (state.game) takeTurn();
      changed();
    });
  return queue;
}

/** Something that a person does. */
export const action =
  (change) =>
  (...values) =>
    enqueue(() => {
      clearMessage();
      return change(...values);
    });

/** After this, no earlier search can land. */
export function interrupt() {
  search.cancel();
  stepping = live.explaining = false;
  turn += 1;
}

/** The server checks the game first, so a refusal leaves everything as it was. */
export async function adopt(next) {
  const { positions } = await post("positions", request(lineOf(next.game)));
  interrupt();
  live.positions = positions;
  Object.assign(state, next);
}

/** To a game that has gone on. What was taken back or deleted before can no longer come back. */
export const goOn = (next) => adopt({ takenBack: [], deletions: [], ...next });

export function withMove(ply, move, by, report) {
  const [parent, colour] = [shown().path[ply], live.positions[ply].to_move];
  return grown(state.game, { parent, move, colour, next: other(colour), by, report });
}

/** To a game that has a new move after `ply` moves. */
export async function advance(ply, game, cursor = ply + 1) {
  const mover = live.positions[ply].to_move;
  await goOn({ game, cursor });
  addIncrement(mover, ply + 1);
}

export function concede(ply, loser) {
  const ending = { winner: other(loser), reason: "resign" };
  return goOn({ game: grown(state.game, { parent: shown().path[ply], ending }), cursor: ply });
}

async function land(ply, seat, report) {
  clearPassingMessage();
  if (report.resigned) await concede(ply, live.positions[ply].to_move);
  else {
    const game = withMove(ply, report.move, { name: seat.player, seat }, report);
    await advance(ply, game, state.cursor === ply ? ply + 1 : state.cursor);
  }
  state.newAnswer = shown().tip;
}

function takeTurn() {
  const [{ moves, ending }, ply] = [shown(), frontPly()];
  const [seat, { to_move: colour, winner }] = [seatToMove(ply), live.positions[ply]];
  const isLive = ply === moves.length && !winner && !ending;
  const mayMove = stepping || (isLive && !state.paused);
  const hasAnswered = askedTurn === turn && !search.waiting;
  runClock((seat ? mayMove && !hasAnswered : isLive) ? colour : null);
  if (!seat || !mayMove || askedTurn === turn) return;
  const asked = (askedTurn = turn);
  const pace = humans().length || stepping ? 0 : WATCHING_MS_A_MOVE;
  const paced = new Promise((resolve) => setTimeout(resolve, pace));
  const ifStillWanted = (change) => enqueue(() => asked === turn && change());
  const fail = (error) => {
    interrupt();
    state.paused = AFTER_A_FAULT;
    showMessage(t("playerFailed", seat.player, error.message));
  };
  const answered = async (report) => {
    runClock(null);
    await paced.then(dialogsClosed);
    ifStillWanted(() => land(ply, seat, report).catch(fail));
  };
  const [line, side] = [request(shown(), ply), `${state.game.id} ${colour}`];
  search.ask("move", { line, seat, side, clock: clockFor(colour) }, answered, (error) =>
    ifStillWanted(() => fail(error)),
  );
}
