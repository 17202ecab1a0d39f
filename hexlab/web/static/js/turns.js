// The queue through which every change of the game goes, and the programs' turns between them.

import { Latest, post } from "./api.js";
import { clockFor, runningFor } from "./clocks.js";
import { dialogsClosed } from "./dom.js";
import { t } from "./language.js";
import * as live from "./live.js";
import { clearMessage, clearPassingMessage, showMessage } from "./message.js";
import { changed, page, request, state } from "./state.js";
import { lineOf } from "./tree.js";

// Two fast players would otherwise finish before the eye can follow.
const WATCHING_MS_PER_MOVE = 250;
const AFTER_A_FAULT = "fault";

const search = new Latest();
let queue = Promise.resolve();
let turn = null; // {question, isAnswered} of the program that is thinking
let known = new Map(); // the positions of the line shown and of the live one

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

/**
 * Go on to the state that `change` makes of the present one. The server checks its lines first, so
 * a refusal leaves everything as it was.
 */
export async function apply(change) {
  const [before, found] = [{ ...state }, new Map()];
  const next = change(before);
  const positionsOf = async (line) => {
    const key = JSON.stringify(request(line));
    const positions = found.get(key) ?? known.get(key);
    return found.set(key, positions ?? (await post("positions", request(line))).positions).get(key);
  };
  const positions = await positionsOf(lineOf(next.game));
  const { winner } = (await positionsOf(live.liveLine(next))).at(-1);
  const placeOf = (each) => each.game && `${each.game.id} ${live.cursorNode(each)}`;
  if (placeOf(next) !== placeOf(before)) page.explaining = false;
  known = found;
  page.positions = positions;
  // The views may have changed other parts of the state meanwhile.
  const changes = Object.entries(next).filter(([name, value]) => value !== before[name]);
  Object.assign(state, Object.fromEntries(changes), { winner });
}

export const isPlayerCompiling = () => search.isCompiling;

/** A program that is thinking starts again. */
export function interrupt() {
  search.cancel();
  turn = null;
}

/** A search continues for as long as the same program has to move at the live position. */
function takeTurn() {
  const seat = live.isThinking(state) && state.seats[live.mover(state)];
  const question = seat && JSON.stringify([state.game.id, state.live, seat]);
  if (question !== turn?.question) interrupt();
  const side = turn?.isAnswered ? null : live.runningClock(state);
  state.clock = runningFor(state.clock, side, Date.now());
  if (question && !turn) ask(seat, (turn = { question, isAnswered: false }));
}

function ask(seat, asked) {
  const pace = live.humans(state).length || state.stepping ? 0 : WATCHING_MS_PER_MOVE;
  const paced = new Promise((resolve) => setTimeout(resolve, pace));
  const ifStillWanted = (change) => enqueue(() => asked === turn && change());
  const fail = (error) => {
    Object.assign(state, live.withPause(state, AFTER_A_FAULT));
    showMessage(t("playerFailed", seat.player, error.message));
  };
  const land = async (report) => {
    ifStillWanted(() => (asked.isAnswered = true)); // its clock stops, even if the move must wait
    await paced.then(dialogsClosed);
    ifStillWanted(() => {
      clearPassingMessage();
      return apply((each) => live.answered(each, report, Date.now())).catch(fail);
    });
  };
  const colour = live.mover(state);
  const [line, side] = [request(live.liveLine(state)), `${state.game.id} ${colour}`];
  const clock = clockFor(state.clock, colour, Date.now());
  search.ask("move", { line, seat, side, clock }, land, (error) =>
    ifStillWanted(() => fail(error)),
  );
}
