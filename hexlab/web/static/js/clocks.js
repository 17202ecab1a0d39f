// Both sides' time, as pure functions of the time `now`, in milliseconds. A game may have no clock.
// The page only shows the time: at a championship, the referee's clock decides.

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

export const secondsLeft = ({ left, side, since }, colour, now) =>
  Math.max(left[colour] - (side === colour ? (now - since) / 1000 : 0), 0);

/** The clock as it stands now, with some changes. `left` may give the time of just one side. */
export function changedClock(clock, { left, ...change }, now) {
  if (!clock) return null;
  const [black, white] = ["black", "white"].map((colour) => secondsLeft(clock, colour, now));
  return { ...clock, since: now, left: { black, white, ...left }, ...change };
}

export const runningFor = (clock, side, now) =>
  clock?.side === side ? clock : changedClock(clock, { side }, now);

/** Once for each move's number, however often that move is corrected. */
export function withIncrement(clock, colour, moves, now) {
  if (!clock || moves <= clock.moves) return clock;
  const left = { [colour]: secondsLeft(clock, colour, now) + clock.increment };
  return changedClock(clock, { left, moves }, now);
}

/** The clock as a player is told it. */
export const clockFor = (clock, colour, now) =>
  clock && {
    left: secondsLeft(clock, colour, now),
    opponent_left: secondsLeft(clock, other(colour), now),
    increment: clock.increment,
  };

export function asMinutes(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
