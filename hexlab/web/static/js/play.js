// Everything that changes the game: people's actions, and the players' turns.

import { Latest, post } from "./api.js";
import { addIncrement, changeClock, clockFor, runClock } from "./clocks.js";
import { dialogsClosed } from "./dom.js";
import { t } from "./language.js";
import { clearMessage, clearPassingMessage, showMessage } from "./message.js";
import { moveName } from "./notation.js";
import {
  COLOURS,
  HUMANS,
  SWAP,
  atEnd,
  changed,
  endsAsRecorded,
  humanToMove,
  humans,
  live,
  outcome,
  playable,
  position,
  request,
  seatToMove,
  shown,
  state,
} from "./state.js";
import { forgetGame, store } from "./storage.js";
import { commented, emptyGame, gameOf, grown, lineOf, other, through, withTip } from "./tree.js";

// Two fast players would otherwise finish before the eye can follow.
const WATCHING_MS_A_MOVE = 250;
const AFTER_A_FAULT = "fault";

const search = new Latest();
let queue = Promise.resolve();
let turn = 0;
let askedTurn = null;
let stepping = false;

export const running = () => stepping || (!state.paused && atEnd() && !outcome());

/** Changes run one after another, so that quick clicks are neither lost nor mixed up. */
function enqueue(change) {
  queue = queue
    .then(change)
    .catch((error) => showMessage(error.message))
    .then(() => {
      if (state.game) takeTurn();
      changed();
    });
  return queue;
}

const action =
  (change) =>
  (...values) =>
    enqueue(() => {
      clearMessage();
      return change(...values);
    });

/** After this, no earlier search can land. */
function interrupt() {
  search.cancel();
  stepping = live.explaining = false;
  turn += 1;
}

/** The server checks the game first, so a refusal leaves everything as it was. */
async function adopt(next) {
  const { positions } = await post("positions", request(lineOf(next.game)));
  interrupt();
  live.positions = positions;
  Object.assign(state, next);
}

const here = () => shown().path[state.cursor];

function withMove(ply, move, by, report) {
  const [parent, colour] = [shown().path[ply], live.positions[ply].to_move];
  return grown(state.game, { parent, move, colour, next: other(colour), by, report });
}

/** To a game that has a new move after `ply` moves. */
async function advance(ply, game) {
  const mover = live.positions[ply].to_move;
  await adopt({ game, cursor: state.cursor === ply ? ply + 1 : state.cursor });
  addIncrement(mover, ply + 1);
}

function concede(ply, loser) {
  const ending = { winner: other(loser), reason: "resign" };
  return adopt({ game: grown(state.game, { parent: shown().path[ply], ending }) });
}

/** A timed game goes on while someone looks at its earlier moves. */
const goesOnUnseen = () => Boolean(state.clock) && !stepping && !state.paused;

function takeTurn() {
  const { moves, ending } = shown();
  const ply = goesOnUnseen() ? moves.length : state.cursor;
  const [seat, { to_move: colour, winner }] = [seatToMove(ply), live.positions[ply]];
  const isLive = ply === moves.length && !winner && !ending;
  const mayMove = stepping || (isLive && !state.paused);
  runClock((seat ? mayMove : isLive) ? colour : null);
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
  const land = (report) => {
    clearPassingMessage();
    if (report.resigned) return concede(ply, colour);
    return advance(ply, withMove(ply, report.move, { name: seat.player, seat }, report));
  };
  const answered = async (report) => {
    runClock(null);
    await paced.then(dialogsClosed);
    ifStillWanted(() => land(report).catch(fail));
  };
  const [line, side] = [request(shown(), ply), `${state.game.id} ${colour}`];
  search.ask("move", { line, seat, side, clock: clockFor(colour) }, answered, (error) =>
    ifStillWanted(() => fail(error)),
  );
}

function moveCursor(ply) {
  const cursor = Math.max(0, Math.min(ply, shown().moves.length));
  live.explaining = false;
  if (cursor === state.cursor) return;
  if (!humans().length) state.paused = true;
  if (!goesOnUnseen()) interrupt();
  state.cursor = cursor;
}

/** The nearest position in a direction where a person moves; with two programs, the next one. */
function humanTurn(direction) {
  let ply = state.cursor + direction;
  while (humans().length && ply > 0 && ply < shown().moves.length && seatToMove(ply)) {
    ply += direction;
  }
  return ply;
}

export const goTo = action(moveCursor);
export const goBy = action((plies) => moveCursor(state.cursor + plies));
export const redo = action(() => moveCursor(humanTurn(+1)));

export const explain = action((ply) => {
  moveCursor(ply);
  live.explaining = state.cursor > 0;
});

export const undo = action(async () => {
  if (!atEnd() || !shown().ending || endsAsRecorded()) return moveCursor(humanTurn(-1));
  const programResigned = state.seats[other(shown().ending.winner)];
  await adopt({ game: withTip(state.game, here()) });
  if (!programResigned) return;
  state.paused = true; // or it would resign again
  moveCursor(humanTurn(-1));
});

/** Show the line through a node, at that node. A program does not move until it is asked. */
export const showVariation = action((index) => {
  const game = through(state.game, index);
  const ply = lineOf(game).path.indexOf(index);
  return adopt({ game, cursor: ply < 0 ? lineOf(game).moves.length : ply, paused: true });
});

function refusal(move) {
  if (!playable()) return t("gameOver");
  if (seatToMove()) return t(running() ? "notYourTurn" : "programWaits");
  if (move === SWAP) return !position().can_swap && t("noSwap");
  return COLOURS.some((colour) => position()[colour].includes(move)) && t("taken", moveName(move));
}

export const playMove = action(async (move) => {
  if (refusal(move)) return showMessage(refusal(move), { passing: true });
  const game = withMove(state.cursor, move, {});
  await advance(state.cursor, humans().length === 2 ? through(game, game.tips[0]) : game);
  state.paused = false;
});

export const whoResigns = () => (humans().length === 1 ? humans()[0] : position().to_move);

export const resign = action(() => {
  if (outcome() || !humans().length) return;
  return concede(state.cursor, whoResigns());
});

export const toggleRunning = action(async () => {
  if (!playable() || humanToMove()) return;
  const pausing = running();
  if (pausing) interrupt();
  else await adopt({ game: withTip(state.game, here()) });
  state.paused = pausing;
});

export const step = action(() => {
  if (!playable() || !seatToMove()) return;
  state.paused = stepping = true;
});

export const setSeats = action((seats) => {
  interrupt();
  Object.assign(state, { seats, paused: state.paused === true });
});

export const setClock = action(changeClock);

export const setComment = (index, text) =>
  enqueue(() => (state.game = commented(state.game, index, text)));

export const setSaved = action((change) => (state.game = { ...state.game, ...change }));

async function replaceGame(next) {
  changeClock({});
  if (state.game) store();
  const { game, seats, clock } = state;
  const cursor = lineOf(next.game).moves.length;
  await adopt({ cursor, seats: HUMANS, paused: false, clock: null, ...next });
  Object.assign(state, { reviews: {}, asked: {} });
  const back = { label: t("goBack"), run: () => reopen({ game, seats, clock }) };
  if (game?.edited) showMessage(t("gameKept"), { action: back, calm: true });
}

export const newGame = action((size, swap, seats, clock = null) =>
  replaceGame({ game: emptyGame(size, swap), seats, clock }),
);

export const openGame = action((opened) => replaceGame({ game: gameOf(opened) }));

/** Under a new id, since another tab may still be playing it. */
export const reopen = action(async ({ game, seats, clock }) => {
  const stopped = clock && { ...clock, side: null, stopped: true };
  const copy = { ...game, id: crypto.randomUUID() };
  await replaceGame({ game: copy, seats, clock: stopped, paused: true });
  if (store()) forgetGame(game);
});

export const resume = (stored) => adopt(stored).then(() => enqueue(() => {}));
