// Both sides' time. The page only shows it: at a championship, the referee's clock decides.

import { state } from "./state.js";
import { other } from "./tree.js";

/** `side` is the colour whose time has been running `since` then. `moves` have had their increment. */
export const newClock = (seconds, increment) => ({
  seconds,
  increment,
  left: { black: seconds, white: seconds },
  stopped: false,
  side: null,
  since: 0,
  moves: 0,
});

export function secondsLeft(colour) {
  const { left, side, since } = state.clock;
  return Math.max(left[colour] - (side === colour ? (Date.now() - since) / 1000 : 0), 0);
}

const bothLeft = () => ({ black: secondsLeft("black"), white: secondsLeft("white") });

export function changeClock(change) {
  if (!state.clock) return;
  state.clock = { ...state.clock, left: bothLeft(), since: Date.now(), ...change };
}

export const runClock = (side) => changeClock({ side: state.clock?.stopped ? null : side });

/** Once for each move's number, however often that move is corrected. */
export function addIncrement(colour, moves) {
  if (!state.clock || moves <= state.clock.moves) return;
  const left = { ...bothLeft(), [colour]: secondsLeft(colour) + state.clock.increment };
  changeClock({ left, moves });
}

/** The clock as a player is told it. */
export const clockFor = (colour) =>
  state.clock && {
    left: secondsLeft(colour),
    opponent_left: secondsLeft(other(colour)),
    increment: state.clock.increment,
  };

export function asMinutes(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
