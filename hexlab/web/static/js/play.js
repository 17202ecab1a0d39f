// What people do in a game: look at its moves, play, and run the programs and the clocks.

import { changedClock } from "./clocks.js";
import { t } from "./language.js";
import * as live from "./live.js";
import { showMessage } from "./message.js";
import { moveName } from "./notation.js";
import { COLOURS, SWAP, atEnd, isDeclared, page, playable, position, state } from "./state.js";
import { commented, edited } from "./tree.js";
import { action, apply, enqueue, interrupt } from "./turns.js";

async function moveCursor(ply, explaining = false) {
  await apply((each) => live.lookAt(each, ply));
  page.explaining = explaining && state.cursor > 0;
}

export const goTo = action(moveCursor);
export const goBy = action((plies) => moveCursor(state.cursor + plies));
export const explain = action((ply) => moveCursor(ply, true));
export const showVariation = action((index) => apply((each) => live.lookAtNode(each, index)));

/** To the end of the line shown, and from there to the live position. */
export const goToEnd = action(() => (atEnd() ? apply(live.lookAtLive) : moveCursor(Infinity)));

export const canPlayFromHere = () => playable() && (!live.isAtLive(state) || isDeclared());
export const playFromHere = action(() => apply(live.playedFromHere));

/** Of two people, the one to move resigns. */
export const whoResigns = ({ to_move }) =>
  live.humans(state).length === 1 ? live.humans(state)[0] : to_move;

/** Why a move cannot be made at the cursor. `colour` is that of a move such as R(E,7). */
function refusal(move, colour) {
  const { to_move: mover, can_swap } = position();
  if (!playable()) return t("gameOver");
  if (move === "resign") return !live.humans(state).length && t("programWaits");
  const isThinking = live.isAtLive(state) && live.isThinking(state);
  if (state.seats[mover]) return t(isThinking ? "notYourTurn" : "programWaits");
  if (colour && colour !== mover) return t("toMove", t(mover));
  if (move === SWAP) return !can_swap && t("noSwap");
  return COLOURS.some((each) => position()[each].includes(move)) && t("taken", moveName(move));
}

/** A move in the position shown, which thereby becomes the live one. */
async function play(move, colour) {
  if (refusal(move, colour)) return showMessage(refusal(move, colour), { passing: true });
  const made = move === "resign" ? { loser: whoResigns(position()) } : { move };
  await apply((each) => live.played(live.playedFromHere(each), made, Date.now()));
  return noticeStoppedClocks();
}

export function noticeStoppedClocks() {
  if (!live.hasStoppedClocks(state)) return;
  const start = { label: t("startClocks"), run: () => stopClocks(false) };
  showMessage(t("clocksStand"), { action: start, calm: true });
}

/** A slip of the mouse must not take a timed game elsewhere, so there it needs a second click. */
export const playMove = action((move) => {
  if (live.isAtLive(state) || !state.clock || live.isOver(state)) return play(move);
  const confirm = { label: t("runFromHere"), run: () => playFromHere() };
  return showMessage(t("lookingBack"), { action: confirm, passing: true });
});

/** A typed move is the game's next one, wherever the cursor is. */
export const playTyped = action(async (move, colour) => {
  await apply(live.lookAtLive);
  return play(move, colour);
});

/** What P and its button do now: "pause", "run", or null for nothing. */
export function runAction() {
  if (live.isThinking(state)) return "pause";
  return state.seats[live.mover(state)] && !live.isOver(state) ? "run" : null;
}

export const toggleRunning = action(
  () => runAction() && apply((each) => live.withPause(each, runAction() === "pause")),
);

export const step = action(() => apply(live.withStep));

/** A pause that came from a player's fault ends with it. */
export const setSeats = action((seats) =>
  apply((each) => ({ ...live.withPause(each, each.paused === true), seats })),
);

const changeClock = (change) => (state.clock = changedClock(state.clock, change, Date.now()));

export const stopClocks = action((stopped) => changeClock({ stopped }));

/** By colour. A program that is thinking starts again if its own time is corrected. */
export const correctClocks = action((left) => {
  changeClock({ left });
  if (live.mover(state) in left) interrupt();
});

/** `id` is that of the game to which the comment belongs. */
export const setComment = (id, index, text) =>
  enqueue(() => id === state.game.id && (state.game = commented(state.game, index, text)));

/** A game that nobody has changed is not worth a place under Games for this alone. */
export const setChampionship = action((championship) => {
  const { game } = state;
  state.game = game.edited ? edited(game, { championship }) : { ...game, championship };
});
