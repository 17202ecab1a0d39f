// What people do in a game: look at its moves, play, and run the programs and the clocks.

import { changeClock } from "./clocks.js";
import { t } from "./language.js";
import { showMessage } from "./message.js";
import { moveName } from "./notation.js";
import {
  COLOURS,
  SWAP,
  frontPly,
  humanToMove,
  humans,
  isUnderWay,
  live,
  outcome,
  playable,
  position,
  seatToMove,
  shown,
  state,
} from "./state.js";
import { commented, edited, lineOf, through, withTip } from "./tree.js";
import {
  action,
  adopt,
  advance,
  concede,
  enqueue,
  interrupt,
  isSearching,
  running,
  startStep,
  withMove,
} from "./turns.js";

function moveCursor(ply) {
  const cursor = Math.max(0, Math.min(ply, shown().moves.length));
  live.explaining = false;
  if (cursor === state.cursor) return;
  if (!humans().length) state.paused = true;
  if (!isUnderWay()) interrupt();
  state.cursor = cursor;
}

export const goTo = action(moveCursor);
export const goBy = action((plies) => moveCursor(state.cursor + plies));

export const explain = action((ply) => {
  moveCursor(ply);
  live.explaining = state.cursor > 0;
});

/** Show the line through a node, at that node. A program does not move until it is asked. */
export const showVariation = action((index) => {
  const game = through(state.game, index);
  const ply = lineOf(game).path.indexOf(index);
  const cursor = ply < 0 ? lineOf(game).moves.length : ply;
  return adopt({ game, cursor, paused: true, takenBack: [] });
});

/** `colour` is that of a move that was typed with one, such as R(E,7). */
function refusal(move, colour) {
  const { to_move: mover, can_swap } = position();
  if (!playable()) return t("gameOver");
  if (seatToMove()) return t(running() ? "notYourTurn" : "programWaits");
  if (colour && colour !== mover) return t("toMove", t(mover));
  if (move === SWAP) return !can_swap && t("noSwap");
  return COLOURS.some((each) => position()[each].includes(move)) && t("taken", moveName(move));
}

async function play(move, colour) {
  if (refusal(move, colour)) return showMessage(refusal(move, colour), { passing: true });
  const game = withMove(state.cursor, move, {});
  await advance(state.cursor, humans().length === 2 ? through(game, game.tips[0]) : game);
  state.paused = false;
}

/** A click is on the position shown. While a clock runs, that must be the game's own. */
export const playMove = action((move) => {
  if (state.cursor === frontPly() || !state.clock?.side) return play(move);
  return showMessage(t("lookingBack"), { passing: true });
});

/** A typed move is the game's next one, wherever the operator is looking. */
export const playTyped = action((move, colour) => {
  moveCursor(frontPly());
  return play(move, colour);
});

export const whoResigns = () =>
  humans().length === 1 ? humans()[0] : live.positions[frontPly()].to_move;

export const resign = action(() => {
  if (outcome() || !humans().length) return;
  return concede(frontPly(), whoResigns());
});

export const toggleRunning = action(async () => {
  moveCursor(frontPly());
  if (!playable() || humanToMove()) return;
  const pausing = running();
  if (pausing) interrupt();
  else await adopt({ game: withTip(state.game, shown().path[state.cursor]) });
  state.paused = pausing;
});

export const step = action(() => {
  moveCursor(frontPly());
  if (playable() && seatToMove()) startStep();
});

export const setSeats = action((seats) => {
  interrupt();
  Object.assign(state, { seats, paused: state.paused === true });
});

export const stopClocks = action((stopped) => changeClock({ stopped }));

/** By colour. A program that is thinking starts again if its own time is corrected. */
export const correctClocks = action((seconds) => {
  changeClock({});
  changeClock({ left: { ...state.clock.left, ...seconds } });
  if (isSearching() && live.positions[frontPly()].to_move in seconds) interrupt();
});

export const setComment = (index, text) =>
  enqueue(() => (state.game = commented(state.game, index, text)));

/** A game that nobody has changed is not worth a place under Games for this alone. */
export const setChampionship = action((championship) => {
  const { game } = state;
  state.game = game.edited ? edited(game, { championship }) : { ...game, championship };
});
